"""What we expected of each rule. These were written down before the study was first run."""

from ca_mesa.studies.claims import NEGATIVE, POSITIVE, Claim, Within
from ca_mesa.studies.rivals.experiments import NEWCOMERS, WATCHERS
from ca_mesa.studies.statistics import Of, Statistic

_gini, _quality = (
    Of("mean", "gini").at(part="alone"),
    Of("mean", "quality_correlation").at(part="alone"),
)
_cost, _typical_cost = Of("mean", "cost").at(part="alone"), Of("median", "cost").at(part="alone")
_bad_herd, _gain = Of("share", "bad_herd").at(part="alone"), Of("mean", "gain").at(part="mixed")
_LEARNERS = [rule for rule in WATCHERS if rule != "copier"]


def _many_less_few(statistic: Statistic, rule: str) -> Statistic:
    return (statistic.at(k=64) - statistic.at(k=2)).at(rule=rule)


def _less_bayesians(statistic: Statistic, rule: str, k: int) -> Statistic:
    return (statistic.at(rule=rule) - statistic.at(rule="bayesian")).at(k=k)


# fmt: off
CLAIMS = (
    *(Claim("any copying", f"{rule}: inequality is higher at k = 64 than at 2", _many_less_few(_gini, rule), POSITIVE) for rule in WATCHERS),
    *(Claim("any copying", f"{rule}: bad herds are likelier at k = 64 than at 2", _many_less_few(_bad_herd, rule), POSITIVE) for rule in WATCHERS if rule != "results_seen"),
    *(Claim("any copying", f"{rule}: at k = 64, inequality is within 0.1 of the Bayesians', or higher", _less_bayesians(_gini, rule, 64), Within(least=-0.1)) for rule in ("copier", "chart_follower", "conformist")),
    *(Claim("needs learning", f"{rule}: the typical cost is lower at k = 64 than at 2", _many_less_few(_typical_cost, rule), NEGATIVE) for rule in _LEARNERS),
    *(Claim("needs learning", f"{rule}: at k = 8, the cost is that of choosing blindly", _cost.at(rule=rule, k=8), Within(0.65, 0.85)) for rule in ("copier", "chart_follower")),
    *(Claim("needs learning", f"{rule}: at k = 8, share follows quality less than among Bayesians", _less_bayesians(_quality, rule, 8), NEGATIVE) for rule in ("copier", "chart_follower")),
    *(Claim("needs rationality", f"{rule}: at k = 8, the cost is higher than the Bayesians'", _less_bayesians(_cost, rule, 8), POSITIVE) for rule in ("forgetful", "averager", "conformist")),
    Claim("controls", "results_seen: at k = 64, bad herds are rarer than among Bayesians", _less_bayesians(_bad_herd, "results_seen", 64), NEGATIVE),
    Claim("controls", "thompson: learning alone is more equal than Bayesians are at k = 64", _less_bayesians(_gini, "thompson", 64), NEGATIVE),
    Claim("controls", "literal: at k = 8, the cost is within 0.03 of the Bayesians'", _less_bayesians(_cost, "literal", 8), Within(-0.03, 0.03)),
    *(Claim("newcomers", f"results_seen gains among {rule}", _gain.at(newcomer="results_seen", rule=rule), POSITIVE) for rule in NEWCOMERS if rule != "results_seen"),
    *(Claim("newcomers", f"bayesian gains among {rule}", _gain.at(newcomer="bayesian", rule=rule), POSITIVE) for rule in NEWCOMERS if rule not in ("bayesian", "results_seen")),
    Claim("newcomers", "copier does about as well as the Bayesians that it copies", _gain.at(newcomer="copier", rule="bayesian"), Within(-0.05, 0.05)),
    Claim("newcomers", "thompson loses among bayesian", _gain.at(newcomer="thompson", rule="bayesian"), NEGATIVE),
)
# fmt: on
