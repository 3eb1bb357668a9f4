"""Worker processes on this machine."""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait

from skirmishlang.analysis.simulation.batches import Briefing
from skirmishlang.analysis.simulation.tally import Findings
from skirmishlang.diagnostics import error, whole_file

# Spawning works on every platform, and is safe in a program that has threads.
_CONTEXT = multiprocessing.get_context("spawn")
_TRIES_AT_A_BATCH = 3
_SECONDS_TO_WAIT = 0.25


class _Worker:
    """Each has a pipe of its own, so that either end notices at once when the other is gone."""

    def __init__(self) -> None:
        self.pipe, far_end = _CONTEXT.Pipe()
        self.process = _CONTEXT.Process(target=_serve, args=(far_end,), daemon=True)
        self.seeds: range | None = None
        self.tries = 0
        self.briefed = False
        with far_end:
            self.process.start()

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers:
    def __init__(self, briefing: Briefing, size: int) -> None:
        self.briefing, self.size = briefing, size
        self._workers: list[_Worker] = []

    def send(self, seeds: range, tries: int = 1) -> None:
        while len(self._workers) < self.size:
            self._hire()
        worker = next(each for each in self._workers if each.seeds is None)
        worker.seeds, worker.tries = seeds, tries
        with suppress(OSError):  # `receive` will find it gone
            if not worker.briefed:
                worker.briefed = True
                worker.pipe.send(self.briefing)
            worker.pipe.send(seeds)

    def _hire(self) -> None:
        try:
            with _ctrl_c_held_back():
                self._workers.append(_Worker())
        except OSError as failure:
            message = f"another worker cannot be started: {failure.strerror}"
            raise error("lost-worker", message, whole_file("--jobs"), "give fewer jobs") from None

    def receive(self) -> list[tuple[range, Findings]]:
        busy = [(each, each.seeds) for each in self._workers if each.seeds is not None]
        ready = wait([worker.pipe for worker, _ in busy], _SECONDS_TO_WAIT)
        done = []
        for worker, seeds in busy:
            if worker.pipe in ready:
                try:
                    done.append((seeds, worker.pipe.recv()))
                    worker.seeds = None
                except (EOFError, OSError):
                    self._replace(worker, seeds)
        return done

    def _replace(self, worker: _Worker, seeds: range) -> None:
        worker.stop()
        self._workers.remove(worker)
        if worker.tries == _TRIES_AT_A_BATCH:
            which = f"seeds {seeds[0]} to {seeds[-1]}" if seeds[1:] else f"seed {seeds[0]}"
            message = f"one worker after another was stopped while it played {which}"
            advice = "the machine may be short of memory; try --jobs 1"
            raise error("lost-worker", message, whole_file("--jobs"), advice)
        self.send(seeds, worker.tries + 1)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A process that starts meanwhile never hears it, even while Python is still starting up."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting this one would let the signal through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    with suppress(EOFError, OSError):
        tables = pipe.recv().lay_out()
        while True:
            pipe.send(tables.play(pipe.recv()))
