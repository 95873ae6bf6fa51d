"""A class that nothing was tuned to, through each interface, at the usual size and ten times it."""

import inspect
from collections.abc import Iterator
from functools import partial
from typing import Any

import mesa

from benchmarks.timing import Row, python, seconds_per_unit
from ca_mesa import Chooser, CumulativeAdvantage, per_chooser, per_object, simulate, sweep

ROUNDS, RUNS = 1000, 4
QUALITIES = [0.5 + 0.015 * obj for obj in range(20)]


class Impatient(Chooser, compiled=True, bayesian=False):
    """As in docs/choosers.md."""

    patience: int = 2

    failures = per_chooser(0)
    reputation = per_object(0.0)

    def choose(self) -> None:
        if self.failures >= self.patience:
            self.move_to(self.best_of(self.reputation))

    def reinforce(self) -> None:
        self.failures = 0 if self.success else self.failures + 1

    def observe(self) -> None:
        for other in self.neighbours:
            self.reputation[other.choice] += 1 if other.success else -3


def _simulate(settings: dict[str, Any]) -> None:
    for seed in range(RUNS):
        simulate(run_seed=seed, **settings)


def _batch_run(settings: dict[str, Any]) -> None:
    grid = {name: [value] for name, value in settings.items()} | {"run_seed": range(RUNS)}
    mesa.batch_run(CumulativeAdvantage, grid, max_steps=ROUNDS, display_progress=False)


def _sweep(settings: dict[str, Any]) -> None:
    sweep({"replicates": RUNS, "fixed": settings}, workers=1, progress=False)


def _played(interface: Any, chooser_class: Any, size: int) -> int:
    world = {"qualities": QUALITIES, "certainty": None, "max_rounds": ROUNDS}
    interface({"chooser_class": chooser_class, "n_choosers": size, **world})
    return RUNS * ROUNDS * size


def _command(size: int) -> int:
    chooser = f"{inspect.getfile(Impatient)}:Impatient"
    python("-m", "ca_mesa", "run", "--chooser-class", chooser, "--n-choosers", size)
    return 1


def rows() -> Iterator[Row]:
    for who, chooser_class in (("alone", Impatient), ("a third of a mix", {Impatient: 1 / 3})):
        for interface in (_simulate, _batch_run, _sweep):
            for size in (400, 4000):
                job = partial(_played, interface, chooser_class, size)
                path = f"`{interface.__name__[1:]}`, {who}, {size:,} choosers"
                yield Row(path, "ns a chooser-round", 1e9 * seconds_per_unit(job, repeats=3)[0])
    for size in (400, 4000):
        path = f"`ca-mesa run` with its compiling, {size:,} choosers"
        yield Row(path, "s", *seconds_per_unit(partial(_command, size), repeats=1))
