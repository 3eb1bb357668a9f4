"""The odds of one order, from the opening position."""

from fractions import Fraction
from itertools import permutations
from math import comb

import pytest

from skirmishlang.analysis.odds.odds import battle_odds
from skirmishlang.analysis.odds.opening import opening_odds
from skirmishlang.diagnostics import SkirmishError
from tests.cases import game_of

FIELD = """scenario "Field"
uses {rules}
set check_forces = no
board 36" x 24"
side Red:
    Reds: {red} at (4, 4)
side Blue:
    Blues: {blue}
"""


def field(rules="basic_hammer", red="3 Trooper", blue="4 Trooper at (4, 12)"):
    return game_of(FIELD.format(rules=rules, red=red, blue=blue))


def fractions(odds):
    assert odds.method == "exact"
    return {each.value: each.fraction for each in odds.outcomes}


def sixes(dice):
    return {n: Fraction(comb(dice, n) * 5 ** (dice - n), 6**dice) for n in range(dice + 1)}


def test_either_side_may_be_asked_about():
    game = field()
    found = opening_odds(game, "Reds: shoot Blues")
    assert (fractions(found.losses(0)), fractions(found.losses(1))) == ({0: 1}, sixes(3))
    assert fractions(found.value()) == sixes(3)
    assert "initiative" in found.notes[0]
    found = opening_odds(game, "Blues: shoot Reds", of="Reds.size = 3")
    assert fractions(found.value())[True] == sixes(4)[0]


def test_blows_that_land_later_in_the_phase_count():
    found = opening_odds(field("simplified", "Chump", "Boss at (4, 5)"), "Blues: fight Reds")
    assert fractions(found.losses(0)) == {0: Fraction(1, 2), 1: Fraction(1, 2)}


OWN = """scenario "Own"
profile Grunt
state model.points = 0
state model.hits = 0
at start of turn:
    for each model in models:
        set model.points = 1
turn: attacks
phase attacks:
    {before}
    offer strike to each of models
    for each model in models where model.hits > 0:
        if roll d6 is not 5+:
            remove(model)
action strike(model: Model, foe: Model in model.enemies):
    require model.points > 0
    if roll d2 = 2:
        add 1 to foe.hits
board 12" x 12"
side Red:
    Ash: Grunt at (2, 2)
side Blue:
    Grub: Grunt at (2, 8)
"""


def test_what_needs_no_dice_is_played_first_and_saves_are_rolled_afterwards():
    found = opening_odds(game_of(OWN.format(before='say "go"')), "Grub: strike Ash")
    assert fractions(found.losses(0)) == {0: Fraction(2, 3), 1: Fraction(1, 3)}
    assert found.notes == ()


def test_an_order_that_is_offered_only_after_a_roll_is_tried_on_its_own():
    game = game_of(OWN.format(before="if roll d6 = 1: stop"))
    found = opening_odds(game, "Grub: strike Ash", of="first(Ash.models).hits")
    assert fractions(found.value()) == {0: Fraction(1, 2), 1: Fraction(1, 2)}
    assert "on its own" in found.notes[-1]


def test_an_inradic_volley_is_exact():
    game = field("inradic", "5 Soldier with Rifle", "5 Soldier at (4, 12)")
    cards = [(rank, suit) for suit in "SHDC" for rank in range(1, 14)]
    red = [card for card in cards if card[1] in "HD" and card != (5, "D")]

    def failing(hit, gone):
        return {it for it in cards if it not in gone and (it == (5, "D") or it[0] < hit[0])}

    # Two cards are drawn. A joker always kills, and the bad side's saves pass over any joker.
    ways = 2 + 4 * sum(Fraction(len(failing(hit, [hit])), 51) for hit in red)
    for both in permutations(red, 2):
        one, other = (failing(hit, both) for hit in both)
        ways += Fraction(len(one) * len(other) - len(one & other), 50 * 49)
    assert fractions(opening_odds(game, "Reds: shoot Blues").losses(1))[2] == ways / (54 * 53)


def test_too_little_effort_gives_samples_that_the_seed_repeats():
    def sampled(seed):
        return opening_odds(field(), "Reds: shoot Blues", seed=seed, effort=1e-5, samples=300)

    odds = sampled(1).losses(1)
    assert odds.method == "sampled"
    assert odds.mean == pytest.approx(0.5, abs=0.15)
    assert sampled(1).losses(1) == odds != sampled(2).losses(1)


@pytest.mark.parametrize(
    ("order", "at", "words"),
    [
        ("Reds shoot Blues", "Reds shoot Blues", "a name and a colon"),
        ("", "", "a name and a colon"),
        ("Reds: shot Blues", "shot", "no action called shot"),
        ("Reds: shoot Bleus", "Bleus", "nothing called Bleus"),
        ("Reds: fight Blues", "Reds: fight Blues", "a fight needs"),
        ("Reds: shoot Blues rolling 6", "rolling 6", "has no odds"),
        ("Red: pass", "Red: pass", "take an action"),
    ],
)
def test_a_bad_order_is_shown_as_it_was_typed(order, at, words):
    with pytest.raises(SkirmishError) as caught:
        opening_odds(field(), order)
    (found,) = caught.value.diagnostics
    assert (found.file, found.line, found.span.source.text) == ("--order", 1, order)
    assert (found.span.text, words in found.message) == (at, True)


def test_a_unit_with_no_position_is_told_of():
    with pytest.raises(SkirmishError, match="Blues is still to be deployed"):
        opening_odds(field(blue="4 Trooper"), "Reds: shoot Blues")


def test_an_action_as_a_value_points_to_the_order():
    game = game_of(OWN.format(before="stop") + "lasts 1 turn\n")
    (warning,) = battle_odds(game, "strike(Ash, Grub)").warnings
    assert '--order "Ash: strike Grub"' in warning.help


@pytest.mark.parametrize(("size", "is_told"), [(6, True), (1, False)])
def test_an_order_to_a_unit_whose_models_act_singly_says_that_it_is_for_one(size, is_told):
    game = field("simplified", f"{size} Chump with Bow", "4 Chump at (4, 12)")
    notes = " ".join(opening_odds(game, "Reds: shoot Blues").notes)
    assert ("just one of the 6 in Reds" in notes) == is_told
