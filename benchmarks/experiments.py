"""Many runs: batch_run, sweeps and the paper."""

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import mesa

from benchmarks.baselines import plain_mesa
from benchmarks.herding import CHOOSERS, PER_CHOOSER_ROUND, neighbour_table, plain_loops
from benchmarks.timing import Row, python, seconds_per_unit
from ca_mesa import Chooser, CumulativeAdvantage, Design, simulate, sweep
from ca_mesa.experiments.pools import Pool
from ca_mesa.studies.paper.experiments import KS, gather
from ca_mesa.studies.runner import Runner

_PEAK_OF_A_SWEEP = """
import sys, tempfile
from pathlib import Path
from benchmarks.timing import peak_megabytes
from ca_mesa import Design
from ca_mesa.experiments.pools import pool_for
from ca_mesa.experiments.sweeps import fill
design = Design(replicates=int(sys.argv[1]), fixed={"n_choosers": 4, "k": 2, "max_rounds": 2})
with tempfile.TemporaryDirectory() as folder, pool_for(None) as pool:
    fill(Path(folder), design, pool, None)
print(peak_megabytes())
"""


class CollectingBaseline(plain_mesa.Model):
    """``batch_run`` needs a collector. This one has the least that it can."""

    def __init__(self, k: int, run_seed: int) -> None:
        super().__init__(k)
        self.datacollector = mesa.DataCollector({"round": "steps"})

    def step(self) -> None:
        super().step()
        self.datacollector.collect(self)


class Wanderer(Chooser, compiled=True):
    rate: float = 0.05

    def choose(self) -> None:
        if self.draw() < self.rate:
            self.move_to(int(self.draw() * self.model.n_objects))
        else:
            super().choose()


def _batch(model: type, n_runs: int, max_steps: int) -> int:
    settings = {"k": 8, "run_seed": range(n_runs)}
    rows = mesa.batch_run(model, settings, max_steps=max_steps, display_progress=False)
    return sum(row["round"] for row in rows) * CHOOSERS


def _swept(design: Design, workers: int) -> int:
    sweep(design, workers=workers, progress=False)
    return 1


def _looped(design: Design) -> int:
    for cell in range(design.n_cells):
        for replicate in range(design.replicates):
            simulate(run_seed=design.run_seed(cell, replicate), **design.settings(cell))
    return 1


def _paper() -> Row:
    """The baseline is timed per graph and per round at each k, and scaled to the paper's runs."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        runs = gather(Runner(Path(folder), Pool(), seed=1, scale=1)).runs
        ours = time.perf_counter() - start
    baseline = 0.0
    for k in KS:
        jobs = (lambda k=k: len([neighbour_table(k)]), partial(plain_loops, neighbour_table(k)))
        per_graph, per_chooser_round = seconds_per_unit(*jobs)
        rounds = runs.loc[runs["k"] == k, "rounds"]
        baseline += len(rounds) * per_graph + rounds.sum() * CHOOSERS * per_chooser_round
    return Row(f"the paper's {len(runs):,} runs, against compiled loops", "s", ours, baseline, 12)


def rows() -> Iterator[Row]:
    batches = (
        partial(_batch, CumulativeAdvantage, 10, 10**6),
        partial(_batch, CollectingBaseline, 1, 1000),
    )
    timings = (1e9 * seconds for seconds in seconds_per_unit(*batches, repeats=3))
    yield Row("`batch_run`, k = 8, against plain Mesa", PER_CHOOSER_ROUND, *timings, goal=120)

    cases = [{}, {"rationality": "common", "epsilon": 0.5}]
    design = Design(replicates=100, cases=cases, grid={"k": KS})
    jobs = partial(_looped, design), partial(_swept, design, 1), partial(_swept, design, 2)
    loop, one, two = seconds_per_unit(*jobs, repeats=3)
    yield Row("a sweep's time beyond its runs'", "%", 100 * (one / loop - 1), goal=10)
    yield Row("a sweep on two workers, against one", "s", two, one, 1.8)
    fixed = {"chooser_class": Wanderer, "max_rounds": 200}
    design = Design(fixed=fixed, ranges={"rate": [0, 0.2]}, samples=256)
    loop, one = seconds_per_unit(partial(_looped, design), partial(_swept, design, 1), repeats=3)
    yield Row(
        "a sweep's time beyond its runs', over 256 cells of one's own class",
        "%",
        100 * (one / loop - 1),
    )
    yield _paper()
    for n_runs in (100_000, 1_000_000):
        peak = float(python("-c", _PEAK_OF_A_SWEEP, n_runs))
        yield Row(f"peak memory of a sweep of {n_runs:,} runs", "MB", peak)
