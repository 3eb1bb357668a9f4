"""Typed dice, corrections, and undos after a roll or a secret are kept and shown."""

from pathlib import Path

import pytest

from skirmishlang.engine.events import Undone
from skirmishlang.formats.interventions import interventions_in
from tests.cases import game_of
from tests.live.tabletop import FORD, finished, read, resumed, seated, sit

GAME = game_of(FORD)
SHOT = ["pass", "Hawk: shoot Grim"]
DARK = """\
scenario "Dark"
uses simplified, night_fight
set check_forces = no
board 3' x 2'
side Red:
    Hawk: Boss with Bow at (15, 4)
side Blue:
    tactics = still
    Zorn: Boss with Gun at (9, 13)
    Fake: Decoy at (21, 13)
tactics still:
    move: never
    shoot: never
"""
PROBE = """\
scenario "Probe"
uses simplified
set check_forces = no
secret state model.rank = 3
action probe(model: Model, foe: Model in model.enemies):
    if foe.rank > 2: say "it is a big one"
action muse(model: Model):
    if model.rank > 2: say "hm"
offer probe alongside move
offer muse alongside move
board 2' x 2'
side Red:
    Hawk: Boss at (10, 4)
    Kite: Boss at (14, 4)
side Blue:
    Grim: Boss at (10, 22)
tactics standard:
    probe: never
    muse: never
"""


def told(*lines, game=GAME, **terms):
    log = sit(seated(game, "Red", **terms), lines).saves[-1]
    return [each.text for each in interventions_in(read(log))]


def words(result):
    return " ".join(result.output.split())


def test_the_story_the_report_and_verify_show_all_three(skirmish):
    lines = ["correct Grim.wounds = 1", *SHOT, "undo", "Hawk: shoot Grim rolling 6"]
    Path("game.log").write_text(sit(seated(GAME, "Red"), lines).saves[-1])
    undo = "Red takes back the order to Hawk, after seeing a roll of"
    for flags in ([], ["--short"], ["--full"]):
        story = words(skirmish("replay", "game.log", *flags))
        assert undo in story and "[dice typed in]" in story and "umpire corrects" in story
    verdict = words(skirmish("replay", "game.log", "--verify")).partition("Verified")[2]
    assert verdict.startswith(", except for typed dice, 1 correction and 1 undo after seeing")
    assert (
        "Turn 1: dice were typed in for the order to Hawk to shoot (6)." in verdict
        and undo in verdict
    )
    found = skirmish("replay", "game.log", "--verify", "--json").json["interventions"]
    assert [each["kind"] for each in found] == ["correction", "undo", "dice"]
    for report in ("a.html", "a.md"):
        skirmish("replay", "game.log", "--report", report)
        text = Path(report).read_text("utf-8")
        assert "This game had typed dice, 1 correction and 1 undo" in text and undo in text


def test_only_a_game_without_them_is_verified_outright(skirmish):
    Path("fair.log").write_text(sit(seated(GAME, "Red"), ["1 10 9", "undo", *SHOT]).saves[-1])
    assert "Verified: under its rules" in words(skirmish("replay", "fair.log", "--verify"))
    Path("own.log").write_text(sit(seated(GAME, "Red", own_dice=True), ["6 1"]).saves[-1])
    said = words(skirmish("replay", "own.log", "--verify"))
    assert "Verified, except for typed dice." in said and "seed 3" not in said
    skirmish("run", "first_blood", "--log", "scripted.log")
    said = words(skirmish("replay", "scripted.log", "--verify"))
    assert "Verified, except for the dice or cards that its scenario's orders give" in said


def test_a_log_of_bots_cannot_pass_off_its_dice_as_the_seeds(skirmish):
    skirmish("run", "old_wall", "--seed", 1, "--max-turns", 1, "--log", "bots.log")
    text = Path("bots.log").read_text().replace('"own_dice":false', '"own_dice":true')
    Path("bots.log").write_text(text)
    assert "except for typed dice" in words(skirmish("replay", "bots.log", "--verify"))


def test_a_record_outlasts_further_undos_and_resuming():
    first = seated(GAME, "Red")
    sit(first, [*SHOT, "undo", "undo"])
    second = resumed(GAME, first.log())
    assert second.log() == first.log()
    sit(second, [*SHOT, "undo", "undo"])
    assert sum(isinstance(event, Undone) for event, _ in second.happenings) == 2
    assert second.log() == resumed(GAME, second.log()).log()


def test_an_undo_changes_neither_the_dice_nor_the_end():
    plain, undone = seated(GAME, "Red"), seated(GAME, "Red")
    sit(plain, SHOT)
    sit(undone, [*SHOT, "undo", SHOT[1]])
    lines = finished(undone).splitlines()
    assert [it for it in lines[:-1] if '"undone"' not in it] == finished(plain).splitlines()[:-1]


@pytest.mark.parametrize(
    "lines", [["1 10 9", "roll-off", "undo"], ["pass", "pass", "undo"]], ids=["umpire's", "bot's"]
)
def test_anyones_roll_counts(lines):
    (record,) = told(*lines)
    assert "after seeing a roll of" in record


def test_a_look_at_a_decoy_is_recorded():
    lines = ["look Hidden_1", "Hawk: move toward Hidden_1", "undo"]
    sitting = sit(seated(game_of(DARK), "Red", seed=4), lines)
    assert "Hidden_1: hidden, at (21, 13)" in sitting.screens[1]
    assert "Red takes back the order to Hawk, after seeing something hidden" in sitting.last
    assert len(interventions_in(read(sitting.saves[-1]))) == 1


def test_a_rule_that_reads_an_enemys_secret_gives_it_away():
    game = game_of(PROBE)
    assert "something hidden" in told("Hawk: probe Grim", "undo", game=game)[0]
    assert told("Hawk: muse", "undo", game=game) == []


def test_a_released_save_takes_the_version_that_has_undos():
    old = sit(seated(GAME, "Red"), SHOT).saves[-1].replace('"version":2', '"version":1', 1)
    session = resumed(GAME, old)
    assert read(session.log()).terms.log_version == 1
    session.undo()
    assert read(session.log()).terms.log_version == 2
