"""`diff` on each sort of file, and what unpacking keeps."""

import json
import shutil
from pathlib import Path

import pytest

from skirmishlang.formats.bundle import read_bundle
from skirmishlang.limits import Limits
from skirmishlang.loading import load
from skirmishlang.reference.changes.shipped_edits import RELEASE, original_texts, shipped_edits
from skirmishlang.shipped_files import shipped
from tests.release.kept import kept

RULES = "wall/shipped_rules/games/simplified.skirm"
SCENARIO = "wall/old_wall.skirm"
TOUGH = 'house rules "Tough"\namends simplified\nchange profile Chump:\n    wounds = 2\n'


def said(skirmish, *arguments):
    return [each["text"] for each in skirmish("diff", *arguments, "--json").json["changes"]]


def edit(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")


@pytest.fixture
def unpacked(skirmish):
    Path("tough.skirm").write_text(TOUGH)
    flags = ["--with", "tough.skirm", "--with", "knockback", "--set", "melee_hit=5+"]
    skirmish("pack", "old_wall", "-o", "wall.skirmz", *flags)
    return skirmish("unpack", "wall.skirmz", "wall", "--json").json["command"].split()[2:]


def test_a_game_with_and_without(skirmish):
    flags = ["--with", "knockback", "--set", "Boss.wounds=4"]
    output = skirmish("diff", "old_wall", *flags).output
    assert "The rules\n  Boss: wounds 3 → 4\n" in output
    assert 'New: Knockback\n  new: setting knockback = 2"\n' in output
    assert output.endswith(" changes, and 1 more of wording only.\n")
    assert said(skirmish, "simplified", "--old-set", "melee_hit=6+") == ["melee_hit: 6+ → 4+"]


def test_the_json_of_a_change(skirmish):
    (change,) = skirmish("diff", "old_wall", "--set", "Levy.size=5", "--json").json["changes"]
    assert change.pop("file").endswith("old_wall.skirm")
    assert change.pop("line") > 1
    assert change == {
        "name": "Levy",
        "kind": "unit",
        "how": "changed",
        "topic": "table",
        "part": "value",
        "text": "Levy: 3 Chump with Bow → 5 Chump with Bow",
        "group": "",
        "lines": [],
        "before": "3 Chump with Bow",
        "after": "5 Chump with Bow",
        "wording": False,
    }


def test_logs_differ_in_their_terms_and_their_course(skirmish):
    skirmish("run", "old_wall", "--seed", 1, "--max-turns", 1, "--log", "a.log")
    flags = ["--seed", 2, "--max-turns", 1, "--bot", "rangers=random"]
    skirmish("run", "old_wall", *flags, "--log", "b.log")
    assert said(skirmish, "a.log", "b.log") == [
        "seed: 1 → 2",
        "bot of Rangers: as the scenario says → random",
    ]
    assert said(skirmish, "a.log", "a.log") == said(skirmish, "a.log", "old_wall") == []
    lines = Path("a.log").read_text().splitlines(keepends=True)[:-1]
    Path("short.log").write_text("".join(lines[:-3]))
    assert "the first log goes on where the other stops, in turn 1" in said(
        skirmish, "a.log", "short.log"
    )
    at = next(n for n, each in enumerate(lines) if '"event":"placed"' in each or '"moved"' in each)
    Path("other.log").write_text("".join(lines[:at] + lines[at + 1 : at + 2]))
    assert f"the battles part in the set-up, at line {at + 1} of the logs" in said(
        skirmish, "a.log", "other.log"
    )


def test_written_house_rules_play_as_the_edited_game(skirmish, unpacked):
    edit(RULES, "wounds = 3", "wounds = 5")
    edit(SCENARIO, "(30, 13)", "(33, 13)")
    reply = skirmish("diff", "wall.skirmz", SCENARIO, "-o", "ours.skirm", "--json").json
    assert [each["name"] for each in reply["changes"]] == ["Boss", "Crag"]
    assert [each["code"] for each in reply["diagnostics"]] == ["left-out"]
    left = said(skirmish, "wall.skirmz", SCENARIO, "--old-with", "ours.skirm")
    assert left == [each["text"] for each in reply["left_out"]] == ['Crag is 3" further east']


def test_names_that_are_only_left_over_are_said_to_be(skirmish):
    flags = ["--old-with", "alternating_units", "-o", "back.skirm"]
    assert "no rule uses them" in skirmish("diff", "crossroads", *flags).output
    flags = ["--old-with", "drilled_troops", "-o", "back.skirm", "--overwrite"]
    assert "has no `as` name" in skirmish("diff", "crossroads", *flags).output


def test_it_writes_over_nothing_unasked(skirmish):
    Path("tough.skirm").write_text(TOUGH)
    skirmish("diff", "old_wall", "--set", "melee_hit=5+", "-o", "tough.skirm", status=1)
    skirmish(
        "diff", "old_wall", "--with", "tough.skirm", "-o", "tough.skirm", "--overwrite", status=1
    )
    assert Path("tough.skirm").read_text() == TOUGH


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"{}", "not-a-log"),
        (b'scenario "A"\nuses nothing\n', "unknown-rules"),
        (None, "missing-file"),
    ],
)
def test_a_file_at_fault_is_refused(skirmish, content, code):
    if content:
        Path("bad.skirm").write_bytes(content)
    reply = skirmish("diff", "old_wall", "bad.skirm", "--json", status=1).json
    assert ("changes" in reply, reply["diagnostics"][0]["code"]) == (False, code)


def test_an_edit_of_the_shipped_rules_shows_in_the_folder_the_bundle_and_the_log(
    skirmish, unpacked
):
    assert said(skirmish, SCENARIO) == []
    edit(RULES, "profile Boss:", "profile Ogre\nprofile Boss:  # ours")
    edit(SCENARIO, "Grim: Boss", "Grim: Ogre")
    edit("wall/shipped_rules/house_rules/knockback.skirm", '= 2"', '= 3"')
    skirmish("pack", SCENARIO, "-o", "again.skirmz")
    skirmish("run", *unpacked, "--max-turns", 1, "--log", "a.log")
    for each in (SCENARIO, "again.skirmz", "a.log"):
        assert said(skirmish, each) == ["new: profile Ogre", 'knockback: 2" → 3"']
    checker = load(SCENARIO).checker
    assert [each.entry for each in shipped_edits(checker)] == checker.book.named("Ogre")
    assert list(original_texts(checker)) == [RULES.removeprefix("wall/")]


@pytest.mark.parametrize("bundle", kept("bundles"), ids=str)
def test_the_rules_of_an_earlier_release_are_nobodys_edit(skirmish, bundle):
    assert said(skirmish, bundle.copied()) == []


def test_an_edit_of_older_rules_is_told_from_those_rules(skirmish):
    skirmish("unpack", kept("bundles")[0].copied(), "old")
    edit(next(Path("old").rglob("core.skirm")), 'cover_margin = 1"', 'cover_margin = 2"')
    scenario = next(
        each
        for each in Path("old").rglob("*.skirm")
        if (each.parent / "shipped_rules").is_dir() and "\nside " in each.read_text("utf-8")
    )
    assert said(skirmish, scenario) == ['cover_margin: 1" → 2"']


def test_what_a_club_changed_comes_before_what_a_release_did(skirmish):
    log = next(each for each in kept("logs") if "simplified.log" in str(each.copied()))
    reply = skirmish("diff", log.copied(), "old_wall", "--set", "melee_hit=6+", "--json")
    ours, *others = reply.json["changes"]
    assert ours["text"] == "melee_hit: 4+ → 6+"
    assert {e["group"] for e in others if e["topic"] == "rules" and not e["wording"]} == {RELEASE}


def test_house_rules_are_not_written_from_one_game_to_another(skirmish):
    output = skirmish("diff", "front_line", "heads_down", "-o", "a.skirm", status=1).output
    assert "house rules cannot turn" in output
    assert not Path("a.skirm").exists()


def test_unpacking_and_packing_keeps_the_house_rules_and_settings(skirmish, unpacked):
    assert "--set melee_hit=5+" in skirmish("pack", SCENARIO, "-o", "same.skirmz").output
    skirmish("pack", *unpacked, "-o", "spelt_out.skirmz")
    assert len({Path(f"{n}.skirmz").read_bytes() for n in ("wall", "same", "spelt_out")}) == 1
    shutil.rmtree("wall/shipped_rules")
    skirmish("pack", SCENARIO, "-o", "other.skirmz", "--set", "melee_hit=6+")
    assert said(skirmish, "wall.skirmz", "other.skirmz") == ["melee_hit: 5+ → 6+"]
    assert read_bundle(Path("other.skirmz"), Limits()).settings == ("melee_hit=6+",)


@pytest.mark.parametrize(
    "command",
    [
        ["check"],
        ["run", "--max-turns", 1],
        ["simulate", "--max-turns", 1, "--battles", 1, "--jobs", 1],
    ],
)
def test_other_commands_name_the_flags_that_they_lack(skirmish, unpacked, command):
    def advice(*arguments):
        found = skirmish(*command, *arguments, "--json").json["diagnostics"]
        return [each["help"].partition(",")[0] for each in found if each["code"] == "not-kept"]

    assert advice(SCENARIO) == ["add " + " ".join(unpacked[1:])]
    given = ["--with", "knockback", "--set", "melee_hit=6+"]
    assert advice(SCENARIO, *given) == ["add " + " ".join(unpacked[1:3])]
    assert advice(*unpacked) == []


def test_a_copy_of_the_scenario_is_warned_that_it_keeps_none(skirmish, unpacked):
    shutil.copy(SCENARIO, "wall/mine.skirm")
    (warning,) = skirmish("pack", "wall/mine.skirm", "--json").json["diagnostics"]
    assert "--set melee_hit=5+" in warning["message"]


@pytest.mark.parametrize(
    ("change", "code"), [({"version": 2}, "newer-format"), ({"set": "x"}, "damaged-note")]
)
def test_a_note_that_cannot_be_read_stops_the_packing(skirmish, unpacked, change, code):
    note = Path("wall/unpacked.json")
    note.write_text(json.dumps(json.loads(note.read_text()) | change))
    (mistake,) = skirmish("pack", SCENARIO, "--json", status=1).json["diagnostics"]
    assert mistake["code"] == code
    (warning,) = skirmish("check", SCENARIO, "--json").json["diagnostics"]
    assert warning["code"] == code


OTTERS = """force "Otters"
uses simplified
side Otters:
    alignment = good
    Slick: Boss with Bow
    Pups:
        Tarka: Chump
            speed = 5"
        2 Chump
"""


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("Boss with Bow", "Boss", "Slick: Boss with Bow → Boss"),
        ('speed = 5"', 'speed = 7"', 'Tarka: speed 5" → 7"'),
        ("Tarka: Chump", "Tarka: Veteran", "Tarka: Chump → Veteran"),
        ("2 Chump", "3 Chump", "Pups: Tarka, 2 Chump → Tarka, 3 Chump"),
    ],
)
def test_a_force_is_compared_alone_and_in_a_battle(skirmish, old, new, text):
    Path("a.skirm").write_text(OTTERS)
    Path("b.skirm").write_text(OTTERS.replace(old, new))
    assert said(skirmish, "a.skirm", "b.skirm") == [text]
    skirmish("pack", "old_wall", "--force", "Rangers=a.skirm", "-o", "a.skirmz")
    assert said(skirmish, "a.skirmz", "old_wall", "--force", "Rangers=b.skirm") == [text]


def test_a_campaign_is_compared_with_the_files_that_it_lists(skirmish):
    shutil.copytree(shipped("stdlib")["winter_league"].parent, "ours")
    for each in Path("ours/winter_league").iterdir():
        edit(each, " winter_league\n", ' "../winter_league.skirm"\n')
    shutil.copytree("ours", "theirs")
    edit("theirs/winter_league.skirm", "lasts 6 rounds", "lasts 8 rounds")
    edit("theirs/winter_league/ferrymen.skirm", "Minnow: Chump", "Minnow: Chump with Gun")
    changes = said(skirmish, "ours/winter_league.skirm", "theirs/winter_league.skirm")
    assert changes == ["rounds: 6 → 8", "player East"]


def test_a_bundle_carries_the_examples_of_its_rulebook(skirmish):
    Path("shot.skirm").write_text(shipped("scenarios")["first_blood"].read_text("utf-8"))
    Path("book.skirm").write_text(TOUGH + 'example "shot.skirm"\nexample "lost.skirm"\n')
    reply = skirmish("pack", "old_wall", "--with", "book.skirm", "-o", "a.skirmz", "--json").json
    assert [(it["code"], it["line"]) for it in reply["diagnostics"]] == [("example-left-out", 6)]
    skirmish("pack", "a.skirmz", "-o", "b.skirmz")
    skirmish("unpack", "b.skirmz", "out")
    assert Path("out/with_1/shot.skirm").read_text() == Path("shot.skirm").read_text()
    skirmish("pack", "out/old_wall.skirm", "-o", "c.skirmz")
    assert len({Path(f"{each}.skirmz").read_bytes() for each in "abc"}) == 1
