"""How far a count from a sample of battles can be trusted."""

from collections.abc import Callable
from functools import lru_cache
from math import erfc, exp, lgamma, log, log1p, sqrt
from statistics import NormalDist

DOUBT = 0.05  # How often a likely range may miss the truth.
_Z_95 = 1.959963984540054
_PRIOR = 6  # A sequence is narrowest where battles are close, and still quick to see a rout.


def z_for(doubt: float) -> float:
    """How many standard errors a range must reach each way."""
    return NormalDist().inv_cdf(1 - doubt / 2)


def boundary(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where something that holds at `inside` stops holding, on the way to `outside`."""
    for _ in range(30):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return outside


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share, which stays honest for shares near none and near all."""
    if total == 0:
        return 0.0, 1.0
    pull = _Z_95 * _Z_95
    centre = (count + pull / 2) / (total + pull)
    reach = _Z_95 * sqrt(count * (total - count) / total + pull / 4) / (total + pull)
    return 0.0 if count == 0 else centre - reach, 1.0 if count == total else centre + reach


@lru_cache(maxsize=4096)
def exact_interval(count: int, total: int, doubt: float) -> tuple[float, float]:
    """The interval of Clopper and Pearson, which misses no more often than `doubt` at any size."""

    def lowest(count: int) -> float:
        if count == 0:
            return 0.0
        return boundary(lambda p: _chance_of_so_many(count, total, p) > doubt / 2, count / total, 0)

    return lowest(count), 1 - lowest(total - count)


def _chance_of_so_many(count: int, total: int, chance: float) -> float:
    """Of this count or more, where it is above what the chance leads one to expect."""
    ways = lgamma(total + 1) - lgamma(count + 1) - lgamma(total - count + 1)
    term, tail = exp(ways + _log_likelihood(count, total, chance)), 0.0
    for each in range(count, total + 1):
        tail += term
        term *= (total - each) / (each + 1) * chance / (1 - chance)
        if term <= tail * 1e-12:
            break
    return tail


def _log_likelihood(count: int, total: int, chance: float) -> float:
    return count * log(chance) + (total - count) * log1p(-chance)


@lru_cache(maxsize=4096)
def running_interval(count: int, total: int, doubt: float = DOUBT) -> tuple[float, float]:
    """A confidence sequence: but for its `doubt`, it holds the truth after all battles at once.

    It is Robbins's, from a beta mixture of likelihood ratios.
    """

    def log_beta(one: int, other: int) -> float:
        return lgamma(one) + lgamma(other) - lgamma(one + other)

    least = log_beta(_PRIOR + count, _PRIOR + total - count) - log_beta(_PRIOR, _PRIOR) + log(doubt)

    def lowest(count: int) -> float:
        if count == 0:
            return 0.0
        return boundary(lambda p: _log_likelihood(count, total, p) > least, count / total, 0)

    return lowest(count), 1 - lowest(total - count)


def chance_of_split(one: int, other: int) -> float:
    """How often tosses of a fair coin would split at least this unevenly, either way round."""
    total, fewer = one + other, min(one, other)
    term = exp(lgamma(total + 1) - lgamma(fewer + 1) - lgamma(total - fewer + 1) - total * log(2))
    tail = 0.0
    for heads in range(fewer, -1, -1):
        tail += term
        term *= heads / (total - heads + 1)
        if term <= tail * 1e-17:
            break
    return min(1.0, 2 * tail)


def paired_interval(
    gained: int, lost: int, pairs: int, doubt: float = DOUBT
) -> tuple[float, float]:
    """The interval of the change in a share between paired trials, after Agresti and Min."""
    total = pairs + 2
    centre = (gained - lost) / total
    reach = z_for(doubt) * sqrt(gained + lost + 1 - (gained - lost) ** 2 / total) / total
    return max(-1.0, centre - reach), min(1.0, centre + reach)


def chance_of_drift(total: int, squares: int) -> float:
    """How often paired differences with these sums would stray so far if their signs were luck."""
    return erfc(abs(total) / sqrt(2 * squares)) if squares else 1.0
