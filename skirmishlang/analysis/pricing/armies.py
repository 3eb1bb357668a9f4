"""Picks pairs of forces that should be close at the prices so far. A rout teaches little."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations, cycle
from math import exp
from random import Random

from skirmishlang.analysis.pricing.model import Army, Fit
from skirmishlang.analysis.pricing.rates import Rates
from skirmishlang.analysis.pricing.troops import Troop

_MIXED = (False, True, False, False, True)  # So many pairs are of mixed forces, in turn.
_MOST_HEADS = 4  # This is times the size of the scenario's own forces.


class Recruiter:
    def __init__(self, troops: Sequence[Troop], heads: int, seed: int) -> None:
        self._troops, self._heads = troops, heads
        self._random = Random(seed).random  # No other method is the same in every Python.
        self._pairs = cycle(sorted(combinations(troops, 2), key=lambda _: self._random()))
        self._is_mixed = cycle(_MIXED)

    def pair(self, fit: Fit, rates: Rates) -> tuple[Army, Army]:
        """One is given a little more or less, to show how much a point matters."""
        heads = self._heads * (0.7 + 0.6 * self._random())
        edge = exp((2 * self._random() - 1) * min(0.5, max(0.08, 1.5 / rates.steepness)))
        if next(self._is_mixed):
            return self._mixed(fit, heads, edge)
        one, other = next(self._pairs)
        ratio = rates.rate(one, other) * edge
        if ratio < 1:
            one, other, ratio = other, one, 1 / ratio
        few = max(1, round(2 * heads / (1 + ratio)))
        return {one: few}, {other: min(_MOST_HEADS * self._heads, round(few * ratio))}

    def _mixed(self, fit: Fit, heads: float, edge: float) -> tuple[Army, Army]:
        one, other = self._mix(), self._mix()
        per_point = sum(share / fit.cost(it) for mix in (one, other) for it, share in mix.items())
        first = self._bought(fit, one, 2 * heads / per_point)
        return first, self._bought(fit, other, _cost(fit, first) * edge)

    def _mix(self) -> dict[Troop, float]:
        """Two or three troops, each with its share of the points."""
        troops = sorted(self._troops, key=lambda _: self._random())[: 2 + (self._random() < 0.4)]
        weights = [0.15 + self._random() for _ in troops]
        return {troop: each / sum(weights) for troop, each in zip(troops, weights, strict=True)}

    def _bought(self, fit: Fit, mix: dict[Troop, float], points: float) -> Army:
        """The dearest are bought first, and the cheapest with what is left."""
        army: dict[Troop, int] = {}
        *dear, cheapest = sorted(mix, key=fit.cost, reverse=True)
        for troop in dear:
            army[troop] = round(points * mix[troop] / fit.cost(troop))
        left = round((points - _cost(fit, army)) / fit.cost(cheapest))
        army[cheapest] = max(left, not any(army.values()))
        most = _MOST_HEADS * self._heads
        return {troop: min(most, int(count)) for troop, count in army.items() if count > 0}


def _cost(fit: Fit, army: Army) -> float:
    return sum(fit.cost(troop) * count for troop, count in army.items())
