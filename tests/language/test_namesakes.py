"""A game and a library that each have a stat of one name."""

from pathlib import Path

import pytest

from skirmishlang.loading import load

GAME = """ruleset "Pikes"
{}
profile Soldier:
    wounds = 1
profile Knight:
    points = {}
turn:
    rest
phase rest:
    say "The first is worth {{first(models).points}}."
"""
SCENARIO = """scenario "Joust"
uses {}
lasts 1 turn
board 12" x 12"
side Red:
    Ann: Knight at (5, 2)
side Blue:
    Bob: Knight at (5, 10)
"""


@pytest.fixture
def warnings(skirmish):
    def of(used, declared="stat points = 0", worth="30", extras=(), settings=()):
        Path("pikes.skirm").write_text(GAME.format(declared, worth))
        Path("joust.skirm").write_text(SCENARIO.format(used))
        return [each.message for each in load("joust.skirm", extras, settings).diagnostics]

    return of


@pytest.mark.parametrize("declared", ["stat points = 0", ""])
@pytest.mark.parametrize("used", ['"pikes.skirm", points_limits', 'points_limits, "pikes.skirm"'])
def test_a_shared_stat_is_the_games_own(warnings, used, declared):
    assert warnings(used, declared, settings=["points_limit=29"]) == [
        f"{side} has spent 30 points, and the limit is 29" for side in ("Red", "Blue")
    ]


def test_the_game_goes_by_prices_that_are_set_through_the_library(warnings, skirmish):
    Path("prices.skirm").write_text('house rules "P"\nuses points_limits\nset Knight.points = 99')
    assert warnings('"pikes.skirm"', extras=["prices.skirm"]) == []
    assert "worth 99." in skirmish("run", "joust.skirm", "--with", "prices.skirm").output


def test_a_namesake_that_cannot_be_shared_is_told_of(warnings):
    assert warnings('"pikes.skirm", points_limits', "stat points = 6+", "4+") == [
        "Points Limits has a stat points of its own, and its rules do not go by this one"
    ]


def test_only_a_library_shares(warnings):
    assert warnings('"pikes.skirm"', "shared stat points = 0") == [
        "only a library's stats are shared"
    ]
