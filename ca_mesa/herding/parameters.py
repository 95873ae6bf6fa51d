"""The herding model's parameters."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ca_mesa.domains import OneOf, OrNone, Real, Series, Whole, WordOrNumber
from ca_mesa.herding.checks import EPSILON_RANGES, EPSILONS_USED, MAX_OBJECTS, checked
from ca_mesa.herding.kinds import Kind
from ca_mesa.herding.populations import STOCK, ChooserChoice, Mix, class_parameters, kinds_in
from ca_mesa.networks.choice import NODES, Shape
from ca_mesa.networks.limits import MAX_NODES
from ca_mesa.parameters import Declaration, declarations, parameter

USUAL_CERTAINTY = 0.99
PROBABILITY = Real(0, 1)
_INSIDE_0_AND_1 = Real(0, 1, "()")
_OBJECT = Whole(0, 9_999)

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
        "optimal", OneOf(tuple(EPSILONS_USED)), "What choosers assume about their neighbours"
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
        return own | class_parameters(given, taken=own)

    @classmethod
    def checked(cls, **given: Any) -> Parameters:
        return checked(cls, cls.by_node(given))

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
