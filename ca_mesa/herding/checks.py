"""Every reason to refuse the herding model's parameters, and defaults that follow from others."""

from __future__ import annotations

import dataclasses
import math
from typing import TYPE_CHECKING, Any

from ca_mesa.domains import ParameterError, Real, Series, refuse
from ca_mesa.herding.populations import STOCK, ChooserChoice, Mix, kinds_in
from ca_mesa.networks.limits import MAX_LINKS
from ca_mesa.parameters import declarations

if TYPE_CHECKING:
    from ca_mesa.herding.parameters import Parameters

MAX_OBJECTS = 10_000
MAX_BELIEFS = 50_000_000  # choosers x objects
MAX_MEMORY = 200_000_000  # choosers x the numbers that each remembers
MAX_EVIDENCE = 1e9  # nats; twice this still fits in the 64-bit log-odds
MIN_GAP = 1e-6  # keeps one experience thousands of times above the log-odds' resolution
ROUNDS_WITHOUT_BELIEFS = 1_000  # nobody can be sure, so nothing else would end the run

EPSILON_RANGES = {"common": Real(0, 1, "[)"), "private": Real(0, 0.5)}
EPSILONS_USED = {
    "optimal": (),
    "common": ("epsilon",),
    "private": ("epsilon",),
    "custom": ("epsilon0", "epsilon1", "epsilon0_trajectory"),
}
_INTERVENTIONS: dict[str, dict[str, Any]] = {  # what turns each on, and its details' usual values
    "head_start": {"head_start_object": "low", "head_start_share": None},
    "change_round": {"change_object": "leader"},
    "n_deviators": {"deviator_k": None, "deviator_epsilon0": None},
}


def checked(cls: type[Parameters], given: dict[str, Any]) -> Parameters:
    _check_scenario_range(given)
    given["chooser_class"] = ChooserChoice().clean("chooser_class", given.get("chooser_class"))
    values = _with_qualities(cls.shaped(cls.cleaned(given), "n_choosers"))
    values = _with_classes(_with_interventions(values), cls)
    parameters = cls(**values)
    _check_objects(parameters)
    _check_epsilons(parameters)
    _check_interventions(parameters)
    _check_population(parameters)
    _check_size(parameters)
    most_rounds = _most_rounds(parameters)
    if parameters.max_rounds <= most_rounds:
        return parameters
    if "max_rounds" not in given and most_rounds >= (parameters.change_round or 1):
        return dataclasses.replace(parameters, max_rounds=most_rounds)
    reason = f"must be at most {most_rounds:,} with this many neighbours and these chances"
    raise refuse("max_rounds", parameters.max_rounds, f"{reason}, or log-odds could overflow")


def _check_scenario_range(given: dict[str, Any]) -> None:
    scenario = str(given.get("rationality"))
    if allowed := EPSILON_RANGES.get(scenario):
        try:
            domain = Series(allowed, "chooser", or_single=True)
            given["epsilon"] = domain.clean("epsilon", given.get("epsilon"))
        except ParameterError as error:
            raise error.with_context(after=f" under rationality={scenario!r}") from None


def _with_qualities(values: dict[str, Any]) -> dict[str, Any]:
    if (qualities := values.get("qualities")) is None:
        return values
    if not 2 <= (count := len(qualities)) <= MAX_OBJECTS:
        raise refuse("qualities", list(qualities), f"must be 2 to {MAX_OBJECTS:,} numbers")
    if values.get("n_objects", count) != count:
        raise refuse("n_objects", values["n_objects"], f"must be left out, or {count} as qualities")
    return {"n_objects": count, "n_high": _n_best(qualities)} | values


def _n_best(qualities: tuple[float, ...]) -> int:
    """What choosers assume unless they are told: the truth, short of certainty."""
    return min(qualities.count(max(qualities)), len(qualities) - 1)


def _with_classes(values: dict[str, Any], cls: Any) -> dict[str, Any]:
    if values["chooser_class"] == STOCK:
        return values
    declared = cls.declared(values)
    names = [name for name in declared if name not in declarations(cls)]
    given = {name: values.pop(name, None) for name in names}
    values["class_values"] = tuple(
        (name, declared[name].default if value is None else value) for name, value in given.items()
    )
    kinds = kinds_in(values["chooser_class"], values.get("n_choosers", cls.n_choosers))
    if any(kind.has_confidence for kind in kinds):
        return values
    if values.get("certainty") is not None:
        reason = "would be ignored, since these choosers have no beliefs; set max_rounds instead"
        raise refuse("certainty", values["certainty"], reason)
    return {"max_rounds": ROUNDS_WITHOUT_BELIEFS} | values | {"certainty": None}


def _check_population(p: Parameters) -> None:
    """Refuse what no chooser of the run would read."""
    kinds, unread = p.kinds, dict[str, Any]()
    if not any(kind.uses_trust for kind in kinds):
        unread |= {"rationality": "optimal", "deviator_epsilon0": None}
    if not any(kind.is_bayesian for kind in kinds):
        unread["head_start"] = None
    if p.qualities and not any(kind.uses_assumptions for kind in kinds):
        unread |= {"p_low": type(p).p_low, "p_high": type(p).p_high}
        unread["n_high"] = _n_best(p.qualities)
    for name, usual in unread.items():
        if getattr(p, name) != usual:
            names = " and ".join(kind.name for kind in kinds)
            raise refuse(name, getattr(p, name), f"would be ignored by {names}; leave it out")
    for name, value in p.class_values:
        if isinstance(value, tuple) and len(value) != p.n_choosers:
            raise refuse(name, list(value), f"must be one number, or {p.n_choosers}")
    if isinstance(p.chooser_class, Mix):
        p.chooser_class.head_counts(p.n_choosers)


def _check_objects(p: Parameters) -> None:
    if p.n_high >= p.n_objects:
        raise refuse("n_high", p.n_high, f"must be from 1 to n_objects - 1 = {p.n_objects - 1}")
    if p.p_low >= p.p_high:
        raise refuse("p_low", p.p_low, f"must be above 0 and below p_high={p.p_high}")
    if round(p.p_high - p.p_low, 12) < MIN_GAP:
        raise refuse("p_low", p.p_low, f"must be at least {MIN_GAP:g} below p_high={p.p_high}")


def _check_epsilons(p: Parameters) -> None:
    for name in ("epsilon", *EPSILONS_USED["custom"]):
        value = getattr(p, name)
        if value is not None and name not in EPSILONS_USED[p.rationality]:
            users = " or ".join(repr(key) for key, used in EPSILONS_USED.items() if name in used)
            reason = f"rationality={p.rationality!r} would ignore it; leave it out, or use {users}"
            raise refuse(name, value, reason)
        per_chooser = name != "epsilon0_trajectory" and isinstance(value, tuple)
        if per_chooser and len(value) != p.n_choosers:
            reason = f"must be one number, or {p.n_choosers} (one per chooser), not {len(value)}"
            raise refuse(name, list(value), reason)
    followed = p.epsilon0 is None or (isinstance(p.epsilon0, tuple) and None in p.epsilon0)
    if p.epsilon0_trajectory and not followed:
        reason = "epsilon0 would override it; leave epsilon0 as None for those who follow it"
        raise refuse("epsilon0_trajectory", list(p.epsilon0_trajectory), reason)


def _with_interventions(values: dict[str, Any]) -> dict[str, Any]:
    for main, details in _INTERVENTIONS.items():
        is_used = values.get(main) is not None and (main != "n_deviators" or values[main] > 0)
        for name, usual in details.items():
            if values.get(name) is not None and not is_used:
                raise refuse(name, values[name], f"would be ignored without {main}")
            if values.get(name) is None and is_used:
                values[name] = usual
    if values.get("change_round") is not None:
        if values.get("certainty") is not None:
            reason = "must be left out with change_round: all could be sure before they notice"
            raise refuse("certainty", values["certainty"], reason)
        values["certainty"] = None
    return values


def _check_interventions(p: Parameters) -> None:
    limits = {
        "head_start_object": (p.n_objects - 1, "n_objects - 1"),
        "change_object": (p.n_objects - 1, "n_objects - 1"),
        "change_round": (p.max_rounds, "max_rounds"),
        "n_deviators": (p.n_choosers, "n_choosers"),
        "deviator_k": (p.n_choosers - 1, "n_choosers - 1"),
    }
    for name, (most, words) in limits.items():
        if isinstance(value := getattr(p, name), int) and value > most:
            raise refuse(name, value, f"must be at most {words} = {most:,}")
    if isinstance(p.head_start, tuple) and len(p.head_start) != p.n_choosers:
        raise refuse("head_start", list(p.head_start), f"must be one number, or {p.n_choosers}")
    if p.change_round and p.qualities and len(set(p.qualities)) != 2:
        reason = "needs objects of just two qualities, so that one can have the other"
        raise refuse("change_round", p.change_round, reason)
    if p.head_start_object == "low" and p.qualities and len(set(p.qualities)) == 1:
        raise refuse("head_start_object", "low", "must be a number, since all qualities are equal")
    if p.deviator_k and p.n_links(p.n_choosers) > MAX_LINKS:
        raise refuse("deviator_k", p.deviator_k, f"must make at most {MAX_LINKS:,} links in all")


def _check_size(p: Parameters) -> None:
    if p.n_choosers * p.n_objects > MAX_BELIEFS:
        reason = f"must be at most {MAX_BELIEFS // p.n_choosers:,} for {p.n_choosers:,} choosers"
        raise refuse("n_objects", p.n_objects, f"{reason} ({MAX_BELIEFS:,} beliefs in all)")
    for kind in p.kinds:
        if p.n_choosers * kind.width(p.n_objects) > MAX_MEMORY:
            reason = f"must be fewer: {kind.name} would remember over {MAX_MEMORY:,} numbers"
            raise refuse("n_choosers", p.n_choosers, reason)


def _most_rounds(p: Parameters) -> int:
    """Before log-odds could pass 64 bits."""
    degree = max(p.most_neighbours(p.n_choosers), p.deviator_k or 0)
    # No stay or leave weighs more than a first-hand success or failure.
    heaviest = max(
        math.log(p.p_high) - math.log(p.p_low), math.log1p(-p.p_low) - math.log1p(-p.p_high)
    )
    return int(MAX_EVIDENCE / (heaviest * (degree + 1)))
