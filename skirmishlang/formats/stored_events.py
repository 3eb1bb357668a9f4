"""An event as JSON, and back. Each field is stored by the type that its event declares."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from attrs import fields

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


_FORMS = {
    "Any": _Form(store, value_from),
    "int": _Form(int, lambda data, _: exactly(int, data)),
    "str": _Form(str, lambda data, _: exactly(str, data)),
    "float": _Form(store, lambda data, _: length_from(data)),
    "Number": _Form(store, lambda data, _: number_from(data)),
    "Point": _Form(store_xy, lambda data, _: point_from(data)),
    "XY": _Form(store_xy, lambda data, _: point_from(data)),
    "Status": _Form(str, lambda data, _: Status(data)),
    "Model": _Form(lambda it: it.index, lambda data, state: item_of(state.board.models, data)),
    "Side": _Form(lambda it: it.index, lambda data, state: item_of(state.board.sides, data)),
    "Owner": _Form(store, _owner_from),
}


def _form(declared: str) -> _Form:
    if declared.endswith(" | None"):
        some = _form(declared.removesuffix(" | None"))
        return _Form(
            lambda value: None if value is None else some.store(value),
            lambda data, state: None if data is None else some.read(data, state),
        )
    if listing := re.fullmatch(r"tuple\[(.+), \.\.\.\]", declared):
        item = _form(listing[1])
        return _Form(
            lambda values: [item.store(each) for each in values],
            lambda data, state: tuple([item.read(each, state) for each in exactly(list, data)]),
        )
    return _FORMS[declared]


_KINDS: dict[str, Any] = {
    re.sub("(?<=.)([A-Z])", r"_\1", name).lower(): kind
    for name, kind in vars(events).items()
    if isinstance(kind, type) and issubclass(kind, events.Event) and kind is not events.Event
}
_NAMES = {kind: name for name, kind in _KINDS.items()}
_FIELDS = {kind: [(each.name, _form(each.type)) for each in fields(kind)] for kind in _NAMES}


def store_event(event: events.Event) -> dict[str, Any]:
    kind = type(event)
    stored = {name: form.store(getattr(event, name)) for name, form in _FIELDS[kind]}
    return {"event": _NAMES[kind], **stored}


def event_from(data: dict[str, Any], state: State) -> events.Event:
    kind = _KINDS[data["event"]]
    event: events.Event = kind(*[form.read(data[name], state) for name, form in _FIELDS[kind]])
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
        case events.RolledOff():
            return len(event.rollers) == len(event.faces) and bool(event.ranking)
        case events.Ended():
            is_won = event.outcome == "victory"
            return bool(event.winner) == is_won and event.outcome in events.OUTCOMES
    return True
