"""A game as one side may know it: the table, and the story so far."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from attrs import evolve

from skirmishlang.battle.replay import own_event
from skirmishlang.board.pieces import Kind, Model, Side
from skirmishlang.categories import Category
from skirmishlang.engine import events
from skirmishlang.engine.events import Happening
from skirmishlang.engine.state import State, owner_word
from skirmishlang.formats.runaway import LEFT_OUT, worth_telling
from skirmishlang.live import luck
from skirmishlang.live.session.event_log import UMPIRE
from skirmishlang.live.session.secrets import Veil
from skirmishlang.live.session.session import Session
from skirmishlang.program import code
from skirmishlang.views.story.story import Narrator, StoryLine

UNKNOWN = Kind("Unknown", Category.PROFILE)
_LUCK = (events.Rolled, events.Picked, events.Drew)
_LOOK_AHEAD = 60


class Viewpoint:
    """With no side, it is an onlooker's, to whom every side's secrets are closed."""

    def __init__(self, session: Session, side: Side | None) -> None:
        self.session, self.side = session, side
        self._table = session.game.table()
        self._view = self._table.state
        self._names = {each: each.name for each in (*self._view.board.models, *self._view.others())}
        self._profiles = [model.profile for model in self._view.board.models]
        self._state = session.game.table().state  # as it was when the story last left off
        self._opening = type(session.opening)(*self._state.own(tuple(session.opening)))
        self._secret_actions = {
            action.name
            for action in session.game.program.all_of(Category.ACTION)
            if _sets_a_secret(action)
        }
        self._start_the_story()

    def state(self) -> State:
        """A copy in which what is hidden is blank, and goes by its number.

        It is good until the next call. `State.own` takes pieces from it to the game's, and back.
        """
        view, program = self._view, self.session.game.program
        picture = self.session.state.picture()
        view.restore(type(picture)(*view.own(tuple(picture))))
        for piece, name in self._names.items():
            piece.name = name
        for model, profile in zip(view.board.models, self._profiles, strict=True):
            model.profile = profile
        if self.session.battle.hides:
            veil = Veil(view, self.side, self.session.terms.seed)
            for piece, alias in veil.aliases.items():
                piece.name = alias
                if isinstance(piece, Model):
                    piece.profile = UNKNOWN
            for owner in (None, *self._names):
                fields = zip(program.fields[owner_word(owner)], (owner or view).fields, strict=True)
                (owner or view).fields = tuple(
                    self._table.blank(field) if veil.hides(owner, field.slot) else value
                    for field, value in fields
                )
        return view

    def news(self) -> list[StoryLine]:
        """What has happened since the last call. After an undo, it goes on from where play is."""
        happenings = self.session.happenings
        if self._told and not (len(happenings) >= len(self._told) and self._agree(-1)):
            known = min(len(happenings), len(self._told))
            kept = next((n for n in range(known) if not self._agree(n)), known)
            self._start_the_story()
            self._tell(happenings, kept)
        return self._tell(happenings, len(happenings))

    def pass_over(self, events_known: int) -> None:
        """The first `news` will begin after these."""
        self._tell(self.session.happenings, events_known)

    def as_told(self) -> State:
        """A copy as it was where the story left off. Nothing in it is veiled."""
        return self._state

    def purpose(self) -> str:
        """What the dice or the card that the game waits for will decide. Ask after `news`."""
        words = luck.reason(self.session.battle, self._narrator.doing)
        if (said := luck.last_said(self.session)) and not luck.needed(self.session):
            words += f": {said}"
        return self._veil().mask(words)

    def _agree(self, number: int) -> bool:
        number %= len(self._told)
        return self.session.happenings[number] is self._told[number]

    def _start_the_story(self) -> None:
        self._state.restore(self._opening)
        self._narrator = Narrator(self._state, real_table=True)
        self._told: list[Happening] = []
        self._hid_a_change = False

    def _tell(self, happenings: Sequence[Happening], end: int) -> list[StoryLine]:
        lines: list[StoryLine] = []
        told = max(len(self._told), worth_telling(happenings, self.session.fault))
        for number in range(len(self._told), end):
            happening = happenings[number]
            self._told.append(happening)
            event = own_event(self._state, happening.event)
            event.apply(self._state)
            if number > told:
                continue
            event = event if number < told else LEFT_OUT
            next_up = happenings[number + 1 : number + _LOOK_AHEAD]
            if seen := self._as_seen(event, next_up) if self.session.battle.hides else event:
                lines += map(self._finished, self._narrator.tell(Happening(seen, happening.cause)))
        return [*lines, *map(self._finished, self._narrator.flush())]

    def _veil(self) -> Veil:
        return Veil(self._state, self.side, self.session.terms.seed)

    def _as_seen(self, event: events.Event, next_up: Sequence[Happening]) -> events.Event | None:
        veil = self._veil()
        coming = (own_event(self._state, each.event) for each in next_up)
        if isinstance(event, events.Changed):
            self._hid_a_change = veil.hides(event.owner, event.slot)
            return None if self._hid_a_change else event
        if isinstance(event, events.Worded):
            return None if event.of == "change" and self._hid_a_change else event
        if isinstance(event, events.Corrected):
            change = next(coming, None)
            if isinstance(change, events.Changed) and veil.hides(change.owner, change.slot):
                return events.Corrected("something that is hidden", event.changes)
        elif isinstance(event, events.Acted) and not veil.is_own(event.side):
            if event.action in self._secret_actions and not event.told:
                told = f"{event.arguments[0].name} does something in secret"
                return events.Acted(event.side, event.action, event.arguments, told, event.by)
        elif isinstance(event, _LUCK):
            if (
                isinstance(event, events.Drew)
                and event.owner
                and veil.hides(event.owner, event.slot)
            ):
                return events.Said("draws in secret")
            change = next(
                (each for each in coming if not isinstance(each, (*_LUCK, events.Worded))), None
            )
            if isinstance(change, events.Changed) and veil.keeps_secret(change.owner, change.slot):
                return None if _goes_into(event, change.value) else event
        return event

    def _finished(self, line: StoryLine) -> StoryLine:
        line.only_moves &= not line.has_a_move  # beside a real table each is something to do
        if line.cause == UMPIRE and line.clauses:
            line.lead = ""  # it is no part of the phase
            line.finished()
        if not (self.session.battle.hides and (veil := self._veil()).aliases):
            return line
        lead, text = veil.mask(line.lead), veil.mask(line.text)
        return evolve(line, lead=lead, text=text, actor=None, clauses=[], fallen={})


def _goes_into(event: events.Rolled | events.Picked | events.Drew, value: Any) -> bool:
    """Whether a secret may be made of what chance gave. A roll to make a number is no secret."""
    if isinstance(event, events.Rolled):
        return event.needs is None
    got = event.card if isinstance(event, events.Drew) else event.item
    return bool(got == value or (type(value) is tuple and got in value))


@lru_cache(maxsize=256)
def _sets_a_secret(action: code.Routine) -> bool:
    waiting, seen = [action], {action}
    while waiting:
        for node in code.walk(waiting.pop().body):
            if isinstance(node, code.Write) and node.field.secret:
                return True
            if isinstance(node, code.Invoke) and node.routine not in seen:
                seen.add(node.routine)
                waiting.append(node.routine)
    return False
