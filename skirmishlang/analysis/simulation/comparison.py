"""Whether a difference is more than luck."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from skirmishlang.analysis.simulation.race import FEWEST_DECIDED
from skirmishlang.analysis.simulation.simulation import Simulation
from skirmishlang.analysis.simulation.summary import Share, Summary
from skirmishlang.analysis.statistics import chance_of_drift, chance_of_split, paired_interval


@frozen
class Shift:
    """What the second case does to one result. Only seeds on which the two differ can tell."""

    before: Share
    after: Share
    gained: int
    lost: int
    by_luck: float  # how often luck alone would move one of the results as far

    @property
    def change(self) -> float:
        return self.after.fraction - self.before.fraction

    @property
    def interval(self) -> tuple[float, float]:
        return paired_interval(self.gained, self.lost, self.before.battles, self.before.doubt)

    @property
    def more_than_luck(self) -> bool:
        return self.by_luck < self.before.doubt

    def as_json(self) -> dict[str, object]:
        return {
            "change": self.change,
            "interval": list(self.interval),
            "p_value": self.by_luck,
            "more_than_luck": self.more_than_luck,
        }


@frozen
class Comparison:
    before: Summary
    after: Summary
    shifts: tuple[Shift, ...]
    length_differs: bool  # The lengths differ by more than luck would explain.

    def as_json(self) -> dict[str, object]:
        *wins, draws, unfinished = self.shifts
        return self.after.as_json() | {
            "changes": {
                "wins": {each.before.side: each.as_json() for each in wins},
                "draws": draws.as_json(),
                "unfinished": unfinished.as_json(),
            },
            "more_than_luck": any(each.more_than_luck for each in self.shifts),
        }


def compare(simulation: Simulation) -> Comparison:
    """The second case against the first, by McNemar's exact test on each result."""
    (before, after), (first, second) = simulation.summaries(), simulation.tallies
    afterwards = {each.result: each for each in after.shares}
    shares = [
        (each, afterwards[each.result]) for each in before.shares if each.result in afterwards
    ]
    moves = [second.moves(share.result) for share, _ in shares]
    # Each result is another chance to be fooled, but two results are only one: they mirror.
    moved = sum(any(each) for each in moves)
    chances = moved if moved > 2 else 1
    shifts = tuple(
        Shift(was, now, gained, lost, min(1.0, chances * chance_of_split(gained, lost)))
        for (was, now), (gained, lost) in zip(shares, moves, strict=True)
    )
    drift = chance_of_drift(second.turns - first.turns, second.squared_gaps)
    return Comparison(before, after, shifts, drift < simulation.doubt)


def leader(summary: Summary) -> Share | None:
    """The side that wins more often than any other, by more than luck."""
    ranked = sorted(summary.wins, key=lambda each: -each.count)
    if len(ranked) > 1 and chance_of_split(ranked[0].count, ranked[1].count) < ranked[0].doubt:
        return ranked[0]
    return None


def is_a_stand_off(summary: Summary) -> bool:
    """Whether too few of its battles have a winner for it to be called even."""
    return sum(each.count for each in summary.wins) < FEWEST_DECIDED * summary.battles


def most_even(summaries: Sequence[Summary]) -> Summary | None:
    """The case whose sides split its victories most evenly. A case that nobody wins is not one."""

    def gap(summary: Summary) -> float:
        counts = [each.count for each in summary.wins]
        return (max(counts) - min(counts)) / sum(counts)

    decided = [s for s in summaries if len(s.wins) > 1 and any(each.count for each in s.wins)]
    return min(decided, key=lambda each: (is_a_stand_off(each), gap(each)), default=None)
