"""An event as JSON, and back. The table `STORED` is the format."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from skirmishlang.board.pieces import Model, Side, Status, Terrain, Unit
from skirmishlang.engine import events
from skirmishlang.engine.state import State, owner_word
from skirmishlang.formats.stored_values import (
    Damaged,
    exactly,
    item_of,
    length_from,
    number_from,
    point_from,
    store,
    store_xy,
    value_from,
)


class _Form(NamedTuple):
    store: Callable[[Any], Any]
    read: Callable[[Any, State], Any]


def _owner_from(data: Any, state: State) -> Any:
    if not isinstance(owner := value_from(data, state), Model | Unit | Side | Terrain):
        raise Damaged
    return owner


def _optional(some: _Form) -> _Form:
    return _Form(
        lambda value: None if value is None else some.store(value),
        lambda data, state: None if data is None else some.read(data, state),
    )


def _list(item: _Form) -> _Form:
    return _Form(
        lambda values: [item.store(each) for each in values],
        lambda data, state: tuple([item.read(each, state) for each in exactly(list, data)]),
    )


_VALUE = _Form(store, value_from)
_WHOLE = _Form(int, lambda data, _: exactly(int, data))
_TEXT = _Form(str, lambda data, _: exactly(str, data))
_FLOAT = _Form(store, lambda data, _: length_from(data))
_NUMBER = _Form(store, lambda data, _: number_from(data))
_POINT = _Form(store_xy, lambda data, _: point_from(data))
_STATUS = _Form(str, lambda data, _: Status(data))
_MODEL = _Form(lambda it: it.index, lambda data, state: item_of(state.board.models, data))
_SIDE = _Form(lambda it: it.index, lambda data, state: item_of(state.board.sides, data))
_OWNER = _optional(_Form(store, _owner_from))
_VALUES, _NUMBERS = _list(_VALUE), _list(_NUMBER)

# Each event has its name in a log, and then its fields in the order in which they are written.
# Old logs must still open, so these names and keys stay, whatever becomes of the classes.
STORED: dict[type[events.Event], tuple[str, dict[str, _Form]]] = {
    events.TurnBegan: ("turn_began", {"turn": _WHOLE}),
    events.PhaseBegan: ("phase_began", {"phase": _TEXT, "subjects": _VALUES}),
    events.Ended: ("ended", {"outcome": _TEXT, "winner": _optional(_SIDE)}),
    events.Acted: (
        "acted",
        {
            "side": _optional(_SIDE),
            "action": _TEXT,
            "arguments": _VALUES,
            "told": _optional(_TEXT),
            "by": _TEXT,
        },
    ),
    events.Finished: ("finished", {}),
    events.Passed: ("passed", {"side": _SIDE, "by": _TEXT}),
    events.Chose: ("chose", {"side": _SIDE, "choice": _TEXT, "answer": _VALUE, "by": _TEXT}),
    events.Corrected: ("corrected", {"text": _TEXT, "changes": _WHOLE}),
    events.Undone: ("undone", {"side": _optional(_SIDE), "answer": _TEXT, "seen": _TEXT}),
    events.Rolled: (
        "rolled",
        {"die": _TEXT, "faces": _NUMBERS, "results": _VALUES, "needs": _optional(_NUMBER)},
    ),
    events.RolledOff: (
        "rolled_off",
        {"die": _TEXT, "rollers": _VALUES, "faces": _NUMBERS, "ranking": _VALUES},
    ),
    events.Picked: ("picked", {"number": _WHOLE, "item": _VALUE}),
    events.Drew: ("drew", {"owner": _OWNER, "slot": _WHOLE, "position": _WHOLE, "card": _VALUE}),
    events.Said: ("said", {"text": _TEXT}),
    events.Worded: ("worded", {"of": _TEXT, "subject": _OWNER, "text": _TEXT}),
    events.Triggered: ("triggered", {"label": _TEXT}),
    events.Resolved: ("resolved", {}),
    events.Modified: ("modified", {"value": _TEXT, "label": _TEXT, "how": _TEXT, "amount": _VALUE}),
    events.Changed: ("changed", {"owner": _OWNER, "slot": _WHOLE, "value": _VALUE}),
    events.Expired: ("expired", {"owner": _OWNER, "slot": _WHOLE, "value": _VALUE}),
    events.Moved: (
        "moved",
        {
            "models": _list(_MODEL),
            "points": _list(_POINT),
            "lengths": _list(_FLOAT),
            "paths": _list(_list(_POINT)),
        },
    ),
    events.Placed: ("placed", {"model": _MODEL, "point": _POINT}),
    events.Lifted: ("lifted", {"model": _MODEL, "status": _STATUS}),
    events.Faced: ("faced", {"model": _MODEL, "degrees": _FLOAT}),
    events.Loaded: ("loaded", {"model": _MODEL, "carrier": _MODEL}),
}
_BY_NAME = {name: (kind, forms) for kind, (name, forms) in STORED.items()}


def store_event(event: events.Event) -> dict[str, Any]:
    name, forms = STORED[type(event)]
    return {"event": name, **{key: form.store(getattr(event, key)) for key, form in forms.items()}}


def event_from(data: dict[str, Any], state: State) -> events.Event:
    kind, forms = _BY_NAME[data["event"]]
    event = kind(**{key: form.read(data[key], state) for key, form in forms.items()})
    if not _is_possible(event, state):
        raise Damaged
    return event


def _is_possible(event: events.Event, state: State) -> bool:
    """Whether it can be applied to this state, and told."""
    match event:
        case events.Changed():
            return 0 <= event.slot < len(state.field_names[owner_word(event.owner)])
        case events.Drew():
            cards = item_of((event.owner or state).fields, event.slot)
            return type(cards) is tuple and item_of(cards, event.position) == event.card
        case events.Moved():
            sizes = {*map(len, (event.models, event.points, event.lengths, event.paths))}
            return len(sizes) == 1 and all(m.status is Status.ON_BOARD for m in event.models)
        case events.Lifted():
            return event.status is not Status.ON_BOARD
        case events.Loaded():
            carrier, model = event.carrier, event.model
            is_free = carrier.status is Status.ON_BOARD and not carrier.carrier
            return is_free and model is not carrier and not state.board.cargo(model)
        case events.TurnBegan():
            return event.turn == state.turn + 1
        case events.Acted():
            return bool(event.arguments)
        case events.Worded():
            return event.of in events.WORDED
        case events.RolledOff():
            return len(event.rollers) == len(event.faces) and bool(event.ranking)
        case events.Ended():
            is_won = event.outcome == "victory"
            return bool(event.winner) == is_won and event.outcome in events.OUTCOMES
    return True
