"""Everything that the paper ran, at its own run counts, as one table."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ca_mesa.experiments.results import Results
from ca_mesa.studies.runner import Runner

KS = (2, 4, 8, 16, 32, 64)
COMMON_EPSILONS = (*(step / 20 for step in range(20)), 0.99)
PRIVATE_EPSILONS = tuple(step / 20 for step in range(11))
FAVOURITE = {"k": 2, "rationality": "common", "epsilon": 0.95}
SETTINGS = {  # Table C1: n_high, p_low, p_high
    "paper": (5, 3 / 4, 4 / 5),
    "RC0": (10, 3 / 4, 4 / 5),
    "RC1a": (5, 1 / 3, 2 / 5),
    "RC1b": (10, 1 / 3, 2 / 5),
    "RC2a": (5, 3 / 5, 4 / 5),
    "RC2b": (10, 3 / 5, 4 / 5),
    "RC3a": (5, 1 / 5, 2 / 5),
    "RC3b": (10, 1 / 5, 2 / 5),
}
LONG_HERD = 100  # rounds with a majority on one low object: our reading of "temporary herding"
VERY_COSTLY = 1000

_SETTING = ("n_high", "p_low", "p_high")
_TRACED = {
    "history": ["false_stay_rate"],
    "history_at": [*range(1, 500), *np.geomspace(500, 1e6, 250).round().astype(int).tolist()],
}


@dataclass(frozen=True)
class Data:
    """The paper's runs, and the histories of those that have them."""

    runs: pd.DataFrame
    traces: pd.DataFrame  # the false-stayer rate: rows of `runs` x rounds


def gather(runner: Runner) -> Data:
    """Make the runs, and add the columns that the claims need."""
    cases = [dict(zip(_SETTING, values, strict=True)) for values in SETTINGS.values()]
    sweeps = {
        "optimal": runner.sweep("optimal", replicates=100, cases=cases, grid={"k": KS}, **_TRACED),
        "favourite": runner.sweep("favourite", replicates=100, fixed=FAVOURITE, **_TRACED),
    }
    for name, epsilons in (("common", COMMON_EPSILONS), ("private", PRIVATE_EPSILONS)):
        grid = {"k": KS, "epsilon": epsilons}
        sweeps[name] = runner.sweep(name, replicates=20, fixed={"rationality": name}, grid=grid)
    runs = pd.concat(
        [r.runs.assign(experiment=name) for name, r in sweeps.items()], ignore_index=True
    )
    traces = pd.concat(
        [_traces(sweeps["optimal"]), _traces(sweeps["favourite"])], ignore_index=True
    )
    traces = traces.sort_index(axis="columns")
    return Data(_with_derived_columns(runs, traces), traces)


def _traces(results: Results) -> pd.DataFrame:
    """Filled a piece at a time: as one long table, 25 times the runs would take gigabytes."""
    keys = pd.MultiIndex.from_frame(results.runs[["cell", "replicate"]])
    rounds = pd.Index(results.design["history_at"])
    rates = np.full((len(keys), len(rounds)), np.nan)
    for piece in results.history_pieces():
        rows = keys.get_indexer(pd.MultiIndex.from_frame(piece[["cell", "replicate"]]))
        rates[rows, rounds.get_indexer(piece["round"])] = piece["false_stay_rate"]
    return pd.DataFrame(rates, columns=rounds)


def _with_derived_columns(runs: pd.DataFrame, traces: pd.DataFrame) -> pd.DataFrame:
    names = {values: name for name, values in SETTINGS.items()}
    cost, n_wrong = (
        runs["total_search_cost"],
        (runs["n_choosers"] * (1 - runs["share_high"])).round(),
    )
    smooth = FAVOURITE["epsilon"] <= traces.T.rolling(9, center=True).mean().T
    return runs.assign(
        setting=[names[values] for values in runs[list(_SETTING)].itertuples(index=False)],
        some_wrong=n_wrong > 0,
        wrong_if_any=n_wrong.where(n_wrong > 0),
        unanimous=runs["all_high"] | runs["all_low"],
        long_herd=runs["low_majority_rounds"] >= LONG_HERD,
        very_costly=cost > VERY_COSTLY,
        off_the_axis=cost > np.select([runs["k"] <= 8, runs["k"] <= 32], [350, 8000], 20_000),
        cost_if_all_high=cost.where(runs["all_high"]),
        rate_to_100=traces.loc[:, :100].mean(axis="columns"),
        rate_to_500=traces.loc[:, :500].mean(axis="columns"),
        rate_near_500=traces.loc[:, 450:550].mean(axis="columns"),
        rate_near_2000=traces.loc[:, 1500:2500].mean(axis="columns"),
        round_of_95=smooth.idxmax(axis="columns").where(smooth.any(axis="columns")),
    )
