"""Boards of hexes or squares: counting cells, and paths of them."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import inf
from typing import Any

from attrs import evolve

from skirmishlang.board.places import centre_of, parts_of
from skirmishlang.board.steps import fewest_steps, is_fence
from skirmishlang.builtins.arithmetic import measurable
from skirmishlang.builtins.registry import Chapter
from skirmishlang.builtins.spatial import centre
from skirmishlang.diagnostics import Fault
from skirmishlang.dice import Dice
from skirmishlang.engine.referee import Referee
from skirmishlang.geometry.cells import Cells, CellSides, cells_of, span_of
from skirmishlang.geometry.grid import Cell, Grid
from skirmishlang.geometry.shapes import Circle, Point, Shape, sides_of
from skirmishlang.program.code import Trait
from skirmishlang.values import Number, tidy

builtin = Chapter("cells", Trait.SLOW | Trait.GROUND | Trait.NEEDS_A_BOARD)
length_builtin = Chapter("cells", Trait.BOARD_SIZE | Trait.IN_CELLS)


def grid_of(referee: Referee) -> Grid:
    if referee.board.grid is None:
        advice = "give the scenario a grid, such as `board 12 x 10 hexes`"
        raise Fault("no-grid", "this board has no hexes or squares", advice)
    return referee.board.grid


def cells_under(referee: Referee, shape: Shape) -> Sequence[Cell]:
    grid = grid_of(referee)
    if not isinstance(shape, Cells):
        columns, rows = span_of(shape.box, grid)
        referee.meter.spend(len(columns) * len(rows) * (1 + sides_of(shape) // 4))
    return cells_of(shape, grid)


def _cells_held(referee: Referee, thing: Any, leaves_sides: bool = False) -> list[Cell]:
    """Each once: the cells that its models and points stand in, and those of its areas."""
    grid = grid_of(referee)
    cells: list[Cell] = []
    for part in parts_of(_whole(thing)):
        if isinstance(part, tuple) or (isinstance(part, Circle) and not part.radius):
            cells.append(grid.cell(*centre_of(part)))
        elif not (leaves_sides and isinstance(part, CellSides)):
            cells += cells_under(referee, part)
    referee.meter.spend(len(cells))
    return [cell for cell in dict.fromkeys(cells) if grid.has(*cell)]


def _whole(thing: Any) -> Any:
    """A list may hold a zone that is none, which has no cells."""
    if type(thing) is tuple:
        return tuple([_whole(each) for each in thing if each is not None])
    return thing


@builtin(
    "steps(a: Location, b: Location) -> Number",
    effect="reads",
    referee=True,
    help="How many hexes or squares apart they are.",
)
def _steps(referee: Referee, a: Any, b: Any) -> int:
    return grid_of(referee).steps(centre(a), centre(b))


@builtin(
    "neighbours(thing: Location) -> List of Point",
    effect="reads",
    referee=True,
    help="The centres of the hexes or squares next to it.",
)
def _neighbours(referee: Referee, thing: Any) -> tuple[Point, ...]:
    return grid_of(referee).neighbours(centre(thing))


@builtin(
    "cell_size -> Length",
    referee=True,
    help="The length of one step from a hex or square to the next. `3 hexes` is three of these.",
)
def _cell_size(referee: Referee) -> float:
    return grid_of(referee).size


def _size(referee: Referee) -> float:
    return grid_of(referee).size if referee.has_board else 1.0


@length_builtin("$in_cells(Number) -> Length", referee=True)
def _in_cells(referee: Referee, count: Number) -> float:
    return measurable(float(count) * _size(referee))


@length_builtin("$in_cells(Dice) -> Length_Dice", referee=True)
def _dice_in_cells(referee: Referee, dice: Dice) -> Dice:
    return evolve(dice, inches=tidy(Fraction(_size(referee)).limit_denominator(1_000_000)))


@builtin(
    "cells_in(thing: Location) -> List of Point",
    effect="reads",
    referee=True,
    help="The hexes or squares of an area, or those that models stand in. "
    "Of an edge of the board, or a feature between cells, it gives those along it.",
)
def _cells_in(referee: Referee, thing: Any) -> tuple[Point, ...]:
    grid, cells = grid_of(referee), _cells_held(referee, thing)
    if len(cells) > referee.limits.list_items:
        raise referee.limits.exceeded("list_items", f"this is a list of {len(cells):,} cells")
    return tuple([grid.centre(*cell) for cell in cells])


@builtin(
    "path_length(start: Location, end: Location, closed: Location) -> Length",
    effect="reads",
    referee=True,
    help="The length of the shortest such path, at one cell a step. With none, it is endless.",
)
def _path_length(referee: Referee, start: Any, end: Any, closed: Any) -> float:
    grid = grid_of(referee)
    fences = [it for it in parts_of(_whole(closed)) if not isinstance(it, tuple) and is_fence(it)]
    steps = fewest_steps(
        grid,
        _cells_held(referee, start),
        frozenset(_cells_held(referee, end)),
        frozenset(_cells_held(referee, closed, leaves_sides=True)),
        fences,
        referee.meter,
    )
    return inf if steps is None else steps * grid.size


@builtin(
    "has_path(start: Location, end: Location, closed: Location) -> Truth",
    effect="reads",
    referee=True,
    help="Whether a path of cells runs from one to the other without entering or crossing "
    "anything in `closed`, which is a list of models, cells and terrain. Nothing else stops it.",
)
def _has_path(referee: Referee, start: Any, end: Any, closed: Any) -> bool:
    return _path_length(referee, start, end, closed) < inf
