"""Measuring and sight."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from skirmishlang.board import measurement, nearness, sight
from skirmishlang.board.anywhere import anywhere_in
from skirmishlang.board.pieces import Kind, Model, Terrain
from skirmishlang.builtins.arithmetic import measurable
from skirmishlang.builtins.pieces import degrees
from skirmishlang.builtins.registry import Chapter
from skirmishlang.diagnostics import Fault
from skirmishlang.engine.referee import Referee
from skirmishlang.geometry import angles
from skirmishlang.geometry.shapes import Point, Shape
from skirmishlang.program.code import Trait
from skirmishlang.values import Number, Word, tidy

builtin = Chapter("spatial", Trait.SLOW | Trait.GROUND | Trait.NEEDS_A_BOARD)

Things = tuple[Any, ...]


def _among(form: str) -> list[str]:
    return [form.replace("X", kind) for kind in ("Model", "Unit", "Terrain", "Point", "Shape")]


builtin(
    "distance(a: Location, b: Location) -> Length",
    effect="reads",
    traits=Trait.TAPE | Trait.GAP,
    help="Between the nearest edges. A unit with no model on the board is endlessly far.",
)(measurement.distance)

builtin(
    "touching(a: Location, b: Location) -> Truth",
    effect="reads",
    traits=Trait.TOUCH,
    help="Whether they are in base contact.",
)(measurement.touching)


@builtin(
    *_among("nearest(origin: Location, among: List of X) -> X"),
    effect="reads",
    referee=True,
    traits=Trait.NEAREST,
    help="The nearest of them other than the origin itself, or none.",
)
def _nearest(referee: Referee, origin: Any, among: Things) -> Any:
    return nearness.nearest(referee.board, origin, among)


@builtin(
    *_among("within(origin: Location, reach: Length, among: List of X) -> List of X"),
    effect="reads",
    referee=True,
    traits=Trait.TAPE,
    help="Those of them that are within a distance, other than the origin itself.",
)
def _within(referee: Referee, origin: Any, reach: float, among: Things) -> Things:
    return nearness.within(referee.board, origin, reach, among)


@builtin(
    *_among("any_within(origin: Location, reach: Length, among: List of X) -> Truth"),
    effect="reads",
    referee=True,
    traits=Trait.TAPE,
    help="Whether any of them is within a distance.",
)
def _any_within(referee: Referee, origin: Any, reach: float, among: Things) -> bool:
    return nearness.is_within(referee.board, origin, reach, among)


@builtin(
    *_among("in_contact(origin: Location, among: List of X) -> List of X"),
    effect="reads",
    referee=True,
    help="Those of them that are in base contact with the origin.",
)
def _in_contact(referee: Referee, origin: Any, among: Things) -> Things:
    return nearness.in_contact(referee.board, origin, among)


@builtin("is in(Location, Shape) -> Truth", effect="reads")
def _inside(thing: Any, area: Shape) -> bool:
    return measurement.inside(thing, area)


@builtin(
    "wholly_in(thing: Location, area: Shape) -> Truth",
    effect="reads",
    help="Whether every base of it is all inside an area. `is in` asks only about centres.",
)
def _wholly_in(thing: Any, area: Shape) -> bool:
    return measurement.wholly_inside(thing, area)


@builtin(
    "depth_in(thing: Location, area: Shape) -> Length",
    effect="reads",
    help='How far its base is from the edge of an area that it is in, or 0" if it is not wholly '
    "in. Of a unit, the least.",
)
def _depth_in(thing: Any, area: Shape) -> float:
    return measurement.depth_in(thing, area)


@builtin(
    "ground_level(thing: Location) -> Number",
    effect="reads",
    referee=True,
    help="How many inches above the table it stands, by `floor_level`. Of a unit, the most.",
)
def _ground_level(referee: Referee, thing: Any) -> Number:
    level = measurement.ground_level(referee.board, thing)
    return tidy(Fraction(level).limit_denominator(1_000_000))


@builtin(
    "terrain_at(thing: Location) -> List of Terrain",
    effect="reads",
    referee=True,
    help="The terrain that it stands in.",
)
def _terrain_at(referee: Referee, thing: Any) -> tuple[Terrain, ...]:
    return measurement.terrain_at(referee.board, thing)


@builtin(
    "anywhere_in(area: Shape) -> List of Point",
    effect="reads",
    referee=True,
    help="A choice of any point in an area, free or not. Bots try the models there, and a spread.",
)
def _anywhere_in(referee: Referee, area: Shape) -> tuple[Point, ...]:
    return anywhere_in(referee.board, area)


@builtin(
    "line_of_sight(a: Location, b: Location) -> Truth",
    effect="reads",
    referee=True,
    help="Whether no terrain blocks the line between their centres; for units, any two models.",
)
def _line_of_sight(referee: Referee, a: Any, b: Any) -> bool:
    return sight.line_of_sight(referee.board, a, b)


@builtin(
    "terrain_between(a: Location, b: Location) -> List of Terrain",
    effect="reads",
    referee=True,
    help="The terrain that the line between their centres meets.",
)
def _terrain_between(referee: Referee, a: Any, b: Any) -> tuple[Terrain, ...]:
    return sight.terrain_between(referee.board, a, b)


@builtin(
    "separates(ground: Terrain, a: Location, b: Location) -> Truth",
    "separates(ground: Terrain_Type, a: Location, b: Location) -> Truth",
    effect="reads",
    referee=True,
    help="Whether a piece of terrain, or any of a type, lies between them with neither in it, "
    "as a river does between two hexes.",
)
def _separates(referee: Referee, ground: Terrain | Kind, a: Any, b: Any) -> bool:
    return any(
        (ground is piece or ground is piece.kind or ground in piece.kind.lineage)
        and not (measurement.inside(a, piece) or measurement.inside(b, piece))
        for piece in sight.terrain_between(referee.board, a, b)
    )


@builtin(
    "screens(ground: Terrain, target: Location, viewer: Location) -> Truth",
    effect="reads",
    referee=True,
    help="Whether a piece of terrain hides half or more of the target's base from the viewer.",
)
def _screens(referee: Referee, ground: Terrain, target: Any, viewer: Any) -> bool:
    referee.meter.steps += 10
    return sight.screens(referee.board, ground, target, viewer)


@builtin(
    "centre(thing: Location) -> Point",
    effect="reads",
    help="The middle of a base or an area; for a unit, of its first model.",
)
def centre(thing: Any) -> Point:
    point = measurement.centre(thing)
    if point is None:
        name = getattr(thing, "name", "this list")
        raise Fault("nowhere", f"{name} has no model on the board", "check its size first")
    return Point(*point)


@builtin(
    "bearing(origin: Location, target: Location) -> Number",
    effect="reads",
    help="The direction from one to the other, in degrees clockwise from north.",
)
def _bearing(origin: Any, target: Any) -> Number:
    return degrees(angles.bearing(*centre(origin), *centre(target)))


@builtin(
    "offset(origin: Location, bearing: Number, length: Length) -> Point",
    effect="reads",
    help="The position that lies some way off in a direction.",
)
def _offset(origin: Any, bearing: Number, length: float) -> Point:
    (x, y), (east, north) = centre(origin), angles.heading(float(bearing % 360))
    return Point(measurable(x + east * length), measurable(y + north * length))


@builtin(
    "arc(model: Model, other: Location) -> Arc",
    effect="reads",
    traits=Trait.FACING,
    help="Where the other lies as the model faces: front, left, right or rear.",
)
def _arc(model: Model, other: Any) -> Word:
    return Word(measurement.arc(model, centre(other)))
