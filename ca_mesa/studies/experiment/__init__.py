"""Section 6.1: how large an experiment must be to see the effects of k and clustering."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from ca_mesa.figures.style import legend_below, panels, series_colours
from ca_mesa.studies.claims import METHOD, NEGATIVE, POSITIVE, Claim, verdicts
from ca_mesa.studies.experiment import classes
from ca_mesa.studies.experiment.power import FEWEST, LEVEL, MOST, POWER, TRIALS, groups_needed
from ca_mesa.studies.report import Plot, Report, Section
from ca_mesa.studies.runner import Case, Runner
from ca_mesa.studies.statistics import Of, Sample

SIZES, ROUNDS = (12, 24, 48), (10, 25, 50, 100)
TASKS: dict[str, dict[str, Any]] = {
    "easy": {"n_objects": 9, "n_high": 3, "p_low": 0.3, "p_high": 0.7},
    "paper's": {},
}
RULES: dict[str, dict[str, Any]] = {"bayesian": {}, "conformist": {"chooser_class": "conformist"}}
NETWORKS: dict[str, dict[str, Any]] = {
    "k = 2": {"k": 2},
    "k = 8": {"k": 8},
    "random": {"k": 4},
    "ring": {"k": 4, "network": "ring"},
}
EFFECTS = {"k": ("k = 2", "k = 8"), "clustering": ("random", "ring")}  # control, and treatment
_EXPECTED = (
    ("k", "inequality", "more neighbours raise inequality", POSITIVE),
    ("k", "cost", "more neighbours lower the cost", NEGATIVE),
    ("clustering", "inequality", "clustering lowers inequality", NEGATIVE),
    ("clustering", "cost", "clustering raises the cost", POSITIVE),
    ("clustering", "local_agreement", "clustering makes agreement more local", POSITIVE),
)
_QUESTION = ["task", "rule", "effect", "outcome"]
_METHOD = (
    "The effect of *k* is 8 neighbours against 2, on random regular networks. That of *clustering* "
    "is a ring lattice against a random network, both with k = 4. The *easy* task has 9 objects, "
    "of which 3 succeed with chance 0.7 and the rest with 0.3. The paper's has 20, of which 5 "
    "succeed with 0.8 and the rest with 0.75. Bayesians learn optimally, and conformists have the "
    "library's default parameters. *Inequality* is the Gini among high objects in the last round, "
    "in groups where someone is on one. *Cost* is the share of all choices that were of low "
    "objects. *Local agreement* is how much more often neighbours share an object than strangers "
    "do, in the last round.",
    f"The group is the unit of analysis. {TRIALS:,} experiments of each size are drawn from the "
    f"simulated groups, and *groups* is the number a treatment at which {POWER:.0%} of them pass a "
    f"two-sided t-test at {LEVEL:.0%} with the right sign. It is at least {FEWEST}, and *inf* "
    f"stands for more than {MOST}. With 1,000 simulated groups a treatment, a count of 20 has a "
    "standard error of about 2, and one of 100 about 20. A measure pooled over several rounds may "
    "need fewer groups, and people who differ from each other may need more.",
)


def _difference(effect: str, outcome: str) -> Any:
    control, treatment = (Of("mean", outcome).at(treatment=name) for name in EFFECTS[effect])
    return treatment - control


CLAIMS = tuple(
    Claim(
        "6.1, a conjecture",
        f"In {rule} groups of 24, after 25 rounds of the {task} task, {words}",
        _difference(effect, outcome).at(task=task, rule=rule, size=24, round=25),
        sign,
    )
    for task, rule in itertools.product(TASKS, RULES)
    for effect, outcome, words, sign in _EXPECTED
)


def run(runner: Runner) -> Report:
    """Simulate groups under each treatment, and count how many an experiment needs."""
    groups = runner.compare(
        "groups",
        _cases(),
        replicates=1000,
        fixed={"certainty": None, "max_rounds": ROUNDS[-1]},
        history=["gini", "total_expected_search_cost", "concentration", "local_concentration"],
        history_at=ROUNDS,
    )
    groups = groups.assign(
        inequality=groups["gini"],
        cost=groups["total_expected_search_cost"] / groups["round"],
        local_agreement=groups["local_concentration"] - groups["concentration"],
    )
    designs = pd.DataFrame(_designs(groups, runner.seed))
    possible = designs[designs["groups"] <= MOST].sort_values(["people", "rounds"])
    smallest = possible.drop_duplicates(_QUESTION).sort_index()
    plots = [
        Plot(
            f"The {task} task",
            f"Groups needed for each treatment. A cross means more than {MOST}.",
            _groups_by_rounds,
            (some,),
        )
        for task, some in designs.groupby("task")
    ]
    fewest = (
        "For each question, the design that needs the fewest *people* in both treatments together. "
        f"A question is missing if no design answers it with {MOST} groups a treatment."
    )
    return Report(
        "How large must the experiment be?",
        "Groups, their size and their rounds, for the experiment that the paper proposes.",
        verdicts(CLAIMS, Sample(groups, 0)),
        [
            Section("The smallest designs", [fewest], tables={"smallest": smallest}),
            Section("Every design", plots=plots, tables={"designs": designs}),
            classes.section(runner),
            Section("Method", [*_METHOD, METHOD]),
        ],
    )


def _cases() -> Iterator[Case]:
    for task, rule, size, treatment in itertools.product(TASKS, RULES, SIZES, NETWORKS):
        labels = {"task": task, "rule": rule, "size": size, "treatment": treatment}
        yield labels, TASKS[task] | RULES[rule] | NETWORKS[treatment] | {"n_choosers": size}


def _designs(groups: pd.DataFrame, seed: int) -> Iterator[dict[str, Any]]:
    arms: Any = groups.groupby(["task", "rule", "size", "round", "treatment"])
    for task, rule, (effect, outcome, *_), size, rounds in itertools.product(
        TASKS, RULES, _EXPECTED, SIZES, ROUNDS
    ):
        control, treated = (
            arms.get_group((task, rule, size, rounds, name))[outcome] for name in EFFECTS[effect]
        )
        needed = groups_needed(control, treated, seed)
        yield dict(zip(_QUESTION, (task, rule, effect, outcome), strict=True)) | {
            "size": size,
            "rounds": rounds,
            "control": control.mean(),
            "treated": treated.mean(),
            "groups": needed,
            "people": 2 * size * needed,
        }


def _groups_by_rounds(designs: pd.DataFrame) -> Figure:
    figure, axes = panels(len(RULES), len(_EXPECTED), (11, 5.4), sharex=True, sharey=True)
    for ax, (keys, some) in zip(axes, designs.groupby(_QUESTION, sort=False), strict=True):
        _, rule, effect, outcome = map(str, keys)
        for step, (size, colour) in enumerate(zip(SIZES, series_colours(len(SIZES)), strict=True)):
            needed = some[some["size"] == size].set_index("rounds")["groups"]
            ax.plot(needed, "o-", color=colour, ms=3.5, label=f"groups of {size}")
            beyond = needed.index[needed == math.inf]
            ax.plot(beyond, [MOST * 1.2 ** (step + 1)] * len(beyond), "x", color=colour, ms=5)
        ax.set_title(f"{effect} on {outcome.replace('_', ' ')}", fontsize=9)
        ax.set(xscale="log", yscale="log", ylim=(3.3, 2 * MOST))
        ax.set_xticks(ROUNDS, map(str, ROUNDS))
        ax.set_yticks((FEWEST, 10, 30, MOST), map(str, (FEWEST, 10, 30, MOST)))
        ax.minorticks_off()
        if ax.get_subplotspec().is_first_col():
            ax.set_ylabel(f"Groups needed: {rule}")
        if ax.get_subplotspec().is_last_row():
            ax.set_xlabel("Rounds")
    legend_below(figure, axes[0])
    return figure
