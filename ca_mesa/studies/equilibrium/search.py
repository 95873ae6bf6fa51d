"""Two ways to find an e0 trajectory that reproduces itself, as a model that a sweep can run.

Round t's false-stayer rate depends only on the e0 of earlier rounds. So there is just one such
trajectory, and many populations played in step build it in a single pass.
"""

import dataclasses
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import direct
from ca_mesa.domains import OrNone, Real, Whole
from ca_mesa.experiments.models import Model
from ca_mesa.herding import rounds
from ca_mesa.herding.interventions import network_of
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.simulation import run_checked
from ca_mesa.herding.start import initial_state
from ca_mesa.parameters import Settings, parameter

Curve = NDArray[np.float64]
STEPS, RUNS_A_STEP = 60, 40
_FULL_ENSEMBLE_UNTIL = 200  # later rounds vary less, and need fewer populations
_MEANS = ("share_high", "all_low", "total_expected_search_cost")
_FRESH = 1 << 50  # added to a seed, it gives runs that no search has seen


@dataclass(frozen=True, kw_only=True)
class Search(Settings):
    k: int = parameter(8, Whole(2, 399), "Neighbours")
    certainty: float | None = parameter(None, OrNone(Real(0, 1, "()")), "The stopping rule")
    horizon: int = parameter(1000, Whole(1, 10**6), "Rounds at most")
    n_runs: int = parameter(1000, Whole(1, 10**6), "Populations to play in step")
    n_tests: int = parameter(2000, Whole(1, 10**6), "Fresh runs to test it on")
    refinements: int = parameter(0, Whole(0, 100), "Damped steps after the pass, of n_tests runs")
    first_guess: float | None = parameter(
        None, OrNone(Real(0, 1)), "Iterate from this constant e0; none builds it in one pass"
    )

    @classmethod
    def checked(cls, **given: Any) -> Self:
        return cls(**cls.cleaned(given))

    def herding(self, seed: int) -> dict[str, Any]:
        shared = {"k": self.k, "certainty": self.certainty, "max_rounds": self.horizon}
        return shared | {
            "rationality": "custom",
            "run_seed": seed,
        }


def in_one_pass(p: Search) -> Curve:
    """In each round, e0 is the rate among all failures of all the populations."""
    states, trajectory = [], []
    for seed in range(p.run_seed, p.run_seed + p.n_runs):
        settings = Parameters.checked(**p.herding(seed))
        states.append(initial_state(settings, network_of(settings)))
    act, observe = direct(rounds.act), direct(rounds.observe_with)
    while states:
        for state in states:
            act(state)
        failures = np.array([state.n_choosers - state.n_successes for state in states])
        rates = np.nan_to_num([state.false_stay_rate for state in states])
        trajectory.append(epsilon0 := float(np.average(rates, weights=failures)))
        for state in states:
            observe(state, epsilon0)
        wanted = p.n_runs * max(0.2, _FULL_ENSEMBLE_UNTIL / len(trajectory))
        states = [state for state in states if not state.finished][: int(wanted) or 1]
    return np.array(trajectory)


def iterated(p: Search, trajectory: Curve, n_steps: int, n_runs: int) -> Curve:
    """The paper's way, damped: move part of the way to the rates that the last guess gave."""
    trajectory = np.pad(trajectory, (0, p.horizon - len(trajectory)), "edge")
    for step in range(n_steps):
        rates = realised(p, trajectory, p.run_seed + p.n_runs + step * n_runs, n_runs).rates
        trajectory[: len(rates)] += (rates - trajectory[: len(rates)]) * 4 / (step + 8)
    return trajectory


class Realised(NamedTuple):
    rates: Curve  # of false staying, among all failures in a round
    running: Curve  # how many runs reached each round
    means: dict[str, float]


def realised(p: Search, trajectory: Curve, first_seed: int, n_runs: int) -> Realised:
    stayers, failures, running = np.zeros((3, p.horizon))
    as_array: Any = trajectory.clip(0, 1)  # a tuple would be converted anew for each run
    shared = dataclasses.replace(Parameters.checked(**p.herding(0)), epsilon0_trajectory=as_array)
    means, gap = dict.fromkeys(_MEANS, 0.0), shared.p_high - shared.p_low
    for seed in range(first_seed, first_seed + n_runs):
        run = run_checked(
            dataclasses.replace(shared, run_seed=seed), ("false_stay_rate", "search_cost")
        )
        history = run.history_arrays
        failed = 1 - shared.p_high + history["search_cost"] * gap  # equation 5
        stayers[: run.rounds] += np.nan_to_num(history["false_stay_rate"]) * failed
        failures[: run.rounds] += failed
        running[: run.rounds] += 1
        for name in means:
            means[name] += getattr(run, name) / n_runs
    return Realised(stayers[running > 0] / failures[running > 0], running[running > 0], means)


def _solve(history: Any, **settings: Any) -> Any:
    p = Search.checked(**settings)
    if p.first_guess is None:
        trajectory = iterated(p, in_one_pass(p), p.refinements, p.n_tests)
    else:
        trajectory = iterated(p, np.array([p.first_guess]), STEPS, RUNS_A_STEP)
    rates, running, means = realised(p, trajectory, p.run_seed + _FRESH, p.n_tests)
    arrays = {
        "round": np.arange(len(rates)) + 1,
        "epsilon0": trajectory[: len(rates)],
        "realised": rates,
        "running": running,
    }
    outcomes = {"median_rounds": int((running >= p.n_tests / 2).sum()), **means}
    return SimpleNamespace(parameters=p, outcomes=outcomes, history_arrays=arrays)


SEARCH = Model(
    "equilibrium",
    Search,
    _solve,
    {"median_rounds": int, **dict.fromkeys(_MEANS, float)},
    {"round": int, "epsilon0": float, "realised": float, "running": float},
)
