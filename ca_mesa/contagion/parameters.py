"""The contagion model's parameters and measures."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self

from ca_mesa.domains import Ignored, OneOf, OrNone, Real, Whole, refuse
from ca_mesa.networks.choice import NODES, Shape
from ca_mesa.parameters import parameter, without_nones
from ca_mesa.records import Measure, history_columns, run_columns


@dataclass(frozen=True, kw_only=True)
class Parameters(Shape):
    """The settings of one run of the contagion model."""

    n_people: int = parameter(400, NODES, "How many people there are")
    mixing: str = parameter(
        None,
        OrNone(OneOf(("well_mixed", "network"))),
        "Who meets whom; default: the network if one is given, and otherwise well_mixed",
    )
    contact: float = parameter(1.0, Real(0, 1000), "Contacts a person has in a round, on average")
    spread: float = parameter(
        0.15, Real(0, 1), "The chance that a contact with an adopter persuades"
    )
    abandonment: float = parameter(
        0.1, Real(0, 1, "(]"), "The chance a round that an adopter gives up"
    )
    buy_in: float = parameter(0.05, Real(0, 1), "The share who adopt at first")
    advocates: str = parameter(
        "random", OneOf(("random", "best_connected", "least_connected")), "Who adopts at first"
    )
    superspreaders: float = parameter(
        0.0, Real(0, 1), "When well mixed, the share with more contacts; the mean stays as it is"
    )
    boost: float = parameter(10.0, Real(1, 10_000), "How many times the others' contacts they have")
    max_rounds: int = parameter(500, Whole(1, 10**9), "Stop after this many rounds")

    @property
    def work_per_round(self) -> int:
        """Roughly, in table cells and links."""
        return self.n_people + self.n_links(self.n_people)

    @classmethod
    def checked(cls, **given: Any) -> Self:
        values = cls.cleaned(without_nones(given, cls))
        mixing = values.setdefault(
            "mixing", "network" if cls.network_keys(values) else "well_mixed"
        )
        if mixing == "well_mixed":
            values = cls.unlinked(values, "mixing='well_mixed' would ignore it; use 'network'")
        else:
            values = cls.shaped(values, "n_people")
        _check_contacts(p := cls(**values))
        return p


def _check_contacts(p: Parameters) -> None:
    if p.superspreaders and p.is_linked:
        reason = "on a network the hubs are the superspreaders; try network='scale_free'"
        raise refuse("superspreaders", p.superspreaders, reason, Ignored)
    if p.superspreaders and not round(p.superspreaders * p.n_people):
        reason = f"would be ignored, since that is nobody among {p.n_people:,} people"
        raise refuse("superspreaders", p.superspreaders, reason, Ignored)
    if p.boost != Parameters.boost and not p.superspreaders:
        raise refuse("boost", p.boost, "would be ignored without superspreaders", Ignored)
    are_alike = isinstance(p.network, str) and p.network != "scale_free" and not p.superspreaders
    if p.advocates != "random" and are_alike:
        reason = "would be ignored, since all are equally connected; add superspreaders or hubs"
        raise refuse("advocates", p.advocates, reason, Ignored)


class Outcomes:
    _record: tuple[int | float | bool, ...]

    round = Measure(int, "Rounds finished")
    share = Measure(float, "The share who follow the new strategy")
    peak_share = Measure(float, "The largest `share` so far")
    died_out = Measure(bool, "Nobody follows it, which ends the run")
    r0 = Measure(float, "contact x spread / abandonment")
    effective_r0 = Measure(float, "`r0` x E[c^2] / E[c]^2, where c is a person's contacts")


RUN_COLUMNS = run_columns(Outcomes)
HISTORY_COLUMNS = history_columns(Outcomes)
