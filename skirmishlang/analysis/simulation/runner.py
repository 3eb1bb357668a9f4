"""Plays an experiment to its end, sharing out batches of seeds."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Callable
from contextlib import closing
from time import perf_counter
from typing import Protocol

from skirmishlang.analysis.simulation.batches import Batch
from skirmishlang.analysis.simulation.experiment import Experiment
from skirmishlang.analysis.simulation.tally import Findings

_SECONDS_TO_A_BATCH = 0.2  # long against the cost of sending it, and short against Ctrl-C
_SECONDS_TO_JUDGE_THE_PACE = 0.3
_SECONDS_WORTH_SHARING = 2.0  # a worker takes a while to start
_MOST_HELD_BACK = 500  # batches that wait for an earlier one
_MOST_WORKERS_ON_WINDOWS = 61  # It can wait for no more at once.


class Crew(Protocol):
    """Workers. If one is lost, its batch is played again."""

    @property
    def size(self) -> int:
        """How many batches it can have in hand."""

    def send(self, batch: Batch) -> None: ...

    def receive(self) -> list[tuple[Batch, Findings]]:
        """The batches that are done. It waits, but not for long."""

    def close(self) -> None: ...


def carry_out(
    experiment: Experiment,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Callable[[], object] = lambda: None,
) -> None:
    """Without `jobs` or a `cluster`, it uses every core if there is enough to do.

    After Ctrl-C or an error, the experiment holds its first battles, with none left out.
    """
    crew: Crew
    if cluster is not None:
        from skirmishlang.analysis.simulation.cluster import Cluster

        crew = Cluster(experiment.briefing, cluster)
    else:
        workers = min(workers_for(jobs), experiment.expected - experiment.played)
        if workers <= 1 or jobs is None:
            _play_here(experiment, progress, to_the_end=workers <= 1)
        if experiment.finished:
            return
        from skirmishlang.analysis.simulation.workers import Workers

        crew = Workers(experiment.briefing, experiment.tables, workers)
    with closing(crew):
        _share_out(experiment, crew, progress)


def workers_for(jobs: int | None) -> int:
    wanted = jobs or _cores()
    return min(wanted, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else wanted


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _next_size(size: int, seconds: float) -> int:
    """From the size of a batch and the time that it took."""
    return max(1, min(2 * size, int(size * _SECONDS_TO_A_BATCH / max(seconds, 1e-6))))


def _play_here(experiment: Experiment, progress: Callable[[], object], to_the_end: bool) -> None:
    size, spent, before = 1, 0.0, experiment.played
    while not experiment.finished:
        began = perf_counter()
        experiment.play(size)
        seconds = perf_counter() - began
        size, spent = _next_size(size, seconds), spent + seconds
        progress()
        pace = spent / max(1, experiment.played - before)
        is_long = (experiment.expected - experiment.played) * pace > _SECONDS_WORTH_SHARING
        if not to_the_end and is_long and spent > _SECONDS_TO_JUDGE_THE_PACE:
            return


def _share_out(experiment: Experiment, crew: Crew, progress: Callable[[], object]) -> None:
    """A round is planned only when the last is in, so the plan is the same for any crew."""
    size = 1
    unsent: deque[Batch] = deque()
    sent: deque[Batch] = deque()
    done: dict[Batch, Findings] = {}
    while not experiment.finished:
        if not sent and not unsent:
            unsent.extend(experiment.round)
        while unsent and len(sent) - len(done) < crew.size and len(done) < _MOST_HELD_BACK:
            # Batches shrink toward the end, so that the workers finish together.
            left = sum(len(each.seeds) for each in unsent)
            count = max(1, min(size, left // (2 * crew.size)))
            whole = unsent.popleft()
            batch, rest = whole.split(len(whole.seeds) if whole.stays_whole else count)
            unsent.extendleft(rest)
            sent.append(batch)
            crew.send(batch)
        for batch, findings in crew.receive():
            size, done[batch] = _next_size(len(batch.seeds), findings.seconds), findings
        while not experiment.finished and sent and sent[0] in done:
            experiment.add(done.pop(sent.popleft()))
        progress()
