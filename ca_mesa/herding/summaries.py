"""A run in words."""

import numpy as np

from ca_mesa.herding.parameters import USUAL_CERTAINTY, Parameters
from ca_mesa.herding.view import RunView
from ca_mesa.runs import in_rows


def setting_in_words(p: Parameters) -> str:
    links = f"k = {p.k}"
    if p.network != "regular":
        name = p.network.replace("_", " ") if isinstance(p.network, str) else p.network.name
        links = f"{name} network" + f", {links}" * (p.k is not None)
    epsilon = f", epsilon = {p.epsilon:g}" if isinstance(p.epsilon, float) else ""
    return (
        f"{p.n_choosers:,} choosers, {p.n_objects:,} objects ({p.n_high:,} high), {links}, "
        f"{p.rationality} rationality{epsilon}, seed {p.run_seed}"
    )


def ending_in_words(run: RunView) -> str:
    p, rounds = run.parameters, f"{run.round:,} round{'s' * (run.round != 1)}"
    if run.converged:
        stop = f"After {rounds} everyone was {100 * (p.certainty or 0):g}% sure"
    elif p.certainty is None:
        stop = f"The run lasted its {rounds}"
    else:
        stop = f"At the limit of {rounds} some were still unsure"
    n_wrong = int(run.counts[~run.is_high].sum())
    if run.all_high:
        where = "everyone was on a high-quality object"
    elif run.all_low:
        where = "everyone had herded on low quality"
    else:
        where = f"{n_wrong:,} of {p.n_choosers:,} were on a low-quality object"
    change = ""
    if (changed := run.changed_object) is not None:
        quality = "high" if run.is_high[changed] else "low"
        change = f" Object {changed} turned {quality} in round {p.change_round:,}."
    return f"{stop}, and {where}.{change}"


def summary(run: RunView) -> str:
    p, top = run.parameters, np.argsort(-run.counts, kind="stable")[:5]
    popular = (
        f"{obj} ({'high' if run.is_high[obj] else 'low'}) {run.shares[obj]:.1%}"
        for obj in top
        if run.counts[obj]
    )
    rows = {
        "On high-quality objects": f"{run.share_high:.1%}",
        f"{100 * (p.certainty or USUAL_CERTAINTY):g}% sure but wrong": f"{run.sure_but_wrong:.1%}",
        "Gini among high objects": "none is chosen" if run.all_low else f"{run.gini:.3f}",
        "Total search cost": f"{run.total_search_cost:,.1f} "
        f"(expected {run.total_expected_search_cost:,.1f})",
        "Peak on one low object": f"{run.peak_low_share:.1%} "
        f"(a majority in {run.low_majority_rounds:,} of the rounds)",
        "Most popular objects": ", ".join(popular),
    }
    if p.n_deviators:
        rows["Expected cost by group"] = (
            f"deviators {run.deviator_cost:,.1f}, others {run.others_cost:,.1f}"
        )
    return in_rows([setting_in_words(p), ending_in_words(run)], rows)
