"""Counts the work of finding odds, and gives up early when the exact answer is out of reach."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import TypeVar

from attrs import evolve

from skirmishlang.analysis.odds_found import Odds, Progress
from skirmishlang.engine.branching import Branching
from skirmishlang.engine.distributions import TooMuchWork

_Key = TypeVar("_Key", bound=Hashable)

EXACT_ENOUGH = 1e-9  # odds are exact if less than this is unresolved
TOO_MANY_WAYS = "there are too many ways that this can go to follow them all"

_WORK_BETWEEN_REPORTS = 20_000
_WORK_FOR_A_WAY = 30
_WORK_FOR_A_QUESTION = 2
_BITS_IN_A_STEP = 40
_LEAST_TO_JUDGE_BY = 0.02  # of the budget: a forecast from less work than this is too wild
_BENEFIT_OF_DOUBT = 3.0
_WAYS_BEFORE_SKIMPING = 3_000
_NOT_WORTH_FOLLOWING = 1e-13
_FEWEST_SAMPLES, _MOST_SAMPLES = 50, 20_000


class Stopped(Exception):
    """Whoever asked has had enough."""


class Effort:
    """Work is in the battle's own steps, so the answer is the same on every machine."""

    def __init__(self, budget: float, progress: Progress | None) -> None:
        self.budget, self.spent = budget, 0
        self.progress = progress or (lambda stage, done: False)
        self._next_report = 0

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > self.budget:
            raise TooMuchWork
        if self.spent >= self._next_report:
            self._next_report = self.spent + _WORK_BETWEEN_REPORTS
            if self.progress("exact", self.spent / self.budget):
                raise Stopped

    def forecast(self, since: int, share_done: float) -> None:
        """Give up if a task that was begun when `since` had been spent will plainly cost too much."""
        so_far = self.spent - since
        affordable = (self.budget - since) * _BENEFIT_OF_DOUBT
        if so_far > self.budget * _LEAST_TO_JUDGE_BY and so_far > affordable * share_done:
            raise TooMuchWork

    def follow(
        self, chance: Branching, attempt: Callable[[], tuple[_Key, int]]
    ) -> dict[_Key, Fraction]:
        """The chance of each result of an attempt, which also says how much work it was."""
        found: dict[_Key, Fraction] = {}
        since, questions, left = self.spent, chance.questions, 1.0
        for ways, ((result, work), probability) in enumerate(chance.every_way(attempt)):
            earlier = found.get(result)
            found[result] = chance.fraction + earlier if earlier else chance.fraction
            work += (chance.questions - questions) * _WORK_FOR_A_QUESTION
            self.spend(work + _WORK_FOR_A_WAY + chance.total.bit_length() // _BITS_IN_A_STEP)
            questions, left = chance.questions, left - probability
            if ways > _WAYS_BEFORE_SKIMPING and left < _NOT_WORTH_FOLLOWING:
                break
            if left > EXACT_ENOUGH:
                self.forecast(since, chance.explored)
        return found

    def sample(self, attempt: Callable[[int], tuple[object, int]], wanted: int | None) -> Odds:
        """Try as often as is wanted, or else as often as the budget allows."""
        counts: Counter[object] = Counter()
        done, spent, share, next_report, stopped = 0, 0, 0.0, 0, False
        while share < 1.0 and not stopped:
            result, work = attempt(done)
            counts[result] += 1
            done, spent = done + 1, spent + work + _WORK_FOR_A_WAY
            share = min(done / _FEWEST_SAMPLES, max(spent / self.budget, done / _MOST_SAMPLES))
            share = done / wanted if wanted else share
            if spent >= next_report and share < 1.0:
                next_report = spent + _WORK_BETWEEN_REPORTS
                stopped = bool(self.progress("sampled", share))
        return evolve(Odds.of(counts, done), stopped=stopped)


def settled(found: dict[_Key, Fraction]) -> Odds:
    """Exact odds, with fractions if nothing is left."""
    left = 1 - sum(found.values())
    if left >= EXACT_ENOUGH:
        raise TooMuchWork
    if not left:
        return Odds.of(found)
    return Odds.of({value: float(each) for value, each in found.items()}, unresolved=float(left))
