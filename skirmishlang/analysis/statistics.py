"""How far a count from a sample of battles can be trusted."""

from math import erfc, exp, lgamma, log, sqrt

_Z_95 = 1.959963984540054


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share, which stays honest for shares near none and near all."""
    if total == 0:
        return 0.0, 1.0
    pull = _Z_95 * _Z_95
    centre = (count + pull / 2) / (total + pull)
    reach = _Z_95 * sqrt(count * (total - count) / total + pull / 4) / (total + pull)
    return 0.0 if count == 0 else centre - reach, 1.0 if count == total else centre + reach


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


def paired_interval(gained: int, lost: int, pairs: int) -> tuple[float, float]:
    """The 95% interval of the change in a share between paired trials, after Agresti and Min."""
    total = pairs + 2
    centre = (gained - lost) / total
    reach = _Z_95 * sqrt(gained + lost + 1 - (gained - lost) ** 2 / total) / total
    return max(-1.0, centre - reach), min(1.0, centre + reach)


def chance_of_drift(total: int, squares: int) -> float:
    """How often paired differences with these sums would stray so far if their signs were luck."""
    return erfc(abs(total) / sqrt(2 * squares)) if squares else 1.0
