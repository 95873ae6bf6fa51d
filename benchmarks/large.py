"""A million choosers with k = 8, each side in a process of its own."""

import sys
import time
from collections.abc import Iterator

from benchmarks.timing import Row, peak_megabytes, python

CHOOSERS, K, ROUNDS = 1_000_000, 8, 50


def _ours() -> float:
    from ca_mesa import simulate

    simulate(max_rounds=1)
    start = time.perf_counter()
    simulate(n_choosers=CHOOSERS, k=K, max_rounds=ROUNDS, run_seed=1)
    return time.perf_counter() - start


def _baseline() -> float:
    """It is handed its graph for nothing."""
    from benchmarks.baselines import plain_compiled
    from ca_mesa.networks.generators import random_regular

    plain_compiled.CHOOSERS = CHOOSERS
    neighbours = random_regular(CHOOSERS, K, 1).watched.nodes.reshape(CHOOSERS, K).astype(int)
    plain_compiled.simulate(neighbours, 1)
    start = time.perf_counter()
    plain_compiled.simulate(neighbours, ROUNDS)
    return time.perf_counter() - start


def rows() -> Iterator[Row]:
    (ours, megabytes), (baseline, _) = (
        map(float, python("-m", __name__, side).split()) for side in ("ours", "baseline")
    )
    path = "first 50 rounds with graph and set-up, against compiled loops"
    yield Row(path, "ns a chooser-round", ours, baseline, goal=3)
    yield Row("peak memory of the process", "MB", megabytes, goal=1000)


if __name__ == "__main__":
    seconds = _ours() if sys.argv[1] == "ours" else _baseline()
    print(seconds / CHOOSERS / ROUNDS * 1e9, peak_megabytes())
