"""Who answers for each side in a game by post. A new letter is believed only for its sender."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from skirmishlang.battle.questions import Choice, Offer, Player, Question
from skirmishlang.board.pieces import Side
from skirmishlang.diagnostics import Fault, SkirmishError
from skirmishlang.live.post.standing import StandingOrders
from skirmishlang.live.session.event_log import BY_DEFAULT, BY_STANDING, EventLog
from skirmishlang.live.session.human_player import (
    Person,
    needs_asking,
    off_the_clock,
    standard_answer,
)
from skirmishlang.live.session.logged_answers import LoggedBot, logged_act, logged_choice
from skirmishlang.live.session.questions import Waiting

_NOT_LEFT = object()


class Deputy:
    """Sits in a person's seat. While another has the game, it follows their standing orders.

    The log's first `trusted` events have been checked before. After them it works each answer out
    for itself, so a letter that has another one parts from the rules there.
    """

    name = ""

    def __init__(
        self,
        person: Person,
        log: EventLog,
        trusted: int,
        orders_while_away: Callable[[Side], StandingOrders | None],
    ) -> None:
        self._person, self._log, self._trusted = person, log, trusted
        self._orders_while_away = orders_while_away

    def answer(self, question: Question) -> Any:
        assert isinstance(question, Offer | Choice)
        log, orders = self._log, self._orders_while_away(question.side)
        if orders is None:
            answer, self.name = self._person.answer(question), self._person.name
            return answer
        think = partial(self._by_orders, orders, question)
        if log.ahead and log.count < self._trusted:
            self.name = getattr(log.ahead.event, "by", "")
            again = think if self.name == BY_STANDING else None
            if isinstance(question, Offer):
                return logged_act(log, question, again)
            return logged_choice(log, question, again)
        if not needs_asking(question):
            self.name = BY_DEFAULT
            return None
        if (answer := think()) is not _NOT_LEFT:
            self.name = BY_STANDING
            return answer
        if log.ahead:
            raise log.mismatch(f"it goes on where {question.side.name} must be asked")
        raise Waiting(question)

    def _by_orders(self, orders: StandingOrders, question: Offer | Choice) -> Any:
        meter = question.battle.meter
        depth = meter.depth
        try:
            with off_the_clock(question.battle):
                if (bot := orders.bot_for(question, self._log)) is None:
                    return _NOT_LEFT
                if isinstance(question, Offer):
                    return standard_answer(question, self._log, bot)
                return bot.answer(question)
        except (Fault, SkirmishError):  # A faulty order costs its writer a letter, not the game.
            meter.depth = depth
            return _NOT_LEFT


class CheckedBot:
    """A bot's side is nobody's to answer for, so it thinks again through each new letter."""

    def __init__(self, bot: Player, log: EventLog, trusted: int) -> None:
        self.name, self._bot, self._logged = bot.name, bot, LoggedBot(bot, log)
        self._log, self._trusted = log, trusted

    def answer(self, question: Question) -> Any:
        player = self._logged if self._log.count < self._trusted else self._bot
        answer, self.name = player.answer(question), player.name
        return answer
