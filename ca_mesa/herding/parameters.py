"""The herding model's parameters, and every reason to refuse them."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ca_mesa.domains import OneOf, OrNone, ParameterError, Real, Series, Whole, WordOrNumber, refuse
from ca_mesa.herding.kinds import Kind
from ca_mesa.herding.populations import STOCK, ChooserChoice, Mix, class_parameters, kinds_in
from ca_mesa.networks.choice import NODES, Shape
from ca_mesa.networks.limits import MAX_LINKS, MAX_NODES
from ca_mesa.parameters import Declaration, declarations, parameter

MAX_OBJECTS = 10_000
MAX_BELIEFS = 50_000_000  # choosers x objects
MAX_MEMORY = 200_000_000  # choosers x the numbers that each remembers
MAX_EVIDENCE = 1e9  # nats; twice this still fits in the 64-bit log-odds
MIN_GAP = 1e-6  # keeps one experience thousands of times above the log-odds' resolution
USUAL_CERTAINTY = 0.99
ROUNDS_WITHOUT_BELIEFS = 1_000  # nobody can be sure, so nothing else would end the run

PROBABILITY = Real(0, 1)
_INSIDE_0_AND_1 = Real(0, 1, "()")
EPSILON_RANGES = {"common": Real(0, 1, "[)"), "private": Real(0, 0.5)}
_EPSILONS_USED = {
    "optimal": (),
    "common": ("epsilon",),
    "private": ("epsilon",),
    "custom": ("epsilon0", "epsilon1", "epsilon0_trajectory"),
}
_OBJECT = Whole(0, 9_999)
_INTERVENTIONS: dict[str, dict[str, Any]] = {  # what turns each on, and its details' usual values
    "head_start": {"head_start_object": "low", "head_start_share": None},
    "change_round": {"change_object": "leader"},
    "n_deviators": {"deviator_k": None, "deviator_epsilon0": None},
}

PerChooser = float | tuple[float | None, ...] | None


@dataclass(frozen=True, kw_only=True)
class Parameters(Shape):
    """The settings of one run of the herding model."""

    n_choosers: int = parameter(400, NODES, "How many choosers there are (I)")
    n_objects: int = parameter(20, Whole(2, MAX_OBJECTS), "How many objects they choose from (O)")
    n_high: int = parameter(5, Whole(1, 9_999), "How many objects are of high quality (h)")
    p_low: float = parameter(0.75, _INSIDE_0_AND_1, "Chance of success with a low object (pL)")
    p_high: float = parameter(0.8, _INSIDE_0_AND_1, "Chance of success with a high object (pH)")
    qualities: tuple[float, ...] | None = parameter(
        None,
        OrNone(Series(PROBABILITY, "object")),
        "Each object's true chance of success, in every seed. n_high, p_low and p_high are then "
        "only what choosers assume",
    )
    chooser_class: Any = parameter(STOCK, ChooserChoice(), "The rule that choosers follow")
    rationality: str = parameter(
        "optimal", OneOf(tuple(_EPSILONS_USED)), "What choosers assume about their neighbours"
    )
    epsilon: PerChooser = parameter(
        None,
        OrNone(Series(EPSILON_RANGES["common"], "chooser", or_single=True)),
        "Under common rationality e0; under private both e0 and e1, up to 0.5",
    )
    epsilon0: PerChooser = parameter(
        None,
        Series(OrNone(PROBABILITY), "chooser", or_single=True),
        "Under custom rationality, the assumed chance of staying after a failure (e0); "
        "none follows the trajectory or, without one, the true rate",
    )
    epsilon1: PerChooser = parameter(
        None,
        OrNone(Series(PROBABILITY, "chooser", or_single=True)),
        "Under custom rationality, the assumed chance of leaving after a success (e1); default: 0",
    )
    epsilon0_trajectory: tuple[float, ...] | None = parameter(
        None,
        OrNone(Series(PROBABILITY, "round")),
        "Under custom rationality, e0 round by round; the last value holds from there on",
    )
    certainty: float | None = parameter(
        USUAL_CERTAINTY,
        OrNone(_INSIDE_0_AND_1),
        "Stop once everyone is this sure of an object; none runs for max_rounds",
    )
    max_rounds: int = parameter(1_000_000, Whole(1, 10**9), "Stop after this many rounds")
    head_start: float | tuple[float, ...] | None = parameter(
        None,
        OrNone(Series(Real(-100, 100), "chooser", or_single=True)),
        "Log-odds, in nats, added to some choosers' priors for one object",
    )
    head_start_object: int | str | None = parameter(
        None,
        OrNone(WordOrNumber(OneOf(("high", "low")), _OBJECT)),
        "That object; default: a low one",
    )
    head_start_share: float | None = parameter(
        None, OrNone(PROBABILITY), "The share of choosers, at random, who get it; default: all"
    )
    change_round: int | None = parameter(
        None,
        OrNone(Whole(1, 10**9)),
        "From this round one object has the other quality, and the run lasts for max_rounds",
    )
    change_object: int | str | None = parameter(
        None,
        OrNone(WordOrNumber(OneOf(("leader", "high", "low")), _OBJECT)),
        "That object; default: the leader, which is the most popular at the time",
    )
    n_deviators: int = parameter(
        0, Whole(0, MAX_NODES), "How many, from the first chooser on, are measured apart"
    )
    deviator_k: int | None = parameter(
        None, OrNone(Whole(0, MAX_NODES - 1)), "How many they watch; their extra links are one-way"
    )
    deviator_epsilon0: float | None = parameter(None, OrNone(PROBABILITY), "The e0 that they use")

    class_values: tuple[tuple[str, Any], ...] = ()  # of the chooser classes' own parameters

    @classmethod
    def declared(cls, given: Mapping[str, Any]) -> dict[str, Declaration]:
        own = declarations(cls)
        return own | class_parameters(given.get("chooser_class"), taken=own)

    @classmethod
    def checked(cls, **given: Any) -> Parameters:
        given = cls.by_node(given)
        _check_scenario_range(given)
        given["chooser_class"] = ChooserChoice().clean("chooser_class", given.get("chooser_class"))
        values = _with_qualities(cls.shaped(cls.cleaned(given), "n_choosers"))
        values = _with_classes(_with_interventions(values), cls.declared(given))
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

    def as_dict(self) -> dict[str, Any]:
        values = super().as_dict()
        del values["class_values"]
        return values | dict(self.class_values)

    def changed(self) -> dict[str, Any]:
        """With those whose default depends on another setting."""
        changed = super().changed()
        if self.qualities:
            changed["n_high"] = self.n_high
        if not any(kind.has_confidence for kind in self.kinds):
            changed["max_rounds"] = self.max_rounds
        return changed

    @property
    def kinds(self) -> tuple[Kind, ...]:
        """The kinds of chooser that the run starts with."""
        return kinds_in(self.chooser_class, self.n_choosers)

    @property
    def kind_columns(self) -> dict[str, type]:
        """The outcomes that a mix adds, for each of its kinds."""
        kinds = self.kinds if isinstance(self.chooser_class, Mix) else ()
        return {f"{kind.name}_{name}": float for kind in kinds for name in ("share_high", "cost")}

    @property
    def work_per_round(self) -> int:
        """Roughly, in table cells and links."""
        return self.n_choosers * self.n_objects + self.n_links(self.n_choosers)

    def n_links(self, n_nodes: int) -> int:
        """At most, if there are deviators."""
        return super().n_links(n_nodes) + self.n_deviators * (self.deviator_k or 0)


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


def _with_classes(values: dict[str, Any], declared: dict[str, Declaration]) -> dict[str, Any]:
    if values["chooser_class"] == STOCK:
        return values
    names = [name for name in declared if name not in declarations(Parameters)]
    given = {name: values.pop(name, None) for name in names}
    values["class_values"] = tuple(
        (name, declared[name].default if value is None else value) for name, value in given.items()
    )
    kinds = kinds_in(values["chooser_class"], values.get("n_choosers", Parameters.n_choosers))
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
        unread |= {"rationality": Parameters.rationality, "deviator_epsilon0": None}
    if not any(kind.is_bayesian for kind in kinds):
        unread["head_start"] = None
    if p.qualities and not any(kind.uses_assumptions for kind in kinds):
        unread |= {"p_low": Parameters.p_low, "p_high": Parameters.p_high}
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
    for name in ("epsilon", *_EPSILONS_USED["custom"]):
        value = getattr(p, name)
        if value is not None and name not in _EPSILONS_USED[p.rationality]:
            users = " or ".join(repr(key) for key, used in _EPSILONS_USED.items() if name in used)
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
