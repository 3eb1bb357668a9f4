"""The sorts of thing that can have a name in the language."""

from __future__ import annotations

from enum import StrEnum


class Category(StrEnum):
    """Where a keyword declares it, the value is that keyword. Logs hold these values."""

    SETTING = "setting"
    VALUE = "value"  # It is declared with `define`.
    TABLE = "table"
    DIE = "die"
    RULE = "rule"
    ACTION = "action"
    PHASE = "phase"
    VICTORY = "victory"
    CHECK = "check"
    STAT = "stat"
    STATE = "state"
    DECK = "deck"
    PROFILE = "profile"
    MARKER = "marker"
    WEAPON = "weapon"
    GEAR = "gear"
    KEYWORD = "keyword"
    TERRAIN = "terrain"  # A type of terrain, such as Woods.
    KIND = "kind"
    WORD = "word"  # One of the words of a kind.
    TACTICS = "tactics"
    TRIGGER = "trigger"
    MODIFIER = "modifier"
    REQUIREMENT = "requirement"
    SIDE = "side"
    UNIT = "unit"
    FIGURE = "figure"  # A model that has a name of its own within its unit.
    PLAYER = "player"  # In a campaign. It stands for the player's force.
    SCENARIO = "scenario"  # One that a campaign lists.
    FEATURE = "feature"  # A piece of terrain on the board.
    MODIFIED = "modified"  # The routine that reads a field with its modifiers.
    UNKNOWN = "unknown"  # It stands in for a name that has been reported as a mistake.
