"""What one order would do, from the present moment of a battle."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from attrs import evolve, frozen

from skirmishlang.analysis.odds.effort import TOO_MANY_WAYS, Stopped, room_to_work, settled
from skirmishlang.analysis.odds.merging.cards import Drawn
from skirmishlang.analysis.odds.merging.compiler import merger_of, merging
from skirmishlang.analysis.odds.odds import value_in
from skirmishlang.analysis.odds.result import Odds, Progress
from skirmishlang.battle.battle import Battle, Snapshot
from skirmishlang.battle.orders.script import take_answer
from skirmishlang.battle.questions import Act, Bot, Choice, Offer, Toward
from skirmishlang.battle.sandbox import Astray, NeedsDice, Sandbox
from skirmishlang.battle.tactics.rule_analysis import analysis_of
from skirmishlang.board.pieces import Side, Status
from skirmishlang.diagnostics import SkirmishError, Span, error
from skirmishlang.engine.chance import Chance, SeededChance
from skirmishlang.engine.distributions import TooMuchWork
from skirmishlang.engine.events import Event, Finished
from skirmishlang.interpreter.actions import Refusal
from skirmishlang.program import whole

_WORK_FOR_AN_ORDER = 1_500_000  # The budget is small, since someone is waiting at a prompt.
_STILL_THERE = (Status.ON_BOARD, Status.LEFT)


class Consequence(NamedTuple):
    losses: tuple[int, ...]  # models that leave the board, for each side
    # Each side loses this many wounds. A model that falls loses all that it has.
    wounds: tuple[Any, ...]
    winner: str | None
    value: Any  # That of an expression, or if none was asked for, the other sides' losses.


@frozen
class OrderOdds:
    sides: tuple[str, ...]
    odds: Odds  # These are the odds of each Consequence.
    notes: tuple[str, ...] = ()  # What was left out on the way to the order.

    def value(self) -> Odds:
        return self.odds.seen_as(lambda consequence: consequence.value)

    def losses(self, side: int) -> Odds:
        return self.odds.seen_as(lambda consequence: consequence.losses[side])

    def wounds(self, side: int) -> Odds:
        return self.odds.seen_as(lambda consequence: consequence.wounds[side])

    def as_json(self) -> dict[str, object]:
        sides = {
            name: {"losses": self.losses(n).as_json(), "wounds": self.wounds(n).as_json()}
            for n, name in enumerate(self.sides)
        }
        winner = self.odds.seen_as(lambda consequence: consequence.winner)
        more = {"sides": sides, "winner": winner.as_json(), "notes": list(self.notes)}
        return self.value().as_json() | more


# Gives the act for an offer, and the answers for the choices that it will ask.
Taking = Callable[[Offer], tuple[Act, Sequence[Any]]]


class Approach(NamedTuple):
    """How an imagined battle comes to an order."""

    # It plays the phase, with a function for the offer that the order takes up. That must seat.
    play: Callable[[Callable[[Offer], Act | None]], None]
    take: Taking
    steps: int = 0  # What each try costs, beyond the rules' own steps.


def order_odds(
    battle: Battle,
    start: Snapshot,
    since: Sequence[Event],
    act: Act,
    answers: Sequence[Any] = (),
    progress: Progress | None = None,
) -> OrderOdds:
    """The odds of taking up the open offer with an act, as far as its side can know them.

    `start` is from before this phase, and `since` has its events so far. `answers` are for the
    choices that the action asks, and standard tactics make the rest. The battle is not touched.
    """

    def approach(sandbox: Sandbox) -> Approach:
        sandbox.look(act.offer.side)
        own = sandbox.battle.state.own
        given = [Toward(own(a.goal), a.via) if isinstance(a, Toward) else own(a) for a in answers]

        def take(offer: Offer) -> tuple[Act, Sequence[Any]]:
            if isinstance(imagined := offer.counterpart(act), Refusal):
                raise Astray
            return imagined, given

        play = partial(sandbox.play_through, start, since, act.offer)
        return Approach(play, take, sandbox.size + len(since))

    try:
        return odds_by(battle, approach, _WORK_FOR_AN_ORDER, progress)
    except Astray:
        message = f"these odds turn on something that {act.offer.side.name} cannot see"
        raise error("unknown-odds", message, act.offer.span) from None


def odds_by(
    battle: Battle,
    approach: Callable[[Sandbox], Approach],
    budget: float,
    progress: Progress | None = None,
    of: whole.Formula | None = None,
    seed: int = 0,
    samples: int | None = None,
) -> OrderOdds:
    """What follows later in the phase counts too, as far as it needs nobody else to act.

    If the phase would roll dice even without the order, it counts only as far as the next roll.
    """
    sandbox = Sandbox(battle, merging(budget, progress))
    merger = merger_of(sandbox.battle)
    with room_to_work():
        try:
            trial = _Trial(sandbox, approach(sandbox), of, merger.situations.answers)

            def attempt() -> Consequence:
                merger.situations.set_drawn(Drawn())
                return trial.outcome(merger.chance)

            odds = settled(merger.effort.follow(sandbox.opening, attempt))
        except Stopped:
            odds = Odds((), unresolved=1.0, stopped=True)
        except TooMuchWork:
            sandbox, dice = Sandbox(battle), SeededChance(seed)
            trial = _Trial(sandbox, approach(sandbox), of, [])
            odds = merger.effort.sample(
                sandbox.battle, sandbox.opening, lambda number: trial.outcome(dice), samples
            )
            odds = evolve(odds, seed=seed, why_sampled=TOO_MANY_WAYS)
    return OrderOdds(tuple(side.name for side in battle.board.sides), odds)


class _Trial(Bot):
    """Tries the order on an imagined battle, and plays every side there while it is carried out."""

    def __init__(
        self, sandbox: Sandbox, approach: Approach, of: whole.Formula | None, answers: list[Any]
    ) -> None:
        self._sandbox, self._battle, self._approach = sandbox, sandbox.battle, approach
        self._of, self._answers = of, answers
        self._side: Side | None = None
        # This is how deeply the order is nested, while it is under way.
        self._depth: int | None = None
        self._dice_afterwards: Chance | None = None
        self._wounds = analysis_of(self._battle.program).wounds.slot
        self._battle.listen(self._hear, story=True)
        self._rolls_anyway = not self._play(None)
        board = self._battle.board
        self._otherwise = [(m, m.fields[self._wounds]) for m in board.figures + board.markers]

    def outcome(self, chance: Chance) -> Consequence:
        self._dice_afterwards = None if self._rolls_anyway else chance
        self._play(chance)
        battle, board, winner = self._battle, self._battle.board, self._battle.state.winner
        board.meter.steps += self._approach.steps
        losses, wounds = [0] * len(board.sides), [0] * len(board.sides)
        for model, had in self._otherwise:
            if model.side:
                stands = model.status in _STILL_THERE
                losses[model.side.index] += not stands
                wounds[model.side.index] += max(0, had - model.fields[self._wounds] * stands)
        value = sum(losses) - (losses[self._side.index] if self._side else 0)
        if self._of:
            battle.drop_actions()
            battle.use_chance(chance)
            board.meter.allow(battle.limits.turn_steps)
            value = value_in(battle, self._of)
        return Consequence(tuple(losses), tuple(wounds), winner.name if winner else None, value)

    def _play(self, chance: Chance | None) -> bool:
        """With no dice, the order is not given. This gives whether there were dice enough."""
        sandbox, battle, has_come = self._sandbox, self._battle, False

        def give(offer: Offer) -> Act | None:
            nonlocal has_come
            has_come = True
            if chance is None:
                sandbox.stand_idle()
                return None
            sandbox.seat(self, chance)
            self._depth, self._side = len(battle.under_way), offer.side
            act, self._answers[:] = self._approach.take(offer)
            return act

        self._depth = None
        try:
            self._approach.play(give)
        except NeedsDice:
            return False
        except SkirmishError as failure:
            # With nobody acting, the rules may never come to an end. That is no fault of the order.
            is_idle = self._depth is None and has_come
            if not is_idle or (
                chance and failure.diagnostics[0].code != "limit" and self._dice_afterwards
            ):
                raise
            return False
        return True

    def _hear(self, event: Event, cause: Span) -> None:
        if isinstance(event, Finished) and len(self._battle.under_way) == self._depth:
            self._depth = None
            self._answers[:] = [None]  # So no moment from now on is taken for one in the order.
            self._sandbox.stand_idle(self._dice_afterwards)

    def act(self, offer: Offer) -> Act | None:
        if offer.side is self._side and not offer.compulsory:
            return None  # What the side may add to its order, such as support, was not given.
        return self._sandbox.standard.act(offer)

    def choose(self, choice: Choice) -> Any:
        if not self._answers or choice.side is not self._side:
            return None
        answer = choice.attempt(take_answer(self._answers, choice.options))
        if isinstance(answer, Refusal):
            # A choice can be refused, such as a move that this roll is too low for.
            self._answers.clear()
            return None
        return answer
