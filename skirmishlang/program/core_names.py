"""The names from `stdlib/` that Python knows. It knows no others, and none by a part of its name.

Logs and bundles carry the core of the release that wrote them, so a name that is added to the core
later must never be in `NEEDED`.
"""

from __future__ import annotations

from enum import StrEnum

from skirmishlang.program import types as t


class CoreField(StrEnum):
    BASE = "base"
    BASE_DEPTH = "base_depth"
    WOUNDS = "wounds"
    GEAR = "gear"
    HIDDEN = "hidden"
    NEUTRAL = "neutral"
    ZONE = "zone"
    BLOCKS_SIGHT = "blocks_sight"
    SEE_IN_AND_OUT = "see_in_and_out"
    GIVES_COVER = "gives_cover"
    IMPASSABLE = "impassable"
    COST = "cost"
    HEIGHT = "height"
    KILLER = "killer"
    STRUCK_BY = "struck_by"
    CAPTOR = "captor"
    HAS_LOST = "has_lost"
    GIVES_WAY_TO = "gives_way_to"
    LEFT_WITH = "left_with"


class CoreRule(StrEnum):
    WOUND = "wound"
    REMOVE = "remove"
    LOSE = "lose"
    STEP = "step"
    CAN_ENTER = "can_enter"
    MOVE_COST = "move_cost"
    CAN_PASS = "can_pass"
    CAN_SHARE = "can_share"
    CAN_SEE = "can_see"
    IN_COVER = "in_cover"
    WHOLE_CELLS = "whole_cells"  # Under a core that lacks this setting, it counts as no.
    EYE_LEVEL = "eye_level"
    TOP_LEVEL = "top_level"
    FLOOR_LEVEL = "floor_level"
    CLIMB_RATE = "climb_rate"
    START_OF_SETUP = "start_of_setup"
    END_OF_SETUP = "end_of_setup"
    START_OF_TURN = "start_of_turn"
    END_OF_TURN = "end_of_turn"
    END_OF_BATTLE = "end_of_battle"


class Occasion(StrEnum):
    """When a campaign's own rules are played. The library `campaigns` has phases at their edges."""

    START_OF_CAMPAIGN = "start_of_campaign"
    START_OF_ROUND = "start_of_round"
    PREPARATION = "preparation"
    AFTERMATH = "aftermath"
    END_OF_ROUND = "end_of_round"
    END_OF_CAMPAIGN = "end_of_campaign"


class CampaignName(StrEnum):
    """The other names of the library `campaigns` that Python knows."""

    ROUND = "round"
    ROUNDS = "rounds"
    IS_OVER = "campaign_is_over"
    JOIN = "join"
    RETIRE = "retire"
    TAKES_PART = "takes_part"
    STANDINGS = "standings"
    PLAYER = "side.player"
    LEAGUE_POINTS = "side.league_points"
    WON = "side.battles_won"
    DRAWN = "side.battles_drawn"
    LOST = "side.battles_lost"


class Price(StrEnum):
    """Rosters total these where a game has them, as `points_limits` does. None is in the core."""

    FULL_POINTS = "full_points"
    POINTS = "points"
    COST = "cost"
    EXTRA_POINTS = "extra_points"


CAMPAIGNS = "campaigns"  # Every campaign uses this library unasked.
NOTE_THE_RESULT, LAST_WORD = "note_the_result", "last_word"  # These are phases of it.
# Maps tell a hill from a wood by this stat of terrain, which the part `heights` declares.
STOOD_ON = "stood_on"
# A model or a unit costs the first of these that it has.
PIECE_PRICES = (Price.FULL_POINTS, Price.POINTS, Price.COST)
# These stats of gear go into what its bearer costs.
GEAR_PRICES = (Price.POINTS, Price.EXTRA_POINTS)

# The owner and the type of each field.
FIELD_TYPES = {
    CoreField.GEAR: ("model", t.list_of(t.GEAR)),
    CoreField.BASE: ("model", t.LENGTH),
    CoreField.BASE_DEPTH: ("model", t.LENGTH),
    CoreField.NEUTRAL: ("side", t.TRUTH),
    CoreField.BLOCKS_SIGHT: ("terrain", t.TRUTH),
    CoreField.SEE_IN_AND_OUT: ("terrain", t.TRUTH),
    CoreField.HIDDEN: ("model", t.TRUTH),
    CoreField.IMPASSABLE: ("terrain", t.TRUTH),
    CoreField.WOUNDS: ("model", t.NUMBER),
    CoreField.ZONE: ("side", t.SHAPE),
    CoreField.GIVES_COVER: ("terrain", t.TRUTH),
    CoreField.COST: ("terrain", t.NUMBER),
    CoreField.HEIGHT: ("terrain", t.NUMBER),
    CoreField.KILLER: ("model", t.MODEL),
    CoreField.STRUCK_BY: ("model", t.MODEL),
    CoreField.CAPTOR: ("model", t.SIDE),
    CoreField.HAS_LOST: ("side", t.TRUTH),
    CoreField.GIVES_WAY_TO: ("gear", t.list_of(t.GEAR)),
    CoreField.LEFT_WITH: ("model", t.list_of(t.MODEL)),
}
# The types of each rule's parameters.
RULE_PARAMETERS = {
    CoreRule.WOUND: (t.MODEL, t.NUMBER),
    CoreRule.REMOVE: (t.MODEL,),
    CoreRule.STEP: (t.MODEL,),
    CoreRule.CAN_ENTER: (t.MODEL, t.TERRAIN),
    CoreRule.MOVE_COST: (t.MODEL, t.TERRAIN),
    CoreRule.CAN_PASS: (t.MODEL, t.MODEL),
    CoreRule.CAN_SHARE: (t.MODEL, t.list_of(t.MODEL)),
    CoreRule.CAN_SEE: (t.LOCATION, t.LOCATION),
    CoreRule.IN_COVER: (t.LOCATION, t.LOCATION),
    CoreRule.EYE_LEVEL: (t.MODEL,),
    CoreRule.TOP_LEVEL: (t.TERRAIN,),
    CoreRule.FLOOR_LEVEL: (t.TERRAIN,),
    CoreRule.CLIMB_RATE: (t.MODEL,),
}
# The table has heights only if the core has all of these. Each gives a number.
LEVELS = (CoreRule.EYE_LEVEL, CoreRule.TOP_LEVEL, CoreRule.FLOOR_LEVEL, CoreRule.CLIMB_RATE)
EDGES = (
    CoreRule.START_OF_SETUP,
    CoreRule.END_OF_SETUP,
    CoreRule.START_OF_TURN,
    CoreRule.END_OF_TURN,
)
# These are read once, when the table is laid out.
FIXED = (
    CoreField.BASE,
    CoreField.BASE_DEPTH,
    CoreField.NEUTRAL,
    CoreField.BLOCKS_SIGHT,
    CoreField.SEE_IN_AND_OUT,
)
# These take the first slots of their owners, in this order. Logs hold the slots.
FIRST_FIELDS = (CoreField.GEAR, *FIXED, CoreField.HIDDEN, CoreField.IMPASSABLE)
# No battle can be played without these. The rest only help the bots, the maps and the sheets.
NEEDED = frozenset(
    (*FIRST_FIELDS, CoreField.WOUNDS, CoreRule.STEP, CoreRule.CAN_ENTER, CoreRule.MOVE_COST, *EDGES)
)
# These came into the core after the first release. A file that has its own gets no warning.
YIELDING = frozenset(
    (
        *("model.killer", "model.struck_by", "side.has_lost", "lose", "end_of_battle"),
        *("model.captor", "side.prisoners", "capture", "scatter"),
        *("wound_unit", "heal", "may_come_on"),
        *("unit.zone", "gear.gives_way_to", "model.left_with", "has_more_to_come"),
        *("all_cells", CoreRule.WHOLE_CELLS, *LEVELS),
        *(CoreRule.CAN_PASS, CoreRule.CAN_SHARE),
    )
)
