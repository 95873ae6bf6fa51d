"""Starting and stopping."""

import os
import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from functools import partial
from unittest import mock

from benchmarks.timing import Row, python, seconds_per_unit
from ca_mesa import simulate


def _command(*arguments: str) -> int:
    python("-m", "ca_mesa", *arguments)
    return 1


def _seconds_to_stop(after: float, **setting: int) -> float:
    start = time.perf_counter()
    threading.Timer(after, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        simulate(certainty=None, max_rounds=10**8, **setting)
    except KeyboardInterrupt:
        return time.perf_counter() - start - after
    raise AssertionError("the run ended before it was interrupted")


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as empty, mock.patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
        first = seconds_per_unit(partial(_command, "run"), repeats=1)
        cached, usage = seconds_per_unit(partial(_command, "run"), partial(_command, "--help"))
    yield Row("`ca-mesa --help`", "s", usage, goal=0.2)
    yield Row("`ca-mesa run`, the first time", "s", *first)
    yield Row("`ca-mesa run`, from then on", "s", cached)
    simulate(max_rounds=1)
    for n_choosers in (400, 2_000_000):
        waits = [_seconds_to_stop(0.1 + 0.6 * i, n_choosers=n_choosers) for i in range(8)]
        yield Row(f"longest wait after Ctrl-C, {n_choosers:,} choosers", "s", max(waits), goal=1)
