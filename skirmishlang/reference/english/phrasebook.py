"""How each built-in, and each rule of the core that Python knows, is said.

`{0}` is the first argument, and `{0:s}` its possessive. `{0:n}` is a count, in brackets unless it
is short, and `{1:o}` a list in which the first argument is passed over. Forms that take different
numbers of arguments have `|` between them.
In a yes or no, `[is/is not]` gives the words for when it holds and for when it does not.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from skirmishlang.program.core_names import CoreRule

_EITHER = re.compile(r"\[([^/\]]*)/([^\]]*)\]")
# These have shorter ways of being said beside some signs.
COUNT, TOTAL, MIN, MAX, CELL, STEPS = "count", "sum", "min", "max", "cell_size", "steps"
MOVE_TO, REACH, TOWARD, AWAY_FROM = "move_to", "reach", "toward", "away_from"

PHRASES: dict[str, str] = {
    # Numbers
    MIN: "the lowest of {0}|the lower of {0} and {1}",
    MAX: "the highest of {0}|the higher of {0} and {1}",
    TOTAL: "the total of {0}",
    "abs": "{0}, ignoring any minus sign",
    "round_down": "{0}, rounded down",
    "round_up": "{0}, rounded up",
    "round_nearest": "{0}, rounded to the nearest",
    "remainder": "what is left over when {0:n} is divided by {1}",
    "at_least": "{0} or more",
    # The battle
    "sides": "the sides",
    "all_sides": "the sides (neutral ones too)",
    "models": "the models on the board",
    "units": "the units on the board",
    "markers": "the markers",
    "terrain": "the pieces of terrain",
    "board_width": "the width of the board",
    "board_depth": "the depth of the board",
    "turn": "the turn",
    "warn": "{0} gets the warning {1}",
    "refuse": "{0} is not allowed: {1}",
    "win": "{0} wins",
    "win_or_draw": "if there is just one of {0}, that side wins, and otherwise it is a draw",
    "call_time": "the battle ends as if time were up",
    "last_turn": "this [is/is not] the last turn",
    "declare_draw": "the battle ends in a draw",
    "winner": "the winner",
    "outcome": "the outcome",
    "time_up": "the last turn [is/is not yet] over",
    "harmed": "the models that were harmed|{0} [was/was not] harmed",
    "unit.size": "the number of models in {0}",
    "side.size": "the number of {0:s} models",
    "unit.roster": "{0:s} models (on the board or not)",
    "side.roster": "{0:s} models (on the board or not)",
    "unit.waiting": "{0:s} undeployed models",
    "side.waiting": "{0:s} undeployed models",
    "unit.departed": "{0:s} departed models",
    "side.departed": "{0:s} departed models",
    "unit.captured": "{0:s} captured models",
    "side.captured": "{0:s} captured models",
    "unit.reserve": "the number of {0:s} models still to come on",
    "side.reserve": "the number of {0:s} models still to come on",
    "side.all_units": "{0:s} units (on the board or not)",
    "model.on_board": "{0} [is/is not] on the board",
    "model.is_marker": "{0} [is/is not] a marker",
    "model.travelled": "the distance that {0} has moved this turn",
    "gear.is_weapon": "{0} [is/is not] a weapon",
    "point.x": "{0:s} distance from the west edge",
    "point.y": "{0:s} distance from the south edge",
    "place.length": "the length of the move to {0}",
    "place.models": "the models that go to {0}",
    "place.route": "the route to {0}",
    # Campaigns
    "meet": "{0} are to fight at {1}",
    "meet_freely": "whoever turns up in this round may fight at {0}",
    "enlist": "a new {1} called {2} on the roster of {0}",
    "strike_off": "strike {0} off its roster (dead: {1})",
    "hand_over": "{0} goes over to {1}",
    # Measuring
    "wholly_in": "{0} [is/is not] wholly in {1}",
    "distance": "the distance from {0} to {1}",
    "touching": "{0} [is/is not] in base contact with {1}",
    "nearest": "the nearest of {1:o} to {0}",
    "within": "{2:o} within {1} of {0}",
    "any_within": "{0} [is/is not] within {1} of any of {2:o}",
    "in_contact": "{1:o} in base contact with {0}",
    "depth_in": "how far {0} is inside {1}",
    "ground_level": "the level of the ground under {0}",
    "terrain_at": "the pieces of terrain under {0}",
    "anywhere_in": "the points in {0}",
    "line_of_sight": "{0} [has a/has no] line of sight to {1}",
    "terrain_between": "the pieces of terrain between {0} and {1}",
    "separates": "{0} [lies/does not lie] between {1} and {2}",
    "screens": "{0} [hides/does not hide] at least half of {1} from {2}",
    "centre": "the centre of {0}",
    "bearing": "the bearing from {0} to {1}",
    "offset": "the point {2} from {0} on a bearing of {1}",
    "arc": "the arc of {1} as seen by {0}",
    STEPS: "the number of steps from {0} to {1}",
    "neighbours": "the spaces next to {0}",
    CELL: "one space",
    "cells_in": "the spaces of {0}",
    "path_length": "the length of the shortest path from {0} to {1} that avoids {2}",
    "has_path": "{0} [has a/has no] path to {1} that avoids {2}",
    "stacked_with": "the models that share a space with {0}",
    # Chance
    "rolls": "the results of {0:n} × {1}",
    "successes": "the successes on {0:n} × {1}, needing {2}",
    "roll_off": "{0} in the order of a {1} roll-off, highest first",
    "pick": "a random one of {0}",
    "playing_cards": "the 52 playing cards",
    "chance": "a chance of {0} [comes/does not come] off",
    "harder": "{0} harder",
    "easier": "{0} easier",
    "rerolling": "{0}, re-rolling {1} once",
    "exploding": "{0}, rolling again and adding on {1}",
    "keep_highest": "{0}, keeping the highest {1}",
    "keep_lowest": "{0}, keeping the lowest {1}",
    "shuffle": "put every card back in {0}, and shuffle it",
    "starting": "{0} as the battle began",
    # Lists
    COUNT: "the number of {0}",
    "first": "the first of {0}|the first {1:n} of {0}",
    "last": "the last of {0}",
    "reversed": "{0} in reverse order",
    "distinct": "{0}, without repeats",
    "joined": "all of {0}",
    "copies": "{1} × {0}",
    "numbers": "the numbers {0} to {1}",
    "number_in": "the position of {1} among {0}",
    "shifted": "{1}, moved {2:n} steps along the scale of {0}",
    # Moving
    REACH: "the places that {0} can reach with a move of {1}",
    "room": "the places where {0} fits|the places in {1} where {0} fits",
    "room_beside": "the places touching {1} where {0} fits"
    "|the places within {2} of {1} where {0} fits",
    "clear_of": "{0}, more than {2} from {1}",
    "only_in": "{0}, inside {1}",
    "together": "{0}, with each model within {1} of another"
    "|{0}, with each of {2} within {1} of another",
    TOWARD: "the place nearest to {1}, among {0}|the place nearest to {2} short of {1}, among {0}",
    AWAY_FROM: "the place furthest from {1}, among {0}",
    "straight": "the place furthest along a bearing of {1}, among {0}",
    "place_at": "the place at {1} among {0}",
    "spots": "{0}",
    "has_room": "there [is/is no] room among {0}",
    "in_a_line": "{0}, in a straight line|{0}, straight on a bearing of {1}"
    "|{0}, straight and within {2}° of a bearing of {1}",
    "straight_ahead": "{0}, straight ahead|{0}, straight and within {1}° of ahead",
    "stopping_near": "{0}, stopping next to any of {1}|{0}, stopping within {2} of any of {1}",
    "avoiding": "{0}, going round {1}",
    "keeping_to": "{0}, keeping to {1}",
    "capped_by": "{0}, but at most {2} if it crosses {1}",
    "regardless_of": "{0}, ignoring {1}",
    "along": "the furthest along {1} of {0}",
    "length_in": "the length of the move to {0} that lies in {1}",
    "part_of": "{1:s} part of the move to {0}",
    MOVE_TO: "move {0} to {1}",
    "move_together": "make all these moves at once: {0}",
    "halt": "{0} halts",
    "take_off": "take {0} out of the battle",
    "take_prisoner": "{0} is taken prisoner",
    "leave": "{0} leaves the board for good",
    "to_reserve": "put {0} in reserve",
    "load": "{1} now carries {0}",
    "can_face": "{0} [has/has no] room to face a bearing of {1}",
    "face": "turn {0} to face {1}",
}

CORE_PHRASES: dict[str, str] = {
    CoreRule.WOUND: "{0} loses {1:n} wounds",
    CoreRule.REMOVE: "remove {0}",
    CoreRule.LOSE: "{0} loses the battle",
    CoreRule.CAN_SEE: "{0} [can/cannot] see {1}",
    CoreRule.IN_COVER: "{0} [is/is not] in cover from {1}",
    CoreRule.CAN_ENTER: "{0} [can/cannot] enter {1}",
    CoreRule.CAN_PASS: "{0} [can/cannot] move through {1}",
}
# What a trigger on one of these waits for, after `before` or `after`.
MOMENTS: dict[str, str] = {
    CoreRule.WOUND: "a model loses wounds",
    CoreRule.REMOVE: "a model is removed",
    CoreRule.LOSE: "a side loses",
    CoreRule.STEP: "each step of a model’s move",
}


def form_for(forms: str, arguments: Sequence[object], holds: bool = True) -> str | None:
    """The form that has a place for each argument."""
    for form in forms.split("|"):
        if len({*re.findall(r"\{(\d)", form)}) == len(arguments):
            return _EITHER.sub(r"\1" if holds else r"\2", form)
    return None
