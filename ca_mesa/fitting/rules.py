"""Which rules are fitted: those asked for, or all that suit the data."""

from collections.abc import Iterable, Mapping
from typing import Any

from ca_mesa.class_files import load_class
from ca_mesa.domains import ParameterError, as_name, check_names, refuse
from ca_mesa.fitting.candidates import LEARNING_RULES, Candidate, learning_rule
from ca_mesa.fitting.choosers import chooser_model, gives_chances
from ca_mesa.fitting.sample import Sample
from ca_mesa.herding.library import LIBRARY
from ca_mesa.herding.populations import kind_made_by

PAPERS_CHOOSER = "noisy_bayesian"
_ALONE = {"bayesian_alone": PAPERS_CHOOSER, "alone": "conformist"}  # each, seeing nobody
_USUAL_UNLESS_SOCIAL = ("reinforcement", "endogenous", "roth_erev", "ewa")


def chosen_models(
    rules: Any, sample: Sample, fixed: Mapping[str, float]
) -> tuple[list[Candidate], list[str]]:
    """The models, and why any of the usual ones is left out. One that was asked for never is."""
    asked = dict.fromkeys(map(_cleaned, _listed(rules)))
    usual = _social_rules() if sample.seen and not asked else _USUAL_UNLESS_SOCIAL
    models, left_out = [], []
    for rule in asked or usual:
        try:
            models.append(model_of(rule, sample, fixed))
        except ParameterError as error:
            if asked or error.field != "rules":
                raise
            left_out.append(f"Not fitted: {rule} {error.reason}.")
    names = ["uniform", "inertia", *(model.name for model in models)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise refuse("rules", twice[0], "is the name of two rules; rename one class")
    check_names(fixed, [name for m in models for name in (*m.free, *m.held)], "parameter in fixed")
    return models, left_out


def model_of(rule: Any, sample: Sample, fixed: Mapping[str, float]) -> Candidate:
    """``rule`` is a name, spelt exactly, or a chooser class."""
    if rule in LEARNING_RULES:
        return learning_rule(rule, sample, fixed)
    kind = kind_made_by(_ALONE.get(rule, rule))
    name = rule if isinstance(rule, str) else kind.name
    return chooser_model(name, kind, sample, fixed, alone=rule in _ALONE)


def _social_rules() -> list[str]:
    """The paper's chooser first, then the library's others, then learning alone."""
    library = (name for name in LIBRARY if gives_chances(kind_made_by(name)))
    return [*dict.fromkeys([PAPERS_CHOOSER, *library]), *_ALONE]


def _listed(rules: Any) -> list[Any]:
    if isinstance(rules, str):
        return [rules] if ".py:" in rules else rules.split(",")
    return list(rules) if isinstance(rules, Iterable) else [] if rules is None else [rules]


def _cleaned(rule: Any) -> Any:
    if isinstance(rule, str) and ".py:" in rule:
        rule = load_class("rules", rule)
    if not isinstance(rule, str):
        if isinstance(rule, type) and hasattr(rule, "move_by_weights"):
            return rule
        raise refuse("rules", rule, "must be names, subclasses of Chooser, or FILE.py:CLASS")
    if (name := as_name(rule)) not in (*LEARNING_RULES, *_ALONE, *LIBRARY):
        try:
            check_names([name], [*LEARNING_RULES, *_social_rules()], "rule")
        except ParameterError as error:
            raise refuse("rules", rule, str(error)) from None
    return name
