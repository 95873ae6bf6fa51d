"""The paper's numbers and stated trends, each with the statistic that tests it.

Where the paper uses words such as "very close to 1", the range here is our reading of them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ca_mesa.studies.claims import NEGATIVE, POSITIVE, Claim, Share, Within
from ca_mesa.studies.paper.experiments import COMMON_EPSILONS, KS, PRIVATE_EPSILONS, SETTINGS
from ca_mesa.studies.statistics import Across, Of, Statistic

SMALL_KS, LARGE_KS = KS[:3], KS[3:]
EXTREME_GINI = Within(0.6, 1)

gini, share_high = Of("mean", "gini"), Of("mean", "share_high")
cost, median_cost = Of("mean", "total_search_cost"), Of("median", "total_search_cost")
cost_if_all_high = Of("mean", "cost_if_all_high")
all_high, all_low = Of("share", "all_high"), Of("share", "all_low")
long_herd = Of("share", "long_herd")


def _by_k(statistic: Statistic, how: str = "slope", ks: Sequence[int] = KS) -> Statistic:
    return Across(how, statistic, "k", ks)


def _large_minus_small(statistic: Statistic) -> Statistic:
    return statistic.at(k=LARGE_KS) - statistic.at(k=SMALL_KS)


def _claims(source: str, rows: list[tuple[str, Statistic, Any]], **where: Any) -> list[Claim]:
    return [Claim(source, text, statistic.at(**where), said) for text, statistic, said in rows]


def _per_k(text: str, statistic: Statistic, shares: Sequence[float], n: int) -> list[Any]:
    pairs = zip(KS, shares, strict=True)
    return [(f"{text}, k = {k}", statistic.at(k=k), Share(share, n)) for k, share in pairs]


# fmt: off
def optimal() -> list[Claim]:
    """Section 5.1."""
    return _claims("5.1", [
        ("Optimal: the false-stayer rate tends to 1", _by_k(Of("mean", "false_stay_rate"), "least"), Within(0.99, 1)),
        ("Optimal: the false-stayer rate is already high by round 500", _by_k(Of("mean", "rate_near_500"), "least"), Within(0.8, 1)),
        ("Optimal: each larger k lifts the false-stayer rate in the first 100 rounds", _by_k(Of("mean", "rate_to_100"), "least step"), POSITIVE),
        ("Optimal: each larger k lifts the false-stayer rate in the first 500 rounds", _by_k(Of("mean", "rate_to_500"), "least step"), POSITIVE),
        ("Optimal: convergence time rises with k, in the typical run", _by_k(Of("median", "rounds")), POSITIVE),
        ("Optimal: convergence time rises with k, on average", _by_k(Of("mean", "rounds")), POSITIVE),
        ("Optimal: nearly everyone ends on a high object", _by_k(share_high, "least"), Within(0.99, 1)),
        *_per_k("Optimal: runs that end with someone on a low object", Of("share", "some_wrong"), (0, 0.01, 0.01, 0.02, 0.05, 0.02), 100),
        ("Optimal: no more than one or two choosers end on a low object", Of("mean", "wrong_if_any"), Within(1, 2)),
        ("Optimal: no run ends in a herd on low quality", all_low, Share(0, 600)),
        ("Optimal: inequality rises with k", _by_k(gini), POSITIVE),
        ("Optimal: inequality is extreme at k = 64", gini.at(k=64), EXTREME_GINI),
        ("Optimal: search cost falls with k, in the typical run", _by_k(median_cost), NEGATIVE),
        ("Optimal: very costly runs appear from k = 16", _large_minus_small(Of("share", "very_costly")), POSITIVE),
        ("Optimal: costs fit Figure 4's axis of 350, k up to 8", Of("share", "off_the_axis").at(k=SMALL_KS), Share(0, 300)),
        ("Optimal: costs fit Figure 4's axis of 8,000, k = 16 and 32", Of("share", "off_the_axis").at(k=(16, 32)), Share(0, 200)),
        ("Optimal: costs fit Figure 4's axis of 20,000, k = 64", Of("share", "off_the_axis").at(k=64), Share(0, 100)),
        ("Optimal: no temporary herding up to k = 8", long_herd.at(k=SMALL_KS), Share(0, 300)),
        ("Optimal: temporary herding appears from k = 16", _large_minus_small(long_herd), POSITIVE),
    ], experiment="optimal", setting="paper")


def common() -> list[Claim]:
    """Section 5.2 and note 9."""
    def by_epsilon(statistic: Statistic, how: str = "slope", below: float = 1) -> Statistic:
        return Across(how, statistic, "epsilon", [e for e in COMMON_EPSILONS if e < below])

    trusting = [e for e in COMMON_EPSILONS if e < 0.6]
    return _claims("5.2", [
        ("Common: the share on high objects rises with e0, for every k", _by_k(by_epsilon(share_high), "least"), POSITIVE),
        ("Common: the share on high objects rises with k", _by_k(share_high), POSITIVE),
        ("Common: the share on high objects rises at each step from k = 2 to 8", _by_k(share_high, "least step", SMALL_KS), POSITIVE),
        ("Common: below e0 = 0.6, the spread of the share on high objects rises with k", _by_k(by_epsilon(Of("sd", "share_high"), "mean", 0.6)), POSITIVE),
        ("Common: from k = 16, runs split ever more into all high and all low", _by_k(Of("share", "unanimous").at(epsilon=trusting), ks=LARGE_KS), POSITIVE),
        ("Common: all on high objects gets likelier with k", _by_k(all_high), POSITIVE),
        ("Common: herding gets likelier with k", _by_k(all_low), POSITIVE),
        ("Common: inequality falls with e0", by_epsilon(gini), NEGATIVE),
        ("Common: from k = 16, inequality stays high up to e0 = 0.8", _by_k(gini.at(epsilon=COMMON_EPSILONS[:17]), "least", LARGE_KS), EXTREME_GINI),
        ("Common: from k = 16, inequality drops by 0.2 between e0 = 0.8 and 0.99", _by_k(gini.at(epsilon=0.8) - gini.at(epsilon=0.99), "least", LARGE_KS), Within(least=0.2)),
        ("Common: inequality rises with k", _by_k(gini), POSITIVE),
        ("Common: search cost rises with e0", by_epsilon(cost), POSITIVE),
        ("Common: in all-high runs, cost is greater at e0 = 0.99 than below 0.9", cost_if_all_high.at(epsilon=0.99) - cost_if_all_high.at(epsilon=COMMON_EPSILONS[:18]), POSITIVE),
        ("Common: in all-high runs, cost falls with k", _by_k(cost_if_all_high), NEGATIVE),
    ], experiment="common") + _claims("note 9", [
        *_per_k("Common: runs that end in herding", all_low, (0, 0, 0, 0.0262, 0.0714, 0.1238), 420),
        *_per_k("Common: runs that end with all on high objects", all_high, (0.1667, 0.2071, 0.431, 0.8167, 0.8857, 0.8548), 420),
    ], experiment="common")


def private() -> list[Claim]:
    """Sections 5.3 and 6, and note 10."""
    social = PRIVATE_EPSILONS[:-1]

    def beyond_common(statistic: Statistic) -> Statistic:
        return statistic.at(epsilon=social) - statistic.at(experiment="common")

    return _claims("5.3", [
        ("Private: the share on high objects rises with epsilon", Across("slope", share_high, "epsilon", PRIVATE_EPSILONS), POSITIVE),
        ("Private: all on high objects gets likelier with k", _by_k(all_high), POSITIVE),
        ("Private: herding gets likelier with k", _by_k(all_low), POSITIVE),
        ("Private: inequality rises with k", _by_k(gini), POSITIVE),
        ("Private: search cost falls with k, over all runs", _by_k(cost.at(epsilon=social)), NEGATIVE),
        ("Private: from k = 8, search cost falls with k in all-high runs too", _by_k(cost_if_all_high.at(epsilon=social), ks=KS[2:]), NEGATIVE),
        ("Private: more herding than under common knowledge", beyond_common(all_low), POSITIVE),
        ("Private: fewer all-high runs than under common knowledge", beyond_common(all_high), NEGATIVE),
    ], experiment="private") + _claims("6", [
        ("Private: search cost rises with epsilon", Across("slope", cost, "epsilon", PRIVATE_EPSILONS), POSITIVE),
        ("Private: inequality falls with epsilon", Across("slope", gini, "epsilon", PRIVATE_EPSILONS), NEGATIVE),
    ], experiment="private") + _claims("note 10", [
        *_per_k("Private: runs that end in herding", all_low, (0, 0, 0, 0.12, 0.26, 0.39), 200),
        *_per_k("Private: runs that end with all on high objects", all_high, (0, 0, 0.12, 0.59, 0.68, 0.59), 200),
    ], experiment="private", epsilon=social)


def favourite() -> list[Claim]:
    """Section 5.4."""
    def beyond_optimal(statistic: Statistic) -> Statistic:
        return statistic - statistic.at(experiment="optimal", setting="paper")

    return _claims("5.4", [
        ("Common: near e0 = 1, every run ends all high", all_high.at(epsilon=(0.95, 0.99)), Share(1, 240)),
        ("Common: at e0 = 0.99, lower k is cheaper", _by_k(cost.at(epsilon=0.99)), POSITIVE),
        ("Common: at e0 = 0.95, lower k is cheaper", _by_k(cost.at(epsilon=0.95)), POSITIVE),
        ("Common: at e0 = 0.95, k = 2 is cheaper than k = 4", (cost.at(k=2) - cost.at(k=4)).at(epsilon=0.95), NEGATIVE),
        ("Common: near e0 = 1, lower k is more equal", _by_k(gini.at(epsilon=(0.95, 0.99))), POSITIVE),
    ], experiment="common") + _claims("5.4", [
        ("k = 2, e0 = 0.95: every run ends all high", all_high, Share(1, 100)),
        ("k = 2, e0 = 0.95: inequality is low", gini, Within(0, 0.2)),
        ("k = 2, e0 = 0.95: the false-stayer rate grows much as under optimal", beyond_optimal(Of("mean", "rate_to_500")), Within(-0.05, 0.05)),
        ("k = 2, e0 = 0.95: the false-stayer rate is below 0.95 near round 500", Of("mean", "rate_near_500"), Within(most=0.95)),
        ("k = 2, e0 = 0.95: the false-stayer rate passes 0.95 at about round 1,000", Of("median", "round_of_95"), Within(700, 1400)),
        ("k = 2, e0 = 0.95: the false-stayer rate is above 0.95 near round 2,000", Of("mean", "rate_near_2000"), Within(least=0.95)),
        ("k = 2, e0 = 0.95: it converges sooner than optimal", beyond_optimal(Of("mean", "rounds")), NEGATIVE),
        ("k = 2, e0 = 0.95: its search cost is lower than optimal", beyond_optimal(cost), NEGATIVE),
        ("k = 2, e0 = 0.95: its search cost varies less than optimal", beyond_optimal(Of("sd", "total_search_cost")), NEGATIVE),
        ("k = 2, e0 = 0.95: its inequality is lower than optimal", beyond_optimal(gini), NEGATIVE),
        ("k = 2, e0 = 0.95: its inequality varies less than optimal", beyond_optimal(Of("sd", "gini")), NEGATIVE),
    ], experiment="favourite", k=2)


def robustness() -> Iterator[Claim]:
    """Appendix C."""
    def beyond(statistic: Statistic, setting: str) -> Statistic:
        return statistic - statistic.at(setting=setting)

    particular: dict[str, list[tuple[str, Statistic, Any]]] = {
        "RC0": [("more high objects lessen herding", beyond(long_herd, "paper"), NEGATIVE)],
        "RC1a": [
            ("inequality varies more than in the paper's setting", _by_k(beyond(Of("sd", "gini"), "paper"), "mean"), POSITIVE),
            ("search cost varies more than in the paper's setting", _by_k(beyond(Of("sd", "total_search_cost"), "paper"), "mean"), POSITIVE),
        ],
        "RC1b": [("more high objects lessen herding", beyond(long_herd, "RC1a"), NEGATIVE)],
    }
    for name in list(SETTINGS)[1:]:
        herding = ("temporary herding is gone", long_herd, Share(0, 600))
        rows = [
            ("inequality rises with k", _by_k(gini), POSITIVE),
            ("search cost falls with k, in the typical run", _by_k(median_cost), NEGATIVE),
            ("temporary herding rises with k", _large_minus_small(long_herd), POSITIVE) if name in particular else herding,
            *particular.get(name, []),
        ]
        for claim in _claims("Appendix C", rows, experiment="optimal", setting=name):
            yield replace(claim, text=f"{name}: {claim.text}")
# fmt: on


CLAIMS = (*optimal(), *common(), *private(), *favourite(), *robustness())
