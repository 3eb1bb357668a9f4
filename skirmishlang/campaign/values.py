"""The values that a season keeps, taken from one table and brought to another."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from skirmishlang.battle.setup import empty_board
from skirmishlang.board.pieces import Kind, Model, Side, Terrain, Unit
from skirmishlang.dice import Dice
from skirmishlang.engine.display import show
from skirmishlang.engine.state import Owner, State
from skirmishlang.formats.stored_values import Damaged, length_from, number_from, store, value_from
from skirmishlang.geometry.shapes import Point
from skirmishlang.limits import Limits
from skirmishlang.meter import Meter
from skirmishlang.names import key_of, spaced
from skirmishlang.program import types as t
from skirmishlang.values import Card, Target, Word, tidy

UNFIT = object()  # The rules have changed, and the field no longer takes the value that was kept.
SHIFTABLE = (t.NUMBER, t.LENGTH, t.TARGET)
_SIGNS_OF_DAMAGE = (Damaged, ValueError, TypeError, LookupError, ArithmeticError)
_CLASSES: dict[t.Type, tuple[type, ...]] = {
    t.NUMBER: (int, Fraction),
    t.LENGTH: (float,),
    t.TRUTH: (bool,),
    t.TEXT: (str,),
    t.TARGET: (Target,),
    t.CARD: (Card,),
    t.POINT: (Point,),
    t.SCENARIO: (Word,),
    t.MODEL: (Model,),
    t.UNIT: (Unit,),
    t.SIDE: (Side,),
    t.TERRAIN: (Terrain,),
    t.PIECE: (Model, Unit),
    **dict.fromkeys((t.DICE, t.LENGTH_DICE), (Dice,)),
    **dict.fromkeys((t.PROFILE, t.GEAR, t.TERRAIN_TYPE), (Kind,)),
}


def ref_of(piece: Owner, ids: Mapping[Owner, str]) -> str:
    return ids.get(piece) or f"@{piece.name}"


def kept(value: Any, ids: Mapping[Owner, str]) -> Any:
    if isinstance(value, Model | Unit | Side | Terrain):
        return {"ref": ref_of(value, ids)}
    return [kept(each, ids) for each in value] if type(value) is tuple else store(value)


def refs_in(data: Any) -> list[str]:
    if isinstance(data, list):
        return [ref for each in data for ref in refs_in(each)]
    return [str(data["ref"])] if isinstance(data, dict) and "ref" in data else []


def restored(data: Any, kind: t.Type, state: State, pieces: Mapping[str, Any]) -> Any:
    """A piece that is not among `pieces` is none, or is left out of its list."""
    if isinstance(data, list):
        if kind.item is None:
            return UNFIT
        there = (it for it in data if isinstance(it, list) or {*refs_in(it)} <= pieces.keys())
        items = tuple(restored(each, kind.item, state, pieces) for each in there)
        return UNFIT if any(each is UNFIT for each in items) else items
    try:
        value = pieces.get(refs[0]) if (refs := refs_in(data)) else value_from(data, state)
    except _SIGNS_OF_DAMAGE:
        return UNFIT
    if value is None:
        return None
    if kind.words:
        return next((it for it in kind.words if key_of(it) == key_of(str(value))), UNFIT)
    return value if not kind.item and type(value) in _CLASSES.get(kind, (type(value),)) else UNFIT


def shown(data: Any) -> str:
    """A plain value in words, with no rules at hand."""
    if isinstance(data, dict) and "kind" in data:
        return spaced(str(data["kind"][-1]))
    value = restored(data, t.ANY, State("", empty_board(1.0, 1.0, None, Meter(Limits()))), {})
    return "something" if value is UNFIT else show(value)


def amount_of(value: Any) -> Any:
    """What a stat can be changed by is a number, or for a length a length."""
    return value.needs if isinstance(value, Target) else value


def shift_in(data: Any) -> Any:
    """How far a stat has been moved from what its profile and gear give, if it is kept as that."""
    if not (isinstance(data, dict) and "shift" in data):
        return None
    with suppress(*_SIGNS_OF_DAMAGE):
        return (
            length_from(data["shift"])
            if type(data["shift"]) is float
            else number_from(data["shift"])
        )
    return None


def shifted(value: Any, shift: Any) -> Any:
    if isinstance(value, Target):
        return Target(tidy(value.needs + shift))
    return value + shift if isinstance(value, float) else tidy(value + shift)
