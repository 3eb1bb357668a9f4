"""Who wins, in one or more cases that are all played on the same seeds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from skirmishlang.analysis.simulation.batches import Batch
from skirmishlang.analysis.simulation.caveats import Caveat, Doubter, on_the_change, on_the_sweep
from skirmishlang.analysis.simulation.experiment import Case, Experiment
from skirmishlang.analysis.simulation.stopping import (
    Look,
    changes_are_within,
    looks_at_a_change,
    looks_at_shares,
    next_look,
    shares_are_within,
)
from skirmishlang.analysis.simulation.summary import Summary, summarise
from skirmishlang.analysis.simulation.tally import DRAW, UNFINISHED, CaseTally, Findings
from skirmishlang.analysis.statistics import DOUBT
from skirmishlang.battle.battle import MAX_TURNS, Battle
from skirmishlang.diagnostics import error
from skirmishlang.names import key_of, listed

__all__ = ["ENDLESS", "Case", "Simulation"]

ENDLESS = 10**9  # So many battles leave it to `within` when to stop.


class Simulation(Experiment):
    """With `within`, it stops before `battles` once every share is known so closely.

    If the second of two cases is `compared` with the first, that is asked of the changes.
    """

    def __init__(
        self,
        cases: Sequence[Case],
        battles: int,
        seed: int,
        bots: Mapping[str, str] | None = None,
        max_turns: int = MAX_TURNS,
        *,
        within: float | None = None,
        compared: bool = False,
        measures: Sequence[str] = (),
    ) -> None:
        super().__init__(cases, seed, bots, max_turns, measures)
        self.within, self.compared = within, compared
        if compared:
            _check_the_sides(*(each.battle for each in self.tables.tables))
        self.tallies = tuple(CaseTally() for _ in cases)
        self._looks = [Look(battles, DOUBT)]
        if within is not None:
            self._looks = (looks_at_a_change if compared else looks_at_shares)(within)
        self.seeds = range(self.first_seed, self.first_seed + min(battles, self._looks[-1].battles))
        self._doubter = Doubter(max_turns, self.first_seed)
        self.round = self._plan()

    @property
    def expected(self) -> int:
        return len(self.seeds)

    @property
    def remaining(self) -> range:
        return self.seeds[self.played :]

    @property
    def findings(self) -> Findings:
        return Findings(self.tallies, self.played, self._warnings, self.faults)

    @property
    def doubt(self) -> float:
        return next_look(self._looks, self.played).doubt

    @property
    def is_sure(self) -> bool:
        """Whether it has got to be `within` what was asked."""
        played, doubt, within = self.played, self.doubt, self.within
        if within is None or not played:
            return False
        results = {DRAW, UNFINISHED}.union(*(each.results for each in self.tallies))
        if self.compared:
            return changes_are_within(map(self.tallies[1].moves, results), played, doubt, within)
        counts = [tally.results[result] for tally in self.tallies for result in results]
        return shares_are_within(counts, played, doubt, within)

    def _plan(self) -> list[Batch]:
        if not self.remaining or self.is_sure:
            return []
        seeds = self.seeds[self.played : next_look(self._looks, self.played + 1).battles]
        return [Batch(tuple(range(len(self.cases))), seeds)]

    def _count(self, batch: Batch, findings: Findings) -> None:
        # This is one new value, so that Ctrl-C never finds the counts half added.
        self.tallies = tuple(a + b for a, b in zip(self.tallies, findings.tallies, strict=True))

    def summaries(self) -> list[Summary]:
        """One for each case."""
        parts = zip(self.cases, self.tallies, self.tables.tables, strict=True)
        return [
            summarise(case.label, case.command, tally, table, self.doubt)
            for case, tally, table in parts
        ]

    def caveats(self, compared: bool = False) -> list[Caveat]:
        """The grave ones come first."""
        if not self.played:
            return []
        games = [each.game for each in self.cases]
        played = list(zip(games, self.tables.tables, self.tallies, strict=True))
        if compared or self.compared:
            found = [*on_the_change(games[0], *played[1]), *self._doubter.of(played[1:])]
        else:
            found = [*on_the_sweep(self.tallies), *self._doubter.of(played)]
        found += self._doubter.of_endings(self.cases, self.tallies)
        return sorted(found, key=lambda each: not each.is_grave)


def _check_the_sides(before: Battle, after: Battle) -> None:
    """House rules may add a side, but results are compared side by side."""
    was, now = ([each.name for each in battle.board.sides] for battle in (before, after))
    if any(key_of(a) != key_of(b) for a, b in zip(was, now, strict=False)):
        message = f"this has the sides {listed(now)}, so it is no version of one with {listed(was)}"
        advice = "compare versions of one scenario, with its sides in the same order"
        raise error("other-sides", message, after.scenario.span, advice)
