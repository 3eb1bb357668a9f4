"""Fits prices to results.

The log of the odds that one force beats another is taken to be a steepness times the log of the
ratio of their costs, plus the edge that the first seat has. Prices count in models of the base.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from math import exp, log, log1p, sqrt
from typing import NamedTuple

from skirmishlang.analysis.pricing.troops import Priced, Troop
from skirmishlang.analysis.statistics import DOUBT, z_for

Army = Mapping[Troop, int]
Matrix = list[list[float]]
# Each is a first guess and its spread. They are loose, and only keep a rout from going to infinity.
_PROFILE, _GEAR, _STEEPNESS, _SEAT = (0.0, 1.5), (0.2, 3.0), (log(5), 1.0), (0.0, 2.0)
_CHEAPEST = 0.05  # Gear that does harm still leaves a model this part of its price.
_MOST_STEPS, _LONGEST_STEP = 60, 0.7
_MOST_WIDENINGS, _WIDENING, _HELD = 20, 1.15, 1e-4


class Clash(NamedTuple):
    """Two forces, and how often each won from the first seat and from the second."""

    one: Army
    other: Army
    wins: tuple[int, int]  # of `one`
    losses: tuple[int, int]


def log_chance(log_odds: float) -> float:
    return min(0.0, log_odds) - log1p(exp(-abs(log_odds)))


class Fit:
    """The parameters are the steepness's log, the seat's edge, and one for each item but the base.

    That is the log of a profile's price, and a piece of gear's as it is, since that may be none.
    """

    def __init__(self, items: Sequence[Priced], clashes: Sequence[Clash]) -> None:
        self._slots = {item: n for n, item in enumerate(items[1:], 2)}
        self._priors = [_STEEPNESS, _SEAT, *(_GEAR if it.is_gear else _PROFILE for it in items[1:])]
        self._clashes = clashes
        self._at = [guess for guess, _ in self._priors]
        self._settle()

    def _settle(self) -> None:
        for _ in range(_MOST_STEPS):
            if not self._step():
                break

    @property
    def steepness(self) -> float:
        return exp(self._at[0])

    @property
    def seat(self) -> float:
        return self._at[1]

    def price(self, item: Priced) -> float:
        value = self._at[self._slots[item]] if item in self._slots else 0.0
        return value if item.is_gear else exp(value)

    def cost(self, troop: Troop) -> float:
        bare = self.price(troop.profile)
        return max(_CHEAPEST * bare, bare + (self.price(troop.gear) if troop.gear else 0.0))

    def _lead(self, clash: Clash) -> tuple[float, dict[int, float]]:
        """The log-odds without the seat, and its slope by each parameter."""
        lead, slopes = 0.0, dict[int, float]()
        for army, sign in ((clash.one, self.steepness), (clash.other, -self.steepness)):
            total = sum(self.cost(troop) * count for troop, count in army.items())
            lead += sign * log(total)
            for troop, count in army.items():
                for item, slope in ((troop.profile, self.price(troop.profile)), (troop.gear, 1.0)):
                    if item and (slot := self._slots.get(item)):
                        slopes[slot] = slopes.get(slot, 0.0) + sign * count * slope / total
        return lead, slopes | {0: lead}

    def _seats(self, clash: Clash) -> Iterable[tuple[float, dict[int, float], int, int]]:
        lead, slopes = self._lead(clash)
        for sign, wins, losses in zip((1.0, -1.0), clash.wins, clash.losses, strict=True):
            yield lead + sign * self.seat, slopes | {1: sign}, wins, losses

    def _likelihood(self) -> float:
        priors = zip(self._at, self._priors, strict=True)
        return -sum(((at - guess) / spread) ** 2 for at, (guess, spread) in priors) / 2 + sum(
            wins * log_chance(odds) + losses * log_chance(-odds)
            for clash in self._clashes
            for odds, _, wins, losses in self._seats(clash)
        )

    def _derivatives(self) -> tuple[Matrix, Matrix]:
        """Each clash's pull on the parameters, and Fisher's information."""
        size = len(self._at)
        pulls, information = [], [[0.0] * size for _ in range(size)]
        for n, (_, spread) in enumerate(self._priors):
            information[n][n] = spread**-2
        for clash in self._clashes:
            pulls.append(pull := [0.0] * size)
            for odds, slopes, wins, losses in self._seats(clash):
                chance = exp(log_chance(odds))
                for row, slope in slopes.items():
                    pull[row] += (wins - (wins + losses) * chance) * slope
                    for column, other in slopes.items():
                        information[row][column] += (
                            (wins + losses) * chance * (1 - chance) * slope * other
                        )
        return pulls, information

    def _step(self) -> bool:
        """One step of Fisher's scoring, halved until it helps. False when none does."""
        pulls, information = self._derivatives()
        start, before = self._at, self._likelihood()
        pull = [
            sum(each[n] for each in pulls) - (start[n] - guess) / spread**2
            for n, (guess, spread) in enumerate(self._priors)
        ]
        step = [_dot(row, pull) for row in _inverse(information)]
        scale = min(1.0, _LONGEST_STEP / max(1e-12, *map(abs, step)))
        for _ in range(8):
            self._at = [at + scale * by for at, by in zip(start, step, strict=True)]
            if self._likelihood() > before + 1e-4:
                return True
            scale /= 2
        self._at = start
        return False

    @cached_property
    def intervals(self) -> dict[Priced, tuple[float, float]]:
        """They widen where pairs of forces stray from the fit by more than the dice explain."""
        pulls, information = self._derivatives()
        inverse, found = _inverse(information), {}
        freedom = max(1, len(pulls) - len(inverse))
        z = z_for(DOUBT)
        z += (z**3 + z) / (4 * freedom)
        for item, slot in self._slots.items():
            seen = sum(_dot(inverse[slot], pull) ** 2 for pull in pulls) * len(pulls) / freedom
            reach = z * sqrt(max(seen, inverse[slot][slot]))
            low, high = (self._end(slot, each, z) for each in (-reach, reach))
            found[item] = (low, high) if item.is_gear else (exp(low), exp(min(high, 20.0)))
        return found

    def _end(self, slot: int, reach: float, z: float) -> float:
        """After routs, the likelihood is far flatter on one side than its curve at the top says.

        So the end moves out until the best fit that has the price there is poor enough.
        """
        least, held = self._likelihood() - z * z / 2, copy(self)
        for _ in range(_MOST_WIDENINGS):
            end = self._at[slot] + reach
            held._at = [end if n == slot else each for n, each in enumerate(held._at)]
            held._priors = [(end, _HELD) if n == slot else it for n, it in enumerate(self._priors)]
            held._settle()
            held._priors = self._priors
            if held._likelihood() < least:
                break
            reach *= _WIDENING
        return self._at[slot] + reach


def _dot(one: Sequence[float], other: Sequence[float]) -> float:
    return sum(a * b for a, b in zip(one, other, strict=True))


def _inverse(matrix: Matrix) -> Matrix:
    """By Gauss and Jordan. The matrix is positive definite, so no rows need be swapped."""
    size = len(matrix)
    rows = [[*row, *(float(n == m) for m in range(size))] for n, row in enumerate(matrix)]
    for n in range(size):
        pivot = [each / rows[n][n] for each in rows[n]]
        rows = [[a - row[n] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[n] = pivot
    return [row[size:] for row in rows]
