"""Odd inputs, through each interface. The baseline is the usual setting through the same one."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import mesa

from benchmarks.timing import Row, python, seconds_per_unit
from ca_mesa import CumulativeAdvantage, simulate

ROUNDS = 2000
INPUTS: dict[str, dict[str, Any]] = {
    "4,000 choosers": {"n_choosers": 4000},
    "3 choosers": {"n_choosers": 3, "k": 2},
    "500 objects": {"n_objects": 500, "n_high": 125},
    "k = n - 1": {"k": 399},
    "`p_high` 0.001 above `p_low`": {"p_low": 0.799},
    "an e0 for each chooser": {"rationality": "common", "epsilon": [i / 400 for i in range(400)]},
}
_TEN_TIMES = {"run": "--n-choosers 4000", "learn": "--n-learners 1000", "spread": "--n-people 4000"}


def _simulated(settings: dict[str, Any]) -> int:
    for seed in range(5):
        run = simulate(certainty=None, max_rounds=ROUNDS, run_seed=seed, **settings)
    return 5 * ROUNDS * run.parameters.n_choosers


def _batched(settings: dict[str, Any]) -> int:
    fixed = {name: [value] for name, value in settings.items()} | {"certainty": [None]}
    fixed |= {"max_rounds": ROUNDS, "run_seed": 1}
    mesa.batch_run(CumulativeAdvantage, fixed, max_steps=ROUNDS, display_progress=False)
    return ROUNDS * settings.get("n_choosers", 400)


def _command(line: str) -> int:
    python("-m", "ca_mesa", *line.split())
    return 1


def _row(path: str, job: Any, settings: Any, usual: Any, goal: float | None = None) -> Row:
    timings = seconds_per_unit(partial(job, settings), partial(job, usual), repeats=3)
    return Row(path, "ns a chooser-round", *(1e9 * t for t in timings), goal=goal)


def rows() -> Iterator[Row]:
    for size in (400, 4000):
        regular = {"n_choosers": size}
        hubs = regular | {"network": "scale_free"}
        yield _row(
            f"`simulate`, hubs against as many regular links, {size:,} choosers",
            _simulated,
            hubs,
            regular,
            0.5,
        )
    for name, settings in INPUTS.items():
        yield _row(f"`simulate`, {name}", _simulated, settings, {})
    for name, settings in INPUTS.items():
        yield _row(f"`batch_run`, {name}", _batched, settings, {})
    for command, larger in _TEN_TIMES.items():
        lines = (f"{command} --run-seed 1 {option}" for option in (larger, ""))
        timings = seconds_per_unit(*(partial(_command, line) for line in lines), repeats=2)
        yield Row(f"`ca-mesa {command} {larger}`", "s", *timings)
