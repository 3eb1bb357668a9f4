"""Workers on other machines, through a Dask scheduler."""

from __future__ import annotations

import logging
import threading
import warnings
from contextlib import suppress
from importlib.metadata import version
from itertools import count
from time import monotonic
from typing import Any

from skirmishlang.analysis.simulation.batches import Batch, Briefing, CaseTables
from skirmishlang.analysis.simulation.tally import Findings
from skirmishlang.diagnostics import SkirmishError, error, whole_file

SECONDS_TO_CONNECT = 5.0
SECONDS_WITHOUT_WORKERS = 30.0
_SECONDS_BETWEEN_ROLL_CALLS = 1.0
_SECONDS_TO_WAIT = 0.25
_BATCHES_TO_A_WORKER = 3  # With several in hand, no worker waits on the network.

_one_at_a_time = threading.Lock()  # the threads of a worker share its tables
_laid_out: list[tuple[Briefing, CaseTables]] = []


class Cluster:
    def __init__(self, briefing: Briefing, address: str) -> None:
        self.briefing, self.address = briefing, address
        self.size = _BATCHES_TO_A_WORKER
        self._version = version("skirmishlang")
        self._sent: dict[Any, Batch] = {}
        self._ranks = count(0, -1)
        self._client = self._connect()
        self._roll_called, self._had_workers = float("-inf"), monotonic()

    def _connect(self) -> Any:
        try:
            from distributed import Client
        except ImportError:
            advice = 'install it with: pip install "skirmishlang[cluster]"'
            raise _trouble("--cluster needs Dask, which is not installed", advice) from None
        # We report the client's failures ourselves.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        connect: Any = Client
        with suppress(OSError, ValueError, TypeError, RuntimeError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if self.address.strip():
                return connect(self.address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        advice = "give the address that `dask scheduler` prints when it starts"
        raise _trouble(f"no Dask scheduler answers at {self.address!r}", advice)

    def send(self, batch: Batch) -> None:
        try:
            # Earlier batches go first, since later ones cannot be counted before them.
            future = self._client.submit(
                _play, self._version, self.briefing, batch, pure=False, priority=next(self._ranks)
            )
        except Exception as failure:
            raise self._failed(failure) from None
        self._sent[future] = batch

    def receive(self) -> list[tuple[Batch, Findings]]:
        from distributed import wait

        await_first: Any = wait
        try:
            self._call_the_roll()
            with self._client.as_current(), suppress(TimeoutError):
                await_first(list(self._sent), _SECONDS_TO_WAIT, "FIRST_COMPLETED")
            ready = [future for future in self._sent if future.done()]
            batches = self._client.gather(ready)
        except SkirmishError:
            raise
        except Exception as failure:
            raise self._failed(failure) from None
        return [(self._sent.pop(each), batch) for each, batch in zip(ready, batches, strict=True)]

    def _call_the_roll(self) -> None:
        now = monotonic()
        if now - self._roll_called < _SECONDS_BETWEEN_ROLL_CALLS:
            return
        self._roll_called = now
        if workers := len(self._client.nthreads()):
            self.size, self._had_workers = workers * _BATCHES_TO_A_WORKER, now
        elif now - self._had_workers > SECONDS_WITHOUT_WORKERS:
            advice = f"start some with: dask worker {self.address} --nworkers auto --nthreads 1"
            raise _trouble(f"the scheduler at {self.address} has no workers", advice)

    def _failed(self, failure: Exception) -> SkirmishError:
        reason = str(failure).strip().partition("\n")[0] or type(failure).__name__
        advice = (
            "check that the scheduler is still running, and that it and every worker have "
            f"skirmishlang {self._version}"
        )
        return _trouble(f"the cluster at {self.address} could not go on ({reason})", advice)

    def close(self) -> None:
        with suppress(Exception):  # The cluster may be gone already.
            self._client.close(timeout=SECONDS_TO_CONNECT)


def _trouble(message: str, advice: str) -> SkirmishError:
    return error("cluster", message, whole_file("--cluster"), advice)


def _play(wanted: str, briefing: Briefing, batch: Batch) -> Findings:
    """Runs on a worker. Another version might fight other battles from the same seeds."""
    with _one_at_a_time:
        if not _laid_out or _laid_out[0][0] != briefing:
            if (found := version("skirmishlang")) != wanted:
                raise RuntimeError(f"a worker has skirmishlang {found}")
            _laid_out[:] = [(briefing, briefing.lay_out())]
        return _laid_out[0][1].play(batch)
