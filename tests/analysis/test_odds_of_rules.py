"""The odds of rules that roll die by die, keep their dice, or draw cards."""

from collections import Counter
from fractions import Fraction
from itertools import permutations, product
from math import comb
from textwrap import indent

import pytest
from icepool import d3, d6

from benchmarks.odds_agree import compared
from skirmishlang.analysis.odds.merging.hands import Pack
from skirmishlang.analysis.odds.odds import battle_odds
from skirmishlang.diagnostics import SkirmishError
from tests.cases import game_of
from tests.enumeration import plain_odds

TABLE = """scenario "Table"
profile Grunt
state result = 0
deck pack = {pack}
{more}
turn: main
phase main:
{lines}
lasts {turns} turns
board 12" x 12"
side Red:
    Ash: Grunt at (2, 2)
side Blue:
    Grub: Grunt at (2, 8)
"""


def table(lines, more="", pack="playing_cards", turns=1):
    return game_of(TABLE.format(lines=indent(lines, "    "), more=more, pack=pack, turns=turns))


def fractions(game):
    odds = battle_odds(game, "result", samples=1)
    assert (odds.method, odds.unresolved) == ("exact", 0)
    return {each.value: each.fraction for each in odds.outcomes}


def by_icepool(die):
    return {value: die.probability(value) for value in die.outcomes()}


def test_generated_rules_agree_with_plain_enumeration():
    verdicts = {seed: compared(seed, most=250) for seed in range(36)}
    assert [seed for seed, verdict in verdicts.items() if verdict == "DIFFER"] == []
    assert Counter(verdicts.values())["agree"] >= 10


FOUR_UP = (d6 >= 4).if_else(1, 0)
IN_TURN = """for each d in dice:
    if d = 6:
        set result = result * 2
    else:
        add 1 to result"""


@pytest.mark.parametrize(
    ("lines", "more", "wanted"),
    [
        ("if roll d6 is 4+:\n    add roll d3 to result\n" * 12, "", 12 @ (FOUR_UP @ d3)),
        (
            "attack(25)",
            "rule attack(n: Number):\n    if n > 0:\n        if roll d6 is 4+:\n"
            "            add 1 to result\n        attack(n - 1)",
            25 @ FOUR_UP,
        ),
        ("stop", "".join(f"after main as t{n}: add roll d6 to result\n" for n in range(9)), 9 @ d6),
        ("set result = count(every n in numbers(1, 30) where roll d6 is 4+)", "", 30 @ FOUR_UP),
        (
            "let dice = rolls(15, d6)\nlet again = rolls(count(every d in dice where d = 1), d6)\n"
            "set result = count(every d in (every e in dice where e > 1) + again where d is 4+)",
            "",
            15 @ (d6.reroll([1], depth=1) >= 4).if_else(1, 0),
        ),
        (
            "let dice = rolls(20, d6)\n"
            "set result = sum([if d = 1 then roll d6 else d for each d in dice])",
            "",
            20 @ d6.reroll([1], depth=1),
        ),
        (
            "let dice: List of Number = []\nrepeat 15 times:\n    add roll d6 to dice\n"
            "set result = sum(keep_highest(dice, 3))",
            "",
            d6.highest(15, 3),
        ),
        (
            "resolve(rolls(14, d6))",
            f"rule resolve(dice: List of Number):\n{indent(IN_TURN, '    ')}",
            (d6 * 0).map(lambda n, d: n * 2 if d == 6 else n + 1, d6, repeat=14),
        ),
    ],
)
def test_many_dice_are_exact(lines, more, wanted):
    assert fractions(table(lines, more)) == by_icepool(wanted)


@pytest.mark.parametrize(
    ("lines", "more"),
    [
        # The order of a pool matters once two things go by it.
        (f"let dice = rolls(3, d6)\n{IN_TURN}\n{IN_TURN}", ""),
        (f"let dice = rolls(3, d6)\n{IN_TURN}\nadd 10 * first(dice) to result", ""),
        (f"let dice = rolls(3, d6)\nrepeat 2 times:\n{indent(IN_TURN, '    ')}", ""),
        (f"let dice = keep_highest(rolls(3, d6), 3)\n{IN_TURN}", ""),
        (
            "let dice = rolls(3, d6)\nresolve(dice)\nresolve(dice)",
            f"rule resolve(dice: List of Number):\n{indent(IN_TURN, '    ')}",
        ),
        # What a pool is measured against may change after it is rolled.
        (
            "let dice = rolls(3, d6)\nset result = roll d3\n"
            "set result = count(every d in dice where d > result)",
            "",
        ),
        (
            "let bar = roll d6\nset result = same(bar, rolls(2, d6))",
            "define same(n: Number, dice: List of Number) = count(every d in dice where d = n)",
        ),
        ("if roll d3 > turn:\n    add 1 to result\nif roll d2 = turn:\n    add 5 to result", ""),
    ],
)
def test_what_must_not_be_merged(lines, more):
    game = table(lines, more, turns=2 if "turn" in lines else 1)
    assert fractions(game) == plain_odds(game, "result")


def test_a_rule_that_may_call_itself_for_ever():
    boom = "rule boom():\n    let d = roll d6\n    if d = 6:\n        give d + boom()\n    give d"
    odds = battle_odds(table("set result = boom() + boom()", boom), "result")
    assert (odds.method, odds.mean) == ("exact", pytest.approx(8.4))
    assert 0 < odds.unresolved < 1e-12


def test_a_mistake_that_only_some_dice_come_to_is_told():
    with pytest.raises(SkirmishError, match="divides by zero"):
        fractions(table("let dice = rolls(9, d6)\nset result = 1 / (max(dice) - 1)"))


def test_a_hand_is_counted_by_what_the_rule_asks_of_it():
    lines = "let hand = [draw from pack for each n in numbers(1, 6)]\n"
    found = fractions(table(lines + "set result = count(every c in hand where c.rank > 10)"))
    assert found == {n: Fraction(comb(12, n) * comb(40, 6 - n), comb(52, 6)) for n in range(7)}


@pytest.mark.parametrize("between", ["", "shuffle(pack)\n", "set pack = pack + 2C\n"])
def test_a_pack_is_remembered_from_turn_to_turn(between):
    lines = "if (draw from pack).rank > (draw from pack).rank:\n    add turn to result"
    game = table(between + lines, pack="[AH, 2H, 2S]", turns=2)
    assert fractions(game) == plain_odds(game, "result")


def test_hands_are_counted_as_listing_them_does():
    pack, cards = Pack(tuple(range(7)), lambda work: None), range(7)
    higher = pack.of_choices(2, [(a, b) for a, b in product(cards, cards) if a > b])
    even = pack.of_choices(1, [(a,) for a in cards[::2]])
    chain = pack.narrowed(pack.together(higher, even), higher, (1, 2))
    deals = permutations(cards, 6)
    fitting = sum(a > b > c and c % 2 == 0 and d > e and f % 2 == 0 for a, b, c, d, e, f in deals)
    assert pack.ways([chain, higher, even]) == fitting > 0
