"""The odds of whole battles."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

from benchmarks import odds as benchmark
from skirmishlang.analysis.odds.odds import battle_odds
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.engine.display import show
from skirmishlang.limits import Limits
from skirmishlang.loading import load
from tests.cases import game_of
from tests.enumeration import every_fall

ACCEPTANCE = sorted((Path(__file__).parents[1] / "acceptance").rglob("*.skirm"))
CASES = [path for path in ACCEPTANCE if b"# odds of" in path.read_bytes()]

BRAWL = """scenario "Brawl"
profile Bruiser:
    wounds = 2
deck luck = [0, 0, 1]
turn:
    for each side in sides:
        swing
phase swing:
    offer punch to each of side.models
action punch(model: Model, foe: Model in model.enemies):
    {punch}
victory alone:
    for each side in sides where count(side.enemies) = 0:
        win(side)
board 12" x 12"
side Red:
    Ash: Bruiser at (2, 2)
side Blue:
    Grub: Bruiser at (2, 8)
{more}
"""
COIN = "if roll d2 is 2+: wound(foe, 1)"


def brawl(punch=COIN, more=""):
    return game_of(BRAWL.format(punch=punch, more=more))


def fractions(odds):
    assert (odds.method, odds.unresolved) == ("exact", 0)
    return {each.value: each.fraction for each in odds.outcomes}


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_acceptance(path):
    of, listed = re.search(r"^# odds of (.+?): (.+)$", path.read_text(), re.MULTILINE).groups()
    wanted = {v: float(Fraction(p)) for v, p in (pair.split(" = ") for pair in listed.split(", "))}
    odds = battle_odds(load(path), of)
    assert odds.method == "exact"
    found = {show(each.value): each.probability for each in odds.outcomes}
    assert found == pytest.approx(dict.fromkeys(found, 0) | wanted, abs=1e-9)


@pytest.mark.parametrize(
    ("punch", "more"),
    [
        (COIN, ""),
        (COIN, "lasts 3 turns"),
        ("wound(foe, draw from luck)", ""),
        ("wound(foe, successes(2, d2, 2+))", "lasts 2 turns"),
        ("if roll d2 is 2+ and turn != 3: wound(foe, 1)", ""),
        ("if roll d2 is 2+: wound(pick(models), 1)", "lasts 3 turns"),
        (
            COIN,
            "orders:\n    turn 2:\n        Ash: punch Grub rolling 2\n"
            "    every turn:\n        Grub: punch Ash",
        ),
        (
            COIN,
            "state angry = no until end of turn\n"
            "after wound: set angry = yes\nbefore punch when angry: cancel",
        ),
    ],
)
def test_agrees_with_plain_enumeration(punch, more):
    game, of = brawl(punch, more), "Ash.wounds + 10 * Grub.wounds + 100 * turn"
    battle, formula = game.battle(max_turns=5), game.formula(of, "test")

    def attempt(chance):
        battle.begin(0)
        battle.use_chance(chance)
        battle.play()
        return battle.value_of(formula)

    assert fractions(battle_odds(game, of, max_turns=5)) == every_fall(attempt)


def test_a_firefight_agrees_with_icepool():
    assert benchmark.ours(3) == pytest.approx(benchmark.theirs(3), abs=1e-9)


def test_a_fight_with_no_last_turn_has_no_fractions():
    odds = battle_odds(brawl(), "turn")
    assert odds.method == "exact"
    assert 0 < odds.unresolved < 1e-9
    assert all(each.fraction is None for each in odds.outcomes)
    assert odds.chance_of(2) == pytest.approx(1 - Fraction(3, 4) ** 2)


def test_battles_cut_short_are_counted():
    odds = battle_odds(brawl(), max_turns=2)
    assert fractions(odds) == {
        "Red": Fraction(1, 4),
        "Blue": Fraction(3, 16),
        None: Fraction(9, 16),
    }
    assert odds.unfinished == 9 / 16


def test_a_battle_that_never_ends():
    assert fractions(battle_odds(brawl('say "miss"'), "turn")) == {300: 1}


def test_where_a_model_has_been_matters_only_if_the_rules_ask():
    punch = (
        'move_to(model, straight(reach(model, roll d2"), 90))\n'
        '    move_to(model, place_at(reach(model, 9"), (2", model.position.y)))'
    )
    found = fractions(battle_odds(brawl(punch, "lasts 1 turn"), "first(Ash.models).travelled"))
    assert found == {2.0: Fraction(1, 2), 4.0: Fraction(1, 2)}


def test_dice_left_unrolled_are_rolled():
    found = fractions(battle_odds(brawl(more="lasts 1 turn"), "d2 + Grub.wounds"))
    assert found == {2: Fraction(1, 4), 3: Fraction(1, 2), 4: Fraction(1, 4)}


def test_orders_that_an_early_win_leaves_unused_are_no_mistake():
    orders = "orders:\n    turn 1:\n        Ash: punch Grub\n    turn 2:\n        Ash: punch Grub"
    found = fractions(battle_odds(brawl("if roll d2 is 2+: wound(foe, 2)", orders)))
    assert found == {"Red": Fraction(3, 4), None: Fraction(1, 4)}


def test_an_order_that_some_dice_rule_out_is_explained():
    punch = "require foe.wounds = 2\n    " + COIN
    orders = "orders:\n    turn 1:\n        Ash: punch Grub\n    turn 2:\n        Ash: punch Grub"
    with pytest.raises(SkirmishError) as caught:
        battle_odds(brawl(punch, orders))
    (found,) = caught.value.diagnostics
    assert found.span.text.startswith("Ash: punch")
    assert "every turn" in found.help


def test_a_bot_with_chance_of_its_own_is_sampled_with_the_seeds_of_run():
    game, bots = brawl(), {"Red": "random"}
    odds = battle_odds(game, "turn", bots, seed=7, samples=20)
    assert (odds.method, odds.samples) == ("sampled", 20)
    assert "random" in odds.why_sampled
    battle, turns = game.battle(bots), []
    for seed in range(7, 27):
        battle.begin(seed)
        battle.play()
        turns.append(battle.state.turn)
    assert {each.value: each.count for each in odds.outcomes} == {n: turns.count(n) for n in turns}


def test_too_little_effort_gives_samples_whose_intervals_hold_the_truth():
    truth = battle_odds(brawl())
    odds = battle_odds(brawl(), effort=1e-4, samples=300)
    assert odds.method == "sampled"
    for each in odds.outcomes:
        assert each.interval[0] < truth.chance_of(each.value) < each.interval[1]


def test_a_whole_battle_is_soon_found_to_be_too_much():
    reports = []
    odds = battle_odds(load("old_wall"), samples=2, progress=lambda *now: reports.append(now))
    assert odds.method == "sampled"
    assert max(done for stage, done in reports if stage == "exact") < 0.25


def test_ten_against_ten_is_exact_with_the_usual_effort():
    assert battle_odds(game_of(benchmark.FIREFIGHT.format(models=10))).method == "exact"


def test_a_tally_that_only_the_question_looks_at_is_kept():
    text = benchmark.FIREFIGHT.format(models=2).replace("        Blues: shoot Reds\n", "")
    odds = battle_odds(game_of(text + "lasts 1 turn\n"), of="Reds.hits_scored")
    assert odds.chance_of(2) == pytest.approx(1 / 36)


def test_stopping_gives_what_there_is():
    odds = battle_odds(brawl(), progress=lambda stage, done: True)
    assert (odds.stopped, odds.unresolved, odds.outcomes) == (True, 1.0, ())
    odds = battle_odds(brawl(), bots={"Red": "random"}, progress=lambda stage, done: done > 0.001)
    assert odds.stopped
    assert 0 < odds.samples < 200


@pytest.mark.parametrize(
    ("punch", "more"),
    [
        ('while roll d2 > 0: say "again"', ""),
        ('while roll d10000 is 1+ or roll d10000 is 2+: say "again"', ""),
        (COIN, "change turn:\n    while yes:\n        rest\nphase rest: stop"),
    ],
)
def test_a_turn_that_never_ends_is_an_error(punch, more):
    with pytest.raises(SkirmishError, match="takes too long"):
        battle_odds(brawl(punch, more), effort=0.1)


def test_a_freak_run_of_dice_that_would_pass_a_limit_is_no_error():
    punch = 'if roll d1000 = 1:\n        repeat 9000 times: say "again"'
    text = BRAWL.format(punch=punch, more="lasts 1 turn")
    bots = {"Red": "instinct", "Blue": "instinct"}
    odds = battle_odds(game_of(text, limits=Limits(turn_steps=8_000)), bots=bots, samples=2)
    assert (odds.method, odds.chance_of(None)) == ("sampled", 1)


def test_the_size_of_the_state_counts_as_work():
    small, vast = "[1]", "copies(1, 500000)"
    methods = [
        battle_odds(brawl(more=f"state pile = {pile}"), samples=1).method for pile in (small, vast)
    ]
    assert methods == ["exact", "sampled"]


def test_the_dearer_a_battle_the_fewer_the_samples():
    def samples(punch):
        return battle_odds(
            brawl(punch), bots={"Red": "random", "Blue": "instinct"}, effort=0.01
        ).samples

    assert samples(COIN) > 20
    assert samples(f"repeat 20000 times: let idle = roll d6\n    {COIN}") == 1


def test_what_the_search_bot_thinks_counts_toward_the_samples():
    def samples(bot):
        return battle_odds(brawl(), bots={"Red": bot, "Blue": "random"}, effort=0.02).samples

    assert samples("search") < samples("random") / 2
