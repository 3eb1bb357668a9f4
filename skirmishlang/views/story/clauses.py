"""One event in a player's words."""

from __future__ import annotations

import re
from collections import Counter
from fractions import Fraction
from typing import Any

from skirmishlang.board.pieces import Model, Status
from skirmishlang.board.places import ends_of
from skirmishlang.engine import events
from skirmishlang.engine.display import show
from skirmishlang.engine.state import State, owner_word
from skirmishlang.names import counted, listed, spaced
from skirmishlang.program.core_names import CoreField
from skirmishlang.views.story import english
from skirmishlang.views.story.sentences import Clause

_MOST_FACES, _MOST_LISTED = 40, 12
_TURNS_OF_A_STANDSTILL = 10
_LIFTINGS = {
    Status.REMOVED: ("falls", "fall"),
    Status.CAPTURED: ("is taken prisoner", "are taken prisoner"),
    Status.RESERVE: ("goes into reserve", "go into reserve"),
    Status.WAITING: ("leaves the board", "leave the board"),
    Status.LEFT: ("leaves the board", "leave the board"),
    Status.ABSENT: ("does not turn up", "do not turn up"),
}


def verdict(state: State) -> str:
    turns = counted(state.turn, "turn")
    if state.winner:
        return f"Victory for {state.winner.name} after {turns}."
    return f"A draw after {turns}." if state.outcome == "draw" else f"Unfinished after {turns}."


def standstill(state: State, last_stir: int) -> str:
    """What to add to the verdict of a battle that had ground to a halt."""
    if state.outcome != "unfinished" or state.turn - last_stir < _TURNS_OF_A_STANDSTILL:
        return ""
    since = f"turn {last_stir}" if last_stir else "the set-up"
    return f" Nothing moved or fell after {since}: the rules may forbid what the tactics count on."


def action(event: events.Acted, state: State) -> str:
    """What its `told` line says, or else the order that would give it, less the place."""
    actor = show(event.arguments[0], state)
    rest = [show(each, state) for each in event.arguments[1:] if not ends_of(each)]
    if not event.told:
        return f"{actor}: {spaced(event.action)} {', '.join(rest)}".rstrip()
    deed = event.told.removeprefix(f"{actor} ")
    if deed == event.told or not english.sounds_plural(event.arguments[0]):
        return event.told
    return f"{actor} {english.for_several(deed) or deed}"


def in_own_words(event: events.Worded) -> Clause:
    subject, text = event.subject, event.text
    deed = text.removeprefix(f"{subject.name} ") if subject else text
    if deed == text:
        return Clause("result", text)
    plural = english.for_several(deed) or deed
    return Clause("result", deed, plural, [subject], stands_alone=not english.can_be_shared(deed))


def roll(event: events.Rolled, state: State) -> str:
    faces = " ".join(map(show, event.faces[:_MOST_FACES]))
    faces += " …" if len(event.faces) > _MOST_FACES else ""
    if event.results != event.faces:
        results = " ".join(show(each, state) for each in event.results[:_MOST_FACES])
        is_a_length = len(event.faces) == 1 and event.results == (float(event.faces[0]),)
        faces = results if is_a_length else f"{faces} = {results}"
    elif any(type(each) is float for each in event.results):
        faces = " ".join(show(each, state) for each in event.results[:_MOST_FACES])
    if event.needs is None:
        # The log names a die for a length in inches, and on a grid its result is told in cells.
        die = re.sub(r'( × [\d.]+)?"$', "", event.die) if state.board.grid else event.die
        return f"rolls {faces}" if die in ("d6", 'd6"') else f"rolls {faces} on {die}"
    die = "" if event.die == "d6" else f" on {event.die}"
    words = f"needs {show(event.needs)}+{die}, rolls {faces}"
    if len(event.results) == 1:
        return words
    return f"{words} ({counted(successes(event), 'success', 'successes')})"


def successes(event: events.Rolled) -> int:
    totals = (each for each in event.results if isinstance(each, int | Fraction))
    return sum(event.needs is not None and total >= event.needs for total in totals)


def roll_off(event: events.RolledOff, state: State) -> str:
    shown, this_round = "", list[Any]()
    for roller, face in zip(event.rollers[:_MOST_FACES], event.faces, strict=False):
        is_again = roller in this_round
        this_round = [roller] if is_again else [*this_round, roller]
        shown += f"{'; then' if is_again else ','} {show(roller, state)} {show(face)}"
    first, *rest = (show(each, state) for each in event.ranking[:_MOST_FACES])
    others = f" from {listed(rest)}" if rest[1:] else ""
    return f"roll-off{shown[1:]}, won by {first}{others}"


def modifier(event: events.Modified, state: State) -> str:
    amount = show(event.amount, state)
    if event.how == "by":
        amount = amount if amount.startswith("-") else f"+{amount}"
    else:
        amount = {"times": "× ", "to": "is "}.get(event.how, event.how[3:] + " ") + amount
    return f"{spaced(event.value)} {amount} ({event.label})"


def change(event: events.Changed, before: Any, state: State, first: Any) -> Clause:
    owner, value = event.owner, event.value
    name = spaced(state.field_names[owner_word(owner)][event.slot])
    if type(value) is tuple and len(value) > _MOST_LISTED:
        now = f"now holds {len(value):,} items"
    else:
        now = f"{'are' if re.search('[^su]s$', name) else 'is'} now {show(value, state)}"
    if owner is None:
        return Clause(
            "result", f"{name}: {show(value)}" if type(value) is bool else f"{name} {now}"
        )
    if type(value) is bool:
        return _does(owner, english.as_a_state(name, value))
    if name == CoreField.WOUNDS and type(before) is int and type(value) is int and value >= 0:
        if value < before:
            return _does(owner, f"is wounded ({value} left)")
        how = "is up to" if type(first) is int and value > first else "is back to"
        return _does(owner, f"{how} {counted(value, 'wound')}")
    whose = owner.name + ("'" if owner.name.endswith("s") else "'s")
    return Clause("result", f"{whose} {name} {now}")


def change_of_gear(event: events.Changed, before: Any) -> Clause:
    old, new = Counter(before or ()), Counter(event.value or ())
    verb, items = ("gains", new - old) if new - old else ("loses", old - new)
    names = listed(spaced(each.name) for each in items)
    return _does(event.owner, f"{verb} {names}") if items else Clause("result", "")


def change_of_a_list(event: events.Changed, before: Any, state: State) -> Clause:
    old, new = Counter(before or ()), Counter(event.value)
    name = spaced(state.field_names[owner_word(event.owner)][event.slot])
    parts = [
        f"{spaced(show(tuple(items.elements()), state))} {words}"
        for items, words in ((new - old, "added to"), (old - new, "taken from"))
        if items
    ]
    whose = f"the {name}" + (f" of {event.owner.name}" if event.owner else "")
    return Clause("result", f"{' and '.join(parts)} {whose}" if parts else "")


def _does(subject: Any, deed: str) -> Clause:
    verb, space, rest = deed.partition(" ")
    return Clause("result", deed, f"{english.for_several(verb)}{space}{rest}", [subject])


def lifting(model: Model, status: Status) -> Clause:
    if status is Status.REMOVED and model.is_marker:
        return _does(model, "is removed")
    return Clause("result", *_LIFTINGS[status], [model])
