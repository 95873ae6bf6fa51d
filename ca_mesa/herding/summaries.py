"""A run in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ca_mesa.herding.parameters import USUAL_CERTAINTY, Parameters
from ca_mesa.herding.populations import STOCK, Mix, kind_made_by

if TYPE_CHECKING:
    from ca_mesa.herding.view import RunView


def setting_in_words(p: Parameters) -> str:
    links = f"k = {p.k}"
    if p.network != "regular":
        name = p.network.replace("_", " ") if isinstance(p.network, str) else p.network.name
        links = f"{name} network" + f", {links}" * (p.k is not None)
    epsilon = f", epsilon = {p.epsilon:g}" if isinstance(p.epsilon, float) else ""
    objects = f"{p.n_objects:,} objects ({p.n_high:,} high)"
    if p.qualities:
        objects = f"{p.n_objects:,} objects of quality {min(p.qualities):g} to {max(p.qualities):g}"
    rules = [f"{p.rationality} rationality{epsilon}"] * any(kind.uses_trust for kind in p.kinds)
    if p.chooser_class != STOCK:
        values = [
            f"{name} = {v:{'' if isinstance(v, bool) else 'g'}}"
            for name, v in p.class_values
            if isinstance(v, int | float)
        ]
        rules[:0] = [population_in_words(p), *values]
    return f"{p.n_choosers:,} choosers, {objects}, {links}, {', '.join(rules)}, seed {p.run_seed}"


def population_in_words(p: Parameters) -> str:
    if isinstance(mix := p.chooser_class, Mix):
        return " and ".join(f"{100 * s:g}% {kind_made_by(m).name}" for m, s in mix.shares)
    return " and ".join(kind.name for kind in p.kinds)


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


def measures_in_words(run: RunView) -> dict[str, str]:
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
    if np.isnan(run.sure_but_wrong):
        rows = {label: value for label, value in rows.items() if "sure but" not in label}
    if p.qualities:
        rows["Gini among all objects"] = f"{run.gini_all:.3f}"
        rows["Share against quality"] = f"rank correlation {run.quality_correlation:.2f}"
    if len(p.kinds) > 1:
        by_kind = zip(p.kinds, run._by_kind()[:, 2], strict=False)
        rows["Expected cost by kind"] = ", ".join(f"{k.name} {cost:,.1f}" for k, cost in by_kind)
    if p.n_deviators:
        rows["Expected cost by group"] = (
            f"deviators {run.deviator_cost:,.1f}, others {run.others_cost:,.1f}"
        )
    return rows
