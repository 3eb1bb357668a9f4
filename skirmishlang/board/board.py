"""The table: who is on it and where. Pieces change only through its methods."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Final, TypeVar

from skirmishlang.board.bases import field_for, footprint, overlaps
from skirmishlang.board.pieces import Model, Side, Status, Terrain, Unit
from skirmishlang.board.precedents import Precedents
from skirmishlang.board.relief import Relief
from skirmishlang.board.spatial_index import Crowd
from skirmishlang.geometry.blocks import GRAZE, Footprint, collision
from skirmishlang.geometry.grid import Cell, Grid
from skirmishlang.geometry.shapes import CONTACT, EPSILON, XY, Circle, Polygon, boxes_meet, length
from skirmishlang.meter import Meter
from skirmishlang.names import listed

_Piece = TypeVar("_Piece", bound=Model | Unit)
_INDEX: Final = attrgetter("index")
_ON_BOARD: Final = Status.ON_BOARD

# Units by distance: the least that each can be, its index, and whether that is its true distance.
UnitQueue = list[tuple[float, int, Unit, bool]]

OFF_THE_BOARD: Final = "it would be off the board"


@dataclass(frozen=True)
class Going:
    """What the terrain does to one model's movement."""

    barred: tuple[Terrain, ...] = ()
    costly: tuple[tuple[Terrain, float], ...] = ()  # what each inch there counts as


OPEN_GOING: Final = Going()


class Blocker:
    """Terrain that blocks sight, with the box round it, a hair larger."""

    __slots__ = ("depth", "is_box", "piece", "width", "x0", "x1", "x_sum", "y0", "y1", "y_sum")

    def __init__(self, piece: Terrain) -> None:
        x0, y0, x1, y1 = piece.shape.box
        self.x0, self.y0, self.x1, self.y1 = x0 - EPSILON, y0 - EPSILON, x1 + EPSILON, y1 + EPSILON
        self.width, self.depth = self.x1 - self.x0, self.y1 - self.y0
        self.x_sum, self.y_sum = self.x0 + self.x1, self.y0 + self.y1  # Twice its centre.
        self.is_box = isinstance(piece.shape, Polygon) and piece.shape.fills_box
        self.piece = piece


Lists = tuple[Any, Any, Any, dict[Model, tuple[Model, ...]], list[Any], list[Any]]  # Who is on it.


class Board:
    def __init__(
        self,
        width: float,
        depth: float,
        grid: Grid | None,
        terrain: tuple[Terrain, ...],
        sides: tuple[Side, ...],
        units: tuple[Unit, ...],
        models: tuple[Model, ...],
        meter: Meter | None = None,
    ) -> None:
        self.width = width
        self.depth = depth
        self.grid = grid
        self.metric = False  # Whether its refusals speak of centimetres.
        self.terrain = terrain
        self.sides = sides
        self.units = units
        self.models = models
        self.figures: tuple[Model, ...] = ()
        self.markers: tuple[Model, ...] = ()
        self.figure_units: tuple[Unit, ...] = ()
        plain = Going(tuple(piece for piece in terrain if piece.impassable))
        self.going: Callable[[Model], Going] = lambda model: plain
        self.relief: Relief | None = None  # The table is flat unless the rules give it heights.
        # These are none unless the rules have changed who passes whom, or who shares a cell.
        self.can_pass: Callable[[Model, Model], bool] | None = None
        self.can_share: Callable[[Model, tuple[Model, ...]], bool] | None = None
        self.meter = meter or Meter()
        self.version = 0  # It goes up whenever anything that a rule can read may have changed.
        self.moves = 0  # It goes up whenever a model may stand or face otherwise.
        self.precedents: Precedents | None = None
        self.sight_blockers = [Blocker(piece) for piece in terrain if piece.blocks_sight]
        # The enemy units round the unit that last asked. Any change on the board ends it.
        self.surveyed: Unit | None = None
        self.survey: UnitQueue = []
        self.cargoes: dict[Model, tuple[Model, ...]] = {}
        self._crowd: Crowd | None = None
        # Lists of figures can be searched unit by unit, unless a unit has markers among them.
        self.units_are_pure = True
        for unit in units:
            unit.girth = max([model.radius for model in unit.roster], default=0.0)
            unit.uniform = all(m.oblong is None and m.radius == unit.girth for m in unit.roster)
            if len({model.is_marker for model in unit.roster}) > 1:
                self.units_are_pure = False
        self.widest_base = max([unit.girth for unit in units], default=0.0)  # This is a radius.
        self.bases_are_alike = all(u.uniform and u.girth == self.widest_base for u in units)
        self.rebuild()

    def forget_positions(self) -> None:
        """After models were moved directly, with none coming on or going off."""
        self._note_move()
        self.surveyed = self._crowd = None
        for unit in self.units:
            unit.box = None

    def rebuild(self) -> None:
        """Work out every list afresh, after the models' attributes were set directly."""
        self.forget_positions()
        self.cargoes = {}
        figures, markers, units = [], [], []
        for model in self.models:
            if model.status is _ON_BOARD:
                if model.is_marker:
                    markers.append(model)
                else:
                    figures.append(model)
                if model.carrier is not None:
                    self.cargoes[model.carrier] = (*self.cargo(model.carrier), model)
        for unit in self.units:
            unit.models = tuple([model for model in unit.roster if model.status is _ON_BOARD])
            if _has_figures(unit.models):
                units.append(unit)
        self.figures, self.markers, self.figure_units = tuple(figures), tuple(markers), tuple(units)
        for side in self.sides:
            side.models = tuple([m for m in figures if m.side is side])
            side.units = tuple([u for u in units if u.side is side])
            side.enemies = tuple([m for m in figures if m.side is not side and m.side])
            side.enemy_units = tuple([u for u in units if u.side is not side and u.side])

    def lists(self) -> Lists:
        return (
            self.figures,
            self.markers,
            self.figure_units,
            self.cargoes.copy(),
            [unit.models for unit in self.units],
            [(side.models, side.units, side.enemies, side.enemy_units) for side in self.sides],
        )

    def use_lists(self, lists: Lists) -> None:
        """What `rebuild` comes to, given the lists of a moment when the models were as they are."""
        self.forget_positions()
        self.figures, self.markers, self.figure_units, cargoes, of_units, of_sides = lists
        self.cargoes = cargoes.copy()
        for i, unit in enumerate(self.units):
            unit.models = of_units[i]
        for i, side in enumerate(self.sides):
            side.models, side.units, side.enemies, side.enemy_units = of_sides[i]

    def clear_terrain(self) -> None:
        """Move all of it off the table. Do this before any rule has looked at it."""
        for piece in self.terrain:
            piece.shape = Circle(-9.0, -9.0, 0.0)
        self.sight_blockers = []

    def put(self, model: Model, x: float, y: float) -> None:
        """Set a model on the board, wherever it was."""
        self._unload(model)
        if model.status is not _ON_BOARD:
            model.status = _ON_BOARD
            self._relist(model)
        self.shift(model, x, y)

    def shift(self, model: Model, x: float, y: float) -> None:
        """Move a model that is on the board, with all that it carries."""
        self._note_move()
        model.x = x
        model.y = y
        model.unit.box = self.surveyed = None
        if self._crowd is not None:
            self._refile(model)
        if self.cargoes and model in self.cargoes:
            aboard = list(self.cargoes[model])
            for passenger in aboard:
                passenger.x, passenger.y, passenger.unit.box = x, y, None
                if passenger is not model:
                    aboard += self.cargo(passenger)

    def march(
        self, models: tuple[Model, ...], points: tuple[XY, ...], lengths: tuple[float, ...]
    ) -> None:
        """Shift several models, and add to how far each has travelled."""
        self.version += 1
        self.moves += 1
        self.surveyed = None
        crowd = self._crowd
        for i, model in enumerate(models):
            model.travelled += lengths[i]
            if self.cargoes:
                self.shift(model, *points[i])
            else:
                model.x, model.y = points[i]
                model.unit.box = None
                if crowd is not None:
                    self._refile(model)

    def lift(self, model: Model, status: Status) -> None:
        """Take a model off the board. It remembers where it stood."""
        self.version += 1
        self.moves += 1
        was_on_board = model.status is _ON_BOARD
        if model.carrier is not None:
            self._unload(model)
        model.status = status
        if was_on_board:
            self._relist(model)
            model.unit.box = self.surveyed = None
            if self._crowd is not None:
                self._refile(model)

    def face(self, model: Model, degrees: float) -> None:
        self._note_move()
        model.facing = degrees % 360.0

    def load(self, model: Model, carrier: Model) -> None:
        self.put(model, carrier.x, carrier.y)
        model.carrier = carrier
        self.cargoes[carrier] = _with(self.cargo(carrier), model)
        self._refile(model)

    def cargo(self, model: Model) -> tuple[Model, ...]:
        return self.cargoes.get(model, ())

    @property
    def crowd(self) -> Crowd:
        """All that takes up room: figures and markers, unless they are carried."""
        if self._crowd is None:
            self._crowd = Crowd([m for m in self.figures + self.markers if m.carrier is None])
        return self._crowd

    def bars(self, model: Model, other: Model) -> bool:
        """Whether the other stops the model from passing."""
        if self.can_pass is not None:
            return not self.can_pass(model, other)
        return not (
            other.side is model.side or other.is_marker or other.side is None or model.side is None
        )

    def in_cell(self, grid: Grid, cell: Cell) -> list[Model]:
        """All that take up room in it, in the scenario's order."""
        x, y = grid.centre(*cell)
        half = grid.size / 2.0
        stands = self.crowd.near(x - half, y - half, x + half, y + half)
        return [stand.model for stand in stands if grid.cell(stand.x, stand.y) == cell]

    def stack_of(self, model: Model) -> list[Model]:
        """All that share its cell, itself among them. It is empty for one that stands alone."""
        if self.grid is None or model.status is not _ON_BOARD or model.carrier is not None:
            return []
        stack = self.in_cell(self.grid, self.grid.cell(model.x, model.y))
        return stack if len(stack) > 1 else []

    def admits(self, residents: Sequence[Model], arrivals: Sequence[Model]) -> bool:
        """Whether there is an order in which the arrivals may join those who are in a cell."""
        can_share, waiting = self.can_share, list(arrivals)
        while waiting and len(residents) + len(waiting) > 1:
            if can_share is None:
                return False
            everyone = sorted([*residents, *waiting], key=_INDEX)
            for last in waiting[::-1]:
                self.meter.steps += len(everyone)
                if can_share(last, tuple([model for model in everyone if model is not last])):
                    waiting.remove(last)
                    break
            else:
                return False
        return True

    def crowding(self, grid: Grid, others: Sequence[Model]) -> str:
        """Why a model may not join these in their cell."""
        if self.can_share is None:
            return overlapping(others[0])
        return (
            f"it may not share a {grid.cell_word} with {listed([other.name for other in others])}"
        )

    def obstruction(
        self,
        model: Model,
        x: float,
        y: float,
        facing: float | None = None,
        arriving: Container[Model] = (),
    ) -> str | None:
        """Why the model cannot stand there, if it cannot. Some others may be `arriving` with it."""
        if self.grid is not None:
            return self._cell_obstruction(self.grid, model, x, y, arriving)
        base = footprint(model, facing)
        x0, y0, x1, y1 = field_for(base, self.width, self.depth)
        if not (x0 - GRAZE <= x <= x1 + GRAZE and y0 - GRAZE <= y <= y1 + GRAZE):
            return OFF_THE_BOARD
        radius = model.radius
        piece = barrier_at(self.going(model), base, radius, x, y)
        if piece is not None:
            return standing_in(piece)
        for stand in self.crowd.near(x - radius, y - radius, x + radius, y + radius):
            if stand.model is not model and overlaps(stand, base, x, y):
                return overlapping(stand.model)
        return None

    def _cell_obstruction(
        self, grid: Grid, model: Model, x: float, y: float, arriving: Container[Model]
    ) -> str | None:
        if not (0.0 <= x <= self.width and 0.0 <= y <= self.depth and grid.has(*grid.cell(x, y))):
            return OFF_THE_BOARD
        cell = grid.cell(x, y)
        cx, cy = grid.centre(*cell)
        if length(x - cx, y - cy) > CONTACT:
            name = "hex" if grid.kind == "hexes" else "square"
            return f"it would not be in the middle of a {name}"
        for piece in self.going(model).barred:
            if piece.shape.contains(cx, cy):
                return standing_in(piece)
        others = [other for other in self.in_cell(grid, cell) if other is not model]
        residents = [other for other in others if other not in arriving]
        arrivals = [*[other for other in others if other in arriving], model]
        return None if self.admits(residents, arrivals) else self.crowding(grid, others)

    def _note_move(self) -> None:
        self.version += 1
        self.moves += 1

    def _unload(self, model: Model) -> None:
        carrier = model.carrier
        if carrier is not None:
            model.carrier = None
            if others := tuple([m for m in self.cargoes.pop(carrier, ()) if m is not model]):
                self.cargoes[carrier] = others

    def _refile(self, model: Model) -> None:
        crowd = self._crowd
        if crowd is None:
            return
        if model.status is _ON_BOARD and model.carrier is None:
            crowd.put(model, model.x, model.y)
        else:
            crowd.lift(model)

    def _relist(self, model: Model) -> None:
        """Add a model that has come on to the lists, or strike off one that has gone."""
        change = _with if model.status is _ON_BOARD else _without
        unit = model.unit
        before = unit.models
        unit.models = change(before, model)
        if model.is_marker:
            self.markers = change(self.markers, model)
            return
        self.figures = change(self.figures, model)
        if self.units_are_pure:
            whole_unit = not (before and unit.models)
        else:
            whole_unit = _has_figures(before) != _has_figures(unit.models)
        if whole_unit:
            self.figure_units = change(self.figure_units, unit)
        for side in self.sides:
            if side is model.side:
                side.models = change(side.models, model)
                if whole_unit:
                    side.units = change(side.units, unit)
            elif model.side is not None:
                side.enemies = change(side.enemies, model)
                if whole_unit:
                    side.enemy_units = change(side.enemy_units, unit)


def barrier_at(going: Going, base: Footprint, radius: float, x: float, y: float) -> Terrain | None:
    """The barred terrain that a base would overlap here; `radius` is of a circle round the base."""
    box = x - radius, y - radius, x + radius, y + radius
    for piece in going.barred:
        if boxes_meet(box, piece.shape.box) and collision(piece.shape, base, x, y):
            return piece
    return None


def standing_in(piece: Terrain) -> str:
    return f"it would stand in {piece.name}"


def overlapping(other: Model) -> str:
    return f"it would overlap {other.name}"


def _has_figures(models: tuple[Model, ...]) -> bool:
    return any(not model.is_marker for model in models)


def _with(pieces: tuple[_Piece, ...], piece: _Piece) -> tuple[_Piece, ...]:
    at = bisect(pieces, piece.index, key=_INDEX)
    return (*pieces[:at], piece, *pieces[at:])


def _without(pieces: tuple[_Piece, ...], piece: _Piece) -> tuple[_Piece, ...]:
    at = pieces.index(piece)
    return pieces[:at] + pieces[at + 1 :]
