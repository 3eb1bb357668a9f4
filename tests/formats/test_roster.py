"""Rosters as people save them. Values are read back from the battle that the text makes."""

import csv
import io
import json
import random
import re
import sys
import zipfile
from datetime import date
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

from skirmishlang.cli import main
from skirmishlang.values import Target
from tests.cases import game_of
from tests.formats.mangling import TEXTS, mangled_bytes, seeds

WARBANDS = (Path(__file__).parent / "fixtures" / "warbands.csv").read_text(encoding="utf-8")
ROWS = list(csv.reader(io.StringIO(WARBANDS)))
TOP = "Side,Unit,Count,Profile,Gear,Speed\nBlue,Foe,1,Chump\n"


@pytest.fixture
def roster(skirmish):
    def call(content, *flags, rules="simplified", status=0):
        Path("club.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        flags = ["--rules", rules, *flags, "--json"]
        return skirmish("roster", "club.csv", *flags, status=status).json

    return call


def models(answer, *fields):
    """Each model's side, unit and fields."""
    state = game_of(answer["text"]).battle().state
    return [
        (model.side.name, model.unit.name, *(state.field_of(model, name) for name in fields))
        for model in state.board.models
    ]


def told(answer, code):
    """The cells that are named by messages of one kind."""
    found = [each["message"] for each in answer["diagnostics"] if each["code"] == code]
    return [re.match(r"cell (.+?):", each)[1] for each in found]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(sheets, change=lambda sheet: None):
    book = pytest.importorskip("openpyxl").Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([float(x) if re.fullmatch(r"[\d.]+", str(x)) else x or None for x in row])
        change(sheet)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


WAYS = {
    "as it is": lambda: WARBANDS,
    "semicolons and decimal commas": lambda: saved(
        [[re.sub(r"(\d)\.(\d)", r"\1,\2", cell) for cell in row] for row in ROWS], delimiter=";"
    ),
    "Excel's Unicode text": lambda: saved(ROWS, delimiter="\t").encode("utf-16"),
    "Windows-1252": lambda: WARBANDS.encode("cp1252"),
    "a mark and a sep line": lambda: "\ufeffsep=;\n" + saved(ROWS, delimiter=";"),
    "a title": lambda: "Club night, March\n,,,\n\n" + WARBANDS,
    "blank rows": lambda: WARBANDS.replace("\n", "\n,,,,\n\n"),
    "capital headings": lambda: saved([[each.upper() for each in ROWS[0]], *ROWS[1:]]),
    "small letters": lambda: re.sub("Chump|Bow|Horse", lambda m: m[0].lower(), WARBANDS),
    "typed by hand": lambda: "\n".join(" ; ".join(row) for row in ROWS),
    "3x": lambda: WARBANDS.replace(",3,Chump", ",3x,Chump").replace(",4,Chump", ",,4x Chumps"),
    "other inch marks": lambda: WARBANDS.replace('"12"""', "12 in").replace('"5.5"""', "5½”"),
    "wide digits": lambda: WARBANDS.replace(",25,", ",２５,"),
    "a side named once": lambda: re.sub("\nRangers,good(?=,[LZ])", "\n,", WARBANDS),
    "totals": lambda: WARBANDS + "Raiders total,,,6\n,,Total points,,,,,,,,99\n",
    "a table from a forum": lambda: "\n".join(
        f"| {' | '.join(row)} |" for row in [ROWS[0], ["---"] * 12, *ROWS[1:]]
    ),
    "in a fence": lambda: f"```csv\n{WARBANDS}```\n",
    "a workbook": lambda: workbook({"Forces": [["Club night"], [], *ROWS], "Empty": []}),
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_gives_the_same_forces(roster, way):
    assert models(roster(WAYS[way]()), "wounds", "speed", "save", "points") == [
        ("Rangers", "Hawk", 3, 12.0, Target(4), 25),
        *[("Rangers", "Levy", 1, 5.5, Target(6), Fraction(9, 2))] * 3,
        *[("Rangers", "Zoë's Scouts", 2, 8.0, Target(5), 11)] * 2,
        ("Raiders", "Mob", 2, 6.0, Target(5), 12),
        *[("Raiders", "Mob", 1, 6.0, Target(6), 3)] * 4,
        ("Raiders", "Troll", 5, 4.0, Target(3), Fraction("1250.75")),
    ]


@pytest.mark.parametrize(
    ("rules", "rows"),
    [
        ("simplified", "{0},{0}s,3,Chump,Bow + Horse"),
        ("basic_hammer", "{0},{0}s,3,Troopers"),
        ("inradic", "{0},{0}s,3,Soldier,Rifle"),
        ("fast_rules", '{0},{0}s,3,Regular\n{0},{0} Base,1,Spawn Point,,"({1}, 9)"'),
    ],
)
def test_the_text_checks_and_plays(roster, skirmish, rules, rows):
    rows = ["Side,Unit,Count,Profile,Gear,Position", rows.format("Red", 9), rows.format("Blue", 19)]
    roster("\n".join(rows), "-o", "a.skirm", rules=rules)
    assert skirmish("check", "a.skirm", "--json").json["diagnostics"] == []
    skirmish("run", "a.skirm", "--seed", 1, "--max-turns", 8, "--log", "a.log", "--json")
    assert '"event":"lifted"' in Path("a.log").read_text()


@pytest.mark.parametrize(
    ("rows", "code", "cells"),
    [
        ("Red,A,1.000,Chump", "ambiguous-cell", ["C3"]),
        ('Red,A,1,Chump,,"1,500"', "ambiguous-cell", ["F3"]),
        ("Red,A,2,3x Chump", "ambiguous-cell", ["D3"]),
        ("Red,A,1,Chump,,6\nRed,B,1,Chump,,15cm", "ambiguous-cell", ["F3"]),
        ("Red,A,2-4,Chump\n\nRed,B,2.5,Chump", "bad-cell", ["C3", "C5"]),
        ("Red,A,#REF!,Chump\nRed,B,1,Chump,,4+", "bad-cell", ["C3", "F4"]),
        ("Red,A,1,Chmup", "unknown-profile", ["D3"]),
        ("Red,A,1,Chump,Bwo", "unknown-gear", ["E3"]),
        ("Red,,3", "bad-row", ["A3"]),
        ("Red,A,1,Chump,Bow,6,Horse", "no-heading", ["G3"]),
        ('Red,"A,1,Chump\nRed,B,1,Chump,,6"', "bad-csv", ["B3"]),
        ("Red,A,6000,Chump", "limit", ["B3"]),
    ],
)
def test_what_is_unclear_names_its_cell_and_writes_nothing(roster, rows, code, cells):
    assert told(roster(TOP + rows, "-o", "a.skirm", status=1), code) == cells
    assert not Path("a.skirm").exists()


@pytest.mark.parametrize(
    ("rows", "code", "cell", "units"),
    [
        ("# Red,A,1,Chump", "row-left-out", "A3", []),
        ("Red,Total Red,9", "row-left-out", "A3", []),
        ("Side,Unit,Count,Profile,Gear,Speed", "row-left-out", "A3", []),
        ("Blue,A,0,Chump", "row-left-out", "D3", []),
        ("Green", "row-left-out", "A3", []),
        (",,1,Boss", "joined-row", "D3", ["Foe"]),
        ("Red,A,2,Chump\nRed,A,2,Chump", "joined-row", "D4", ["A"] * 4),
        ("Red,Foe,1,Chump", "renamed-unit", "B3", ["Foe 1"]),
        ("Blues,A,1,Chump", "new-side", "A3", ["A"]),
        ("Bleu.,A,1,Chump", "new-side", "A3", ["A"]),
        ("Red,A,1,Chump,,5", "no-unit", "F3", ["A"]),
        ('Red,A,1,Chmup,,5"', "new-profile", "D3", ["A"]),
    ],
)
def test_nothing_is_dropped_or_guessed_in_silence(roster, rows, code, cell, units):
    answer = roster(TOP + rows)
    assert told(answer, code) == [cell]
    assert [unit for _, unit in models(answer)] == ["Foe", *units]


def test_a_column_can_be_told_what_it_holds(roster):
    text = "Trupp;Zahl;Art;Move (cm)\nWache;2x;chump;12,7\n"
    flags = [f"--column={each}" for each in ("trupp=unit", "B=count", "Art=profile", "Move=speed")]
    assert models(roster(text, *flags, "--side", "Rot"), "speed") == [("Rot", "Wache", 5.0)] * 2
    for given, code in ((), "no-headings"), ((*flags, "--column=Mov=speed"), "unknown-column"):
        assert code in [each["code"] for each in roster(text, *given, status=1)["diagnostics"]]


def test_the_other_forms_of_a_value(roster):
    top = "Unit;Count;Base;Cost;Save;Hits;Weapon 1;Weapon 2\n"
    text = roster(top + "Rider;d6;25 x 50mm;1.250,75;4;2d6+1;2x Gun;Horse\nChump;;;;5+")["text"]
    lines = {"base = 25mm x 50mm", "cost = 1250.75", "save = 4+", "hits = 2d6+1"}
    lines.add('"Rider 1": d6 Rider with Gun and Gun and Horse')
    assert lines <= set(map(str.strip, text.splitlines()))
    assert told(roster("Unit,Qty,Models\nChump,1,2", status=1), "ambiguous-heading") == ["C1"]


def test_a_short_heading_is_asked_about(roster):
    advice = [each["help"] for each in roster("Unit,W\nChump,2")["diagnostics"]]
    assert "if it is wounds, add --column W=wounds" in advice


def test_positions(roster):
    top = "Unit;Profile;Position\n"
    text = roster(top + 'A;Chump;(4, 5)\nB;Chump;"6,5; 7"\nC;Chump;8,9\nD;Chump;Reserve')["text"]
    assert re.findall("Chump (.*)", text) == ["at (4, 5)", "at (6.5, 7)", "at (8, 9)", "in reserve"]
    assert told(roster(top + "A;Chump;Leader", status=1), "bad-cell") == ["C2"]
    assert told(roster(top + "A;Chump;4,5\nA;Boss;9,9", status=1), "ambiguous-cell") == ["C3"]


def test_each_file_is_a_side(roster, skirmish):
    assert [each["code"] for each in roster("Unit\n2 Chumps")["diagnostics"]] == ["one-side"]
    Path("Visitors.csv").write_text("Name;Type;Qty\nGang;Veteran;2")
    answer = skirmish("roster", "club.csv", "Visitors.csv", "--rules", "simplified", "--json").json
    assert models(answer, "wounds") == [("club", "Chumps", 1)] * 2 + [("Visitors", "Gang", 2)] * 2


def test_house_rules_lend_their_names(roster, skirmish):
    Path("out").mkdir()
    Path("ours.skirm").write_text(
        'house rules "Ours"\namends simplified\nstat toughness = 0\n'
        "keyword Tough(toughness: Number)\nweapon Sling like Bow\n"
    )
    text = roster(TOP + "Red,A,1,Chump,sling & tough 3", "--with=ours.skirm", "-o", "out/a.skirm")
    assert "A: Chump with Sling and Tough(3)" in text["text"]
    skirmish("check", "out/a.skirm")


def test_nothing_is_overwritten(roster):
    Path("a.skirm").write_text("mine")
    roster(WARBANDS, "-o", "a.skirm", status=1)
    assert Path("a.skirm").read_text() == "mine"


@pytest.mark.parametrize(
    "name", ['A" at (1, 1)\nlasts 1 turn #', "{turn}", "With", "d6", "\x1b[2J"]
)
def test_a_name_stays_a_name(roster, name):
    rows = [[name], ["Side", "Unit", "Profile", "Notes"], [name, f"{name}2", "Chump", name]]
    answer = roster(saved(rows))
    assert len(models(answer)) == 1
    assert len(answer["text"].splitlines()) == 7 and "\x1b" not in answer["text"]


def test_sheets_are_sides_and_cells_are_read_as_they_show(roster):
    def dress(sheet):
        sheet.merge_cells("A2:A3")
        sheet["C2"].number_format = '0.0" cm"'

    top = ["Unit", "Profile", "Speed"]
    sheets = {name: [top, [name + "s", "Boss", "12.7"], ["", "Chump"]] for name in ("Red", "Blue")}
    answer = roster(workbook(sheets | {"Prices": [["Glue", "3"]]}, dress))
    assert models(answer, "speed") == [
        (side, side + "s", speed) for side in ("Red", "Blue") for speed in (5.0, 6.0)
    ]
    assert told(answer, "sheet-left-out") == ["A1 of Prices"] and not told(answer, "joined-row")


def test_a_date_and_a_formula_with_no_result_are_named(roster):
    rows = [["Unit", "Count"], ["Chump", date(2024, 2, 4)], ["Boss", "=1+1"]]
    assert told(roster(workbook({"A": rows}), status=1), "bad-cell") == ["B2", "B3"]


def test_a_workbook_that_cannot_be_read_is_refused(roster, monkeypatch):
    def refusal(data):
        return roster(data, status=1)["diagnostics"][0]["message"]

    good = workbook({"A": ROWS})
    assert "damaged" in refusal(good[:-99])
    swollen = io.BytesIO(good)
    with zipfile.ZipFile(swollen, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/more.xml", " " * 3_000_000)
    assert "`source_bytes`" in refusal(swollen.getvalue())
    assert "neither CSV nor" in refusal(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00\x01")  # an old .xls
    monkeypatch.setitem(sys.modules, "openpyxl.reader.excel", None)
    assert "extra `xlsx`" in refusal(good)


@pytest.mark.slow
def test_a_spoilt_roster_gives_text_that_checks_or_a_message_about_the_roster(skirmish):
    odd = [*TEXTS, "0", "-1", "1/0", "d0", "9" * 200, "1e99", "2x", "yes", "4+", "'", '"', "²", "_"]
    odd += [cell for row in ROWS for cell in row]
    for seed in seeds(60):
        chance, rows = random.Random(seed), [list(row) for row in ROWS]
        for _ in range(chance.randint(1, 2)):
            chance.choice(rows)[chance.randrange(12)] = chance.choice(odd)
        data = saved(rows).encode(errors="replace")
        Path("a.csv").write_bytes(mangled_bytes(data, chance) if seed % 5 == 0 else data)
        command = ["roster", "a.csv", "--rules", "simplified", "--json"]
        answer = json.loads(CliRunner().invoke(main, command, catch_exceptions=False).stdout)
        assert {each["file"] for each in answer["diagnostics"]} <= {"a.csv"}, seed
        assert "syntax" not in [each["code"] for each in answer["diagnostics"]], seed
        assert not answer.get("text") or not game_of(answer["text"]).errors, seed


def test_a_column_of_dice_takes_sums_and_plain_numbers(roster):
    rows = "Side,Profile,Count,Hits,Dash (in)\nRed,Chump,d2+d2,2,3\nBlue,Chump,1,3 + D6,d6-d3\n"
    text = roster(rows)["text"]
    for line in ("(d2 + d2) Chump", "hits = 2", 'dash = 3"', "hits = 3 + d6", 'dash = d6" - d3"'):
        assert line in text
    assert not game_of(text).errors
