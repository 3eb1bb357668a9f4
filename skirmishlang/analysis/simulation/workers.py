"""Worker processes on this machine."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from skirmishlang.analysis.simulation.batches import Batch, Briefing, CaseTables
from skirmishlang.analysis.simulation.tally import Findings
from skirmishlang.diagnostics import error, whole_file

_TRIES_AT_A_BATCH = 3
_SECONDS_TO_WAIT = 0.25


class _Worker:
    """Each has a pipe of its own, so that either end notices at once when the other is gone."""

    def __init__(self, tables: CaseTables | None, others: Sequence[_Worker]) -> None:
        """With tables, it is a copy of this process. Without, it starts afresh and is briefed."""
        self.pipe, far_end = multiprocessing.Pipe()
        self.process: BaseProcess
        if tables:
            not_its_own = [self.pipe, *(other.pipe for other in others)]
            self.process = multiprocessing.get_context("fork").Process(
                target=_serve, args=(far_end, tables, not_its_own), daemon=True
            )
        else:
            self.process = multiprocessing.get_context("spawn").Process(
                target=_serve, args=(far_end,), daemon=True
            )
        self.batch: Batch | None = None
        self.tries = 0
        self.briefed = tables is not None
        with far_end:
            self.process.start()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers:
    def __init__(self, briefing: Briefing, tables: CaseTables, size: int) -> None:
        self.briefing, self.tables, self.size = briefing, tables, size
        self._workers: list[_Worker] = []

    def send(self, batch: Batch, tries: int = 1) -> None:
        while len(self._workers) < self.size:
            self._hire()
        worker = next(each for each in self._workers if each.batch is None)
        worker.batch, worker.tries = batch, tries
        with suppress(OSError):  # If the worker has died, `receive` will find that out.
            if not worker.briefed:
                worker.briefed = True
                worker.pipe.send(self.briefing)
            worker.pipe.send(batch)

    def _hire(self) -> None:
        try:
            tables = self.tables if _can_fork() else None
            if tables is None and os.name == "posix":
                # If the tracker started later, it would let Ctrl-C in.
                resource_tracker.ensure_running()
            with _ctrl_c_held_back():
                self._workers.append(_Worker(tables, self._workers))
        except OSError as failure:
            message = f"another worker cannot be started: {failure.strerror}"
            raise error("lost-worker", message, whole_file("--jobs"), "give fewer jobs") from None

    def receive(self) -> list[tuple[Batch, Findings]]:
        busy = [(each, each.batch) for each in self._workers if each.batch is not None]
        ready = wait([worker.pipe for worker, _ in busy], _SECONDS_TO_WAIT)
        done = []
        for worker, batch in busy:
            if worker.pipe in ready:
                try:
                    done.append((batch, worker.pipe.recv()))
                    worker.batch = None
                except (EOFError, OSError):
                    self._replace(worker, batch)
        return done

    def _replace(self, worker: _Worker, batch: Batch) -> None:
        worker.stop()
        self._workers.remove(worker)
        if worker.tries == _TRIES_AT_A_BATCH:
            seeds = batch.seeds
            which = f"seeds {seeds[0]} to {seeds[-1]}" if seeds[1:] else f"seed {seeds[0]}"
            message = f"one worker after another was stopped while it played {which}"
            advice = "the machine may be short of memory; try --jobs 1"
            raise error("lost-worker", message, whole_file("--jobs"), advice)
        self.send(batch, worker.tries + 1)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()


def _can_fork() -> bool:
    """A copy is ready at once, but is safe only under Linux, and of a process with one thread."""
    try:
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    except OSError:
        return False


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A process that starts meanwhile never hears it, even while Python is still starting up."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(
    pipe: Connection, tables: CaseTables | None = None, not_its_own: Sequence[Connection] = ()
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    for other in not_its_own:
        # If these stayed open, no worker would notice that the parent had gone.
        other.close()
    with suppress(EOFError, OSError):
        tables = tables or pipe.recv().lay_out()
        while True:
            pipe.send(tables.play(pipe.recv()))
