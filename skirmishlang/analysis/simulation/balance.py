"""Which value makes a battle most even."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from attrs import frozen

from skirmishlang.analysis.simulation.batches import Batch
from skirmishlang.analysis.simulation.caveats import NO_EFFECT, Caveat, Doubter
from skirmishlang.analysis.simulation.experiment import Case, Experiment
from skirmishlang.analysis.simulation.race import Race, Score
from skirmishlang.analysis.simulation.ranges import Varied
from skirmishlang.analysis.simulation.simulation import ENDLESS
from skirmishlang.analysis.simulation.tally import DRAW, CaseTally, Findings
from skirmishlang.battle.battle import MAX_TURNS
from skirmishlang.diagnostics import Diagnostic, error
from skirmishlang.names import listed, percent

WITHIN = 0.05
NO_WIN = "Not won"  # It stands for the other side, where only one side plays.
_MANY_DRAWS = 0.5

Value = int | float | str


@frozen
class ValueTried:
    """The battles at one value. Shares are of those that were decided."""

    value: Value
    battles: int
    wins: dict[str, int]
    intervals: dict[str, tuple[float, float]]

    @property
    def decided(self) -> int:
        return sum(self.wins.values())

    def share(self, side: str) -> float:
        return self.wins[side] / max(1, self.decided)


@frozen
class Evenness:
    seed: int
    setting: str
    value: Value | None  # It is none if one side is ahead throughout, or nothing is decided.
    nearest: ValueTried | None  # The most even value, even so.
    favours: str | None  # This side is still ahead there, by more than luck.
    candidates: tuple[Value, ...]  # Any of these may be the most even.
    trials: tuple[ValueTried, ...]
    battles: int
    is_settled: bool  # It is false if the search was cut short.
    caveats: tuple[str, ...]
    diagnostics: tuple[Diagnostic, ...]


def as_value(text: str) -> Value:
    """A plain number is given as one. Anything else stays as it was written."""
    if re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]+)?", text):
        return float(text) if "." in text else int(text)
    return text


class Balancing(Experiment):
    """`cases` has a game for each of the values that are `varied`."""

    def __init__(
        self,
        cases: Sequence[Case],
        varied: Varied,
        seed: int,
        bots: Mapping[str, str] | None = None,
        max_turns: int = MAX_TURNS,
        *,
        within: float = WITHIN,
        battles: int = ENDLESS,
    ) -> None:
        super().__init__(cases, seed, bots, max_turns)
        self.varied, self._most = varied, battles
        battle = self.tables.tables[0].battle
        self._seats = [each for each in battle.board.sides if not each.neutral]
        if not self._seats:
            message = "every side is neutral, so there is nothing to balance"
            raise error("incomplete", message, battle.scenario.span, "let a side play")
        self.sides = [each.name for each in self._seats] + [NO_WIN] * (len(self._seats) == 1)
        self.race = Race(len(cases), len(self.sides), within)
        self._tallies = [CaseTally() for _ in cases]
        self._openings: list[CaseTally] = []  # These are from when all had the same seeds.
        self._doubter = Doubter(max_turns, self.first_seed)
        self._is_settled = False
        self.round = self._plan()

    @property
    def expected(self) -> int:
        in_hand = sum(len(each.seeds) for each in self.round)
        return min(self._most, self.played + (in_hand and max(in_hand, self.race.expected)))

    def _plan(self) -> list[Batch]:
        race = self.race
        if self.played and race.chosen is None and len({it.battles for it in race.scores}) == 1:
            self._openings = list(self._tallies)
        wanted, left = race.wanted(), self._most - self.played
        self._is_settled = not wanted
        batches = []
        for number, (value, count) in enumerate(wanted.items()):
            if sum(wanted.values()) > self._most - self.played:
                count = min(count, -(-left // (len(wanted) - number)))
            left -= count
            first = self.first_seed + race.scores[value].battles
            if race.chosen is not None:
                first = self.first_seed + max(it.battles for it in race.scores) + race.proof.battles
            batches.append(Batch((value,), range(first, first + count), None, not self.played))
        return [each for each in batches if each.seeds]

    def _count(self, batch: Batch, findings: Findings) -> None:
        (value,), (tally,) = batch.cases, findings.tallies
        wins = [tally.results[each.index] for each in self._seats]
        wins += [findings.battles - wins[0]] * (len(wins) == 1)
        self._tallies[value] += tally
        self.race.add(value, wins, findings.battles)

    def evenness(self) -> Evenness:
        race, values = self.race, [as_value(each) for each in self.varied.values]
        trials = [
            self._trial(v, it, it.intervals) for v, it in zip(values, race.scores, strict=True)
        ]
        best, favoured = race.best, race.favoured
        if best is not None and race.proof.decided:
            trials[best] = self._trial(values[best], race.proof, race.intervals)
        return Evenness(
            self.seed,
            self.varied.setting,
            None if best is None or race.never_crosses else values[best],
            None if best is None else trials[best],
            None if favoured is None else self.sides[favoured],
            tuple(values[each] for each in sorted(race.contenders) if best is not None),
            tuple(trials),
            self.played,
            self._is_settled,
            tuple(each.words for each in self.caveats()),
            tuple(self.diagnostics()),
        )

    def _trial(
        self, value: Value, score: Score, intervals: list[tuple[float, float]]
    ) -> ValueTried:
        wins = dict(zip(self.sides, score.wins, strict=True))
        return ValueTried(value, score.battles, wins, dict(zip(self.sides, intervals, strict=True)))

    def caveats(self) -> list[Caveat]:
        if not self.played:
            return []
        best = self.race.best or 0
        order = sorted(range(len(self.cases)), key=lambda each: each != best)
        played = [(self.cases[n].game, self.tables.tables[n], self._tallies[n]) for n in order]
        found = [
            *self._doubter.of(played),
            *self._doubter.of_endings([self.cases[best]], [self._tallies[best]]),
            *self._on_the_odds(best),
        ]
        return sorted(found, key=lambda each: not each.is_grave)

    @property
    def _has_no_effect(self) -> bool:
        openings = [(it.lengths, it.seed_of_margin, it.losses, it.uses) for it in self._openings]
        return bool(openings) and all(each == openings[0] for each in openings)

    def _on_the_odds(self, best: int) -> Iterator[Caveat]:
        race, results = self.race, self._tallies[best].results
        if self._has_no_effect:
            yield NO_EFFECT
        if self._seats[1:] and (draws := results[DRAW] / max(1, results.total())) >= _MANY_DRAWS:
            label = self.cases[best].label
            yield Caveat(f"With {label}, {percent(draws, 0)} of the battles are draws.")
        idle = [
            v for v, it in zip(self.varied.values, race.scores, strict=True) if it.is_a_stand_off
        ]
        if idle and race.best is not None:
            yield Caveat(f"Hardly any battle is decided at {listed(idle)}, so that is left out.")
        leaders = [each.leader for each in race.scores if each.least_tilt]
        if len(self.sides) == 2 and sum(a != b for a, b in pairwise(leaders)) > 1:
            yield Caveat("The lead changes hands more than once, so other values may do as well.")
