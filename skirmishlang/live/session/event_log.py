"""The events of a game so far, and those of its log that are still to be come to."""

from __future__ import annotations

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from skirmishlang.battle.ask import BY_ORDERS, BY_RULES
from skirmishlang.bots.seats import Seat
from skirmishlang.diagnostics import Source, Span
from skirmishlang.engine import events
from skirmishlang.engine.chance import Faces
from skirmishlang.engine.events import Event, Happening
from skirmishlang.engine.state import State
from skirmishlang.formats.log import event_line
from skirmishlang.formats.stored_events import event_from, store_event
from skirmishlang.geometry.shapes import EPSILON
from skirmishlang.values import Number

# The cause of whatever people do outside the rules.
UMPIRE = Span(Source("(umpire)", ""))
# How a decision of a side that people play was made.
BY_PERSON = "person"
BY_PERSON_ROLLING = events.BY_PERSON_ROLLING
BY_AUTO = "auto"
BY_DEFAULT = "no choice"
BY_STANDING = "standing orders"  # in a game by post, while another player had the game
BY_PEOPLE = (BY_PERSON, BY_PERSON_ROLLING, BY_AUTO, BY_DEFAULT, BY_STANDING)
_LONGEST_QUOTE = 60


def is_umpires(happening: Happening) -> bool:
    return happening.cause.source.name == UMPIRE.source.name


class Mismatch(Exception):
    """The rules part from the log here. A SkirmishError would pass for a mistake in the rules."""

    def __init__(self, line: int, detail: str) -> None:
        super().__init__(detail)
        self.line, self.detail = line, detail


class EventLog:
    def __init__(self, state: State, logged: Sequence[Happening]) -> None:
        self.happenings: list[Happening] = []
        self.count = 0  # It falls behind while a phase is being played again.
        self.open_actions: list[events.Acted] = []
        self.logged = logged
        self.faces_taken = 0  # One event may hold the faces of several throws.
        self._state = state
        # Where each phase begins among the happenings, and where each order by a person is.
        self._phases: list[int] = []
        self._orders: list[int] = []

    @property
    def ahead(self) -> Happening | None:
        """What the log says comes next."""
        return self.logged[self.count] if self.count < len(self.logged) else None

    def still_to_come(self) -> Iterator[Event]:
        return (self.logged[number].event for number in range(self.count, len(self.logged)))

    def hear(self, event: Event, cause: Span) -> None:
        is_new = self.count == len(self.happenings)
        if known := self.ahead if is_new else self.happenings[self.count]:
            self._round_as(known.event, event)
        if is_new:
            due = Happening(event, cause)
            if known and event_line(known) != event_line(due):
                raise self.mismatch(_difference(known, due))
            self._add(due)
        self.count, self.faces_taken = self.count + 1, 0
        if isinstance(event, events.Acted):
            self.open_actions.append(event)
        elif isinstance(event, events.Finished):
            self.open_actions.pop()

    def _add(self, happening: Happening) -> None:
        event = happening.event
        if isinstance(event, events.PhaseBegan):
            self._phases.append(len(self.happenings))
        elif isinstance(event, events.Acted) and event.by in (BY_PERSON, BY_PERSON_ROLLING):
            self._orders.append(len(self.happenings))
        self.happenings.append(happening)

    def _cut(self, keep: int) -> None:
        del self.happenings[keep:]
        for numbers in (self._phases, self._orders):
            del numbers[bisect_left(numbers, keep) :]

    def _round_as(self, known: Event, event: Event) -> None:
        """A move in strides logs no whole length, and one that is measured again can be a hair off.

        The event has been applied already, so the state is put right too.
        """
        if isinstance(event, events.Changed) and isinstance(known, events.Changed):
            if _differ_by_rounding((event.value,), (known.value,)):
                event.value = known.value
                event.apply(self._state)
        elif (
            isinstance(event, events.Moved)
            and isinstance(known, events.Moved)
            and _differ_by_rounding(event.lengths, known.lengths)
        ):
            event.lengths = known.lengths
            self._add_up_the_turn(event)

    def _add_up_the_turn(self, move: events.Moved) -> None:
        moves = [move]
        for number in reversed(range(self.count)):
            if isinstance(event := self.happenings[number].event, events.TurnBegan):
                break
            moves += [event] if isinstance(event, events.Moved) else []
        for model in move.models:
            model.travelled = 0.0
            for each in (each for each in reversed(moves) if model in each.models):
                model.travelled += each.lengths[each.models.index(model)]

    def take_faces(self, faces: Faces, count: int, at: Span) -> list[Number]:
        """The next few dice of the roll that is ahead."""
        thrown = events.faces_of(self.logged[self.count].event)
        shown = list(thrown[self.faces_taken :][:count])
        if len(shown) < count or not all(face in faces for face in shown):
            raise self.mismatch(f"the log does not have the dice that are rolled at {at}")
        self.faces_taken += count
        return shown

    def take_card(self, cards: Sequence[Any], at: Span) -> int:
        """The position of the card that is drawn ahead."""
        event = self.logged[self.count].event
        if not isinstance(event, events.Drew) or not 0 <= event.position < len(cards):
            raise self.mismatch(f"the log does not have the card that is drawn at {at}")
        return event.position

    def go_back(self, phase_start: int, keep: int) -> None:
        """The phase is about to be played again, and only so many events will come as they did."""
        self._cut(keep)
        self.count, self.open_actions, self.logged = phase_start, [], ()

    def follow_again(self, start: int) -> None:
        """Forget all that was heard from here on, and expect the log's events once more."""
        self._cut(start)
        self.count, self.open_actions, self.faces_taken = start, [], 0

    def accept_until(self, end: int) -> None:
        """Apply the log's events to the state as they stand, and run no rule."""
        for logged, cause in self.logged[self.count : end]:
            event = event_from(store_event(logged), self._state)
            event.apply(self._state)
            self._add(Happening(event, cause))
        self.count = end

    def mismatch(self, detail: str) -> Mismatch:
        return Mismatch(self.count + 2, detail)  # Lines count from 1, and the first is the header.

    @property
    def phase(self) -> events.PhaseBegan | None:
        began = self.happenings[self._phases[-1]].event if self._phases else None
        return began if isinstance(began, events.PhaseBegan) else None

    @property
    def has_an_order_in_this_phase(self) -> bool:
        return self._orders[-1:] > self._phases[-1:]


def _differ_by_rounding(ours: Sequence[Any], theirs: Sequence[Any]) -> bool:
    if len(ours) != len(theirs) or not all(type(each) is float for each in (*ours, *theirs)):
        return False
    return ours != theirs and all(abs(a - b) <= EPSILON for a, b in zip(ours, theirs, strict=True))


def _difference(found: Happening, due: Happening) -> str:
    theirs, ours = (json.loads(event_line(each)) for each in (found, due))
    key = next(key for key in ours if json.dumps(ours[key]) != json.dumps(theirs.get(key)))
    logged, given = (_quoted(each[key]) for each in (theirs, ours))
    return f"the log has {key} {logged}, where {due.cause} gives {given}"


def _quoted(data: Any) -> str:
    text = json.dumps(data, ensure_ascii=False)
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def bots_in(happenings: Iterable[events.Happening]) -> dict[str, Seat]:
    """The bots that gave answers, by the names of their sides. A log has only their names."""
    others = *BY_PEOPLE, BY_ORDERS, BY_RULES
    kinds = events.Acted, events.Chose, events.Passed
    answers = (event for event, _ in happenings if isinstance(event, kinds))
    return {it.side.name: Seat(it.by, "") for it in answers if it.side and it.by not in others}
