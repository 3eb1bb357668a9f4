"""Gives troops zones or places on the bare board, for games whose rules cannot set them down."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from attrs import Factory, frozen

from skirmishlang.diagnostics import SkirmishError
from skirmishlang.loading import Game
from skirmishlang.program.core_names import CoreField

BOARD = 48  # It is square, and this is in inches.
_ZONE_DEPTH = 12
_GAP = 0.5  # The language leaves this between the models of a row.
_MOST_TRIED = 300  # models


@frozen
class Placing:
    zones: dict[str, str] = Factory(dict)  # By the side's name.
    positions: dict[str, str] = Factory(dict)  # By the unit's name.


def trouble_in(game: Game, turns: int) -> str | None:
    """What goes wrong in the set-up or the first turns, if anything does."""
    assert game.program.scenario
    try:
        battle = game.battle(
            {e.name: "instinct" for e in game.program.scenario.armies}, max_turns=turns
        )
        if len(battle.board.models) <= _MOST_TRIED:
            battle.begin(1)
            battle.play()
    except SkirmishError as failure:
        return failure.diagnostics[0].message
    return None


def placings(game: Game) -> Iterator[Placing]:
    """The one that leaves most to the rules comes first."""
    assert game.program.scenario
    names = [each.name for each in game.program.scenario.armies]
    depth = min(_ZONE_DEPTH, BOARD // len(names))
    fronts = {name: n * (BOARD - depth) // max(1, len(names) - 1) for n, name in enumerate(names)}
    zones = {name: f"rectangle (0, {y}) to ({BOARD}, {y + depth})" for name, y in fronts.items()}
    yield Placing(zones)
    state, fields = game.battle().state, (CoreField.BASE, CoreField.BASE_DEPTH)
    positions: dict[str, str] = {}
    for side, models in groupby(state.board.models, lambda each: each.side):
        units = {
            unit.name: [max(state.field_of(model, each) for each in fields) for model in members]
            for unit, members in groupby(models, lambda each: each.unit)
        }
        positions |= _in_rows(units, fronts[side.name] if side else 0)
    yield Placing(zones, positions)


def _in_rows(units: dict[str, list[float]], south: float) -> dict[str, str]:
    """Each unit comes with the widths of its bases."""
    positions, x, y, depth = {}, _GAP, south + _GAP, 0.0
    for name, widths in units.items():
        pitch = max(widths) + _GAP
        is_one_row = pitch * len(widths) < BOARD - _GAP
        places = []
        for run in [len(widths)] if is_one_row else [1] * len(widths):
            if x + run * pitch > BOARD:
                x, y, depth = _GAP, y + depth, 0.0
            places.append(f"({round(x + pitch / 2, 1):g}, {round(y + pitch / 2, 1):g})")
            x, depth = x + run * pitch, max(depth, pitch)
        positions[name], x = f"at {', '.join(places)}", x + 2 * _GAP
    return positions
