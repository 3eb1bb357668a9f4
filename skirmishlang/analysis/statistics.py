"""How far a count from a sample of battles can be trusted."""

from math import sqrt

_Z_95 = 1.959963984540054


def wilson_interval(count: int, total: int) -> tuple[float, float]:
    """The 95% interval of a share, which stays honest for shares near none and near all."""
    if total == 0:
        return 0.0, 1.0
    pull = _Z_95 * _Z_95
    centre = (count + pull / 2) / (total + pull)
    reach = _Z_95 * sqrt(count * (total - count) / total + pull / 4) / (total + pull)
    return 0.0 if count == 0 else centre - reach, 1.0 if count == total else centre + reach
