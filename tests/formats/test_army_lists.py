"""Lists of our own in the formats of army builders. Values are read back from the battle."""

import io
import json
import random
import zipfile
from collections import Counter
from fractions import Fraction
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import click.testing
import pytest

from skirmishlang.formats.roster.importing import Request, import_lists
from skirmishlang.loading import load
from skirmishlang.values import Target
from tests.cases import game_of
from tests.formats.mangling import TEXTS, mangled_bytes, seeds

HAMMER = load("basic_hammer")


def imported(content, name="list.txt", rules=HAMMER, **options):
    data = content if isinstance(content, bytes) else content.encode()
    uses = ["basic_hammer" if rules is HAMMER else "simplified"]
    return import_lists({name: data}, Request(rules, uses, game_of, **options))


def army(result, *fields):
    """How many models there are of each unit, gear and fields."""
    assert result.text, [each.message for each in result.diagnostics]
    state = game_of(result.text).battle().state

    def described(model):
        gear = "+".join(sorted(item.name for item in state.field_of(model, "gear")))
        return model.unit.name, gear, *(state.field_of(model, each) for each in fields)

    return Counter(map(described, state.board.models))


def totals(result):
    assert result.text, [each.message for each in result.diagnostics]
    return {name: (each.models, each.points) for name, each in result.sides.items()}


def said(result, code):
    return " ".join(each.message for each in result.diagnostics if each.code == code)


def stats(name, sort, **values):
    found = [{"name": key, "$text": value} for key, value in values.items()]
    return {"name": name, "typeName": sort, "characteristics": found}


def pick(name, sort="upgrade", number=1, cost=0, profiles=(), parts=()):
    costs = [{"name": " Level", "value": 900}, {"name": " pts", "value": cost}]
    fields = {"costs": costs, "profiles": list(profiles), "selections": list(parts)}
    return {"name": name, "type": sort, "number": number, **fields}


def trooper(name, wounds="1", move='5"'):
    return stats(name, "Unit", M=move, Skill="4+", W=wounds)


def arm(name, number=1, cost=0, **values):
    values = values or {"Range": '12"', "Power": "3"}
    return pick(name, "upgrade", number, cost, [stats(name, "Weapon", **values)])


def roster(*selections, total=None):
    costs = [] if total is None else [{"name": " pts", "value": total}]
    inner = {"name": "Wing", "selections": list(selections)}
    return {"name": "Marsh Watch", "costs": costs, "forces": [{"name": "Host", "forces": [inner]}]}


def as_xml(record, tag="roster"):
    simple = {k: str(v) for k, v in record.items() if not isinstance(v, list) and k != "$text"}
    if tag == "roster":
        simple["xmlns"] = "http://www.battlescribe.net/schema/rosterSchema"
    lists = "".join(
        f"<{key}>\n{''.join(as_xml(each, key[:-1]) for each in value)}</{key}>"
        for key, value in record.items()
        if isinstance(value, list)
    )
    attributes = "".join(f" {key}={quoteattr(value)}" for key, value in simple.items())
    return f"<{tag}{attributes}>{escape(record.get('$text', ''))}{lists}</{tag}>"


def zipped(**files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name.replace("_", "."), content)
    return data.getvalue()


WADERS = pick(
    "Waders",
    "unit",
    profiles=[trooper("Wader"), stats("Stilts", "Abilities", Text="**^^Ignores^^**\xa0{water}")],
    parts=[
        pick("Wader Elder", "model", 1, 12, [trooper("Wader Elder", "2")], [arm("Gaff", 1, 3)]),
        pick("Wader w/ sling", "model", 4, 32, parts=[arm("Sling", 4, 4), arm("Dart", 8)]),
    ],
)
HERON = pick(
    "Heron",
    "model",
    cost=50,
    profiles=[trooper("Heron", "6", "*")],
    parts=[arm("Beak", Range="Melee", Power="+2")],
)
WATCH = roster(pick("Battle Size", parts=[pick("Raid", cost=5)]), WADERS, HERON, total=106)
SAVED = {
    "XML": lambda: '<?xml version="1.0" encoding="UTF-8"?>\n' + as_xml(WATCH),
    "UTF-16": lambda: as_xml(WATCH).encode("utf-16"),
    "zipped": lambda: zipped(anything_ros=as_xml(WATCH)),
    "JSON": lambda: "\ufeff" + json.dumps({"roster": WATCH}),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_roster_is_known_by_its_bytes_and_keeps_every_model_weapon_and_point(way):
    result = imported(SAVED[way](), "list.rosz")
    assert army(result, "points", "wounds", "m") == {
        ("Waders", "Gaff+Stilts", 15, 2, 5.0): 1,
        ("Waders", "Dart+Dart+Sling+Stilts", 9, 1, 5.0): 4,
        ("Heron 1", "Beak", 50, 6, 0.0): 1,
    }
    assert totals(result) == {"Marsh Watch": (6, 106)} and not said(result, "wrong-total")
    for kept in ('"M: *."', "Power: +2", "Ignores {{water}}", "Raid", "other_points = 5"):
        assert kept in result.text
    assert said(result, "new-stat").count(": M and Skill") == 1
    assert "M `*`" in said(result, "kept-as-note") and "W" in said(result, "stat-taken")


def test_a_total_that_differs_is_told():
    message = said(imported(as_xml(roster(HERON, total=55))), "wrong-total")
    assert "55 points" in message and "comes to 50" in message


RIDER, PONY = trooper("Pony Rider"), trooper("Pony", "3")
TREES = {
    "a model that is called an upgrade": (
        pick("Reeds", "unit", parts=[pick("Reed", "upgrade", 3, 9, [trooper("Reed", "2")])]),
        {("Reeds", "", 2): 3},
    ),
    "a unit that is one model": (
        pick("Otter King", "unit", 1, 9, [trooper("Otter King", "4")], [arm("Gaff")]),
        {("Otter King 1", "Gaff", 4): 1},
    ),
    "a number in a name, and one weapon for all": (
        pick("Eels", "unit", 1, 0, [trooper("Eel")], [pick("5 Eels", "unit", 2, 9), arm("Bite")]),
        {("Eels 1", "Bite", 1): 10},
    ),
    "a knife with a model's stats": (
        pick(
            "Wader",
            "model",
            profiles=[trooper("Wader")],
            parts=[pick("Knife", profiles=[trooper("Wader (two knives)", "2")])],
        ),
        {("Wader", "Knife", 2): 1},
    ),
    "a warband with a mount in it": (
        pick(
            "Warband",
            parts=[
                pick(
                    "Pony Rider",
                    profiles=[RIDER],
                    parts=[pick("Rider", "model", 2), pick("Pony", profiles=[PONY])],
                ),
                HERON,
            ],
        ),
        {("Pony Rider 1", "Pony", 1): 2, ("Heron 1", "Beak", 6): 1},
    ),
    "a master with pets": (
        HERON | {"selections": [pick("Chick", "model", 2, 0, [trooper("Chick")])]},
        {("Heron 1", "", 6): 1, ("Heron 1", "", 1): 2},
    ),
    "a transport": (
        pick(
            "Crew",
            "unit",
            profiles=[trooper("Oar")],
            parts=[pick("Oar", "model", 2), pick("Punt", "unit", 1, 9, [trooper("Punt", "8")])],
        ),
        {("Crew", "", 1): 2, ("Punt 1", "", 8): 1},
    ),
}


@pytest.mark.parametrize("tree", TREES)
def test_models_are_found_whatever_the_roster_calls_them(tree):
    selection, expected = TREES[tree]
    assert army(imported(as_xml(roster(selection))), "wounds") == expected


def test_a_stat_can_be_told_to_be_the_games():
    rules, text = load("simplified"), as_xml(roster(WADERS))
    assert "--column M=speed" in " ".join(
        e.help or "" for e in imported(text, rules=rules).diagnostics
    )
    told = imported(text, rules=rules, columns={"M": "speed", "Skill": "notes"})
    assert {speed for _, _, speed in army(told, "speed")} == {5.0} and "Skill: 4+" in told.text


def gun(name, count, reach=0, **rules):
    special = [{"name": key, "rating": value} for key, value in rules.items()]
    return {"name": name, "count": count, "range": reach, "attacks": 1, "specialRules": special}


def entry(key, name, size, cost, loadout, **more):
    fields = {"id": name, "selectionId": key, "name": name, "size": size, "cost": cost}
    return fields | {"quality": 4, "defense": 5, "loadout": loadout} | more


TOUGH = {"name": "Tough", "rating": 3}
UPGRADE = {"option": {"cost": 99, "costs": [{"unitId": "Moles", "cost": 10}]}}
FORGED = {
    "name": "Burrow",
    "listPoints": 185,
    "modelCount": 7,
    "units": [
        entry(
            "c",
            "Digger",
            1,
            55,
            [gun("Claw", 2), {"name": "Badger", "count": 1, "content": [TOUGH, {"name": "Fast"}]}],
            rules=[TOUGH],
            joinToUnit="a",
        ),
        entry(
            "a",
            "Moles",
            3,
            60,
            [gun("Pipe", 2, 18), gun("Claw", 3), gun("Mortar", 1, 24, AP=2)],
            weapons=[gun("Pipe", 3, 18)],
            selectedUpgrades=[UPGRADE],
            combined=True,
        ),
        entry("b", "Moles", 3, 60, [gun("Pipe", 3, 18), gun("Claw", 3)], joinToUnit="a"),
    ],
}
SHARED = """++ Burrow (v3.4) [GF 185pts] ++

Digger [1] Q4+ D5+ | 55pts | Tough(3), 1x Badger(Tough(3), Fast)
2x Claw (A1)
| Joined to:
Moles [6] Q4+ D5+ | 130pts
5x Pipe (18", A1), 6x Claw (A1), Mortar (24", A1, AP(2))
"""


@pytest.mark.parametrize("content", [json.dumps(FORGED), SHARED], ids=["JSON", "text"])
def test_army_forge_joins_units_and_counts_upgrades(content):
    result, each = imported(content), Fraction(130, 6)
    assert army(result, "points", "wounds", "quality") == {
        ("Moles 1", "Claw+Pipe", each, 1, Target(4)): 5,
        ("Moles 1", "Claw+Mortar", each, 1, Target(4)): 1,
        ("Moles 1", "Badger+Claw+Claw+Fast+Tough", 55, 6, Target(4)): 1,
    }
    assert totals(result) == {"Burrow": (7, 185)} and not said(result, "wrong-total")
    assert 'weapon Mortar:\n    range = 24"\n    attacks = 1\n    ap = 2\n' in result.text


def test_the_games_gear_is_used_unless_the_list_has_its_own_version():
    bows = [gun("Bows", 1, 18), gun("Gun", 1, 30)]
    units = [entry("a", "Chumps", 1, 5, [each | {"attacks": ""} for each in bows])]
    result = imported(json.dumps({"units": units}), rules=load("simplified"))
    assert 'Chump with Bow and "Gun (as listed)"' in result.text
    assert 'weapon "Gun (as listed)" like Gun:\n    range = 30"' in result.text


SCOUTS = {("Heron 1", "Beak", 50): 1, ("Waders", "Gaff", 12): 1, ("Waders", "Sling", 12): 4}
TEXT = {
    "an app": """Fen Guard (110 points)

        Marsh Folk
        Patrol (500 points)

        CHARACTERS

        Heron (50 points)
          • 1x Beak

        OTHER DATASHEETS

        Waders (60 points)
          • 1x Wader Elder
             ◦ 1x Gaff
          • 4x Wader
             ◦ 4x Sling

        Exported with App Version: v1""",
    "BattleScribe": """++ Fen Guard (Marsh Folk) [6 PL, 110pts] ++

        + Configuration +

        Battle Size: Patrol (500 Point limit)

        + HQ [50pts] +

        Heron [3 PL, 50pts]: Beak

        Waders [3 PL, 60pts]
        . Wader Elder: Gaff
        . 4x Wader: 4x Sling

        ++ Total: [6 PL, 110pts] ++""",
    "a tournament": """++++++
        + LIST NAME: Fen Guard
        + TOTAL ARMY POINTS: 110pts
        ++++++

        Char1: 1x Heron (50 pts): Beak
        5x Waders (60 pts)
        • 1x Wader Elder: Gaff
        • 4x Wader: 4 with Sling""",
    "a forum": """[b]Fen Guard[/b]
        Heroes:
        - Heron with a Beak - 50pts
        Core:
        - Waders x5 @ 12 pts each
          - 1 Wader Elder with Gaff
          - 4 Waders with Sling
        Total: 110""",
}


@pytest.mark.parametrize("style", TEXT)
def test_each_style_of_text_gives_the_same_force(style):
    result = imported(TEXT[style].replace("\n" + " " * 8, "\n"))
    found = {
        (unit.replace("Waders 1", "Waders"), *rest): n
        for (unit, *rest), n in army(result, "points").items()
    }
    assert found == SCOUTS
    assert totals(result) == {"Fen Guard": (6, 110)} and not said(result, "wrong-total")


@pytest.mark.parametrize(
    ("text", "models", "points"),
    [
        ("10 Pikes (80)\nCaptain (45)", 11, 125),
        ("Pikes [10] [80 pts]\nCaptain [1] [45 pts]", 11, 125),
        ("Host 125/150 pts\nPikes (80)\nCaptain (45)", 2, 125),
        ("Pikes (10)\nBows (5)\nTotal: 15 models", 15, 0),
        ("1,080 - 10 Pikes, Musician\n45 - Captain, Sword\n1125", 11, 1125),
        ("Pikes (10 models, 80 pts)\n2x Bows (5 models) - 30 pts each", 20, 140),
        ("2 units of 6 Knights\n3 x 4 Bows\n10-man Patrol", 34, 0),
        ("Pikes [90pts]: Champion, 9x Pike, Shields", 9, 90),
        ("Captain (40 pts)\n- Sword (5 pts)\nTotal: 45 pts", 1, 45),
        ("Captain (45 pts)\n- Sword (+5 pts)\nTotal: 45 pts", 1, 45),
        ("Spell Lore - Mist (20 pts)\nCaptain (45 pts)\nTotal: 65 pts", 1, 65),
        ("Dragon (300 pts)\n\nBows (50 pts)\n\nPikes (60 pts)", 3, 410),
        ("Ash, the Grey (80)*\n10 x Pikes (100)**", 11, 180),
        (
            "Left (130 pts)\n- Ash (50 pts)\n- 5 Bows (80 pts)\nRight (9 pts)\n- 3 Pikes (9 pts)",
            9,
            139,
        ),
        ("Here it is:\n\n5 Bows 80pts\n\nThat is 80 points in all.", 5, 80),
        ("Captain\nPikes x10", 11, 0),
        ("Cavalry (80 pts)\nInfantry (50 pts)", 2, 130),
        ("Mob (45 points)\n• 9x Grot\n• 9x Knife\n9x Gun\n• 1x Herder\n• 1x Whip\n1x Gun", 10, 45),
        ("Name Qty M W\nOld Guard 3 4 2\nHeroes\nCaptain 1 5 3", 4, 0),
        ("Unit\tModels\tPoints\nPikes\t10\t80\nCaptain\t1\t45\nTotal\t11\t125", 11, 125),
    ],
)
def test_what_a_list_proves_is_not_asked(text, models, points):
    result = imported(text)
    assert list(totals(result).values()) == [(models, points)] and not said(result, "wrong-total")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Pikes (10)\n\nBows (5)\n\nSlings (5)"),
        ("a.txt", "Pikes - 10\nBows - 5\nSlings - 5"),
        ("a.csv", "Unit,Amount\nPikes (10),\nBows [5],\nSlings (5),"),
    ],
)
def test_a_bare_number_needs_a_question(name, text):
    asked = imported(text, name)
    assert asked.text is None and "--brackets models" in asked.diagnostics[0].help
    answers = {each.key: "models" for each in asked.questions}
    assert totals(imported(text, name, brackets=answers)) == {"a": (20, 0)}
    assert totals(imported(text, name, brackets={"": "points"})) == {"a": (3, 20)}


def test_a_terminal_is_asked_and_a_pipe_is_not(skirmish, monkeypatch):
    Path("a.txt").write_text("Pikes (80) [10]\nBows (30) [5]")
    command = ["roster", "a.txt", "--rules", "basic_hammer"]
    assert skirmish(*command, "--json", status=1).json["diagnostics"][0]["line"] == 1
    told = skirmish(*command, "--brackets=round=points", "--json").json
    assert told["sides"] == {"a": {"models": 15, "points": 110}}
    monkeypatch.setattr(click.testing._NamedTextIOWrapper, "isatty", lambda self: True)
    asked = skirmish(*command, "-o", "a.skirm", input="points\n")
    assert "is 80 the number of models" in asked.output and "15 models, 110 points" in asked.output


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("Host (100 pts)\nPikes (50 pts)\nBows (50 pts)", "taken-as-title", "Host"),
        ("Fen Guard\n10 Pikes", "taken-as-title", "Fen Guard"),
        ("Red:\n2 Pikes\nBlue:\n3 Bows", "taken-as-sides", "Red and Blue"),
        ("Captain (45 pts)\n\nWizard\n\n10 Pikes (80 pts)", "kept-as-note", "Wizard"),
        ("Pikes (80 pts)", "no-count", "Pikes"),
        ("Captain (40 pts)\n- Sword (5 pts)", "included-points", "Captain"),
        ("10 Pikes (80 pts)\nTotal: 90 pts", "wrong-total", "90"),
        ("2 Pikes\n- 3x Pike: Axe", "wrong-total", "3 models"),
        ("1 Boss (5 pts)\n\nSpell Lore (5 pts)", "other-points", "5 points"),
        ("5 Pikes\n- 2x Axe\n- 2x Bow", "shared-gear", "Pikes"),
        ("Unit,Qty,Cost\nPikes,10,80\nTotal,,90", "wrong-total", "800 or 80"),
        ("Unit,Qty,Cost\nPikes,10,80", "whose-points", "whole row"),
        ("Unit,Qty,Cost\nPikes,10,8", "whose-points", "each model"),
    ],
)
def test_every_guess_is_told(text, code, words):
    assert words in said(imported(text), code)


def test_text_can_name_its_sides():
    text = "Side: Red\n3 Troopers\n\nSide: Blue\n2 Wolves\nM4 WS3 W2"
    assert army(imported(text), "wounds") == {("Troopers", "", 1): 3, ("Wolves 1", "", 2): 2}


def test_a_blank_cell_borrows_nothing_from_another_row():
    text = "Unit,Profile,Wounds,Armour,Mounted\nA,Knight,3,4,x\nB,Knight,1,,\nC,Knight,,-,-"
    assert army(imported(text), "wounds", "armour", "mounted") == {
        ("A", "", 3, 4, True): 1,
        ("B", "", 1, 0, False): 1,
        ("C", "", 1, 0, False): 1,
    }


def test_an_odd_cell_is_a_note_unless_play_depends_on_it():
    result = imported("Unit,Profile,Attacks\nA,Trooper,2\nB,Trooper,1(2)")
    assert "B: Trooper  # Attacks: 1(2)" in result.text and "C3" in said(result, "kept-as-note")
    assert "C2" in said(imported("Unit,Profile,Wounds\nB,Trooper,1(2)"), "bad-cell")


def test_a_table_of_profiles_brings_its_own_gear():
    text = "warband;type;cost;T;rules;equipment\n"
    text += "Rats;Rats;60;3;Leader,Fear(2);Rats\nMen;Guard;25;4;;Pike"
    result = imported(text, "a.csv")
    assert totals(result) == {"Rats": (1, 60), "Men": (1, 25)}
    assert set(army(result, "t", "fear")) == {
        ("Rats 1", "Fear+Leader+Rats 2", 3, 2),
        ("Guard 1", "Pike", 4, 0),
    }


BOMB = '<!DOCTYPE r [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><roster name="&b;"/>'
REFUSED = {
    "a PDF": lambda: b"%PDF-1.7",
    "a Word document": lambda: zipped(**{"word/document_xml": ""}),
    "data for a game": lambda: zipped(marsh_cat="<catalogue/>"),
    "a web page": lambda: "<!DOCTYPE html><html>",
    "XML, but not": lambda: "<army/>",
    "JSON, but not": lambda: '{"core": []}',
    "Share as Text": lambda: '{"list": {"units": [{"id": "a", "selectionId": "b"}]}}',
    "zip of 2 files": lambda: zipped(a_ros="", b_ros=""),
    "skirmishlang already": lambda: 'scenario "A"\nuses simplified',
    "no unit can be found": lambda: "See you on Friday.\nBring dice",
    "cut short": lambda: as_xml(WATCH)[:-40],
    ".rosz or .xlsx file is damaged": lambda: SAVED["zipped"]()[:-40],
    "`number` of Heron": lambda: as_xml(roster(HERON | {"number": "-1"})),
    "document type": lambda: BOMB,
    "`nesting`": lambda: "<roster>" + "<a>" * 200,
    "nested too deeply": lambda: '{"a":' * 100_000,
    "`source_bytes`": lambda: zipped(a_ros=" " * 3_000_000),
    "`models`": lambda: as_xml(roster(HERON | {"number": 999_999_999})),
}


@pytest.mark.parametrize("words", REFUSED)
def test_what_is_not_read_is_named(words):
    result = imported(REFUSED[words](), "list.rosz")
    (found,) = result.diagnostics
    assert result.text is None and words in f"{found.message} {found.help}"


def test_each_list_is_a_side_and_the_battle_plays(skirmish):
    Path("a.rosz").write_bytes(SAVED["zipped"]())
    Path("b.json").write_text(json.dumps(FORGED))
    files = ["a.rosz", "b.json", "-"]
    flags = ["--rules", "basic_hammer", "-o", "a.skirm", "--json"]
    assert skirmish("roster", *files, *flags, input="Burrow\n\n4 Voles (10.5 pts)").json[
        "sides"
    ] == {
        "Marsh Watch": {"models": 6, "points": 106},
        "Burrow": {"models": 7, "points": 185},
        "Burrow 2": {"models": 4, "points": 10.5},
    }
    assert {
        each["code"] for each in skirmish("check", "a.skirm", "--json").json["diagnostics"]
    } == {"forces"}
    skirmish("fmt", "--check", "a.skirm")
    skirmish("run", "a.skirm", "--seed", 1, "--max-turns", 3, "--log", "a.log", "--json")
    assert '"event":"lifted"' in Path("a.log").read_text()


def test_a_list_may_use_the_words_of_the_language():
    rules = [{"name": each, "rating": 2} for each in ("None", "Hidden", "Gear")] + ["No", "With"]
    result = imported(json.dumps({"units": [entry("a", "At", 2, 9, [], rules=rules)]}))
    assert army(result, "hidden") == {("At 1", "Gear(2)+Hidden(2)+No 2+None 2+With", False): 2}


def test_a_game_that_cannot_deploy_is_given_places(skirmish):
    Path("a.txt").write_text("Side: Red\n40 Riflemen\n3 Gunners\n\nSide: Blue\n5 Riflemen")
    said = skirmish("roster", "a.txt", "--rules", "heads_down", "-o", "a.skirm", "--json").json
    assert "set-up" in [each["code"] for each in said["diagnostics"]]
    skirmish("run", "a.skirm", "--seed", 1, "--max-turns", 1, "--json")
    grid = skirmish("roster", "a.txt", "--rules", "front_line", "--json").json
    assert any("no hexes or squares" in each["message"] for each in grid["diagnostics"])


def test_forces_from_two_lists_fight_in_another_scenario(skirmish):
    Path("a.rosz").write_bytes(SAVED["zipped"]())
    Path("b.csv").write_text('Side,Unit,Qty,M,At\nEels,Eel,2,fast,"(1, 1)"\nVoles,Vole,3,slow,')
    Path("foe.txt").write_text("Red:\n1 Trooper\nBlue:\n1 Trooper")
    command = ["roster", "--rules", "basic_hammer", "--json", "-o"]
    skirmish(*command, "ford.skirm", "foe.txt")
    skirmish(*command, "a.skirm", "a.rosz", "--force")
    for wrong in ([], ["--side", "Otters"]):
        refusal = skirmish(*command, "b.skirm", "b.csv", "--force", *wrong, status=1).json
        assert "Eels or Voles" in refusal["diagnostics"][0]["help"]
    force = skirmish(*command, "b.skirm", "b.csv", "--force", "--side", "eels").json
    assert force["sides"] == {"Eels": {"models": 2, "points": 0}}
    assert force["text"].startswith('force "Eels"') and "Eel  # Starts at (1, 1)" in force["text"]
    forces = ["--force", "Red=a.skirm", "--force", "Blue=b.skirm"]
    fought = skirmish("run", "ford.skirm", *forces, "--seed", 1, "--max-turns", 1)
    assert "Blue has 2 and Red has 6" in " ".join(fought.output.split())


def spoilt(value, chance, odd):
    if chance.random() < 0.02:
        return chance.choice(odd)
    if isinstance(value, dict):
        return {key: spoilt(each, chance, odd) for key, each in value.items()}
    return [spoilt(each, chance, odd) for each in value] if isinstance(value, list) else value


def test_a_spoilt_list_gives_text_that_checks_or_a_message_about_the_list():
    words = [
        *TEXTS,
        "",
        "with",
        "and",
        "at",
        "in",
        "no",
        "d6",
        '"',
        "{",
        "#",
        "0",
        "3/4",
        "Trooper",
    ]
    words += ["Heron", "model", "unit", "wounds", "gear", "Tough(2)", "told", "\nlasts 1 turn"]
    for seed in seeds(45):
        chance = random.Random(seed)
        if seed % 3:
            tree = spoilt(
                [WATCH, FORGED][seed % 3 - 1], chance, [*words, *words, None, [], {}, -1, 2]
            )
            data = json.dumps(tree).encode()
        else:
            parts = chance.choice([*TEXT.values(), SHARED]).replace(" " * 8, "").split(" ")
            data = " ".join(spoilt(parts, chance, words)).encode(errors="replace")
        result = imported(mangled_bytes(data, chance) if seed % 7 == 0 else data)
        assert {each.file for each in result.diagnostics} <= {"list.txt"}, seed
        errors = {each.code for each in result.diagnostics if each.severity == "error"}
        assert errors <= {
            "bad-list",
            "bad-csv",
            "not-a-roster",
            "empty-roster",
            "unclear-bracket",
            "limit",
        }, seed
        assert bool(errors) == (result.text is None), seed
