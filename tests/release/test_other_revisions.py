"""A saved game outlives a correction that makes its battle play differently.

Each correction is imitated by changing the rules that a log holds, and leaving its events.
"""

import json
from pathlib import Path

import pytest

from skirmishlang.formats import recording
from tests.playground.asking import Page
from tests.release.kept import FIXTURES, Kept

SAVE = Path("game.log")
NESTED = ("roll (2 * keep_highest(4d6, 3))", "2 * (roll keep_highest(4d6, 3))")
BLOWS = "    land_blows\n"
# The kept file, and some of its rules before and after.
CORRECTIONS = {
    "nested dice": ("saves/nested_dice_earlier.log", *NESTED),
    "rectangles": ("saves/river_crossing.log", "(6, 1) to (7, 4)", "(4, 1) to (7, 4)"),
    "an opening position": ("saves/against_search.log", "at (10, 22)", "at (4, 22)"),
    "a longer phase": ("saves/against_search.log", BLOWS, '    say "Hah"\n'),
    "a shorter phase": ("saves/against_search.log", "roll_off(sides, d6)", "sides"),
    "order of play": (
        "saves/against_search.log",
        "deployment, initiative",
        "initiative, deployment",
    ),
}


@pytest.fixture
def later_revision(monkeypatch):
    monkeypatch.setattr(recording, "REVISION", recording.REVISION + 1)


def corrected(name, old, new):
    header, events = Kept(FIXTURES / "0.1.0", name).content.decode().split("\n", 1)
    old, new = (json.dumps(each)[1:-1] for each in (old, new))
    assert old in header
    SAVE.write_text(text := f"{header.replace(old, new)}\n{events}", "utf-8", newline="")
    return text


def words(result):
    return " ".join(result.output.split())


@pytest.mark.parametrize("name", CORRECTIONS)
def test_it_resumes_just_where_it_stopped_and_plays_to_the_end(skirmish, later_revision, name):
    before = corrected(*CORRECTIONS[name])
    stood = skirmish("replay", SAVE, "--json").json["state_hash"]
    resumed = skirmish("play", "--resume", SAVE, "--json")
    assert "saved by another version of skirmishlang" in words(resumed)
    assert (resumed.json["state_hash"], SAVE.read_text("utf-8")) == (stood, before)
    for lines in ("auto\n", "auto phase\n", "auto\nundo\nauto phase\n", "auto phase\n" * 99):
        played = skirmish("play", "--resume", SAVE, "--json", input=lines).json
        # The record of an undo raises the log's version.
        now = SAVE.read_text("utf-8").replace('"version":2', '"version":1', 1)
        assert played["saved"] == str(SAVE) and now.startswith(before)
        before = now
    replayed = skirmish("replay", SAVE, "--json").json
    assert (replayed["state_hash"], replayed["diagnostics"]) == (played["state_hash"], [])


def test_a_phase_under_way_goes_back_to_where_it_differs(skirmish, later_revision):
    before = corrected("saves/nested_dice.log", *NESTED)
    resumed = skirmish("play", "--resume", SAVE, "--json")
    assert "from line 8 of its log" in words(resumed)
    assert "last 6 events are taken back" in words(resumed)
    assert SAVE.read_text("utf-8") == before and resumed.json["saved"] == "game-1.log"
    now = Path("game-1.log").read_text("utf-8").splitlines()
    assert now[:61] == before.splitlines()[:61]
    assert json.loads(now[61])["die"] == "4d6 keeping the highest 3"
    again = skirmish("play", "--resume", "game-1.log", "--json")
    assert again.json == resumed.json and "taken back" not in words(again)


def test_a_game_that_was_over_stays_over(skirmish, monkeypatch):
    path = Kept(FIXTURES / "0.1.0", "saves/against_search.log").copied()
    ended = skirmish("play", "--resume", path, "--json", input="auto phase\n" * 99).json
    path.write_text(path.read_text("utf-8").replace("Grim: Veteran", "Grim: Veteran with Bow"))
    monkeypatch.setattr(recording, "REVISION", recording.REVISION + 1)
    resumed = skirmish("play", "--resume", path, "--json")
    assert resumed.json == ended and "another version" in words(resumed)


def test_each_sitting_gets_other_dice(skirmish, later_revision):
    before, sittings = corrected("saves/against_random.log", "(sides, d6)", "(sides, d8)"), []
    for _ in range(2):
        skirmish("play", "--resume", SAVE, input="auto phase\n" * 4)
        since = SAVE.read_text("utf-8").removeprefix(before)
        faces = [face for each in since.splitlines() for face in json.loads(each).get("faces", ())]
        before += since
        sittings.append(faces[:6])
    assert len(sittings[1]) == 6 and sittings[0] != sittings[1]


def test_verify_says_where_it_differs_and_blames_nobody(skirmish, later_revision):
    corrected(*CORRECTIONS["nested dice"])
    said = skirmish("replay", SAVE, "--verify", "--json", status=1).json["diagnostics"][0]
    assert (said["code"], said["line"]) == ("other-revision", 8)
    assert '"8d6 keeping the highest 3", where' in said["help"]


def test_the_playground_resumes_it_too(skirmish, later_revision):
    page, log = Page(), corrected(*CORRECTIONS["nested dice"])
    assert "another version" in json.dumps(page.ask("match.resume", log=log))
    assert page.ask("match.log") == log


def test_a_save_that_the_correction_does_not_touch_goes_on_as_ever(skirmish, monkeypatch):
    def ending():
        path = Kept(FIXTURES / "0.1.0", "saves/against_a_bot.log").copied()
        return skirmish("play", "--resume", path, input="auto phase\n" * 99).output

    unchanged = ending()
    monkeypatch.setattr(recording, "REVISION", recording.REVISION + 1)
    assert ending() == unchanged


def test_a_new_log_has_its_revision_and_is_held_to_it(skirmish, later_revision):
    skirmish("play", "old_wall", "--as", "Rangers", "--seed", 3, "--save", SAVE, input="auto\n" * 9)
    text = SAVE.read_text("utf-8")
    assert json.loads(text.splitlines()[0])["revision"] == recording.REVISION
    SAVE.write_text(text.replace('"action":"deploy"', '"action":"move"', 1), "utf-8")
    said = skirmish("play", "--resume", SAVE, "--json", status=1).json["diagnostics"]
    assert [each["code"] for each in said] == ["altered-log"]


def test_a_save_with_other_pieces_than_its_scenario_is_refused(skirmish, later_revision):
    corrected("saves/against_search.log", "Mob: 2 Chump", "Mob: 3 Chump")
    said = skirmish("play", "--resume", SAVE, "--json", status=1).json["diagnostics"]
    assert [(each["code"], each["line"]) for each in said] == [("other-revision", 1)]
