"""Fits of simulated social learners, from a DataFrame, once the classes are compiled."""

from collections.abc import Iterator

import numpy as np

from benchmarks.baselines import plain_fit
from benchmarks.timing import Row, seconds_per_unit
from ca_mesa import fit
from ca_mesa.fitting.simulated import simulated_table
from ca_mesa.fitting.trust import fitted_trust

WORLD = {"n_high": 1, "p_low": 0.4, "p_high": 0.7, "k": 4, "run_seed": 1}


def rows() -> Iterator[Row]:
    study = simulated_table(100, chooser_class="conformist", n_choosers=200, n_objects=4, **WORLD)
    trusting = {"chooser_class": "noisy_bayesian", "rationality": "common", "epsilon": 0.6}
    room = simulated_table(25, n_choosers=30, n_objects=9, **trusting, **WORLD)
    stays, leaves = (study.filter(like=name).to_numpy() for name in ("seen_stay", "seen_leave"))
    arrays = [study[name].to_numpy().reshape(100, 200) for name in ("choice", "payoff")]
    peaks = []

    def ours(intervals: bool) -> int:
        models = fit(study, rules="conformist", intervals=intervals).models
        peaks.append(models["log_likelihood"].max())
        return 1

    def plain() -> int:
        peaks.append(plain_fit.maximum(*arrays, (stays + leaves).reshape(100, 200, 4)))
        return 1

    jobs = lambda: ours(False), plain, lambda: ours(True), lambda: bool(fitted_trust(room))
    quick, baseline, whole, debrief = seconds_per_unit(*jobs, repeats=2)
    assert np.ptp(peaks) < 0.01, peaks
    path = "the conformist on 200 people's 100 rounds"
    yield Row(f"{path}: global search and five held-out fits", "s", quick, goal=10)
    yield Row("the same, against one local climb in NumPy and SciPy", "s", quick, baseline)
    yield Row("the same, with intervals", "s", whole)
    yield Row("a debrief's trust, from 30 people's 25 rounds", "s", debrief, goal=2)
