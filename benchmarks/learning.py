"""Sweeps of the learning models at their usual sizes, on one core, against plain Mesa."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.baselines import plain_learning
from benchmarks.timing import Row, seconds_per_unit
from ca_mesa import sweep


def _swept(model: str, size: int, fixed: dict[str, Any]) -> int:
    design = {"model": model, "replicates": 500, "fixed": fixed}
    return size * sweep(design, workers=1, progress=False)["rounds"].sum()


def _plain(make: Any) -> int:
    model = make()
    for _ in range(1000):
        model.step()
    return 1000 * len(model.agents)


def rows() -> Iterator[Row]:
    pairs = {
        rule: (
            partial(_swept, "learning", 100, {"rule": rule}),
            partial(plain_learning.Learning, rule),
        )
        for rule in ("reinforcement", "roth_erev", "ewa")
    }
    pairs["contagion"] = partial(_swept, "contagion", 400, {}), plain_learning.Contagion
    for name, (ours, make) in pairs.items():
        timings = seconds_per_unit(ours, partial(_plain, make), repeats=3)
        yield Row(f"`{name}`", "ns an agent-round", *(1e9 * t for t in timings), goal=100)
