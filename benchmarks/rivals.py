"""The library's choosers at the paper's settings, with k = 8, on one core."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from benchmarks.baselines import plain_mesa, plain_rivals
from benchmarks.herding import CHOOSERS, in_ns, neighbour_table, stepped
from benchmarks.timing import Row, python
from ca_mesa import simulate
from ca_mesa.herding.choosers.explorer import Explorer

ROUNDS = 1000
WITHIN_HALF_AGAIN = 0.667
RIVALS: dict[str, dict[str, float]] = {
    "literal": {},
    "explorer": {"rate": 0.05},
    "results_seen": {},
    "forgetful": {"forgetting": 0.01},
    "averager": {"pull": 0.5},
    "copier": {},
    "chart_follower": {"power": 1.5},  # 1 needs no powers, so it would flatter
    "conformist": {"learning_rate": 0.3, "sensitivity": 5, "social_weight": 0.3, "conformity": 2},
    "thompson": {},
}

COMPILING = """
import sys, time
from ca_mesa import Chooser, simulate
simulate(max_rounds=1)
start = time.perf_counter()
simulate(chooser_class=sys.argv[1], max_rounds=1)
print(time.perf_counter() - start)
"""


class PythonExplorer(Explorer):
    """The same class, since ``compiled=True`` is not inherited."""


def _simulated(chooser_class: Any, rounds: int, **own: Any) -> int:
    simulate(chooser_class=chooser_class, certainty=None, max_rounds=rounds, run_seed=1, **own)
    return rounds * CHOOSERS


def _against_loops(path: str, name: str, loops: Any, **own: Any) -> Row:
    neighbours = neighbour_table(8)
    numbers = {key: np.float64(value) for key, value in own.items()}

    def baseline() -> int:
        loops(neighbours, ROUNDS, **numbers)
        return ROUNDS * CHOOSERS

    ours = partial(_simulated, name, ROUNDS, **own)
    return in_ns(f"{path}, against compiled loops", ours, baseline, WITHIN_HALF_AGAIN)


def _seconds_to_compile(name: str, cache: Path) -> float:
    with mock.patch.dict(os.environ, NUMBA_CACHE_DIR=str(cache)):
        return float(python("-c", COMPILING, name))


def _compiling() -> Iterator[Row]:
    """Each in a new process. A machine's first class also compiles what all classes share."""
    with tempfile.TemporaryDirectory() as folder:
        _seconds_to_compile("bayesian", stock := Path(folder, "stock"))
        for name in ("explorer", "literal"):  # one method of its own, and six
            cache = shutil.copytree(stock, Path(folder, name))
            for when in ("as a machine's first class", "from then on"):
                seconds = _seconds_to_compile(name, cache)
                yield Row(f"compiling `{name}`, {when}", "s", seconds, goal=3)


def rows() -> Iterator[Row]:
    for name, own in RIVALS.items():
        yield _against_loops(f"`{name}`", name, getattr(plain_rivals, name), **own)
    path, powers = "`chart_follower` with a power each", np.linspace(1.1, 1.9, CHOOSERS).tolist()
    yield _against_loops(path, "chart_follower", plain_rivals.unlike_chart_followers, power=powers)

    compiled = partial(_simulated, Explorer, ROUNDS)
    in_python = partial(_simulated, PythonExplorer, ROUNDS)
    yield in_ns("the explorer, against the same class in Python", compiled, in_python, 100)

    def in_mesa() -> int:
        return stepped(plain_mesa.Model(8, plain_mesa.Explorer), ROUNDS)

    yield in_ns("the explorer, against plain Mesa", compiled, in_mesa, 100)
    yield from _compiling()
