"""Set the exact model beside a literal one on probabilities, where the paper and ours differ."""

from ca_mesa.studies.claims import METHOD, METHOD_FOR_SAMPLED, POSITIVE, Claim, Share, verdicts
from ca_mesa.studies.paper.figures import boxes
from ca_mesa.studies.report import Plot, Report, Section
from ca_mesa.studies.runner import Runner
from ca_mesa.studies.statistics import Of, Sample

_PUBLISHED = {32: 0.05, 64: 0.02}
_LEFT_BEHIND = Of("share", "some_wrong")
CLAIMS = (
    *(
        Claim(
            "5.1",
            f"{version.capitalize()}: runs that end with someone on a low object, k = {k}",
            _LEFT_BEHIND.at(version=version, k=k),
            Share(share, 100),
        )
        for version in ("exact", "literal")
        for k, share in _PUBLISHED.items()
    ),
    Claim(
        "our conjecture",
        "Exact log-odds leave someone on a low object more often than probabilities do",
        _LEFT_BEHIND.at(version="exact") - _LEFT_BEHIND.at(version="literal"),
        POSITIVE,
    ),
)


def run(runner: Runner) -> Report:
    """Run the stock chooser and the library's ``literal`` one on the same seeds."""
    cases = [
        ({"version": version, "k": k}, {"chooser_class": rule, "k": k})
        for version, rule in (("exact", "bayesian"), ("literal", "literal"))
        for k in _PUBLISHED
    ]
    runs = runner.compare("versions", cases, replicates=100, paired=True)
    runs["some_wrong"] = runs["share_high"] < 1
    groups = runs.groupby(["k", "version"])
    table = groups.agg(
        runs=("rounds", "size"),
        converged=("converged", "mean"),
        someone_on_low=("some_wrong", "mean"),
        median_rounds=("rounds", "median"),
        longest_run=("rounds", "max"),
        highest_cost=("total_search_cost", "max"),
    )
    costs = {f"{version}\nk = {k}": some["total_search_cost"] for (k, version), some in groups}
    why = (
        "Both versions get the same networks, qualities and draws. The literal one keeps each "
        "belief as a double, which cannot tell log-odds above about 37 apart, so it forgets part "
        "of a herd's evidence. The paper's Figure 4 has axes up to 8,000 at k = 32 and 20,000 at "
        "k = 64. Its code is not public, so a match here suggests a cause and does not prove one."
    )
    plot = Plot("Search costs", "Optimal learning.", boxes, (costs, "total_search_cost", ""))
    return Report(
        "What rounding does to a herd",
        "Optimal learning in exact log-odds, and with equations 1-4 taken literally.",
        verdicts(CLAIMS, Sample(runs, runner.scale)),
        [
            Section("Results", [why], [plot], {"rounding": table.reset_index()}),
            Section("Method", [METHOD, METHOD_FOR_SAMPLED]),
        ],
    )
