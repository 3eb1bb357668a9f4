"""A simulation that several workers share. Each plays batches of seeds, and one counts them."""

from __future__ import annotations

import pickle
from base64 import b64decode, b64encode
from functools import lru_cache
from typing import Any

from attrs import evolve

from skirmishlang.analysis.simulation.simulation import Case, Simulation
from skirmishlang.analysis.simulation.tally import Findings
from skirmishlang.diagnostics import Fault
from skirmishlang.playground.worker.jobs import seed_in
from skirmishlang.playground.worker.mistakes import as_shown
from skirmishlang.playground.worker.work import Json, Work
from skirmishlang.views.simulation.charts import results_page
from skirmishlang.views.simulation.verdicts import Results, describe

_MOST_BATTLES = 1_000_000


def play_batch(work: Work, compare: bool, seed: str, start: int, stop: int) -> Json:
    """The battles of these numbers. `findings` is for `Scorer.count`, in another worker."""
    simulation = _laid_out(work, compare, seed)
    findings = simulation.tables.play(simulation.seeds[start:stop])
    return {"findings": b64encode(pickle.dumps(findings)).decode(), "seconds": findings.seconds}


@lru_cache(maxsize=1)
def _laid_out(work: Work, compare: bool, seed: str) -> Simulation:
    return _simulation(work, compare, _MOST_BATTLES, seed)


def _simulation(work: Work, compare: bool, battles: int, seed: str) -> Simulation:
    """To `compare` is to play the same seeds without and with the house rules that were added."""
    versions = {"": work}
    if compare:
        versions = {"without house rules": evolve(work, house_rules=()), "with house rules": work}
    cases = [Case(each.game, label, command="") for label, each in versions.items()]
    return Simulation(cases, battles, seed_in(seed), compared=compare)


class Scorer:
    """Answers the page's `simulation.` requests."""

    def answer(self, request: str, arguments: Json) -> Any:
        return getattr(self, request)(**arguments)

    def begin(self, work: Work, battles: int, compare: bool = False, seed: str = "") -> str:
        """Gives the seed, which every worker must be told."""
        if not 0 < battles <= _MOST_BATTLES:
            raise Fault("limit", f"give a number of battles from 1 to {_MOST_BATTLES:,}")
        self._simulation = _simulation(work, compare, battles, seed)
        self._early: dict[int, Findings] = {}
        return str(self._simulation.seed)

    def count(self, start: int, findings: str) -> Json:
        """Batches count in order, so that the number of workers makes no difference."""
        simulation = self._simulation
        # It comes from `play_batch` as it would from a worker process, and never from a file.
        self._early[start] = pickle.loads(b64decode(findings))  # noqa: S301
        while not simulation.finished and simulation.played in self._early:
            simulation.add(self._early.pop(simulation.played))
        shares = simulation.summaries()[-1].shares if simulation.played else ()
        return {
            "played": simulation.played,
            "is_finished": simulation.finished,
            "so_far": ", ".join(f"{each.name} {each.count:,}" for each in shares if each.count),
        }

    def results(self) -> Json:
        """Of the battles that have been counted."""
        simulation, played = self._simulation, self._simulation.played
        examples = simulation.summaries()[-1].examples if played else ()
        return {
            "played": played,
            "page": results_page(Results.of(simulation)) if played else None,
            "to_watch": [
                {"words": describe(each), "seed": str(each.seed)}
                for each in examples
                if each.kind == "typical"
            ],
            "mistakes": as_shown(simulation.diagnostics()),
        }
