"""Which rules are fitted: those asked for, or all that suit the data."""

from collections.abc import Iterable, Mapping
from typing import Any

from ca_mesa.domains import ParameterError, as_name, check_names, refuse
from ca_mesa.fitting.candidates import LEARNING_RULES, Candidate, learning_rule
from ca_mesa.fitting.sample import Sample
from ca_mesa.herding.library import LIBRARY
from ca_mesa.herding.populations import ChooserChoice, kind_made_by

PAPERS_CHOOSER = "noisy_bayesian"
_ALONE = {"alone": "conformist", "bayesian_alone": PAPERS_CHOOSER}  # each, seeing nobody
_USUAL = ("reinforcement", "endogenous", "roth_erev", "ewa")
_USUAL_IF_SOCIAL = (PAPERS_CHOOSER, "bayesian_alone", "conformist", "alone")


def chosen_models(
    rules: Any, sample: Sample, fixed: Mapping[str, float]
) -> tuple[list[Candidate], list[str]]:
    """The models, and why any of the usual ones is left out. One that was asked for never is."""
    asked = list(rules) if isinstance(rules, Iterable) and not isinstance(rules, str) else [rules]
    models, left_out = [], []
    if rules is not None and asked:
        models = [model_of(rule, sample, fixed) for rule in dict.fromkeys(map(_cleaned, asked))]
    else:
        for rule in _usual(sample):
            try:
                models.append(model_of(rule, sample, fixed))
            except ParameterError as error:
                if error.field != "rules":
                    raise
                left_out.append(f"Not fitted: {rule} {error.reason}.")
    names = ["uniform", "inertia", *(model.name for model in models)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise refuse("rules", twice[0], "is the name of two rules; rename one class")
    check_names(fixed, {name for m in models for name in (*m.free, *m.held)}, "parameter in fixed")
    return models, left_out


def model_of(rule: Any, sample: Sample, fixed: Mapping[str, float]) -> Candidate:
    """``rule`` is a name, spelt exactly, or a chooser class."""
    if rule in LEARNING_RULES:
        return learning_rule(rule, sample, fixed)
    from ca_mesa.fitting.choosers import chooser_model  # slow to import

    kind = kind_made_by(_ALONE.get(rule, rule))
    name = rule if isinstance(rule, str) else kind.name
    return chooser_model(name, kind, sample, fixed, alone=rule in _ALONE)


def _usual(sample: Sample) -> tuple[str, ...]:
    if sample.seen is None:
        return _USUAL
    return (*_USUAL_IF_SOCIAL, *["chart_follower"] * (sample.seen.chart is not None))


def _cleaned(rule: Any) -> Any:
    if isinstance(rule, str) and ".py:" not in rule:
        check_names([as_name(rule)], [*LEARNING_RULES, *_ALONE, *LIBRARY], "rule")
        return as_name(rule)
    if not (isinstance(rule, str) or hasattr(rule, "_is_bayesian")):
        raise refuse("rules", rule, "must be names, subclasses of Chooser, or FILE.py:CLASS")
    return ChooserChoice().clean("rules", rule)
