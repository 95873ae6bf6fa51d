"""The Model Thinker, chapter 26: its examples, its figures and its claims."""

from ca_mesa.studies.chapter import figures
from ca_mesa.studies.chapter.claims import CLAIMS
from ca_mesa.studies.chapter.experiments import HORIZON, LEARNED, POPULATIONS, gather
from ca_mesa.studies.claims import METHOD, METHOD_FOR_ALWAYS, verdicts
from ca_mesa.studies.report import Plot, Report, Section
from ca_mesa.studies.rule_table import by_rule_and_game, compare_rules
from ca_mesa.studies.runner import Runner
from ca_mesa.studies.statistics import Sample

_READINGS = (
    f"An action counts as *learned* if its chance is over {LEARNED:.0%} after {HORIZON:,} periods "
    "(for replicators, up to 2,000). The chapter's proofs are about the limit, so a run that falls "
    "short may only be slow. A run that never reaches 99% counts its whole length as its time. "
    "Our copy of the chapter lacks its formulas and figures: Figure 26.2's gamma, the floor under "
    "the weights and the Culture/Strategy payoffs are reconstructions."
)


def run(runner: Runner) -> Report:
    """Run the chapter's examples, draw its figures, and judge its claims."""
    runs = gather(runner)
    rules = compare_rules(
        seed=runner.seed, _run=lambda design: runner.sweep("rules", **design).runs
    )
    in_groups = runs[runs["experiment"].isin(["pairs", "generous", "spiteful"])]
    learned = in_groups.groupby(["game", "rule", "n_learners", "gamma"], dropna=False)
    details = learned[["first_share", "learned_first", "learned_second"]].mean().astype(float)
    spreading = runs.loc[runs["experiment"].isin(POPULATIONS), ["experiment", "r0", "share"]]
    seed = (runner.seed,)
    guzzler = [
        Plot("Figure 26.2", "Four pairs of reinforcement learners.", figures.reinforcement, seed),
        Plot(
            "Figure 26.3", "Four runs of the replicator with 100 players.", figures.replicator, seed
        ),
    ]
    culture = Plot(
        "Culture and strategy",
        "Left: 400 people with equal mean contacts, of whom 5% buy in. Right: the threshold.",
        figures.culture,
        (spreading,),
    )
    table = Plot(
        "Rules by games",
        "Runs that end with most play efficient, after 1,000 periods at each rule's defaults. "
        "In rock, paper, scissors every outcome is efficient.",
        figures.rules_by_games,
        (by_rule_and_game(rules),),
    )
    return Report(
        "The learning models of The Model Thinker, chapter 26",
        "The chapter's examples and claims, beside ours.",
        verdicts(CLAIMS, Sample(runs, 0)),  # the chapter's claims carry no sampling error
        [
            Section("The Guzzler game", plots=guzzler),
            Section(
                "How often each is learned",
                ["The first action is economy or generous, and the second guzzler or spiteful."],
                tables={"learned": details.reset_index()},
            ),
            Section("Does culture trump strategy?", plots=[culture]),
            Section("Every rule in every game", plots=[table], tables={"rules": rules}),
            Section("Method", [_READINGS, METHOD_FOR_ALWAYS, METHOD]),
        ],
    )
