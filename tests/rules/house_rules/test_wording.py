"""A rule with no wording is printed in our own stiff English. Nothing that is shipped needs it."""

import pytest

from skirmishlang.catalogue import catalogue
from skirmishlang.loading import load
from skirmishlang.views.sheet.rules import changes_play
from skirmishlang.views.sheet.survey import Survey
from tests.cases import game_of

PLAYED = [each for each in catalogue() if each.kind != "library"]


def unworded(game):
    survey = Survey(game)
    entries = survey.entries("phase", "action", "victory", "check")
    entries += filter(changes_play, survey.entries("trigger"))
    return [each.name.span.line for each in entries if not survey.edition.wording(each)]


@pytest.mark.parametrize("file", PLAYED, ids=lambda file: file.name)
def test_its_sheet_is_all_in_words(file):
    assert unworded(load(file.path)) == []


def test_a_rule_with_no_wording_would_be_found():
    game = game_of('house rules "Mute"\namends simplified\nafter shoot: wound(shooter, 1)\n')
    assert unworded(game) == [3]


def test_a_percentage_is_worded_as_one(skirmish):
    told = skirmish("explain", "wandering_monster", "the_troll", "--set", "troll_comes=0.25").output
    assert "a chance of 25%" in " ".join(told.split())
