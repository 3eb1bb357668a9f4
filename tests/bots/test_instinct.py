"""A ruleset with no tactics at all."""

import pytest

from tests.cases import game_of

RULES = """scenario "No Tactics"
uses {parts}
turn:
    for each side in roll_order:
        movement, combat
define roll_order = if remainder(turn, 2) = 1 then sides else reversed(sides)
profile Fighter
phase movement:
    offer move to each of side.models
phase combat:
    offer throw to each of side.models
action move(model: Model, place: Place in reach(model, 5")):
    move_to(model, place)
action throw(model: Model, target: Model in models - model):
    require distance(model, target) <= {range}
    wound(target, successes(1, d6, 5+))
board 24" x 24":
    Boulder: Rock circle (17, 12) radius 2"
    {terrain}
side Red:
    Reds: 3 Fighter at (4, 2)
    {red}
side Blue:
    Blues: 3 Fighter at (4, 22)
    {blue}
{more}
"""
RACE = """victory first_away:
    for each side in sides where side.escaped > 0:
        win(side)
"""
PLAIN = {"range": '6"', "terrain": "", "red": "", "blue": "", "more": ""}
GAMES = {
    "a fight": {"parts": "last_side_standing"},
    "an objective": {
        "parts": "objectives",
        "range": '0"',
        "terrain": 'Well: Objective circle (21, 12) radius 1.5"',
        "more": "lasts 7 turns",
    },
    "a race for the exit": {
        "parts": "escaping",
        "range": '0"',
        "red": "exit = east_edge",
        "blue": "exit = east_edge",
        "more": RACE,
    },
}


def wins_against_random(rules, bot, seeds):
    game, wins = game_of(RULES.format(**PLAIN | rules)), 0
    for ours, theirs in ("Red", "Blue"), ("Blue", "Red"):
        battle = game.battle({ours: bot, theirs: "random"}, max_turns=30)
        for seed in range(seeds):
            battle.begin(seed)
            battle.play()
            wins += bool(battle.state.winner and battle.state.winner.name == ours)
    return wins / (2 * seeds)


@pytest.mark.parametrize("name", GAMES)
def test_instinct_beats_random(name):
    assert wins_against_random(GAMES[name], "standard", 15) >= 0.8


@pytest.mark.parametrize(("name", "seeds"), [("a fight", 2), ("a race for the exit", 1)])
def test_search_needs_no_tactics_to_beat_random(name, seeds):
    assert wins_against_random(GAMES[name], "search", seeds) >= 0.75
