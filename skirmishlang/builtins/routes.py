"""The way that a move takes: limits on it, and questions about it."""

from __future__ import annotations

from typing import Any, Final

from skirmishlang.board.movement import crossings
from skirmishlang.board.movement.constraints import Ground
from skirmishlang.board.movement.regions import Place, Region
from skirmishlang.board.pieces import Kind, Model
from skirmishlang.board.places import Location, centre_of, parts_of
from skirmishlang.builtins.registry import Chapter
from skirmishlang.diagnostics import Fault
from skirmishlang.engine.display import show
from skirmishlang.engine.referee import Referee
from skirmishlang.geometry.shapes import Point
from skirmishlang.program.code import Trait
from skirmishlang.values import Number

builtin = Chapter("moving", Trait.SLOW | Trait.NEEDS_A_BOARD)

_GROUNDS: Final = ("Terrain", "Terrain_Type", "Shape")


def _over_any_ground(form: str) -> list[str]:
    kinds = (*_GROUNDS, *[f"List of {kind}" for kind in _GROUNDS])
    return [form.replace("X", kind) for kind in kinds]


def _ground(places: Region, given: Any) -> Ground:
    """Pieces and shapes as they are, and for a type, all the terrain that is of it or like it."""
    board, found = places.board, []
    for each in given if type(given) is tuple else (given,):
        if isinstance(each, Kind):
            board.meter.steps += len(board.terrain)
            found += [t for t in board.terrain if t.kind is each or each in t.kind.lineage]
        elif each is not None:
            found.append(each)
    return tuple(found)


def _moves(places: Region) -> Region:
    if not places.is_move:
        message = f"{places.piece.name} is being set down here, so it has no route to limit"
        raise Fault("not-a-move", message, "this is for the places that reach(...) gives")
    return places


def _spread(degrees: Number) -> float:
    if degrees < 0:
        raise Fault("bad-angle", f"a move cannot be within {show(degrees)} degrees of a direction")
    return float(min(degrees, 180))


@builtin(
    "in_a_line(places: Region) -> Region",
    "in_a_line(places: Region, bearing: Number) -> Region",
    "in_a_line(places: Region, bearing: Number, degrees: Number) -> Region",
    effect="reads",
    help="Only straight moves: in any direction, on a bearing, or within so many degrees of it.",
)
def _in_a_line(places: Region, bearing: Number | None = None, degrees: Number = 0) -> Region:
    bearings = None if bearing is None else (float(bearing % 360),) * len(places.movers)
    return _moves(places).in_a_line(bearings, _spread(degrees))


@builtin(
    "straight_ahead(places: Region) -> Region",
    "straight_ahead(places: Region, degrees: Number) -> Region",
    effect="reads",
    traits=Trait.FACING,
    help="Only straight moves the way that each model faces, or within so many degrees of that.",
)
def _straight_ahead(places: Region, degrees: Number = 0) -> Region:
    facings = tuple([model.facing for model in places.movers])
    return _moves(places).in_a_line(facings, _spread(degrees))


@builtin(
    "stopping_near(places: Region, models: List of Model) -> Region",
    "stopping_near(places: Region, models: List of Model, gap: Length) -> Region",
    effect="reads",
    help="Zones of control: a move ends when it comes next to one of these, or within a gap.",
)
def _stopping_near(places: Region, models: tuple[Model | None, ...], gap: float = 0.0) -> Region:
    return _moves(places).stopping_near(tuple([model for model in models if model]), gap)


@builtin(
    *_over_any_ground("avoiding(places: Region, ground: X) -> Region"),
    effect="reads",
    help="Only moves that go round some ground.",
)
def _avoiding(places: Region, ground: Any) -> Region:
    return places.avoiding(_ground(places, ground))


@builtin(
    *_over_any_ground("keeping_to(places: Region, ground: X) -> Region"),
    effect="reads",
    help="On a grid, only moves that enter no cell but those of some ground, such as a railway.",
)
def _keeping_to(places: Region, ground: Any) -> Region:
    if places.board.grid is None:
        advice = "on an open board, a `require` can ask for `length_in(place, Road)`"
        raise Fault("no-grid", "this board has no hexes or squares", advice)
    return _moves(places).keeping_to(_ground(places, ground))


@builtin(
    *_over_any_ground("capped_by(places: Region, ground: X, length: Length) -> Region"),
    effect="reads",
    help="If any of the models crosses some ground, none may move more than this length in all.",
)
def _capped_by(places: Region, ground: Any, length: float) -> Region:
    return _moves(places).capped_by(_ground(places, ground), length)


@builtin(
    "regardless_of(places: Region, models: List of Model) -> Region",
    effect="reads",
    help="Plan a move as if these were gone. Any that are there when it is made can stop it.",
)
def _regardless_of(places: Region, models: tuple[Model | None, ...]) -> Region:
    return _moves(places).regardless_of(tuple([model for model in models if model]))


@builtin(
    "along(places: Region, route: List of Point) -> Place",
    effect="reads",
    help="The place reached by following a route as far as can be. None if there is no room.",
)
def _along(places: Region, route: tuple[Point | None, ...]) -> Place | None:
    return _moves(places).along([point for point in route if point])


@builtin(
    *_over_any_ground("crosses(Place, X) -> Truth"),
    effect="reads",
    traits=Trait.ROUTE,
)
def _crosses(place: Place, given: Any) -> bool:
    ground = _ground(place.region, given)
    return any(crossings.crosses(place, mover, ground) for mover in range(len(place.movers)))


@builtin(
    *_over_any_ground("length_in(place: Place, ground: X) -> Length"),
    effect="reads",
    traits=Trait.ROUTE,
    help="How much of the route lies in some ground; for a unit, the most of any model's.",
)
def _length_in(place: Place, given: Any) -> float:
    ground, movers = _ground(place.region, given), range(len(place.movers))
    return max([crossings.length_in(place, mover, ground) for mover in movers], default=0.0)


@builtin(
    "place.route -> List of Point",
    effect="reads",
    traits=Trait.ROUTE,
    help="The first model's corners and then its end. On a grid, every cell that it enters.",
)
def _route(place: Place) -> tuple[Point, ...]:
    return place.route(0) if place.movers else ()


@builtin(
    "part_of(place: Place, model: Model) -> Place",
    effect="reads",
    help="One model's part in a unit's move, to ask what it crosses. None if it has no part.",
)
def _part_of(place: Place, model: Model) -> Place | None:
    if model not in place.movers:
        return None
    at, region = place.movers.index(model), place.region
    one = slice(at, at + 1)
    return Place(
        region.for_one(at),
        (model,),
        place.points[one],
        place.lengths[one],
        place.paths[one],
        place.starts[one],
        place.via[one],
        None if place.walked is None else place.walked[one],
    )


@builtin(
    "stacked_with(thing: Location) -> List of Model",
    effect="reads",
    referee=True,
    traits=Trait.GROUND,
    help="The other models in its hex or square. On an open board there are none.",
)
def _stacked_with(referee: Referee, thing: Location) -> tuple[Model, ...]:
    board, parts = referee.board, parts_of(thing)
    if (grid := board.grid) is None:
        return ()
    board.meter.steps += 5 * len(parts)
    own = {part[0] for part in parts if isinstance(part, tuple)}
    cells = dict.fromkeys([grid.cell(*centre_of(part)) for part in parts])
    return tuple(
        [model for cell in cells for model in board.in_cell(grid, cell) if model not in own]
    )
