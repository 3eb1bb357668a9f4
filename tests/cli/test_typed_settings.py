"""Values from the command line that do nothing, or cannot do what was meant."""

from pathlib import Path

import pytest

import skirmishlang
from skirmishlang.advice import worded
from skirmishlang.playground.worker.mistakes import for_the_page
from tests.analysis.simulation.duel import DUEL

JOUST = """\
scenario "Joust"
uses last_side_standing
turn:
    fighting
stat save = 7+
stat tough = 0
stat side.luck = 0
profile Soldier:
    wounds = 2
profile Guard like Soldier
profile Knight:
    wounds = 3
profile Peasant:
    wounds = 1
marker Flag:
    wounds = 0
gear Shield:
    save = 5+
gear Plate:
    save = 3+
keyword Hardy(tough: Number)
terrain Wood:
    blocks_sight = yes
phase fighting:
    for each model in models where model.on_board:
        if not (roll d6 + model.tough + model.side.luck is model.save):
            wound(model, 1)
board 12" x 12"
side Red:
    luck = 1
    Ann: Knight with Hardy(1) at (5, 2)
    Banner: Flag at (1, 1)
side Blue:
    luck = 1
    Bob: Guard with Shield at (5, 10)
"""
FEW = ("--battles", 6, "--jobs", 1, "--seed", 1, "--json")


@pytest.fixture
def said(skirmish):
    Path("joust.skirm").write_text(JOUST)

    def call(command, *flags, status=0, code=None):
        found = skirmish(command, "joust.skirm", *flags, "--json", status=status).json
        return [each for each in found["diagnostics"] if code in (None, each["code"])]

    return call


@pytest.mark.parametrize(
    ("setting", "why"),
    [
        ("Soldier.save=2+", "Bob gets its save from Shield"),
        ("Peasant.wounds=9", "this battle has no Peasant"),
        ("Plate.save=2+", "this battle has no Plate"),
        ("Wood.blocks_sight=no", "this battle has no Wood"),
        ("Knight.tough=3", "Ann has its own tough"),
        ("wounds=4", "Ann gets its wounds from Knight"),
        ("side.luck=2", "Red has its own luck"),
    ],
)
def test_a_setting_that_nothing_takes_is_warned_of(said, setting, why):
    (found,) = said("check", "--set", "Bob.size=1", "--set", setting)
    assert found["message"] == f"nothing takes this value: {why}"
    assert (found["severity"], found["file"], found["line"]) == ("warning", "--set", 2)


@pytest.mark.parametrize(
    "setting", ["Soldier.wounds=4", "Shield.save=2+", "Bob.save=2+", "save=6+", "Red.luck=0"]
)
def test_a_setting_that_something_takes_is_not(said, setting):
    assert said("check", "--set", setting) == []


def test_house_rules_may_change_what_the_battle_lacks_but_the_api_is_warned(said):
    Path("club.skirm").write_text('house rules "Club"\nset Peasant.wounds = 9\n')
    assert said("check", "--with", "club.skirm") == []
    game = skirmishlang.load("joust.skirm", settings={"Peasant.wounds": 9})
    assert [each.code for each in game.diagnostics] == ["idle-setting"]


def test_a_setting_is_idle_only_if_it_is_so_in_every_case(said):
    flags = *FEW, "--set", "Knight.wounds=2"
    assert not said("balance", *flags, "--vary", "Ann.size=0..1", code="idle-setting")
    (found,) = said("simulate", *flags, "--sweep", "Peasant.wounds=1..3", code="idle-setting")
    assert found["file"] == "--sweep"


def test_prices_judge_a_setting_by_the_troops_that_they_field(said):
    settings = ("Peasant.wounds=2", "Bob.wounds=5", "Plate.save=2+", "Bob.size=1")
    flags = [word for each in settings for word in ("--set", each)]
    found = said("price", "Peasant", *FEW, *flags, status=1, code="idle-setting")
    assert [each["line"] for each in found] == [2, 3]


@pytest.mark.parametrize("setting", ["Bob.wounds=0", "Soldier.wounds=-1"])
def test_a_model_that_starts_with_no_wounds_is_warned_of(said, setting):
    (found,) = said("check", "--set", setting)
    assert (found["code"], found["file"]) == ("no-wounds", "--set")
    assert found["message"].startswith("Bob starts with")


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("", "", [12]),
        ("wound(model, 1)", "remove(model)", []),
        (
            "board 12",
            "at start of setup:\n    for each m in models: set m.wounds = roll d3\nboard 12",
            [],
        ),
    ],
)
def test_no_wounds_may_be_meant(said, old, new, lines):
    Path("joust.skirm").write_text(JOUST.replace("wounds = 3", "wounds = 0").replace(old, new))
    assert [each["line"] for each in said("check", code="no-wounds")] == lines


def test_advice_can_be_typed_and_names_the_flag_that_was(said):
    assert said("check", "--set", "base=2", status=1)[0]["help"] == "write 2in"
    assert said("check", "--set", "base=1in+2", status=1)[0]["help"] == "write 2in"
    for command, flag in (("balance", "--vary"), ("simulate", "--sweep")):
        (found,) = said(command, "--set", "tough=1", flag, "base=2..3", status=1)
        assert (found["file"], found["line"]) == (flag, 1)
        (found,) = said(command, "--set", "base=1", flag, "tough=2..3", status=1)
        assert found["file"] == "--set"


@pytest.mark.parametrize("values", ["1..3", "1,2", "3+..5+", "1in..3in by 2"])
def test_several_values_are_for_a_sweep(said, values):
    (found,) = skirmishlang.check("joust.skirm", settings={"Bob.wounds": values})
    assert found.message == f"`{values}` is several values, and a setting has only one"
    assert "--sweep" in found.help
    assert worded(found.advice, for_the_page) == "give one of them"


@pytest.mark.parametrize(
    ("setting", "line", "overrides"),
    [
        ("hit_on=3+", "set hit_on = 6+", True),
        ("Bob.wounds=2", "set Bob.wounds = 3", True),
        ("Duellist.wounds=2", "change profile Duellist:\n    wounds = 3", True),
        ("Duellist.base=0.5in", "set Duellist.wounds = 3", False),
    ],
)
def test_a_setting_that_overrides_what_is_tried_is_named(skirmish, setting, line, overrides):
    Path("duel.skirm").write_text(DUEL)
    Path("tough.skirm").write_text(f'house rules "Tough"\n{line}\n')
    flags = *FEW, "--set", setting, "--against", "tough.skirm"
    words = line.rpartition("    ")[2]
    caveat = f"The setting `{setting}` holds in both cases, and overrides `{words}` in tough."
    assert skirmish("simulate", "duel.skirm", *flags).json["caveats"] == [caveat] * overrides


def test_another_scenario_can_be_compared_but_not_added(skirmish):
    Path("duel.skirm").write_text(DUEL)
    Path("sure.skirm").write_text(DUEL.replace("4+", "1+"))
    for name in ("sure.skirm", "sure"):
        found = skirmish("simulate", "duel.skirm", *FEW, "--against", name).json
        assert found["against"]["wins"] == {"Red": 6, "Blue": 0}
    found = skirmish("run", "duel.skirm", "--with", "sure.skirm", "--json", status=1).json
    assert [(it["code"], it["file"]) for it in found["diagnostics"]] == [
        ("uses-scenario", "sure.skirm")
    ]


@pytest.mark.parametrize("dice", ["d6", "2d6in", "[d6, d8]"])
def test_dice_cannot_be_measured(said, dice):
    (found,) = said("simulate", *FEW, "--measure", dice, status=1)
    assert found["message"].startswith("these are dice")


def test_a_value_that_nobody_wins_at_is_not_called_level(skirmish):
    Path("duel.skirm").write_text(DUEL)
    flags = *FEW[:-1], "--max-turns", 20, "--sweep", "hit_on=7+,5+"
    words = " ".join(skirmish("simulate", "duel.skirm", *flags).stdout.split())
    assert "No battle had a winner with hit_on=7+." in words
    assert "nor with" not in words


def test_a_game_without_deployment_says_so(said):
    Path("joust.skirm").write_text(JOUST.replace(" at (5, 10)", ""))
    (found,) = said("run", status=1, code="not-deployed")
    assert found["message"] == "Bob was not deployed: these rules have no deployment phase"
    assert "`at`" in found["help"]
