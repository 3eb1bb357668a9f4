"""Bare expressions, against plain enumeration and against icepool."""

from collections import Counter
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icepool import d, d6

from skirmishlang.analysis.odds.odds import dice_game, expression_odds
from skirmishlang.diagnostics import SkirmishError
from tests.cases import game_of
from tests.enumeration import every_fall

GAME = dice_game()


def exactly(text, game=GAME):
    odds = expression_odds(game, text)
    assert (odds.method, odds.unresolved) == ("exact", 0)
    return {each.value: each.fraction for each in odds.outcomes}


def enumerated(text, game=GAME):
    formula, table = game.formula(text, "test", rolls=True), game.table()

    def attempt(chance):
        table.begin(0)
        table.use_chance(chance)
        return table.value_of(formula)

    return every_fall(attempt)


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("2d6+1", 2 @ d6 + 1),
        ("12d10", 12 @ d(10)),
        ("roll d6 - roll d8", d6 - d(8)),
        ("successes(60, d6, 4+)", 60 @ (d6 >= 4)),
        ("successes(20, rerolling(d6, 1), 3+)", 20 @ (d6.reroll([1], depth=1) >= 3)),
        ("successes(8, 2d6 - 1, 7+)", 8 @ (2 @ d6 - 1 >= 7)),
        ("successes(successes(12, d6, 3+), d6, 5+)", (12 @ (d6 >= 3)) @ (d6 >= 5)),
        ("successes(roll 2d6, d6, 4+)", (2 @ d6) @ (d6 >= 4)),
        ("keep_highest(4d6, 3)", d6.highest(4, 3)),
        ("keep_lowest(10d20, 2)", d(20).lowest(10, 2)),
        ("max(rolls(3, d6))", d6.highest(3)),
        ("successes(5, d6, 7+)", icepool.Die([0])),
        ("successes(5, d6, 1+)", icepool.Die([5])),
        ("successes(0, d6, 4+)", icepool.Die([0])),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_agrees_with_icepool(text, die):
    assert exactly(text) == {value: die.probability(value) for value in die.outcomes()}


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("exploding(d6, 6)", d6.explode(depth=25)),
        ("exploding(3d6, 5+)", 3 @ d6.explode([5, 6], depth=40)),
        ("keep_highest(exploding(3d10, 10), 2)", d(10).explode(depth=16).highest(3, 2)),
        ("successes(10, exploding(d6, 6), 8+)", 10 @ (d6.explode(depth=3) >= 8)),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_exploding_dice_are_exact_but_have_no_fraction(text, die):
    odds = expression_odds(GAME, text)
    assert odds.method == "exact"
    assert 0 < odds.unresolved < 1e-9
    assert all(each.fraction is None for each in odds.outcomes)
    for value in die.outcomes():
        assert odds.chance_of(value) == pytest.approx(float(die.probability(value)), abs=1e-11)


@st.composite
def expressions(draw):
    count, sides = draw(st.sampled_from([(1, 2), (1, 3), (1, 4), (2, 2), (2, 3), (3, 2)]))
    dice = f"{count}d{sides} + {draw(st.integers(0, 2))}"
    if draw(st.booleans()):
        dice = f"rerolling({dice}, {draw(st.sampled_from(['1', '2+', '[1, 1, 3]', '9']))})"
    if keep := draw(st.sampled_from(["", "keep_highest", "keep_lowest"])):
        dice = f"{keep}({dice}, {draw(st.integers(1, 3))})"
    needs = draw(st.integers(1, 6))
    forms = ["roll ({})", "roll ({}) is {}+", "successes(2, {}, {}+)", "min(rolls(2, {}))"]
    return draw(st.sampled_from(forms)).format(dice, needs)


@settings(max_examples=60)
@given(expressions())
def test_agrees_with_plain_enumeration(text):
    assert exactly(text) == enumerated(text)


def test_dice_with_faces_of_their_own():
    game = game_of('ruleset "R"\ndie average: 2, 3, 3, 4, 4, 5\n')
    for text in ("roll (3 * average)", "successes(3, rerolling(average, 3), 4+)"):
        assert exactly(text, game) == enumerated(text, game)


def test_rules_that_can_roll_for_ever():
    rules = (
        'ruleset "R"\nrule streak:\n    let run = 0\n'
        "    while roll d6 is 2+:\n        add 1 to run\n    give run\n"
    )
    odds = expression_odds(game_of(rules), "streak")
    assert odds.method == "exact"
    assert odds.chance_of(3) == pytest.approx(float(Fraction(5, 6) ** 3 / 6))
    assert odds.mean == pytest.approx(5)


def test_what_an_expression_changes_is_put_back_each_time():
    game = game_of('ruleset "R"\ndeck pack = [1, 1, 2]\n')
    assert exactly("draw from pack + draw from pack", game) == {
        2: Fraction(1, 3),
        3: Fraction(2, 3),
    }


def test_too_many_ways_are_sampled_and_the_seed_repeats_them():
    reports = []
    text = "sum(first(rolls(31, d6), 30))"
    odds = expression_odds(GAME, text, 4, samples=400, progress=lambda *now: reports.append(now))
    assert (odds.method, odds.samples, odds.seed) == ("sampled", 400, 4)
    low, high = odds.mean_interval
    assert low < 105 < high < low + 3
    assert max(done for stage, done in reports if stage == "exact") < 0.05
    assert expression_odds(GAME, text, 4, samples=400) == odds
    assert expression_odds(GAME, text, 5, samples=400).outcomes != odds.outcomes


@pytest.mark.parametrize(
    "text",
    [
        "5000d1000",
        "keep_highest(900d100, 400)",
        "d1000000",
        "rolls(10000, d6)",
        "roll_off(numbers(1, 3000), d6)",
        "numbers(roll d1000, 50000)",
        "sum(roll (n * d20) for each n in numbers(1, 300))",
        "count(every n in numbers(1, 20000) where roll d1000 is 2+)",
    ],
)
def test_huge_dice_are_sampled(text):
    assert expression_odds(GAME, text, effort=0.3, samples=2).method == "sampled"


def test_a_value_too_vast_to_write_out_is_an_error():
    with pytest.raises(SkirmishError, match="list_items"):
        expression_odds(GAME, f'copies("{"long " * 999}", 9000)')


def test_a_hundred_percentile_dice_are_exact():
    odds = expression_odds(GAME, "100d100")
    assert (odds.method, odds.mean) == ("exact", pytest.approx(5050))


def test_a_mistake_on_one_fall_of_the_dice_is_told():
    with pytest.raises(SkirmishError, match="the expression:1"):
        expression_odds(GAME, "6 / (roll d6 - 6)")


def test_a_roll_off_is_as_fair_as_rolling_it_out():
    found = exactly("roll_off([1, 2, 3], d6)")
    assert Counter(found.values()) == {Fraction(1, 6): 6}
