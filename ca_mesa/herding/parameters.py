"""The herding model's parameters, and every reason to refuse them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from ca_mesa.domains import OneOf, OrNone, ParameterError, Real, Series, Whole, WordOrNumber, refuse
from ca_mesa.networks.choice import NODES, Shape
from ca_mesa.networks.limits import MAX_LINKS, MAX_NODES
from ca_mesa.parameters import parameter

MAX_BELIEFS = 50_000_000  # choosers x objects
MAX_EVIDENCE = 1e9  # nats; twice this still fits in the 64-bit log-odds
MIN_GAP = 1e-6  # keeps one experience thousands of times above the log-odds' resolution
USUAL_CERTAINTY = 0.99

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
    n_objects: int = parameter(20, Whole(2, 10_000), "How many objects they choose from (O)")
    n_high: int = parameter(5, Whole(1, 9_999), "How many objects are of high quality (h)")
    p_low: float = parameter(0.75, _INSIDE_0_AND_1, "Chance of success with a low object (pL)")
    p_high: float = parameter(0.8, _INSIDE_0_AND_1, "Chance of success with a high object (pH)")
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
        "Under custom rationality, the assumed chance of leaving after a success (e1); none is 0",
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
        "That object; none is a low one",
    )
    head_start_share: float | None = parameter(
        None, OrNone(PROBABILITY), "The share of choosers, at random, who get it; none is all"
    )
    change_round: int | None = parameter(
        None,
        OrNone(Whole(1, 10**9)),
        "From this round one object has the other quality, and the run lasts for max_rounds",
    )
    change_object: int | str | None = parameter(
        None,
        OrNone(WordOrNumber(OneOf(("leader", "high", "low")), _OBJECT)),
        "That object; none is the leader, which is the most popular at the time",
    )
    n_deviators: int = parameter(
        0, Whole(0, MAX_NODES), "How many, from the first chooser on, are measured apart"
    )
    deviator_k: int | None = parameter(
        None, OrNone(Whole(0, MAX_NODES - 1)), "How many they watch; their extra links are one-way"
    )
    deviator_epsilon0: float | None = parameter(None, OrNone(PROBABILITY), "The e0 that they use")

    @classmethod
    def checked(cls, **given: Any) -> Parameters:
        given = cls.by_node(given)
        _check_scenario_range(given)
        parameters = cls(**_with_interventions(cls.shaped(cls.cleaned(given), "n_choosers")))
        _check_objects(parameters)
        _check_epsilons(parameters)
        _check_interventions(parameters)
        _check_size(parameters)
        return parameters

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
            raise ParameterError(f"{error} under rationality={scenario!r}") from None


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
    if p.deviator_k and p.n_links(p.n_choosers) > MAX_LINKS:
        raise refuse("deviator_k", p.deviator_k, f"must make at most {MAX_LINKS:,} links in all")


def _check_size(p: Parameters) -> None:
    if p.n_choosers * p.n_objects > MAX_BELIEFS:
        reason = f"must be at most {MAX_BELIEFS // p.n_choosers:,} for {p.n_choosers:,} choosers"
        raise refuse("n_objects", p.n_objects, f"{reason} ({MAX_BELIEFS:,} beliefs in all)")
    degree = max(p.most_neighbours(p.n_choosers), p.deviator_k or 0)
    # No stay or leave weighs more than a first-hand success or failure.
    heaviest = max(
        math.log(p.p_high) - math.log(p.p_low), math.log1p(-p.p_low) - math.log1p(-p.p_high)
    )
    most_rounds = int(MAX_EVIDENCE / (heaviest * (degree + 1)))
    if p.max_rounds > most_rounds:
        reason = f"must be at most {most_rounds:,} with {degree:,} neighbours and these chances"
        raise refuse("max_rounds", p.max_rounds, f"{reason}, or log-odds could overflow 64 bits")
