"""What one order would do, from the opening position of a scenario."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Final

from attrs import evolve

from skirmishlang.advice import ExplainRule, with_clause
from skirmishlang.analysis.odds.order import Approach, OrderOdds, odds_by
from skirmishlang.analysis.odds.result import Progress
from skirmishlang.battle.battle import Snapshot
from skirmishlang.battle.orders.script import as_answer, attempt_order, is_same_actor
from skirmishlang.battle.questions import Act, Bot, Choice, Offer
from skirmishlang.battle.sandbox import NeedsDice, Sandbox
from skirmishlang.board.pieces import Model, Status, Unit
from skirmishlang.checker.orders import check_orders
from skirmishlang.diagnostics import SkirmishError, Source, Span, error
from skirmishlang.engine.events import Event, PhaseBegan
from skirmishlang.engine.state import side_of
from skirmishlang.interpreter.actions import Refusal
from skirmishlang.limits import deep_stack
from skirmishlang.loading import Game
from skirmishlang.names import listed, spaced
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.parser import parse

_WORK_FOR_AN_ORDER: Final = 6_000_000
_MOST_PHASES: Final = 200  # With nobody acting, the order of play may go round for ever.
_LAST_TURN: Final = 2  # In some games a turn is one side's.
_ABOVE: Final = "orders:\n turn 1:\n"
_INDENT: Final = "  "
_HOW_TO_WRITE: Final = 'write one like "Hawk: shoot Mob"'


def opening_odds(
    game: Game,
    order: str,
    of: str | None = None,
    seed: int = 0,
    effort: float = 1,
    samples: int | None = None,
    progress: Progress | None = None,
    origin: str = "--order",
) -> OrderOdds:
    """The odds of an order such as `Hawk: shoot Mob`, whoever's go it is.

    The battle is played as far as the rules offer it, with nobody acting. A phase that would roll
    dice is left out. The scenario's own orders are not followed, and nothing is hidden.
    """
    battle = game.battle(follows_orders=False, checks_expectations=False)
    formula = None if of is None else game.formula(of, "--of", rolls=True)
    line = " ".join(order.split("\n")).strip()
    source = Source(origin, f"{_ABOVE}{_INDENT}{line}")
    with _told_of_as(source, Source(origin, line)), deep_stack():
        given = _checked(game, source)
        _Opening(Sandbox(battle), given).check()
        openings: list[_Opening] = []

        def approach(sandbox: Sandbox) -> Approach:
            openings.append(opening := _Opening(sandbox, given))
            return Approach(opening.play, opening.take)

        budget = _WORK_FOR_AN_ORDER * effort
        found = odds_by(battle, approach, budget, progress, formula, seed, samples)
    return evolve(found, notes=tuple(openings[-1].notes()) if openings else ())


@contextmanager
def _told_of_as(source: Source, typed: Source) -> Iterator[None]:
    """The order is read as a line of a file, but a message shows only what was typed."""

    def moved(span: Span) -> Span:
        if span.source is not source:
            return span
        if span.line <= _ABOVE.count("\n"):
            return Span(typed, 1, 1, 1, len(typed.text) + 1)
        first, last = (max(1, each - len(_INDENT)) for each in (span.column, span.end_column))
        return Span(typed, 1, first, 1, last)

    try:
        yield
    except SkirmishError as failure:
        told = [evolve(each, span=moved(each.span)) for each in failure.diagnostics]
        raise SkirmishError(*told) from None


def _checked(game: Game, source: Source) -> whole.Order:
    assert game.checker is not None
    scenario = whole.Scenario(Span(source))
    if ":" not in source.text.removeprefix(_ABOVE):
        raise error(
            "not-an-order", "an order begins with a name and a colon", Span(source), _HOW_TO_WRITE
        )
    with game.checker.aside() as report:
        file = parse(source, report, game.limits)
        for block in () if report.failed else file.declarations:
            assert isinstance(block, written.Orders)
            check_orders(game.checker, scenario, block)
    if report.failed:
        raise SkirmishError(*report.in_order())
    orders = scenario.turns[1].orders if 1 in scenario.turns else []
    if len(orders) != 1 or orders[0].action is None:
        message = "this is not an order for one model or unit to take an action"
        raise error("not-an-order", message, Span(source), _HOW_TO_WRITE)
    if luck := orders[0].luck:
        advice = "leave off the dice and cards"
        raise error("not-an-order", "an order with its dice has no odds", luck.span, advice)
    return orders[0]


class _Arrived(Exception):
    """The rules have offered the action."""


class _Opening(Bot):
    """Finds the first offer that an order can take up, and comes back to it again and again."""

    def __init__(self, sandbox: Sandbox, order: whole.Order) -> None:
        assert order.action
        self._sandbox, self._battle = sandbox, sandbox.battle
        self._order, self._routine = order, order.action
        self._left_out: dict[str, None] = {}
        self._give: Callable[[Offer], Act | None] = _arrive
        self._battle.restore(sandbox.opening)
        self._actor = self._value(order.actor)
        self._start, self._is_offered = self._search()

    def _search(self) -> tuple[Snapshot, bool]:
        """The start of the phase that offers it. If none does, the start of the first turn."""
        battle = self._battle
        fallback, left_out, phases = None, self._left_out, list[str]()

        def hear(event: Event, cause: Span) -> None:
            if isinstance(event, PhaseBegan):
                phases.append(spaced(event.phase))

        battle.listen(hear, story=True)
        for _ in range(_MOST_PHASES):
            start, turn = battle.snapshot(), battle.state.turn
            if battle.state.outcome or turn > _LAST_TURN:
                break
            self._sandbox.stand_idle(but_for=self)
            phases.clear()
            try:
                battle.play_phase()
            except _Arrived:
                return start, True
            except (NeedsDice, SkirmishError):
                later = battle.snapshot()
                battle.restore(
                    start._replace(picture=start.picture._replace(turn=battle.state.turn))
                )
                battle.go_on_from(later)
                self._left_out |= dict.fromkeys(phases)
            if fallback is None and battle.state.turn and not battle.state.outcome:
                fallback, left_out = battle.snapshot(), self._left_out.copy()
        self._left_out, opening = left_out, self._sandbox.opening
        return fallback or opening._replace(picture=opening.picture._replace(turn=1)), False

    def notes(self) -> Iterator[str]:
        wanted = self._routine.parameters[0].type
        if isinstance(self._actor, Unit) and wanted == t.MODEL and len(self._actor.roster) > 1:
            name = spaced(self._routine.name)
            yield (
                f"In these rules models {name} one by one, so this is for just one of the "
                f"{len(self._actor.roster)} in {self._actor.name}."
            )
        if self._left_out:
            phases = listed(self._left_out)
            yield f"No dice are rolled before the order, so this leaves out {phases}."
        if not self._is_offered:
            name = spaced(self._routine.name)
            yield (
                f"The rules offer {name} only after a roll or another order, so it is tried on its "
                "own. What they would do later in its phase is not counted."
            )

    def check(self) -> None:
        """Raise whatever is wrong with the order, before any odds are worked out."""

        def give(offer: Offer) -> None:
            self.take(offer)
            raise _Arrived

        for each in (self._order.actor, *(it.value for it in self._order.arguments)):
            self._battle.restore(self._start)
            piece = self._value(each)
            models = piece.roster if isinstance(piece, Unit) else (piece,)
            if all(isinstance(it, Model) and it.status is Status.WAITING for it in models):
                message = f"{piece.name} is still to be deployed, so it has no opening position"
                raise error("not-deployed", message, each.span, "give it a position with `at`")
        with suppress(_Arrived):
            self.play(give)
            message = f"{self._actor.name} is not there to {spaced(self._routine.name)}"
            raise error("refused-order", message, self._order.actor.span)

    def play(self, give: Callable[[Offer], Act | None]) -> None:
        battle, order = self._battle, self._order
        self._sandbox.stand_idle()  # Going back must not rewind the dice of the last try.
        battle.restore(self._start)
        self._sandbox.stand_idle(but_for=self)

        def in_earnest(offer: Offer) -> Act | None:
            battle.meter.set_back(self._sandbox.opening.meter._replace(steps=battle.meter.steps))
            return give(offer)

        self._give = in_earnest
        if self._is_offered:
            battle.play_phase()
            return
        wanted = self._routine.parameters[0].type
        actors = self._actors(wanted)
        listing = code.Constant(order.span, t.list_of(wanted), actors)
        offer = code.Offer(order.span, t.TRUTH, (self._routine,), listing, False, False)
        battle.play_alone(battle.offering(offer, lambda frame: actors))

    def _actors(self, wanted: t.Type) -> tuple[Any, ...]:
        actor = self._actor
        if isinstance(actor, Unit) and wanted == t.MODEL:
            return actor.models
        return (actor.unit if isinstance(actor, Model) and wanted == t.UNIT else actor,)

    def act(self, offer: Offer) -> Act | None:
        is_ours = offer.side is side_of(self._actor) and self._among(offer)
        fits = is_ours and any(each.routine is self._routine for each in offer.actions)
        return self._give(offer) if fits else None

    def choose(self, choice: Choice) -> None:
        return None

    def _among(self, offer: Offer) -> list[Any]:
        return [each for each in offer.actors if is_same_actor(each, self._actor)]

    def take(self, offer: Offer) -> tuple[Act, Sequence[Any]]:
        order, action = self._order, self._battle.compiler.action(self._routine)
        given = [as_answer(each, self._value) for each in order.arguments]
        act, rest = attempt_order(offer, action, self._among(offer), given)
        if isinstance(act, Refusal):
            explain = ExplainRule(self._battle.program.span.source.shown, action.name)
            advice = with_clause("change the order, or the opening position", explain)
            message = f"the rules refuse this order: {act.reason}"
            raise error("refused-order", message, order.span, advice)
        if rest and not self._may_ask():
            spare = order.arguments[-len(rest)].value.span
            message = f"{action.name} asks for nothing that {spare.text} could answer"
            raise error("too-many", message, spare, "take it out of the order")
        return act, rest

    def _may_ask(self) -> bool:
        return any(each.asks for each in code.with_callees([self._routine]))

    def _value(self, formula: whole.Formula) -> Any:
        if (value := self._battle.value_of(formula)) is None:
            raise error("none", f"{formula.span.text} is none at this point", formula.span)
        return value


def _arrive(offer: Offer) -> None:
    raise _Arrived
