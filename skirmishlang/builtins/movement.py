"""Where pieces may go, and putting them there."""

from __future__ import annotations

from typing import Any, Final

from skirmishlang.board.movement import regions
from skirmishlang.board.movement.regions import Place, Region
from skirmishlang.board.pieces import Model, Status, Unit
from skirmishlang.builtins.registry import Chapter
from skirmishlang.builtins.walking import walk, walk_together
from skirmishlang.diagnostics import Fault
from skirmishlang.engine.display import show
from skirmishlang.engine.events import Changed, Faced, Lifted, Loaded, Moved, Placed
from skirmishlang.engine.referee import Referee
from skirmishlang.geometry.shapes import Point, Shape
from skirmishlang.program.code import Trait
from skirmishlang.values import Number

builtin = Chapter("moving", Trait.SLOW | Trait.NEEDS_A_BOARD)

Piece = Model | Unit
_ABSENT: Final = Status.ABSENT  # quicker to reach than through the class
_REMOVED: Final = Status.REMOVED
_SPILL: Final = (0.0, 1.0, 3.0, 9.0)  # how far from a lost carrier to look for room for its cargo


def _on_board(piece: Piece) -> None:
    if isinstance(piece, Model) and piece.status is not Status.ON_BOARD:
        raise Fault("off-board", f"{piece.name} is not on the board", "check `on_board` first")


@builtin(
    "reach(piece: Piece, length: Length) -> Region",
    effect="reads",
    referee=True,
    traits=Trait.REACH,
    help="The places to which a model or unit can move.",
)
def _reach(referee: Referee, piece: Piece, length: float) -> Region:
    if type(piece) is Model:
        _on_board(piece)
    return regions.reach(referee.board, piece, length)


@builtin(
    "reach(unit: Unit, lengths: List of Length) -> Region",
    effect="reads",
    referee=True,
    traits=Trait.REACH,
    help="The same, with a length for each of the unit's models.",
)
def _reach_of_each(referee: Referee, unit: Unit, lengths: tuple[float, ...]) -> Region:
    if len(lengths) != len(unit.models):
        message = f"{unit.name} has {len(unit.models)} models, but {len(lengths)} lengths are given"
        raise Fault("bad-count", message)
    return regions.reach(referee.board, unit, tuple(max(length, 0.0) for length in lengths))


@builtin(
    "room(piece: Piece) -> Region",
    "room(piece: Piece, area: Shape) -> Region",
    effect="reads",
    referee=True,
    help="The places where a model or unit can be set down, in an area or anywhere.",
)
def _room(referee: Referee, piece: Piece, area: Shape | None = None) -> Region:
    return regions.room(referee.board, piece, area)


@builtin(
    "room_beside(piece: Piece, other: Model) -> Region",
    "room_beside(piece: Piece, other: Model, gap: Length) -> Region",
    effect="reads",
    referee=True,
    help="The places where it can be set down touching another, or within a gap of it.",
)
def _room_beside(referee: Referee, piece: Piece, other: Model, gap: float = 0.0) -> Region:
    return regions.room_beside(referee.board, piece, other, gap)


@builtin(
    "clear_of(places: Region, models: List of Model, gap: Length) -> Region",
    effect="reads",
    help="Only the places that are more than a gap from these models, and do not touch them.",
)
def _clear_of(places: Region, models: tuple[Model, ...], gap: float) -> Region:
    return places.clear_of(models, gap)


@builtin(
    "only_in(places: Region, area: Shape) -> Region",
    effect="reads",
    help="Only the places inside an area.",
)
def _only_in(places: Region, area: Shape) -> Region:
    return places.inside(area)


@builtin(
    "together(places: Region, gap: Length) -> Region",
    "together(places: Region, gap: Length, models: List of Model) -> Region",
    effect="reads",
    help="Only the places that leave each model within a gap of another, if there are any such.",
)
def _together(places: Region, gap: float, models: tuple[Model, ...] | None = None) -> Region:
    return places.together(gap, models)


@builtin(
    "toward(places: Region, goal: Location) -> Place",
    "toward(places: Region, goal: Location, gap: Length) -> Place",
    effect="reads",
    help="The place as near to a goal as can be, or a gap short of it. None if there is no room.",
)
def _toward(places: Region, goal: Any, gap: float = 0.0) -> Place | None:
    return places.toward(goal, gap)


@builtin(
    "away_from(places: Region, threat: Location) -> Place",
    effect="reads",
    help="The place as far from a threat as can be.",
)
def _away_from(places: Region, threat: Any) -> Place | None:
    return places.away_from(threat)


@builtin(
    "straight(places: Region, bearing: Number) -> Place",
    effect="reads",
    help="The place reached by going straight in a direction until something is in the way.",
)
def _straight(places: Region, bearing: Number) -> Place | None:
    return places.straight(float(bearing % 360))


@builtin(
    "place_at(places: Region, position: Point) -> Place",
    effect="reads",
    help="The place at a position, or none if that is not among them.",
)
def _place_at(places: Region, position: Point) -> Place | None:
    return places.place_at(position)


@builtin(
    "spots(places: Region) -> List of Place",
    effect="reads",
    help="A spread of the places. It is empty if there is no room.",
)
def _spots(places: Region) -> tuple[Place, ...]:
    return places.spots()


@builtin(
    "has_room(places: Region) -> Truth", effect="reads", help="Whether there is any such place."
)
def _has_room(places: Region) -> bool:
    return places.has_room()


@builtin("place.length -> Length", help="How far the longest of its moves goes.")
def _length(place: Place) -> float:
    return place.length


@builtin("place.positions -> List of Point", help="Where each model would stand.")
def _positions(place: Place) -> tuple[Point, ...]:
    return place.as_points()


@builtin("place.models -> List of Model", help="The models that would go there, in the same order.")
def _movers(place: Place) -> tuple[Model, ...]:
    return place.movers


@builtin(
    "move_to(piece: Piece, place: Place)",
    effect="acts",
    referee=True,
    traits=Trait.MOVES,
    help="Carry out a move, or set down a piece.",
)
def _move_to(referee: Referee, piece: Piece, place: Place) -> None:
    region = place.region
    if region.piece is not piece:
        message = f"this place was worked out for {region.piece.name}, not for {piece.name}"
        raise Fault("wrong-place", message)
    if referee.moves is not None:
        referee.moves.append(place)
    if referee.legal_place is not place and (problem := _stale(place)):
        if region.is_move:
            walk(referee, place)  # something has got in the way since: go as far as is free
            return
        raise Fault("no-room", problem)
    if not region.is_move:
        for model, point in zip(place.movers, place.points, strict=True):
            referee.emit(Placed(model, Point(*point)))
        referee.note_change()
    elif referee.on_step or region.constraints.ignored:
        walk(referee, place)
    else:
        place.walked = None
        referee.emit(Moved(place.movers, place.points, place.lengths, place.paths))
    referee.note_move()


def _stale(place: Place) -> str | None:
    """Why a place that was legal when it was chosen no longer is."""
    if place.region.is_move and any(m.status is not Status.ON_BOARD for m in place.movers):
        return "a model has left the board"
    return place.region.refusal(place)


@builtin(
    "move_together(places: List of Place)",
    effect="acts",
    referee=True,
    traits=Trait.MOVES,
    help="Carry out several moves at once, a stride at a time. Those that collide stop short.",
)
def _move_together(referee: Referee, given: tuple[Place | None, ...]) -> None:
    places, seen = [place for place in given if place], set[Model]()
    for place in places:
        if not place.region.is_move:
            message = f"{place.region.piece.name} is being set down, which is not a move"
            raise Fault("wrong-place", message, "use move_to for that")
        for model, start in zip(place.movers, place.starts, strict=True):
            if model in seen:
                raise Fault("wrong-place", f"{model.name} is in two of these moves")
            if model.position != start:
                message = f"{model.name} has moved since its place was worked out"
                raise Fault("wrong-place", message, "work the places out just before they are used")
            seen.add(model)
    if referee.moves is not None:
        referee.moves.extend(places)
    walk_together(referee, places)


@builtin(
    "halt(piece: Piece)",
    effect="acts",
    referee=True,
    help="In a trigger on `step`: end this move where it has got to.",
)
def _halt(referee: Referee, piece: Piece) -> None:
    referee.halted.update(piece.models if isinstance(piece, Unit) else (piece,))


def lift(referee: Referee, model: Model, status: Status) -> None:
    if model.status is status or model.status is _ABSENT:
        return
    for rider in referee.board.cargoes.get(model, ()):
        for gap in _SPILL:
            if place := regions.room_beside(referee.board, rider, model, gap).toward(model):
                referee.emit(Placed(rider, Point(*place.points[0])))
                break
        else:
            lift(referee, rider, Status.RESERVE)
    referee.emit(Lifted(model, status))
    referee.note_change()
    referee.note_move()


@builtin(
    "take_off(model: Model)",
    effect="acts",
    referee=True,
    traits=Trait.HARMS,
    help="Take a model out of the battle, leaving its cargo behind. Rules should call `remove`.",
)
def _take_off(referee: Referee, model: Model) -> None:
    referee.note_fall(model)
    lift(referee, model, _REMOVED)


@builtin(
    "take_prisoner(model: Model)",
    effect="acts",
    referee=True,
    traits=Trait.HARMS,
    help="Take a model out of the battle alive, leaving its cargo. Rules should call `capture`.",
)
def _take_prisoner(referee: Referee, model: Model) -> None:
    lift(referee, model, Status.CAPTURED)


@builtin(
    "leave(model: Model)",
    effect="acts",
    referee=True,
    traits=Trait.DEPARTS,
    help="A model leaves the board for good, with all that it carries. It is not a casualty.",
)
def _leave(referee: Referee, model: Model) -> None:
    cargo = referee.board.cargo(model)
    if cargo and referee.left_with_slot is not None:
        referee.emit(Changed(model, referee.left_with_slot, cargo))
    for each in (*cargo, model):
        lift(referee, each, Status.LEFT)


@builtin(
    "to_reserve(model: Model)",
    effect="acts",
    referee=True,
    help="Put a model in reserve, from where it can be set down again.",
)
def _to_reserve(referee: Referee, model: Model) -> None:
    lift(referee, model, Status.RESERVE)


@builtin(
    "load(model: Model, carrier: Model)",
    effect="acts",
    referee=True,
    traits=Trait.CARRIES,
    help="Have one model carry another, until that is set down again.",
)
def _load(referee: Referee, model: Model, carrier: Model) -> None:
    _on_board(carrier)
    if model is carrier or carrier.carrier or referee.board.cargo(model):
        message = f"{carrier.name} cannot carry {model.name}: what is carried cannot itself carry"
        raise Fault("bad-load", message)
    if model.status is not Status.ON_BOARD:
        referee.emit(Placed(model, Point(carrier.x, carrier.y)))
    referee.emit(Loaded(model, carrier))
    referee.note_change()
    referee.note_move()


@builtin(
    "can_face(model: Model, bearing: Number) -> Truth",
    effect="reads",
    referee=True,
    help="Whether a model has room to turn. A round base always has.",
)
def _can_face(referee: Referee, model: Model, bearing: Number) -> bool:
    if not model.oblong or model.status is not Status.ON_BOARD or model.carrier:
        return True
    return not referee.board.obstruction(model, model.x, model.y, float(bearing % 360))


@builtin(
    "face(model: Model, bearing: Number)",
    effect="acts",
    referee=True,
    help="Turn a model to so many degrees clockwise from north. For a rectangular base, ask "
    "`can_face` first: it is an error if there is no room.",
)
def _face(referee: Referee, model: Model, bearing: Number) -> None:
    if not _can_face(referee, model, bearing):
        message = f"{model.name} has no room to face {show(bearing)} degrees"
        raise Fault("no-room", message, "ask `can_face` first")
    referee.emit(Faced(model, float(bearing % 360)))
    referee.note_move()
