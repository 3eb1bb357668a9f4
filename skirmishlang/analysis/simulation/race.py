"""Finds which of several values makes a battle most even, from counts of wins alone.

Nothing is assumed of how the odds go from one value to the next. Every value is played a little,
and one is played more only while its confidence sequence leaves it a chance of being the best.
The best is then played afresh, since the battles that picked it out would flatter it.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil, sqrt

from attrs import define

from skirmishlang.analysis.simulation.stopping import Look, looks_at_shares, shares_are_within
from skirmishlang.analysis.statistics import DOUBT, exact_interval, running_interval, z_for

FIRST_BATTLES = 12
_GROWTH = 1.5
FEWEST_DECIDED = 0.1  # With fewer, a value is no fair fight but a stand-off.
_BATTLES_TO_GIVE_UP = 40
_WORTH_FINDING = 0.4  # A value is played on while it may beat the best by this part of `within`.
_FAR_OFF = 0.15
_FEWEST_TO_CHOOSE = 40  # A value that looks perfect after fewer may only be lucky.
_FINALISTS = 2  # These are played four times as long as any other that is still in the race.


@define(eq=False)
class Score:
    """The battles at one value."""

    wins: list[int]  # by side
    battles: int = 0

    def add(self, wins: Sequence[int], battles: int) -> None:
        self.wins = [a + b for a, b in zip(self.wins, wins, strict=True)]
        self.battles += battles

    @property
    def decided(self) -> int:
        return sum(self.wins)

    @property
    def is_a_stand_off(self) -> bool:
        return self.battles >= _BATTLES_TO_GIVE_UP and self.decided < FEWEST_DECIDED * self.battles

    @property
    def tilt(self) -> float:
        """Half the gap between the best side's share and the worst's: 0.1 for 60 against 40."""
        return (max(self.wins) - min(self.wins)) / self.decided / 2 if self.decided else 0.5

    @property
    def intervals(self) -> list[tuple[float, float]]:
        return [running_interval(each, self.decided) for each in self.wins]

    @property
    def least_tilt(self) -> float:
        """Only one end of a range can put a value out, so the two ends have twice the doubt."""
        ends = (running_interval(each, self.decided, 2 * DOUBT) for each in self.wins)
        lows, highs = zip(*ends, strict=True)
        return max(0.0, float(max(lows) - min(highs)) / 2)

    @property
    def leader(self) -> int | None:
        most = max(self.wins)
        return self.wins.index(most) if self.wins.count(most) == 1 else None

    def battles_for(self, decided: int) -> int:
        """About how many more it takes to have so many decided."""
        rate = max(FEWEST_DECIDED, (self.decided + 1) / (self.battles + 1))
        return ceil((decided - self.decided) / rate)


class Race:
    """Ask what is `wanted`, `add` those battles, and go on until nothing is."""

    def __init__(self, values: int, sides: int, within: float) -> None:
        self.scores = [Score([0] * sides) for _ in range(values)]
        self.proof = Score([0] * sides)  # These are the fresh battles of the value that is chosen.
        self.chosen: int | None = None
        self.within = within
        self._longest = ceil((z_for(DOUBT) / (2 * within)) ** 2)
        self._looks: list[Look] = looks_at_shares(within)

    def add(self, value: int, wins: Sequence[int], battles: int) -> None:
        (self.scores[value] if self.chosen is None else self.proof).add(wins, battles)

    def wanted(self) -> dict[int, int]:
        """How many more battles to play, by the number of the value."""
        if self.chosen is None:
            if wanted := self._for_the_search():
                return wanted
            self.chosen = self.best
        return {} if self.chosen is None else self._for_the_proof(self.chosen)

    @property
    def expected(self) -> int:
        """A guess at the battles that are still to come, for a sign of progress."""
        proof = max(0, self.proof.battles_for(self._looks[-1].battles))
        if self.chosen is not None:
            return proof
        rivals = [self.scores[each] for each in self.contenders[: _FINALISTS + 1]]
        return proof + sum(max(0, each.battles_for(self._longest)) for each in rivals)

    def _ranked(self) -> list[int]:
        """A value with few battles may look even by luck, so each is given half its error."""
        fought = [n for n, each in enumerate(self.scores) if not each.is_a_stand_off]
        return sorted(fought, key=self._mark)

    def _mark(self, value: int) -> float:
        score = self.scores[value]
        return score.tilt + 0.25 / sqrt(max(score.decided, 0.25))

    @property
    def best(self) -> int | None:
        if self.chosen is not None:
            return self.chosen
        return next((each for each in self._ranked() if self.scores[each].decided), None)

    @property
    def contenders(self) -> list[int]:
        """The values that may be the most even, the likeliest first."""
        ranked = self._ranked()
        return [it for it in ranked if self.scores[it].least_tilt <= self._mark(ranked[0])]

    def _worth_playing(self) -> list[int]:
        """Those that may beat the best by enough to matter, or are so far off as to be soon out."""
        contenders = self.contenders

        def is_open(value: int) -> bool:
            score, mark = self.scores[value], self._mark(contenders[0])
            may_win = score.least_tilt <= mark - _WORTH_FINDING * self.within
            return may_win or score.tilt > mark + _FAR_OFF

        return contenders[:1] + list(filter(is_open, contenders[1:]))

    def _for_the_search(self) -> dict[int, int]:
        if not any(each.battles for each in self.scores):
            return dict.fromkeys(range(len(self.scores)), FIRST_BATTLES)
        contenders, wanted = self._worth_playing(), {}
        for place, value in enumerate(contenders):
            score = self.scores[value]
            most = (
                self._longest if place < _FINALISTS else max(_FEWEST_TO_CHOOSE, self._longest // 4)
            )
            is_tried = score.decided >= _FEWEST_TO_CHOOSE and not contenders[1:]
            if score.decided < most and not is_tried:
                growth = ceil(score.battles * (_GROWTH - 1))
                wanted[value] = min(growth, max(FIRST_BATTLES, score.battles_for(most)))
        return dict(sorted(wanted.items()))

    def _for_the_proof(self, value: int) -> dict[int, int]:
        """When to look rests on how many are decided and not on who won, so the ranges hold."""
        proof = self.proof
        while proof.decided >= self._looks[0].battles:
            doubt = self._looks[0].doubt
            if not self._looks[1:] or shares_are_within(
                proof.wins, proof.decided, doubt, self.within
            ):
                return {}
            del self._looks[0]
        return {} if proof.is_a_stand_off else {value: proof.battles_for(self._looks[0].battles)}

    @property
    def intervals(self) -> list[tuple[float, float]]:
        """Of each side's share of the decided battles, at the value that was chosen."""
        proof, doubt = self.proof, self._looks[0].doubt
        return [exact_interval(each, proof.decided, doubt) for each in proof.wins]

    @property
    def favoured(self) -> int | None:
        """The side that is ahead even at the value that was chosen, by more than luck."""
        fair = 1 / len(self.proof.wins)
        is_even = all(low <= fair <= high for low, high in self.intervals)
        return None if is_even else self.proof.wins.index(max(self.proof.wins))

    @property
    def never_crosses(self) -> bool:
        """Whether the side that is favoured there is ahead at every other value too."""
        others = [self.scores[each] for each in self._ranked() if each != self.chosen]
        side = self.favoured
        return side is not None and all(each.leader in (side, None) for each in others)
