"""Two ways to find an e0 trajectory that reproduces itself, as models that a sweep can run.

Round t's false-stayer rate depends only on the e0 of earlier rounds. So there is just one such
trajectory, and many populations played in step build it in a single pass.
"""

import dataclasses
import math
from collections.abc import Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import direct
from ca_mesa.compiled.programs import Call, Program
from ca_mesa.domains import OrNone, Real, Whole
from ca_mesa.experiments.models import Model
from ca_mesa.herding.bayesian import trust
from ca_mesa.herding.engine import HerdingEngine
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.simulation import run_checked
from ca_mesa.herding.world import OBSERVE
from ca_mesa.parameters import Settings, parameter

Curve = NDArray[np.float64]
STEPS = 40
_IN_STEP = 40  # populations at once: more would not fit in the processor's cache
_ALL_UNTIL, _FEWEST = 100, 0.05  # later rounds vary less, so only a share of them goes on
_MEANS = ("share_high", "all_low", "total_expected_search_cost")
_FRESH = 1 << 50  # added to a seed, it gives runs that no search has seen


@dataclass(frozen=True, kw_only=True)
class Search(Settings):
    """The settings of one search."""

    k: int = parameter(8, Whole(2, 399), "Neighbours")
    certainty: float | None = parameter(None, OrNone(Real(0, 1, "()")), "The stopping rule")
    horizon: int = parameter(1000, Whole(1, 10**6), "Rounds at most")
    n_runs: int = parameter(1000, Whole(1, 10**6), "Runs that the trajectory is built from")
    n_tests: int = parameter(1000, Whole(1, 10**6), "Fresh runs to test it on")
    first_guess: float = parameter(0.0, Real(0, 1), "The constant e0 that iteration starts from")

    @classmethod
    def checked(cls, **given: Any) -> Self:
        return cls(**cls.cleaned(given))

    def runs(self, seeds: range, trajectory: Any = None) -> Iterator[Parameters]:
        """The herding model's settings for each seed. They are checked once for all."""
        shared = Parameters.checked(
            k=self.k, certainty=self.certainty, max_rounds=self.horizon, rationality="custom"
        )
        for seed in seeds:
            yield dataclasses.replace(shared, run_seed=seed, epsilon0_trajectory=trajectory)


def in_one_pass(p: Search) -> Curve:
    """Build the trajectory round by round, a batch of populations at a time."""
    stayers, failures = [0] * p.horizon, [0] * p.horizon
    seeds = range(p.run_seed, p.run_seed + p.n_runs)
    for first in range(0, p.n_runs, _IN_STEP):
        _play_in_step(p, seeds[first : first + _IN_STEP], stayers, failures)
    return np.array([n / of for n, of in zip(stayers, failures, strict=True) if of])


def _play_in_step(p: Search, seeds: range, stayers: list[int], failures: list[int]) -> None:
    """Add to each round's counts. Their ratio, with the earlier batches in it, is that e0."""
    one, *others = map(HerdingEngine, p.runs(seeds))
    states = [engine.state for engine in (one, *others)]
    act = Program(one.whole_stages(range(OBSERVE)) + one.before(OBSERVE)).run
    observe = Program([*one.turns(OBSERVE, 0, one.state.n_choosers), Call(one.ROUND.finish)]).run
    share_epsilon0 = direct(trust.share_epsilon0)
    for at in range(p.horizon):
        for state in states:
            act(state)
            if failed := state.n_choosers - state.n_successes:
                stayers[at] += round(state.false_stay_rate * failed)
                failures[at] += failed
        epsilon0 = stayers[at] / failures[at]
        for state in states:
            share_epsilon0(state, epsilon0)
            observe(state)
        wanted = math.ceil(len(seeds) * max(_FEWEST, _ALL_UNTIL / (at + 1)))
        if not (states := [state for state in states if not state.stopped][:wanted]):
            return


def iterated(p: Search) -> Curve:
    """The paper's way, damped: move part of the way to the rates that the last guess gave."""
    trajectory, n_runs = np.full(p.horizon, p.first_guess), math.ceil(p.n_runs / STEPS)
    for step in range(STEPS):
        rates = realised(p, trajectory, p.run_seed + step * n_runs, n_runs).rates
        trajectory[: len(rates)] += (rates - trajectory[: len(rates)]) * 4 / (step + 8)
    return trajectory


class Realised(NamedTuple):
    """What runs that follow a trajectory do."""

    rates: Curve  # of false staying, among all failures in a round
    running: Curve  # how many runs reached each round
    means: dict[str, float]


def realised(p: Search, trajectory: Curve, first_seed: int, n_runs: int) -> Realised:
    """Make ``n_runs`` runs that follow the trajectory, from ``first_seed`` on."""
    stayers, failures, running = np.zeros((3, p.horizon))
    means = dict.fromkeys(_MEANS, 0.0)
    # As an array: a tuple would be converted anew for each run.
    for settings in p.runs(range(first_seed, first_seed + n_runs), trajectory.clip(0, 1)):
        run = run_checked(settings, ("false_stay_rate", "search_cost"))
        history, gap = run.history_arrays, settings.p_high - settings.p_low
        failed = 1 - settings.p_high + history["search_cost"] * gap  # equation 5
        stayers[: run.rounds] += np.nan_to_num(history["false_stay_rate"]) * failed
        failures[: run.rounds] += failed
        running[: run.rounds] += 1
        for name in means:
            means[name] += getattr(run, name) / n_runs
    return Realised(stayers[running > 0] / failures[running > 0], running[running > 0], means)


def _build_and_test(history: Any, **settings: Any) -> Any:
    p = Search.checked(**settings)
    trajectory = in_one_pass(p)
    rates, running, means = realised(p, trajectory, p.run_seed + _FRESH, p.n_tests)
    arrays = {
        "round": np.arange(len(rates)) + 1,
        "epsilon0": np.pad(trajectory, (0, len(rates)), "edge")[: len(rates)],
        "realised": rates,
        "running": running,
    }
    outcomes = {"median_rounds": int((running >= p.n_tests / 2).sum()), **means}
    return SimpleNamespace(parameters=p, outcomes=outcomes, history_arrays=arrays)


def _iterate(history: Any, **settings: Any) -> Any:
    p = Search.checked(**settings)
    arrays = {"round": np.arange(p.horizon) + 1, "epsilon0": iterated(p)}
    return SimpleNamespace(parameters=p, outcomes={}, history_arrays=arrays)


_CURVE = {"round": int, "epsilon0": float}
ONE_PASS = Model(
    "equilibrium",
    Search,
    _build_and_test,
    {"median_rounds": int, **dict.fromkeys(_MEANS, float)},
    _CURVE | {"realised": float, "running": float},
)
ITERATION = Model("iteration", Search, _iterate, {}, _CURVE)
