"""What some seasons between bots show, as figures and in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean, pvariance
from typing import NamedTuple

from skirmishlang.analysis.statistics import wilson_interval
from skirmishlang.campaign.playtest import SeasonPlayed
from skirmishlang.names import counted, listed, percent

_T_95 = 2.26  # This is Student's t for ten groups, which is the fewest.
_GROUPS = 20  # The range of the head start comes from leaving out each of these in turn.
_FEWEST_SEASONS = 10
_SMALL, _MANY = 0.1, 0.2


class HeadStart(NamedTuple):
    """The share of its later battles that a force wins, by how its first one went."""

    after_a_win: float
    otherwise: float
    interval: tuple[float, float]  # That of the difference.


class SeasonFindings:
    def __init__(self, seasons: Sequence[SeasonPlayed]) -> None:
        self.seasons = seasons
        self.titles = Counter(each.champion for each in seasons if each.champion)
        self.battles = sum((each.battles for each in seasons), Counter[str]())
        self.deaths = fmean(each.deaths for each in seasons)
        self.figures = fmean(each.figures for each in seasons)
        self.gains = {
            name: fmean(it.gains.get(name, 0.0) for it in seasons) for name in seasons[0].gains
        }
        self.head_start = _head_start(seasons)
        crowned = [each for each in seasons if each.champion in each.starts]
        self.crowned = len(crowned)
        self.early_leaders_crowned = sum(it.starts[it.champion or ""][0] for it in crowned)
        shares = (fmean(start[0] for start in each.starts.values()) for each in crowned)
        self.early_leaders_share = fmean(shares) if crowned else 0.0

    @property
    def levels(self) -> list[dict[str, float]]:
        """For each round, the mean of the seasons that came so far."""
        longest = max(len(each.levels) for each in self.seasons)
        rounds = ([it.levels[n] for it in self.seasons if it.levels[n:]] for n in range(longest))
        return [{name: fmean(it[name] for it in each) for name in each[0]} for each in rounds]

    @property
    def caveats(self) -> Iterator[str]:
        total = self.battles.total()
        if guessed := sorted({name for each in self.seasons for name in each.guessed}):
            yield f"The bots have no tactics for {listed(guessed)}, so they went by chance there."
        if endless := sum(not each.is_over for each in self.seasons):
            yield f"{counted(endless, 'season')} had not ended when the playtest stopped them."
        for ending, words in (
            ("unfinished", "were never finished"),
            ("walkover", "were not fought"),
        ):
            if self.battles[ending] > total * _SMALL:
                yield f"{percent(self.battles[ending] / total, 0)} of the battles {words}."

    @property
    def verdict(self) -> str:
        start = self.head_start
        if start is None:
            return (
                "Whether a first win runs away cannot be told: that needs ten seasons or more, "
                "with later rounds, and forces that sometimes win the first and sometimes do not."
            )
        low, high = start.interval
        figures = (
            f"A force that wins in round 1 goes on to win {percent(start.after_a_win, 0)} of its "
            f"later battles, against {percent(start.otherwise, 0)} when the same force does not "
            f"(a gap of {100 * low:+.0f} to {100 * high:+.0f} points)."
        )
        if low > 0:
            how = "runs away with it" if low + high > 2 * _MANY else "has a lasting edge"
            return f"The winner of the first round {how}. {figures}"
        if high < 0:
            return f"The rules help the loser of the first round more than its winner. {figures}"
        if high < _MANY:
            return f"The winner of the first round does not run away with it. {figures}"
        return f"It takes more seasons to tell whether a first win runs away. {figures}"

    def as_json(self) -> dict[str, object]:
        start = self.head_start
        return {
            "seasons": len(self.seasons),
            "battles": self.battles.total(),
            "champions": dict(self.titles),
            "intervals": {
                it: wilson_interval(n, len(self.seasons)) for it, n in self.titles.items()
            },
            "head_start": start and start._asdict(),
            "verdict": self.verdict,
            "rounds": self.levels,
            "gains": self.gains,
            "deaths": self.deaths,
            "figures": self.figures,
            "caveats": [*self.caveats],
        }


def _head_start(seasons: Sequence[SeasonPlayed]) -> HeadStart | None:
    """Its range is a jackknife's, since the forces of one season do not fare independently."""
    groups = min(_GROUPS, len(seasons))
    whole = _later_shares(seasons)
    parts = [
        _later_shares([it for n, it in enumerate(seasons) if n % groups != k])
        for k in range(groups)
    ]
    if whole is None or None in parts or len(seasons) < _FEWEST_SEASONS:
        return None
    gaps = [each[0] - each[1] for each in parts if each]
    gap, reach = whole[0] - whole[1], _T_95 * sqrt((groups - 1) * pvariance(gaps))
    return HeadStart(*whole, (max(-1.0, gap - reach), min(1.0, gap + reach)))


def _later_shares(seasons: Sequence[SeasonPlayed]) -> tuple[float, float] | None:
    """Each force is set against itself, so that a stronger list does not pass for a head start."""
    wins: Counter[tuple[str, bool]] = Counter()
    battles: Counter[tuple[str, bool]] = Counter()
    for force, (has_won, later_wins, later) in (it for s in seasons for it in s.starts.items()):
        wins[force, has_won] += later_wins
        battles[force, has_won] += later
    weights = {
        force: battles[force, True] * count / (battles[force, True] + count)
        for (force, has_won), count in battles.items()
        if count and not has_won and battles[force, True]
    }
    if not weights:
        return None
    after_a_win, otherwise = (
        fmean([wins[it, has_won] / battles[it, has_won] for it in weights], [*weights.values()])
        for has_won in (True, False)
    )
    return after_a_win, otherwise
