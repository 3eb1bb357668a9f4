from fractions import Fraction
from pathlib import Path

import pytest

import skirmishlang

DUEL = """scenario "Duel"
uses simplified
board 2' x 2'
side Red:
    Hawk: Boss with Bow at (10, 4)
side Blue:
    Mob: Chump at (10, 10)
orders:
    turn 1:
        Hawk: shoot Mob
"""


@pytest.fixture
def duel(skirmish):
    Path("duel.skirm").write_text(DUEL)
    return "duel.skirm"


def test_run_and_replay_agree_with_the_command(skirmish):
    game = skirmishlang.load("old_wall", house_rules=["weather"], settings={"melee_hit": "3+"})
    result = skirmishlang.run(game, seed=4, bots={"Raiders": "random"}, log="battle.log")
    flags = ["--with", "weather", "--set", "melee_hit=3+", "--bot", "Raiders=random", "--seed", 4]
    told = skirmish("run", "old_wall", *flags, "--json").json
    assert (result.state_hash, result.winner) == (told["state_hash"], told["winner"])
    assert skirmishlang.replay("battle.log", verify=True) == result


def test_simulate_agrees_with_the_command(skirmish, duel):
    balance = skirmishlang.simulate(duel, 40, seed=2)
    told = skirmish("simulate", duel, "--battles", 40, "--seed", 2, "--jobs", 1, "--json").json
    assert (balance.wins, balance.unfinished) == (told["wins"], told["unfinished"])
    assert list(balance.intervals["Red"]) == told["intervals"]["Red"]


def test_odds_of_a_battle_and_of_dice(duel):
    assert skirmishlang.odds(duel).chance_of("Red") == 0.5
    assert skirmishlang.odds("simplified", "2d6").outcomes[0].fraction == Fraction(1, 36)


def test_check_gives_what_load_raises(duel):
    Path(duel).write_text(DUEL.replace("Boss", "Bos"))
    (found,) = skirmishlang.check(duel)
    assert (found.severity, found.file, found.line, found.column) == ("error", duel, 5, 11)
    with pytest.raises(skirmishlang.SkirmishError, match=r"duel\.skirm:5: there is no profile"):
        skirmishlang.run(duel)


def test_a_false_expectation_raises(duel):
    Path(duel).write_text(DUEL + "expect turn = 9\n")
    with pytest.raises(skirmishlang.SkirmishError, match=r"duel\.skirm:11"):
        skirmishlang.run(duel)


def test_settings_and_limits(duel):
    assert skirmishlang.check(duel, settings={"check_forces": False, "most_bosses": 0}) == ()
    assert "1 Bosses" in skirmishlang.check(duel, settings={"most_bosses": 0})[0].message
    assert [each.code for each in skirmishlang.check(duel, limits={"models": 1})] == ["limit"]


@pytest.mark.parametrize("wrong", [{"seed": -1}, {"seed": "7"}, {"max_turns": 0}])
def test_a_wrong_argument_is_named(duel, wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        skirmishlang.run(duel, **wrong)


def test_the_odds_of_one_order_agree_with_the_command(skirmish, duel):
    told = skirmish("odds", duel, "--order", "Hawk: shoot Mob", "--json").json
    falls = {
        each["value"]: each["probability"] for each in told["sides"]["Blue"]["losses"]["outcomes"]
    }
    assert 0 < falls[1] < 1
    assert skirmishlang.odds(duel, order="Hawk: shoot Mob").chance_of(1) == falls[1]
    stands = skirmishlang.odds(duel, "Mob.on_board", order="Hawk: shoot Mob")
    assert stands.chance_of(True) == falls[0]
