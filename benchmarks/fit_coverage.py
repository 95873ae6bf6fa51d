"""How often the 95% intervals of ``fit`` cover the truth, in simulated classes that differ.

    python -m benchmarks.fit_coverage [CLASSES [CASE ...]]

It takes several minutes a case. Each person's parameters are the truth plus normal noise: on the
logit scale for a share, and with half the spread on the log scale for the others. So the truth is
the population's median. Coverage of its mean is shown too.
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ca_mesa.fitting.estimation import Estimation
from ca_mesa.fitting.reading import read_sample
from ca_mesa.fitting.rules import model_of
from ca_mesa.fitting.simulated import simulated_table

WORLD = {"n_objects": 4, "n_high": 1, "p_low": 0.4, "p_high": 0.7, "k": 4}
TRUTHS = {
    "conformist": {"learning_rate": 0.4, "sensitivity": 4, "social_weight": 0.3, "conformity": 2},
    "noisy_bayesian": {"sensitivity": 1.5, "trust": 0.4},
}


class Case(NamedTuple):
    rule: str
    rooms: int
    people: int  # in each room
    rounds: int
    spread_of_people: float
    spread_of_rooms: float


CASES = {
    "bayesians": Case("noisy_bayesian", 1, 30, 25, 0.7, 0),
    "conformists": Case("conformist", 1, 30, 25, 0.7, 0),
    "rooms": Case("noisy_bayesian", 6, 15, 20, 0.5, 0.5),
    "alike": Case("noisy_bayesian", 1, 30, 25, 0, 0),
}


def drawn(case, rng):
    """One room's parameters, with a value for each person."""
    values = {}
    for name, truth in TRUTHS[case.rule].items():
        noise = rng.normal(rng.normal(0, case.spread_of_rooms), case.spread_of_people, case.people)
        values[name] = expit(logit(truth) + noise) if truth < 1 else truth * np.exp(noise / 2)
    return values


def estimates(case, rng):
    tables = []
    for _ in range(case.rooms):
        values = drawn(case, rng)
        if "trust" in values:
            values |= {"rationality": "common", "epsilon": 1 - values.pop("trust")}
        values |= WORLD | {"n_choosers": case.people, "run_seed": int(rng.integers(2**40))}
        tables.append(simulated_table(case.rounds, chooser_class=case.rule, **values))
    sample = read_sample(pd.concat(tables))
    return Estimation(model_of(case.rule, sample, {}), sample).estimates(True)


def main(n_classes=200, *names):
    print(
        "| case | parameter | covers the median | the mean | if taken as alike | not identified |"
    )
    print("| --- " * 6 + "|")
    for name in names or CASES:
        case, rng = CASES[name], np.random.default_rng(1)
        found = pd.DataFrame([row for _ in range(int(n_classes)) for row in estimates(case, rng)])
        population = pd.concat(pd.DataFrame(drawn(case, rng)) for _ in range(2000))
        for parameter, rows in found.groupby("parameter", sort=False):
            median, mean = TRUTHS[case.rule][parameter], population[parameter].mean()
            shares = (
                (rows["low"] <= median) & (median <= rows["high"]),
                (rows["low"] <= mean) & (mean <= rows["high"]),
                (rows["low_if_alike"] <= median) & (median <= rows["high_if_alike"]),
                rows["note"].str.startswith("not identified"),
            )
            cells = " | ".join(f"{share.mean():.1%}" for share in shares)
            print(f"| {name} | {parameter} | {cells} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
