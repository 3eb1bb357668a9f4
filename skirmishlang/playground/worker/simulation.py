"""An experiment that several workers share. Each plays batches of seeds, and one counts them."""

from __future__ import annotations

import pickle
from base64 import b64decode, b64encode
from functools import lru_cache
from typing import Any

from attrs import evolve

from skirmishlang.analysis.simulation.batches import Batch, Briefing, CaseTables
from skirmishlang.analysis.simulation.experiment import Experiment
from skirmishlang.analysis.simulation.tally import Findings
from skirmishlang.playground.worker import experiments
from skirmishlang.playground.worker.jobs import seed_in
from skirmishlang.playground.worker.mistakes import as_shown
from skirmishlang.playground.worker.work import Json, Work


def play_batch(briefing: str, batch: str, start: int, stop: int) -> Json:
    """These battles of a batch. `findings` is for `Scorer.count`, in another worker."""
    whole: Batch = _unpacked(batch)
    findings = _laid_out(briefing).play(evolve(whole, seeds=whole.seeds[start:stop]))
    return {"findings": _packed(findings), "seconds": findings.seconds}


@lru_cache(maxsize=1)
def _laid_out(packed: str) -> CaseTables:
    briefing: Briefing = _unpacked(packed)
    return briefing.lay_out()


def _packed(value: object) -> str:
    return b64encode(pickle.dumps(value)).decode()


def _unpacked(text: str) -> Any:
    # It comes from another of the page's workers, as from a worker process, and never from a file.
    return pickle.loads(b64decode(text))  # noqa: S301


class Scorer:
    """Answers the page's `simulation.` requests."""

    def answer(self, request: str, arguments: Json) -> Any:
        return getattr(self, request)(**arguments)

    def begin(self, work: Work, sort: str, seed: str = "", **terms: Any) -> Json:
        """`terms` are those of the function of experiments.py that `sort` names."""
        self._experiment: Experiment = getattr(experiments, sort)(work, seed_in(seed), **terms)
        self._early: dict[int, Findings] = {}
        self._planned = 0  # The rounds that the page has been given hold so many battles.
        briefing = _packed(self._experiment.briefing)
        return {"seed": str(self._experiment.seed), "briefing": briefing, **self._standing()}

    def count(self, first: int, findings: str) -> Json:
        """Batches count in order, so that the number of workers makes no difference."""
        experiment = self._experiment
        self._early[first] = _unpacked(findings)
        while not experiment.finished and experiment.played in self._early:
            experiment.add(self._early.pop(experiment.played))
        return self._standing()

    def _standing(self) -> Json:
        """`batches` are those of a new round. Each has the number of its `first` battle."""
        experiment, batches = self._experiment, []
        if experiment.played == self._planned and not experiment.finished:
            for each in experiment.round:
                size = {"first": self._planned, "battles": len(each.seeds)}
                batches.append({"batch": _packed(each), "stays_whole": each.stays_whole, **size})
                self._planned += len(each.seeds)
        return {
            "played": experiment.played,
            "expected": experiment.expected,
            "is_finished": experiment.finished,
            "so_far": experiments.so_far(experiment),
            "batches": batches,
        }

    def results(self) -> Json:
        """Of the battles that have been counted."""
        experiment = self._experiment
        return experiments.found_by(experiment) | {
            "played": experiment.played,
            "is_cut_short": bool(experiment.faults) or not experiment.finished,
            "mistakes": as_shown(experiment.diagnostics()),
        }
