"""What can be asked of models, units, sides and the battle, and how a battle ends."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from operator import attrgetter
from typing import Any, Final, NoReturn

from skirmishlang.board.measurement import inside, wholly_inside
from skirmishlang.board.pieces import Kind, Model, Side, Status, Terrain, Unit
from skirmishlang.builtins.registry import Chapter
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Diagnostic, Fault
from skirmishlang.engine.display import show
from skirmishlang.engine.referee import Referee
from skirmishlang.geometry.shapes import Point
from skirmishlang.names import counted, key_of
from skirmishlang.program.code import Effect, Trait
from skirmishlang.values import Number, tidy

builtin = Chapter("pieces")

_ON_BOARD: Final = Status.ON_BOARD
_ABSENT: Final = Status.ABSENT
_CAN_COME_ON = (Status.RESERVE, Status.WAITING)


def _fact(
    signature: str,
    help: str,
    run: Callable[..., Any],
    effect: Effect = "reads",
    traits: Trait = Trait.NONE,
    referee: bool = False,
) -> None:
    builtin(signature, effect=effect, traits=traits, referee=referee, help=help)(run)


def degrees(angle: float) -> Number:
    return tidy(Fraction(round(angle * 1_000_000), 1_000_000))


def enemies_of(piece: Model | Unit) -> tuple[Model, ...]:
    return piece.side.enemies if piece.side else ()


def enemy_units_of(piece: Model | Unit) -> tuple[Unit, ...]:
    return piece.side.enemy_units if piece.side else ()


def size_of(owner: Unit | Side) -> int:
    return len(owner.models)


def roster_of(owner: Unit | Side) -> list[Model]:
    if isinstance(owner, Unit):
        return [model for model in owner.roster if model.status is not _ABSENT]
    return [model for unit in owner.roster for model in unit.roster if model.status is not _ABSENT]


def _with_status(*statuses: Status) -> Callable[[Referee, Unit | Side], tuple[Model, ...]]:
    wanted = frozenset(statuses)

    def models(referee: Referee, owner: Unit | Side) -> tuple[Model, ...]:
        roster = roster_of(owner)
        referee.meter.steps += len(roster) // 4
        figures_only = isinstance(owner, Side)
        if organiser := referee.organiser:
            units = (owner,) if isinstance(owner, Unit) else owner.roster
            roster = [m for unit in units for m in unit.roster if organiser.fate_of(m) in wanted]
            return tuple([m for m in roster if not (figures_only and m.is_marker)])
        return tuple(
            [m for m in roster if m.status in wanted and not (figures_only and m.is_marker)]
        )

    return models


def _roster(referee: Referee, owner: Unit | Side) -> tuple[Model, ...]:
    roster = roster_of(owner)
    referee.meter.steps += len(roster) // 4
    return tuple([m for m in roster if not m.is_marker] if isinstance(owner, Side) else roster)


def _reserve_markers(referee: Referee, side: Side) -> tuple[Model, ...]:
    roster = roster_of(side)
    referee.meter.steps += len(roster) // 4
    return tuple([m for m in roster if m.is_marker and m.status is Status.RESERVE])


def _is_yet_to_arrive(referee: Referee, side: Side) -> bool:
    if side not in referee.late_sides:
        return False
    return {m.status for m in _roster(referee, side)} == {Status.RESERVE}


def _destroyed_units(referee: Referee, side: Side) -> tuple[Unit, ...]:
    lost = set(_with_status(Status.REMOVED, Status.CAPTURED)(referee, side))
    rosters = [(unit, roster_of(unit)) for unit in side.roster]
    return tuple([unit for unit, roster in rosters if roster and lost.issuperset(roster)])


def _cargo(referee: Referee, model: Model) -> tuple[Model, ...]:
    if (model.status is Status.LEFT or referee.organiser) and referee.left_with_slot is not None:
        left_with: tuple[Model, ...] = model.fields[referee.left_with_slot] or ()
        return left_with
    return referee.board.cargo(model)


for _owner in ("model", "unit", "side", "terrain", "profile", "gear"):
    _fact(f"{_owner}.name -> Text", "Its name.", attrgetter("name"), "none")
for _owner in ("model", "unit"):
    _fact(f"{_owner}.side -> Side", "Its side.", attrgetter("side"), "none")
    _fact(
        f"{_owner}.enemies -> List of Model",
        "The models of all other sides that are on the board.",
        enemies_of,
        traits=Trait.LISTS_PRESENT | Trait.LISTS_ENEMIES,
    )
    _fact(
        f"{_owner}.enemy_units -> List of Unit",
        "The units of all other sides that are on the board.",
        enemy_units_of,
        traits=Trait.LISTS_PRESENT | Trait.LISTS_ENEMIES,
    )
for _owner in ("unit", "side"):
    _heads = Trait.HEAD_COUNT if _owner == "side" else Trait.NONE  # A unit may have markers.
    _fact(
        f"{_owner}.models -> List of Model",
        "Its models on the board.",
        attrgetter("models"),
        traits=_heads | Trait.LISTS_PRESENT,
    )
    _fact(
        f"{_owner}.size -> Number",
        "How many models it has on the board.",
        size_of,
        traits=_heads | Trait.IS_PRESENT,
    )
    _fact(
        f"{_owner}.roster -> List of Model",
        "Every model that it lists, wherever that is now.",
        _roster,
        referee=True,
    )
    _fact(
        f"{_owner}.reserves -> List of Model",
        "Its models that are in reserve.",
        _with_status(Status.RESERVE),
        traits=Trait.LISTS_ABSENT,
        referee=True,
    )
    _fact(
        f"{_owner}.waiting -> List of Model",
        "Its models that the rules have yet to deploy.",
        _with_status(Status.WAITING),
        traits=Trait.LISTS_ABSENT,
        referee=True,
    )
    _fact(
        f"{_owner}.casualties -> List of Model",
        "Its models that have been removed.",
        _with_status(Status.REMOVED),
        traits=Trait.LISTS_ABSENT,
        referee=True,
    )
    _fact(
        f"{_owner}.departed -> List of Model",
        "Its models that have left the board for good, and not as casualties.",
        _with_status(Status.LEFT),
        traits=Trait.GROUND | Trait.READS_DEPARTED | Trait.LISTS_ABSENT,
        referee=True,
    )
    _fact(
        f"{_owner}.captured -> List of Model",
        "Its models that have been taken prisoner.",
        _with_status(Status.CAPTURED),
        traits=Trait.LISTS_ABSENT | Trait.LISTS_CAPTIVES,
        referee=True,
    )
    _fact(
        f"{_owner}.reserve -> Number",
        "How many of its models can still come on.",
        lambda referee, it: len(_with_status(*_CAN_COME_ON)(referee, it)),
        referee=True,
    )
_fact(
    "side.units -> List of Unit",
    "Its units on the board.",
    attrgetter("units"),
    traits=Trait.HEAD_COUNT | Trait.LISTS_PRESENT,
)
_fact(
    "side.enemies -> List of Model",
    "All other sides' models on the board.",
    attrgetter("enemies"),
    traits=Trait.LISTS_PRESENT | Trait.LISTS_ENEMIES,
)
_fact(
    "side.enemy_units -> List of Unit",
    "All other sides' units.",
    attrgetter("enemy_units"),
    traits=Trait.LISTS_PRESENT | Trait.LISTS_ENEMIES,
)
_fact(
    "side.all_units -> List of Unit",
    "Every unit that it lists, on the board or not, markers too.",
    attrgetter("roster"),
    "none",
    traits=Trait.FINDS_RESERVE_MARKERS,
)
_fact(
    "side.destroyed_units -> List of Unit",
    "Its units of which every model is a casualty or a prisoner.",
    _destroyed_units,
    traits=Trait.LISTS_ABSENT,
    referee=True,
)
_fact(
    "side.reserve_markers -> List of Model",
    "Its markers that are in reserve. A side's other lists hold only figures.",
    _reserve_markers,
    traits=Trait.FINDS_RESERVE_MARKERS,
    referee=True,
)
_fact(
    "side.yet_to_arrive -> Truth",
    "Whether all its figures began in reserve, and are still there.",
    _is_yet_to_arrive,
    traits=Trait.HEAD_COUNT,  # It is always no, unless the battle has a late side.
    referee=True,
)
_fact("model.unit -> Unit", "Its unit.", attrgetter("unit"), "none")
_fact("model.is_marker -> Truth", "Whether it is a marker.", attrgetter("is_marker"), "none")
_fact(
    "model.on_board -> Truth",
    "Whether it is on the board.",
    lambda m: m.status is _ON_BOARD,
    traits=Trait.IS_PRESENT,
)
_fact(
    "model.in_reserve -> Truth",
    "Whether it is in reserve.",
    lambda m: m.status is Status.RESERVE,
    traits=Trait.IS_ABSENT,
)
_fact(
    "model.moved -> Truth",
    "Whether it has moved in this turn.",
    lambda m: m.travelled > 0,
    traits=Trait.READS_TRAVEL,
)
_fact(
    "model.travelled -> Length",
    "How far it has moved in this turn.",
    attrgetter("travelled"),
    traits=Trait.READS_TRAVEL,
)
_fact(
    "model.facing -> Number",
    "Degrees clockwise from north.",
    lambda m: degrees(m.facing),
    traits=Trait.FACING,
)
_fact("model.carrier -> Model", "What carries it, or none.", attrgetter("carrier"))
_fact(
    "model.cargo -> List of Model",
    "What it carries, or what it carried off the board when it left.",
    _cargo,
    traits=Trait.READS_CARGO,
    referee=True,
)
_fact(
    "model.position -> Point",
    "The centre of its base, or where that last stood.",
    lambda model: Point(model.x, model.y),
    traits=Trait.GROUND,
)
_fact(
    "unit.position -> Point",
    "Where its first model on the board is, or none.",
    lambda unit: Point(unit.models[0].x, unit.models[0].y) if unit.models else None,
    traits=Trait.GROUND,
)
_fact(
    "unit.moved -> Truth",
    "Whether any of its models has moved in this turn.",
    lambda unit: any(model.travelled > 0 for model in unit.models),
    traits=Trait.READS_TRAVEL,
)
_fact("terrain.shape -> Shape", "Its outline.", attrgetter("shape"), "none")
_fact("terrain.type -> Terrain_Type", "Its type.", attrgetter("kind"), "none")
_fact("point.x -> Length", "How far it is from the west edge.", lambda point: point[0], "none")
_fact("point.y -> Length", "How far it is from the south edge.", lambda point: point[1], "none")

_fact(
    "sides -> List of Side",
    "The sides that are not neutral and have not dropped out, in the scenario's order.",
    lambda referee: tuple([side for side in referee.board.sides if referee.is_contending(side)]),
    "none",
    traits=Trait.READS_SIDES,
    referee=True,
)
_fact(
    "all_sides -> List of Side",
    "Neutral sides too.",
    lambda referee: referee.board.sides,
    "none",
    referee=True,
)
_fact(
    "models -> List of Model",
    "Every model on the board.",
    lambda referee: referee.board.figures,
    traits=Trait.HEAD_COUNT | Trait.LISTS_PRESENT,
    referee=True,
)
_fact(
    "units -> List of Unit",
    "Every unit on the board.",
    lambda referee: referee.board.figure_units,
    traits=Trait.HEAD_COUNT | Trait.LISTS_PRESENT,
    referee=True,
)
_fact(
    "markers -> List of Model",
    "Every marker on the board.",
    lambda referee: referee.board.markers,
    traits=Trait.GROUND | Trait.READS_MARKERS | Trait.LISTS_PRESENT,
    referee=True,
)
_fact(
    "terrain -> List of Terrain",
    "Every piece of terrain.",
    lambda referee: referee.board.terrain,
    "none",
    referee=True,
)
_fact(
    "board_width -> Length",
    "From west to east.",
    lambda referee: referee.board.width,
    "none",
    traits=Trait.BOARD_SIZE,
    referee=True,
)
_fact(
    "board_depth -> Length",
    "From south to north.",
    lambda referee: referee.board.depth,
    "none",
    traits=Trait.BOARD_SIZE,
    referee=True,
)


@builtin(
    "turn -> Number",
    effect="reads",
    referee=True,
    traits=Trait.READS_TURN,
    help="The number of this turn; 0 in the set-up.",
)
def _turn(referee: Referee) -> int:
    return referee.read_turn()


@builtin("$first_model(Unit) -> Model", effect="reads", none=True, traits=Trait.FIRST_MODEL)
def first_model(unit: Unit | None) -> Model | None:
    return next(iter(unit.models or unit.roster), None) if unit else None


@builtin(
    "model.profile -> Profile",
    referee=True,
    help="Its profile. Enemy tactics get none for a model that is hidden.",
)
def _profile(referee: Referee, model: Model) -> Kind | None:
    return None if referee.viewer and referee.conceals(model) else model.profile


@builtin("$member(Unit, Number) -> Model")
def _member(unit: Unit, number: Number) -> Model:
    if not isinstance(number, int) or not 1 <= number <= len(unit.roster):
        size = counted(len(unit.roster), "model")
        raise Fault(
            "no-such-model", f"{unit.name} has {size}, so there is no number {show(number)}"
        )
    return unit.roster[number - 1]


@builtin("is(Profile, Profile) -> Truth", "is(Gear, Gear) -> Truth", none=True)
def _is_like(kind: Kind | None, other: Kind) -> bool:
    return kind is other or (kind is not None and other in kind.lineage)


@builtin("is(Terrain, Terrain_Type) -> Truth", none=True)
def _is_of_type(terrain: Terrain | None, kind: Kind) -> bool:
    return terrain is not None and _is_like(terrain.kind, kind)


@builtin("$own_unit(Side, Text) -> Unit")
def _own_unit(side: Side, ending: str) -> Unit | None:
    return next((unit for unit in side.roster if unit.name == side.name + ending), None)


@builtin("$named_figure(Unit, Text) -> Model")
def _named_figure(unit: Unit, name: str) -> Model | None:
    return next((model for model in unit.roster if model.name == name), None)


@builtin("$force_of(Text, Number) -> Side", effect="reads", referee=True)
def _force_of(referee: Referee, player: str, slot: int) -> Side | None:
    """The slot is that of the field which says who plays a side."""
    sides = (side for side in referee.board.sides if side.fields and side.fields[slot])
    return next((side for side in sides if key_of(side.fields[slot]) == key_of(player)), None)


@builtin("gear.is_weapon -> Truth", help="Whether it is declared with `weapon`, or is `like` one.")
def _is_weapon(item: Kind) -> bool:
    return any(each.category is Category.WEAPON for each in (item, *item.lineage))


@builtin(
    "model.weapons -> List of Gear",
    traits=Trait.OF_GEAR,
    help="Its weapons, without its other gear and its keywords.",
)
def _weapons(gear: tuple[Kind, ...]) -> tuple[Kind, ...]:
    return tuple([item for item in gear if _is_weapon(item)])


@builtin("$terrain_of_type(Terrain_Type) -> List of Terrain", referee=True, traits=Trait.GROUND)
def _terrain_of_type(referee: Referee, kind: Kind) -> tuple[Terrain, ...]:
    referee.meter.steps += len(referee.board.terrain)
    return tuple([each for each in referee.board.terrain if _is_like(each.kind, kind)])


@builtin(
    "is in(Location, Terrain_Type) -> Truth", effect="reads", referee=True, traits=Trait.GROUND
)
def _is_in_terrain(referee: Referee, thing: Any, kind: Kind) -> bool:
    return any(inside(thing, each.shape) for each in _terrain_of_type(referee, kind))


@builtin(
    "wholly_in(thing: Location, ground: Terrain_Type) -> Truth",
    effect="reads",
    referee=True,
    traits=Trait.GROUND,
    help="Whether it is wholly inside one piece of terrain of a type.",
)
def _wholly_in_terrain(referee: Referee, thing: Any, kind: Kind) -> bool:
    return any(wholly_inside(thing, each.shape) for each in _terrain_of_type(referee, kind))


@builtin("has(List of Gear, Gear) -> Truth")
def _has(gear: tuple[Kind, ...], wanted: Kind) -> bool:
    for item in gear:  # noqa: SIM110 - a generator would take three times as long
        if item is wanted or wanted in item.lineage:
            return True
    return False


def _about(name: str) -> list[str]:
    return [f"{name}(about: {kind}, message: Text)" for kind in ("Side", "Unit", "Model")]


@builtin(
    *_about("warn"),
    effect="acts",
    referee=True,
    help="Give a warning on the line of the scenario that lists a side or unit.",
)
def _warn(referee: Referee, about: Side | Unit | Model, message: str) -> None:
    referee.remark(Diagnostic("forces", message, referee.places_of[about], None, "warning"))
    referee.meter.spend(0)


@builtin(
    *_about("refuse"),
    effect="acts",
    referee=True,
    help="Stop with an error on the line of the scenario that lists a side or unit.",
)
def _refuse(referee: Referee, about: Side | Unit | Model, message: str) -> NoReturn:
    raise Fault("refused", message).at(referee.places_of[about])
