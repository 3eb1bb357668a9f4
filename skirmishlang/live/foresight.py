"""What an answer would lead to, tried on an imagined battle that knows only what the side may."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from skirmishlang.battle.battle import Battle
from skirmishlang.battle.questions import Act, Choice, Offer, Question
from skirmishlang.battle.sandbox import Astray, NeedsDice, Sandbox
from skirmishlang.board.pieces import Model, Status, Unit
from skirmishlang.diagnostics import Fault, SkirmishError, Span
from skirmishlang.engine import events
from skirmishlang.geometry.shapes import Point
from skirmishlang.interpreter.actions import Refusal
from skirmishlang.live.session.event_log import BY_PERSON, is_umpires
from skirmishlang.live.session.questions import Refused
from skirmishlang.live.session.session import Session

if TYPE_CHECKING:
    from skirmishlang.analysis.odds.order import OrderOdds
    from skirmishlang.analysis.odds.result import Progress

_MOST_OFFERS = 6
_OUTSIDE_THE_RULES = events.Said, events.RolledOff, events.Undone


class Pose(NamedTuple):
    """Where a model would stand, and which way it would face."""

    model: Model
    at: Point
    facing: float


class _Enough(Exception):
    pass


class Foresight:
    """`question` is the session's own, or the one that comes after so many `passes`."""

    name = BY_PERSON

    def __init__(self, session: Session, question: Offer | Choice, passes: int = 0) -> None:
        self._session, self._question, self._passes = session, question, passes
        self._on_question: Callable[[Question], None] = _stop

    def poses(self, answer: Any) -> tuple[Pose, ...]:
        """The models that a whole answer would move or turn, before any roll or other question."""
        battle, real = _sandbox_of(self._session.battle).battle, self._session.state.board.models
        # An order ends with its own action, and a choice with the action that asks it.
        depth = len(self._session.battle.under_way) - isinstance(self._question, Choice)

        def hear(event: events.Event) -> None:
            if isinstance(event, events.Finished) and len(battle.under_way) <= depth:
                raise _Enough

        if not self._try(answer, hear, _stop):
            return ()
        return tuple(
            Pose(was, it.position, it.facing)
            for it, was in zip(battle.board.models, real, strict=True)
            if it.status is Status.ON_BOARD and not it.carrier
            if (it.position, it.facing, it.status) != (was.position, was.facing, was.status)
        )

    def offers_after_passing(self) -> list[Offer]:
        """Those that come to the same side straight away, while it passes and nothing happens."""
        battle, side = self._session.battle, self._question.side
        found: list[Offer] = []

        def hear(event: events.Event) -> None:
            if not isinstance(event, events.Passed):
                raise _Enough

        def note(offer: Question) -> None:
            if not isinstance(offer, Offer) or offer.side.index != side.index:
                raise _Enough
            actions = [battle.compiler.action(each.routine) for each in offer.actions]
            actors = battle.state.own(tuple(offer.actors))
            found.append(Offer(battle, side, actions, actors, offer.compulsory, offer.span))
            if offer.compulsory or len(found) == _MOST_OFFERS:
                raise _Enough

        self._try(None, hear, note)
        return found

    def odds(
        self, act: Act, choices: Sequence[Any] = (), progress: Progress | None = None
    ) -> OrderOdds:
        from skirmishlang.analysis.odds.order import order_odds

        session, veil = self._session, self._session.veil(self._question.side)
        for named in (*act.arguments, *choices):
            models = named.models if isinstance(named, Unit) else (named,)
            if any(isinstance(each, Model) and veil.conceals(each) for each in models):
                raise Refused("the odds against something hidden cannot be known")
        start = session.moment.snapshot
        with session.looking():
            return order_odds(session.battle, start, self._since(), act, choices, progress)

    def answer(self, question: Question) -> None:
        """It plays every side in the imagined battle, and passes unless it has seen enough."""
        self._on_question(question)

    def _since(self) -> list[events.Event]:
        return [
            each.event
            for each in self._session.this_phase
            if not (is_umpires(each) and isinstance(each.event, _OUTSIDE_THE_RULES))
        ] + [events.Passed(self._question.side, BY_PERSON)] * self._passes

    def _try(
        self,
        answer: Any,
        on_event: Callable[[events.Event], None],
        on_question: Callable[[Question], None],
    ) -> bool:
        """Whether it could be tried. A mistake in the rules is for the real battle to report."""
        session, sandbox = self._session, _sandbox_of(self._session.battle)
        battle, is_given = sandbox.battle, False

        def give(imagined: Question) -> Any:
            nonlocal is_given
            sandbox.stand_idle()
            battle.stand_in([self] * len(battle.players), battle.standard)
            battle.meter.allow(battle.limits.turn_steps)
            own = None if answer is None else imagined.counterpart(answer)
            if isinstance(own, Refusal):
                raise Astray
            is_given = True
            return own

        def hear(event: events.Event, cause: Span) -> None:
            if is_given:
                on_event(event)

        self._on_question = on_question
        battle.listen(hear, story=True)
        with session.looking(), battle.meter.aside(battle.limits.battle_steps):
            try:
                sandbox.look(self._question.side)
                with suppress(_Enough, NeedsDice):
                    start = session.moment.snapshot
                    sandbox.play_through(start, self._since(), self._question, give)
            except (Astray, Fault, SkirmishError):
                return False
        return is_given


def _stop(question: Question) -> None:
    raise _Enough


@lru_cache(maxsize=1)
def _sandbox_of(battle: Battle) -> Sandbox:
    return Sandbox(battle)
