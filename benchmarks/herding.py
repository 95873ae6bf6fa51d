"""The herding model at the paper's settings, on one core."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import networkx as nx
import numpy as np

from benchmarks.baselines import plain_compiled, plain_mesa, vectorised_numpy
from benchmarks.timing import Row, seconds_per_unit
from ca_mesa import Chooser, CumulativeAdvantage, simulate

CHOOSERS = plain_compiled.CHOOSERS
PER_CHOOSER_ROUND = "ns a chooser-round"
SEEDS = range(1, 21)


class Explorer(Chooser):
    """As in docs/python.md."""

    def choose(self) -> None:
        if self.draw() < 0.05:
            self.move_to(int(self.draw() * self.model.n_objects))
        else:
            super().choose()


def neighbour_table(k: int, seed: int = 1) -> Any:
    graph = nx.random_regular_graph(k, CHOOSERS, seed=seed)
    return np.array([list(graph[node]) for node in range(CHOOSERS)])


def plain_loops(neighbours: Any, rounds: int = 2000) -> int:
    plain_compiled.simulate(neighbours, rounds)
    return rounds * CHOOSERS


def _plain_numpy(neighbours: Any, rounds: int = 500) -> int:
    vectorised_numpy.simulate(neighbours, rounds, np.random.default_rng(1))
    return rounds * CHOOSERS


def _simulated(k: int) -> int:
    return sum(simulate(k=k, run_seed=seed).rounds for seed in SEEDS) * CHOOSERS


def stepped(model: Any, rounds: int) -> int:
    for _ in range(rounds):
        model.step()
    return rounds * CHOOSERS


def in_ns(path: str, ours: Any, baseline: Any, goal: float | None = None) -> Row:
    timings = (1e9 * seconds for seconds in seconds_per_unit(ours, baseline))
    return Row(path, PER_CHOOSER_ROUND, *timings, goal=goal)


def _short_runs() -> Row:
    setting = {"k": 64, "rationality": "common", "epsilon": 0.5}
    lengths = {seed: simulate(run_seed=seed, **setting).rounds for seed in SEEDS}

    def ours() -> int:
        return len([simulate(run_seed=seed, **setting) for seed in SEEDS])

    def baseline() -> int:
        return len([plain_loops(neighbour_table(64, seed), n) for seed, n in lengths.items()])

    timings = (1e3 * seconds for seconds in seconds_per_unit(ours, baseline))
    return Row("`simulate`, short runs, against compiled loops", "ms a run", *timings, goal=20)


def rows() -> Iterator[Row]:
    for k, goal in ((2, 30), (8, 30), (64, 100)):
        loops = partial(plain_loops, neighbour_table(k))
        yield in_ns(
            f"`simulate`, k = {k}, against compiled loops", partial(_simulated, k), loops, goal
        )
    yield _short_runs()

    ours = partial(_simulated, 8)
    yield in_ns("`simulate` against NumPy", ours, partial(_plain_numpy, neighbour_table(8)))
    plain = partial(stepped, plain_mesa.Model(8), 200)
    yield in_ns("`simulate` against plain Mesa", ours, plain, 1000)
    for path, chooser_class, rounds, goal in (
        ("`model.step()` against plain Mesa", Chooser, 600, 120),
        ("every chooser an explorer, against plain Mesa", Explorer, 200, 1),
    ):
        model = CumulativeAdvantage(chooser_class=chooser_class, certainty=None, run_seed=1)
        yield in_ns(path, partial(stepped, model, rounds), plain, goal)
