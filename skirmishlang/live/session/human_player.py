"""Stands in for people: it follows their log, and then stops the game to ask them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from skirmishlang.battle.battle import Battle
from skirmishlang.battle.orders.script import take_answer
from skirmishlang.battle.questions import Act, Bot, Choice, Offer, Player
from skirmishlang.board.movement.regions import Region
from skirmishlang.board.pieces import Side
from skirmishlang.engine.state import plain
from skirmishlang.interpreter.actions import Refusal
from skirmishlang.live.legal import openings, some_places
from skirmishlang.live.session.event_log import (
    BY_AUTO,
    BY_DEFAULT,
    BY_PEOPLE,
    BY_PERSON,
    EventLog,
)
from skirmishlang.live.session.logged_answers import logged_act, logged_choice
from skirmishlang.live.session.questions import Waiting


class Person(Bot):
    name = BY_PERSON

    def __init__(
        self,
        log: EventLog,
        before_logged: Callable[[Offer | Choice], None],
        notify: Callable[[str], None],
    ) -> None:
        self.choices: list[Any] = []  # the later arguments of an order
        self.chooser: Side | None = None  # who gave it
        self._events, self._before_logged, self._notify = log, before_logged, notify

    def act(self, offer: Offer) -> Act | None:
        if self._is_logged(offer):
            think = partial(standard_answer, offer, self._events, offer.battle.standard)
            return logged_act(self._events, offer, think if self.name == BY_AUTO else None)
        if needs_asking(offer):
            raise Waiting(offer)
        self.name = BY_DEFAULT
        return None

    def choose(self, choice: Choice) -> Any:
        if self._is_logged(choice):
            think = partial(choice.battle.standard.choose, choice)
            return logged_choice(self._events, choice, think if self.name == BY_AUTO else None)
        if self.choices and choice.side is self.chooser:
            answer = checked(choice, take_answer(self.choices, choice.options))
            if not isinstance(answer, Refusal):
                self.name = BY_PERSON
                return answer
            self.choices = []
            self._notify(answer.reason)
        if needs_asking(choice):
            raise Waiting(choice)
        self.name = BY_DEFAULT
        return None

    def _is_logged(self, question: Offer | Choice) -> bool:
        self._before_logged(question)
        if self._events.ahead is None:
            return False
        by = getattr(self._events.ahead.event, "by", None)
        if by not in BY_PEOPLE:
            raise self._events.mismatch(f"the log has no person's answer to {question.span}")
        self.name = str(by)
        return True


def checked(choice: Choice, given: Any) -> Any:
    """An answer just as the log will give it again: a place is worked out from its points."""
    answer = choice.attempt(given)
    return answer if isinstance(answer, Refusal) else choice.attempt(plain(answer))


def standard_answer(offer: Offer, log: EventLog, bot: Player) -> Act | None:
    """Tactics go on from the last actor, but people take theirs in any order."""
    if log.has_an_order_in_this_phase:
        offer.resume_at = 0
    act: Act | None = bot.answer(offer) if offer.actors else None
    return act


def needs_asking(question: Offer | Choice) -> bool:
    """Whether there is anything to decide."""
    with off_the_clock(question.battle):
        if isinstance(question, Offer):
            return bool(next(openings(question), None))
        if isinstance(question.options, Region):
            return bool(question.options.movers and next(some_places(question.options), None))
        return len(set(question.options)) > 1


def off_the_clock(battle: Battle) -> AbstractContextManager[None]:
    """Work that following a log does not do must not count against the limits."""
    return battle.meter.aside(battle.limits.battle_steps)
