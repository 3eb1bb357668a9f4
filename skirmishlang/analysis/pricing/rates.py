"""How many of one troop another is worth, from the battles between just those two."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, log

from skirmishlang.analysis.pricing.model import Clash, Fit, log_chance
from skirmishlang.analysis.pricing.troops import Troop
from skirmishlang.analysis.statistics import DOUBT, boundary, z_for

_STEEPNESSES = [0.7 * 1.25**n for n in range(19)]
_FURTHEST = log(8)  # A rate is looked for within this factor of what the prices make it.
_SPREAD = 0.7  # It is taken to be about so near, until battles show otherwise.

_Result = tuple[float, float, int, int]  # The log of the ratio of heads, the seat, wins, losses.


class Rates:
    """Each pair of troops has a rate of its own, and all share one steepness."""

    def __init__(self, fit: Fit, clashes: Sequence[Clash]) -> None:
        self._fit = fit
        self._results: dict[tuple[Troop, Troop], list[_Result]] = {}
        for clash in (each for each in clashes if len(each.one) == len(each.other) == 1):
            ((one, heads),), ((other, other_heads),) = clash.one.items(), clash.other.items()
            lead = log(heads / other_heads)
            for seat, wins, losses in zip(
                (fit.seat, -fit.seat), clash.wins, clash.losses, strict=True
            ):
                if one != other and wins + losses:
                    self._results.setdefault((one, other), []).append((lead, seat, wins, losses))
                    self._results.setdefault((other, one), []).append((-lead, -seat, losses, wins))
        pairs = [(one, other) for one, other in self._results if one.name < other.name]
        support = {
            each: sum(self._likelihood(pair, self._best(pair, each), each) for pair in pairs)
            - log(each / fit.steepness) ** 2 / 2
            for each in _STEEPNESSES
        }
        self.steepness = max(support, key=support.__getitem__)
        least = support[self.steepness] - z_for(DOUBT) ** 2 / 2
        self._likely = {
            each: by - support[self.steepness] for each, by in support.items() if by > least
        }

    def _guess(self, pair: tuple[Troop, Troop]) -> float:
        return log(self._fit.cost(pair[0]) / self._fit.cost(pair[1]))

    def _likelihood(self, pair: tuple[Troop, Troop], rate: float, steepness: float) -> float:
        return sum(
            wins * log_chance(odds := steepness * (lead + rate) + seat) + losses * log_chance(-odds)
            for lead, seat, wins, losses in self._results.get(pair, ())
        )

    def _best(self, pair: tuple[Troop, Troop], steepness: float) -> float:
        guess = self._guess(pair)

        def is_too_low(rate: float) -> bool:
            surplus = sum(
                wins - (wins + losses) * exp(log_chance(steepness * (lead + rate) + seat))
                for lead, seat, wins, losses in self._results.get(pair, ())
            )
            return steepness * surplus > (rate - guess) / _SPREAD**2

        return boundary(is_too_low, guess - _FURTHEST, guess + _FURTHEST)

    def has(self, one: Troop, other: Troop) -> bool:
        return (one, other) in self._results

    def rate(self, one: Troop, other: Troop) -> float:
        return exp(self._best((one, other), self.steepness))

    def interval(
        self, one: Troop, other: Troop, doubt: float = DOUBT
    ) -> tuple[float | None, float | None]:
        """By the likelihood ratio. An end is none if every battle went one way."""
        pair, slack = (one, other), z_for(doubt) ** 2 / 2
        best = self._best(pair, self.steepness)
        # The steepness is unsure too, which matters where the battles were not close.
        floors = {
            each: self._likelihood(pair, self._best(pair, each), each) - slack - shortfall
            for each, shortfall in self._likely.items()
        }

        def is_likely(rate: float) -> bool:
            return any(self._likelihood(pair, rate, k) > floor for k, floor in floors.items())

        def end(furthest: float) -> float | None:
            return None if is_likely(furthest) else exp(boundary(is_likely, best, furthest))

        return end(best - _FURTHEST), end(best + _FURTHEST)
