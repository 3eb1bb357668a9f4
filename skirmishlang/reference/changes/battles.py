"""How two logs differ, beyond their rules: the terms of each battle, and how it went."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import zip_longest

from attrs import fields

from skirmishlang.engine.events import TurnBegan
from skirmishlang.formats.recording import Recording, Terms
from skirmishlang.formats.stored_events import store_event
from skirmishlang.names import key_of, listed, spaced
from skirmishlang.reference.changes.changes import Change
from skirmishlang.reference.changes.items import Topic

# The first two are compared as rules, and the last makes no difference to a battle.
_NOT_TERMS = ("sources", "settings", "bots", "log_version")
_NAMES = {
    "max_turns": "limit on turns",
    "people": "sides played by people",
    "own_dice": "dice typed in from a real table",
    "revision": "revision of skirmishlang",
}


def battle_changes(before: Recording, after: Recording, is_same_game: bool) -> list[Change]:
    """Where they part is told only if nothing else accounts for it."""
    found = [
        _change(name, title, old, new)
        for name, title, old, new in _terms(before, after)
        if old != new
    ]
    if is_same_game and not found:
        found += _parting(before, after)
    old, new = _result(before), _result(after)
    return found + ([_change("result", "result", old, new)] if old != new else [])


def _change(name: str, title: str, old: str, new: str) -> Change:
    text = f"{title}: {old} → {new}"
    return Change(name, "battle", "changed", text, Topic.BATTLE, before=old, after=new)


def _terms(before: Recording, after: Recording) -> Iterator[tuple[str, str, str, str]]:
    for name in (each.name for each in fields(Terms) if each.name not in _NOT_TERMS):
        old, new = (_shown(getattr(each.terms, name)) for each in (before, after))
        yield name, _NAMES.get(name, spaced(name)), old, new
    bots = [{key_of(k): key_of(v) for k, v in each.terms.bots.items()} for each in (before, after)]
    sides = {key_of(it.name): it.name for each in (before, after) for it in each.state.board.sides}
    for key in dict.fromkeys([*bots[0], *bots[1]]):
        old, new = (each.get(key, "as the scenario says") for each in bots)
        yield sides.get(key, key), f"bot of {sides.get(key, key)}", old, new


def _shown(value: object) -> str:
    if isinstance(value, tuple):
        return listed(sorted(map(str, value)), most=100) or "none"
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _parting(before: Recording, after: Recording) -> Iterator[Change]:
    turn = 0
    for line, (old, new) in enumerate(zip_longest(before.happenings, after.happenings), 2):
        if old is None or new is None or store_event(old.event) != store_event(new.event):
            when = f"turn {turn}" if turn else "the set-up"
            text = f"the battles part in {when}, at line {line} of the logs"
            if old is None or new is None:
                longer = "second" if new else "first"
                text = f"the {longer} log goes on where the other stops, in {when}"
            yield Change("course", "battle", "changed", text, Topic.BATTLE)
            return
        turn = new.event.turn if isinstance(new.event, TurnBegan) else turn


def _result(recording: Recording) -> str:
    state = recording.state
    if state.winner:
        return f"{state.winner.name} won in turn {state.turn}"
    return f"{state.outcome or 'still going'} in turn {state.turn}"
