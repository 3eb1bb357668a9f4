"""Measuring and sight."""

from __future__ import annotations

from typing import Any

from skirmishlang.board import measuring, nearness, sight
from skirmishlang.board.anywhere import anywhere_in
from skirmishlang.board.pieces import Model, Terrain
from skirmishlang.diagnostics import Fault
from skirmishlang.engine.referee import Referee
from skirmishlang.engine.showing import CENTIMETRES
from skirmishlang.geometry import angles, shapes
from skirmishlang.geometry.grid import Grid
from skirmishlang.geometry.shapes import Point, Shape
from skirmishlang.library.arithmetic import measurable
from skirmishlang.library.pieces import degrees
from skirmishlang.library.registry import builtin
from skirmishlang.values import Number, Word

Things = tuple[Any, ...]
_MOST_CORNERS = 500


def _among(form: str) -> list[str]:
    return [form.replace("X", kind) for kind in ("Model", "Unit", "Terrain", "Point", "Shape")]


@builtin("distance(a: Location, b: Location) -> Length", effect="reads")
def _distance(a: Any, b: Any) -> float:
    """Between the nearest edges. A unit with no model on the board is endlessly far."""
    return measuring.distance(a, b)


@builtin("touching(a: Location, b: Location) -> Truth", effect="reads")
def _touching(a: Any, b: Any) -> bool:
    """Whether they are in base contact."""
    return measuring.touching(a, b)


@builtin(*_among("nearest(origin: Location, among: List of X) -> X"), effect="reads")
def _nearest(referee: Referee, origin: Any, among: Things) -> Any:
    """The nearest of them other than the origin itself, or none."""
    return nearness.nearest(referee.board, origin, among)


@builtin(
    *_among("within(origin: Location, reach: Length, among: List of X) -> List of X"),
    effect="reads",
)
def _within(referee: Referee, origin: Any, reach: float, among: Things) -> Things:
    """Those of them that are within a distance, other than the origin itself."""
    return nearness.within(referee.board, origin, reach, among)


@builtin(
    *_among("any_within(origin: Location, reach: Length, among: List of X) -> Truth"),
    effect="reads",
)
def _any_within(referee: Referee, origin: Any, reach: float, among: Things) -> bool:
    """Whether any of them is within a distance."""
    return nearness.is_within(referee.board, origin, reach, among)


@builtin(*_among("in_contact(origin: Location, among: List of X) -> List of X"), effect="reads")
def _in_contact(referee: Referee, origin: Any, among: Things) -> Things:
    """Those of them that are in base contact with the origin."""
    return nearness.in_contact(referee.board, origin, among)


@builtin("is in(Location, Shape) -> Truth", effect="reads")
def _inside(thing: Any, area: Shape) -> bool:
    return measuring.inside(thing, area)


@builtin("wholly_in(thing: Location, area: Shape) -> Truth", effect="reads")
def _wholly_in(thing: Any, area: Shape) -> bool:
    """Whether every base of it is all inside an area. `is in` asks only about centres."""
    return measuring.wholly_inside(thing, area)


@builtin("terrain_at(thing: Location) -> List of Terrain", effect="reads")
def _terrain_at(referee: Referee, thing: Any) -> tuple[Terrain, ...]:
    """The terrain that it stands in."""
    return measuring.terrain_at(referee.board, thing)


@builtin("anywhere_in(area: Shape) -> List of Point", effect="reads")
def _anywhere_in(referee: Referee, area: Shape) -> tuple[Point, ...]:
    """A choice of any point in an area, free or not. Bots try the models there, and a spread."""
    return anywhere_in(referee.board, area)


@builtin("line_of_sight(a: Location, b: Location) -> Truth", effect="reads")
def _line_of_sight(referee: Referee, a: Any, b: Any) -> bool:
    """Whether no terrain blocks the line between their centres; for units, any two models."""
    return sight.line_of_sight(referee.board, a, b)


@builtin("terrain_between(a: Location, b: Location) -> List of Terrain", effect="reads")
def _terrain_between(referee: Referee, a: Any, b: Any) -> tuple[Terrain, ...]:
    """The terrain that the line between their centres meets."""
    return sight.terrain_between(referee.board, a, b)


@builtin("screens(ground: Terrain, target: Location, viewer: Location) -> Truth", effect="reads")
def _screens(referee: Referee, ground: Terrain, target: Any, viewer: Any) -> bool:
    """Whether a piece of terrain hides half or more of the target's base from the viewer."""
    referee.board.work += 10
    return sight.screens(ground, target, viewer)


@builtin("centre(thing: Location) -> Point", effect="reads")
def centre(thing: Any) -> Point:
    """The middle of a base or an area; for a unit, of its first model."""
    point = measuring.centre(thing)
    if point is None:
        name = getattr(thing, "name", "this list")
        raise Fault("nowhere", f"{name} has no model on the board", "check its size first")
    return Point(*point)


@builtin("bearing(origin: Location, target: Location) -> Number", effect="reads")
def _bearing(origin: Any, target: Any) -> Number:
    """The direction from one to the other, in degrees clockwise from north."""
    return degrees(angles.bearing(*centre(origin), *centre(target)))


@builtin("offset(origin: Location, bearing: Number, length: Length) -> Point", effect="reads")
def _offset(origin: Any, bearing: Number, length: float) -> Point:
    """The position that lies some way off in a direction."""
    (x, y), (east, north) = centre(origin), angles.heading(float(bearing % 360))
    return Point(measurable(x + east * length), measurable(y + north * length))


@builtin("arc(model: Model, other: Location) -> Arc", effect="reads")
def _arc(model: Model, other: Any) -> Word:
    """Where the other lies as the model faces: front, left, right or rear."""
    return Word(measuring.arc(model, centre(other)))


def _grid(referee: Referee) -> Grid:
    if referee.board.grid is None:
        advice = "give the scenario a grid, such as `board 12 x 10 hexes`"
        raise Fault("no-grid", "this board has no hexes or squares", advice)
    return referee.board.grid


@builtin("steps(a: Location, b: Location) -> Number", effect="reads")
def _steps(referee: Referee, a: Any, b: Any) -> int:
    """How many hexes or squares apart they are."""
    return _grid(referee).steps(centre(a), centre(b))


@builtin("neighbours(thing: Location) -> List of Point", effect="reads")
def _neighbours(referee: Referee, thing: Any) -> tuple[Point, ...]:
    """The centres of the hexes or squares next to it."""
    return _grid(referee).neighbours(centre(thing))


@builtin("cell_size -> Length")
def _cell_size(referee: Referee) -> float:
    """The length of one step from a hex or square to the next."""
    return _grid(referee).size


@builtin("$point(Number, Number) -> Point")
def _coordinates(referee: Referee, x: Number, y: Number) -> Point:
    measurable(abs(float(x)) + abs(float(y)))
    if grid := referee.board.grid:
        if not isinstance(x, int) or not isinstance(y, int):
            raise Fault("bad-cell", "on this board a position is a whole column and row")
        return grid.centre(x, y)
    scale = CENTIMETRES if referee.state.metric else 1.0
    return Point(float(x) / scale, float(y) / scale)


@builtin("$rectangle(Point, Point) -> Shape")
def _rectangle(referee: Referee, a: Point, b: Point) -> Shape:
    return shapes.rectangle(a, b)


@builtin("$circle(Point, Length) -> Shape")
def _circle(middle: Point, radius: float) -> Shape:
    if not 0 < radius < float("inf"):
        raise Fault("bad-shape", 'a circle needs a radius of more than 0"')
    return shapes.Circle(middle.x, middle.y, radius)


@builtin("$polygon(List of Point) -> Shape")
def _polygon(referee: Referee, corners: tuple[Point, ...]) -> Shape:
    if corners[0] == corners[-1]:
        corners = corners[:-1]
    if not 3 <= len(corners) <= _MOST_CORNERS:
        raise Fault("bad-shape", f"a polygon has from 3 to {_MOST_CORNERS} corners")
    referee.spend(len(corners) ** 2)
    if shapes.crosses_itself(corners):
        advice = "list its corners in order, going once round the outline"
        raise Fault("bad-shape", "the outline of this polygon crosses itself", advice)
    return shapes.Polygon(corners)


builtin("$shape(Terrain) -> Shape", none=True)(lambda ground: ground and ground.shape)
