"""When to stop playing, by a rule that keeps the likely ranges true.

To stop as soon as an ordinary range looks narrow is to stop on a lucky streak. So the results are
looked at only a few times, which are fixed beforehand, and each look has its own part of the doubt.
The ranges of all the looks then hold together 19 times in 20, whichever of them is the last.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import ceil
from typing import NamedTuple

from skirmishlang.analysis.statistics import DOUBT, exact_interval, paired_interval, z_for

TIGHTEST, LOOSEST = 0.001, 0.25  # One may ask to know a share this closely.
_EARLY_LOOKS = (0.15, 0.3, 0.5, 0.75)  # These are parts of the most that can be needed.
_DOUBT_OF_AN_EARLY_LOOK = 0.003
_LOOKS_AT_A_CHANGE, _GROWTH = 8, 1.45


class Look(NamedTuple):
    battles: int
    doubt: float


def looks_at_shares(within: float) -> list[Look]:
    """Most of the doubt is kept for the last look, which is enough even for a share of a half."""
    doubt = DOUBT - len(_EARLY_LOOKS) * _DOUBT_OF_AN_EARLY_LOOK
    most = ceil((z_for(doubt) / (2 * within)) ** 2 + 1.5 / within) + 2
    early = [Look(ceil(most * part), _DOUBT_OF_AN_EARLY_LOOK) for part in _EARLY_LOOKS]
    return [*early, Look(most, doubt)]


def looks_at_a_change(within: float) -> list[Look]:
    """There is no telling how many seeds will change their result, so each look has as much."""
    doubt = DOUBT / _LOOKS_AT_A_CHANGE
    most = (z_for(doubt) / within) ** 2
    return [Look(ceil(most / _GROWTH**n), doubt) for n in reversed(range(_LOOKS_AT_A_CHANGE))]


def next_look(looks: Sequence[Look], battles: int) -> Look:
    """The one that is due at this many battles or later. Its doubt has not been spent before."""
    return next((each for each in looks if each.battles >= battles), looks[-1])


def shares_are_within(counts: Iterable[int], total: int, doubt: float, within: float) -> bool:
    return all(
        abs(end - count / total) <= within
        for count in counts
        for end in exact_interval(count, total, doubt)
    )


def changes_are_within(
    moves: Iterable[tuple[int, int]], total: int, doubt: float, within: float
) -> bool:
    intervals = (paired_interval(gained, lost, total, doubt) for gained, lost in moves)
    return all(high - low <= 2 * within for low, high in intervals)
