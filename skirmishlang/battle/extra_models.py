"""Finds standing room for models that a scenario did not reckon with when it placed its units."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import isqrt
from typing import Any

from skirmishlang.battle.battle import Battle
from skirmishlang.board.board import Board
from skirmishlang.board.pieces import Model, Status
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Report, SkirmishError, Span, error
from skirmishlang.geometry.shapes import Point
from skirmishlang.limits import Limits
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreField, CoreRule
from skirmishlang.syntax.ast import altered

_GAP = 0.5
_FURTHEST = 40  # This is in bases, or in cells.


def fit_resized_units(program: whole.Program, limits: Limits, tails: Mapping[int, int]) -> None:
    """`tails` has, for each such unit, how many models come after the part that grew or shrank.

    A row that still fits stays a row. Otherwise the models keep the positions that they were
    given, and the others stand as near to the first as they can.
    """
    forces = program.scenario.forces if program.scenario else []
    placed = {n: forces[n] for n in tails if forces and forces[n].positions}
    if not placed or _lays_out(program, limits):
        return
    for number, force in placed.items():
        forces[number] = _at(force, ())
    battle = Battle(program, limits)
    anchors: dict[int, Point] = {}
    for number, force in placed.items():
        roster = battle.board.units[number].roster
        tail = tails[number] if force.positions[1:] else 0
        first, last = len(force.positions) - tail, len(roster) - tail
        given = (
            *zip(roster[:last], force.positions[:first], strict=False),
            *zip(roster[last:], force.positions[first:], strict=False),
        )
        anchors[number] = battle.value_of(force.positions[0])
        for model, position in given:
            if (point := battle.value_of(position)) is None:
                raise error("none", "this is none, so it cannot be used", position.span)
            battle.board.put(model, *point)
    set_down_near(battle, anchors)


def place_newcomers(
    program: whole.Program, limits: Limits, replaced: Mapping[int, Sequence[whole.Force]]
) -> None:
    """A force's units are deployed as the side's own would have been: `replaced` has those.

    Where those all had positions, they stand round the same spots. Where the side had none of its
    own and the game has no set-up, they stand in the middle of its zone.
    """
    if not (program.scenario and replaced):
        return
    forces, spots = program.scenario.forces, dict[int, whole.Formula | None]()
    edges = (program.core_routines[it] for it in (CoreRule.START_OF_SETUP, CoreRule.END_OF_SETUP))
    can_deploy = program.setup or any(it.body or it.before or it.after for it in edges)
    for number, old in replaced.items():
        placed = [each for each in old if each.positions]
        if not old and not can_deploy:
            spots[number] = None
        elif old and all(each.in_reserve for each in old):
            forces[number] = old[0]
        elif old and all(each.positions or each.in_reserve for each in old):
            earlier = sum(forces[each].side == forces[number].side for each in spots)
            taken = placed[earlier % len(placed)]
            forces[number], spots[number] = altered(taken, positions=()), taken.positions[0]
    if spots:
        battle = Battle(program, limits)
        anchors = {n: _anchor(battle, n, spot) for n, spot in spots.items()}
        set_down_near(battle, {n: anchor for n, anchor in anchors.items() if anchor})


def _anchor(battle: Battle, unit: int, spot: whole.Formula | None) -> Point | None:
    zone = battle.state.field_of(battle.board.units[unit].side, CoreField.ZONE)
    found: Point | None = battle.value_of(spot) if spot else zone and zone.centre
    return found


def _lays_out(program: whole.Program, limits: Limits) -> bool:
    report = Report()
    Battle(program, limits, report)
    return not report.failed


def set_down_near(battle: Battle, anchors: Mapping[int, Point]) -> None:
    """Write positions for these units into the battle's program. The battle itself is spent."""
    board, forces = battle.board, battle.scenario.forces
    for number, anchor in anchors.items():
        force, roster = forces[number], board.units[number].roster
        enemies = [it for it in board.figures if roster and it.side is not roster[0].side]
        for model in (each for each in roster if each.status is not Status.ON_BOARD):
            battle.meter.steps = 0
            spots = _spots(board, model, anchor, enemies)
            spot = next((it for it in spots if not board.obstruction(model, *it)), None)
            if spot is None:
                raise _no_room(force)
            board.put(model, *spot)
        positions = tuple(_formula(Point(each.x, each.y), force.span) for each in roster)
        forces[number] = _at(force, positions)


def _at(force: Any, positions: tuple[whole.Formula, ...]) -> whole.Force:
    moved: whole.Force = altered(force, positions=positions)
    return moved


def _no_room(force: whole.Force) -> SkirmishError:
    message = f"there is no room on the board for so many models in {force.name}"
    return error("bad-position", message, force.span, "give it fewer, or a larger board")


def _spots(board: Board, model: Model, anchor: Point, enemies: Sequence[Model]) -> Iterator[Point]:
    """The nearest first, but a unit does not grow toward the enemy while it can grow aside."""

    def gap(point: Point, x: float, y: float) -> int:
        return isqrt(round(1e6 * ((point.x - x) * (point.x - x) + (point.y - y) * (point.y - y))))

    foe = min(enemies, key=lambda each: gap(anchor, each.x, each.y), default=None)

    def cost(point: Point) -> int:
        gained = gap(anchor, foe.x, foe.y) - gap(point, foe.x, foe.y) if foe else 0
        return gap(point, *anchor) + 3 * max(0, gained)

    grid, pitch = board.grid, 2 * model.radius + _GAP
    column, row = grid.cell(*anchor) if grid else (0, 0)
    for reach in (4, 12, _FURTHEST):
        steps = [(x, y) for y in range(-reach, reach + 1) for x in range(reach, -reach - 1, -1)]
        if grid:
            points = [grid.centre(column + x, row + y) for x, y in steps]
        else:
            points = [Point(anchor.x + x * pitch, anchor.y + y * pitch) for x, y in steps]
        yield from sorted(points, key=cost)


def _formula(point: Point, span: Span) -> whole.Formula:
    body = (code.Give(span, code.Constant(span, t.POINT, point)),)
    return code.Routine("", Category.VALUE, span, gives=t.POINT, body=body)
