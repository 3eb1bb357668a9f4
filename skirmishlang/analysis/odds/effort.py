"""Counts the work of finding odds, and gives up early when the exact answer is out of reach."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import TypeVar

from attrs import evolve

from skirmishlang.analysis.odds.result import Odds, Progress
from skirmishlang.battle.battle import Battle, Snapshot
from skirmishlang.battle.state_size import StateSize
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.engine.distributions import Distribution, TooMuchWork, Weights, mixture
from skirmishlang.engine.enumeration import Enumeration
from skirmishlang.limits import deep_stack

_Key = TypeVar("_Key", bound=Hashable)
_T = TypeVar("_T")

EXACT_ENOUGH = 1e-9  # odds are exact if less than this is unresolved
TOO_MANY_WAYS = "there are too many ways that this can go to follow them all"

_WORK_BETWEEN_REPORTS = 20_000
_WORK_FOR_A_WAY = 50
_BITS_IN_A_STEP = 200
_LEAST_TO_JUDGE_BY = 0.02  # A forecast from less than this share of the budget is too wild.
_BENEFIT_OF_DOUBT = 3.0
_ENOUGH_TO_PACE_BY = 4
_WAYS_BEFORE_SKIMPING = 3_000
_NOT_WORTH_FOLLOWING = 1e-13
_OBJECTS_TO_A_COLLECTION = 500_000
_MOST_SAMPLES = 20_000
_LEAST_FOR_SAMPLING = 0.3  # Sampling gets at least this share of the budget.


class Stopped(Exception):
    """Whoever asked has had enough."""


class Effort:
    """Work is in the battle's own steps, so the answer is the same on every machine.

    `budget` is for the exact answer. Sampling gets what that leaves, or a share if it is more.
    """

    def __init__(self, battle: Battle, budget: float, progress: Progress | None) -> None:
        self._thought, self._has_begun = 0, False
        self.battle, self.budget, self.spent = battle, budget, 0
        self.progress = progress or (lambda stage, done: False)
        self.chance, self.state_size = Enumeration(self.spend), StateSize(battle)
        self._next_report, self.work_for_a_way = 0, self.state_size.least + _WORK_FOR_A_WAY

    def spend(self, work: int) -> None:
        self.spent += work
        if not self._has_begun:  # A battle that is still being made must not be broken off.
            return
        if self.spent > self.budget:
            raise TooMuchWork
        if self.spent >= self._next_report:
            self._next_report = self.spent + _WORK_BETWEEN_REPORTS
            if self.progress("exact", self.spent / self.budget):
                raise Stopped

    def forecast(self, since: int, share_done: float) -> None:
        """Give up if a task that was begun when `since` was spent will plainly cost too much."""
        so_far = self.spent - since
        affordable = (self.budget - since) * _BENEFIT_OF_DOUBT
        if so_far > self.budget * _LEAST_TO_JUDGE_BY and so_far > affordable * share_done:
            raise TooMuchWork

    def pace(self, tasks: int) -> Iterator[None]:
        """Take one as each task is done. It gives up if the rest will plainly cost too much.

        The first tasks do work that the others find ready, so only the latest are gone by.
        """
        since, then = self.spent, 0
        for done in range(1, tasks + 1):
            if done == 2 * then or not then:
                if done >= _ENOUGH_TO_PACE_BY:
                    self.forecast(since, (done - then) / (tasks - then))
                since, then = self.spent, done
            yield

    def follow(self, start: Snapshot, attempt: Callable[[], _Key]) -> dict[_Key, Fraction]:
        """The chance of each result of an attempt, which sets out from `start` with `chance`."""
        outcomes, total = self.spread(attempt, start.meter.steps, self.work_for_a_way)
        self.spend(len(outcomes) * work_of_a_fraction(total))
        return {result: Fraction(weight, total) for result, weight in outcomes}

    def spread(self, attempt: Callable[[], Hashable], steps: int, extra: int) -> Distribution:
        """The same as weights. Each attempt begins with `steps` on the meter, and costs `extra`."""
        self._has_begun = True
        by_total: dict[int, Weights] = {}
        ways, since, left, explored = 0, self.spent, 1.0, 0.0

        def found(result: Hashable, weight: int, total: int, share: float) -> bool:
            nonlocal ways, since, left, explored
            if weight:
                weights = by_total.setdefault(total, {})
                weights[result] = weights.get(result, 0) + weight
                left -= weight / total
            self.spend(self._steps_since(steps) + extra + total.bit_length() // _BITS_IN_A_STEP)
            ways, explored = ways + 1, explored + share
            if ways == 1:  # The first way also pays for what the others find ready.
                since = self.spent
            elif left > EXACT_ENOUGH:
                self.forecast(since, explored)
            return ways > _WAYS_BEFORE_SKIMPING and left < _NOT_WORTH_FOLLOWING

        try:
            self.chance.every_way(attempt, found)
        except SkirmishError as failure:
            # A freak run of dice can pass a limit. If usual ones do, the samples will show it.
            if failure.diagnostics[0].code == "limit":
                raise TooMuchWork from None
            raise
        if ways == 1 and 1 in by_total:  # by far the commonest
            return Distribution(tuple(by_total[1].items()), 1)
        if len(by_total) > 1:
            self.spend(len(by_total) * work_of_a_fraction(max(by_total)))
        return mixture((weights, total) for total, weights in by_total.items())

    def sample(
        self, battle: Battle, start: Snapshot, attempt: Callable[[int], object], wanted: int | None
    ) -> Odds:
        """Try as often as is wanted, or else as often as the budget allows, and at least once.

        It takes another battle, since the exact answer may have been broken off at any point.
        """
        self.battle = battle
        self._steps_since(0)  # Thought before now is not counted.
        counts: Counter[object] = Counter()
        done, spent, share, next_report, stopped = 0, 0, 0.0, 0, False
        budget = max(self.budget * _LEAST_FOR_SAMPLING, self.budget - self.spent)
        while share < 1.0 and not stopped:
            counts[attempt(done)] += 1
            done += 1
            spent += self._steps_since(start.meter.steps) + self.work_for_a_way
            with_one_more = spent + spent / done
            share = max(with_one_more / budget, done / _MOST_SAMPLES)
            share = done / wanted if wanted else share
            if spent >= next_report and share < 1.0:
                next_report = spent + _WORK_BETWEEN_REPORTS
                stopped = bool(self.progress("sampled", share))
        return evolve(Odds.of(counts, done), stopped=stopped)

    def _steps_since(self, steps: int) -> int:
        """The rules' own steps, and the bots' thought."""
        before, self._thought = self._thought, 0
        for player in self.battle.players:
            self._thought += getattr(player, "thought", 0)
        return self.battle.meter.steps - steps + self._thought - before


@contextmanager
def room_to_work() -> Iterator[None]:
    """Nearly all that the odds make is kept to the end, so they seldom look for garbage."""
    with deep_stack():
        threshold = gc.get_threshold()[0]
        gc.set_threshold(threshold and max(threshold, _OBJECTS_TO_A_COLLECTION))
        try:
            yield
        finally:
            gc.set_threshold(threshold)


def in_one_block(work: Callable[[], _T]) -> _T:
    """Python keeps its frames in small blocks, and asks the system anew at each call that crosses
    the end of one. This frame is made so large that its block has room for all the calls within.
    """
    return work()


in_one_block.__code__ = in_one_block.__code__.replace(co_stacksize=2**16)


def work_of_a_fraction(denominator: int) -> int:
    """Putting one in its lowest terms takes as long as the square of its length."""
    bits = denominator.bit_length()
    return 4 + bits // 50 + (bits // 500) ** 2


def settled(found: dict[_Key, Fraction]) -> Odds:
    """Exact odds, with fractions if nothing is left."""
    left = 1 - sum(found.values())
    if left >= EXACT_ENOUGH:
        raise TooMuchWork
    if not left:
        return Odds.of(found)
    return Odds.of({value: float(each) for value, each in found.items()}, unresolved=float(left))
