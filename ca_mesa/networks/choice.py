"""The parameters that choose a network, for any model. This module imports nothing heavy."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ca_mesa.domains import Ignored, OrNone, Real, Series, Whole, as_name, is_labelled, refuse
from ca_mesa.networks.labels import in_order
from ca_mesa.networks.limits import MAX_LINKS, MAX_NODES
from ca_mesa.parameters import Settings, parameter
from ca_mesa.tables import Doubt

if TYPE_CHECKING:
    from ca_mesa.networks.network import Network

NODES = Whole(1, MAX_NODES)
NAMES = ("regular", "ring", "small_world", "communities", "scale_free", "complete")
NO_NETWORK = "none"  # of a run in which people meet in some other way
_REWIRING = 0.1
_OWN_DEFAULTS: dict[str, dict[str, Any]] = {
    "rewiring": {"small_world": _REWIRING, "communities": _REWIRING},
    "n_communities": {"communities": 5},
}


class NetworkChoice:
    kind = str

    def __str__(self) -> str:
        return f"one of {', '.join(NAMES)}, a file, or a networkx graph"

    def parse(self, text: str) -> Any:
        return as_name(text) if as_name(text) in (*NAMES, NO_NETWORK) else text

    def clean(self, name: str, value: Any) -> Any:
        if value is None or (isinstance(value, str) and self.parse(value) in (*NAMES, NO_NETWORK)):
            return self.parse(value or NAMES[0])
        from ca_mesa.networks.network import Network

        if isinstance(value, Network):
            return value
        import networkx as nx

        from ca_mesa.networks.files import read_network

        if isinstance(value, os.PathLike) or (isinstance(value, str) and "." in value):
            value = {"file": value}
        if isinstance(value, Mapping):
            options = dict(value)
            if not isinstance(file := options.pop("file", None), str | os.PathLike):
                raise refuse(name, value, "must have a file, beside the options for reading it")
            try:
                return read_network(file, **options)
            except Doubt as doubt:
                example = {"file": os.fspath(file), doubt.option: next(iter(doubt.values))}
                raise doubt.with_context(after=f", as in {name}={example | options}") from None
        if not isinstance(value, nx.Graph):
            raise refuse(name, value, f"must be {self}")
        return Network.from_networkx(value)


@dataclass(frozen=True, kw_only=True)
class Shape(Settings):
    """The part of a model's settings that says who is linked to whom."""

    network: str | Network = parameter(NAMES[0], NetworkChoice(), "Who watches whom")
    k: int | None = parameter(
        8, Whole(0, MAX_NODES - 1), "Neighbours that each has, on average; 0 is being alone"
    )
    rewiring: float | None = parameter(
        None,
        OrNone(Real(0, 1)),
        "In small_world and communities, the share of links redrawn at random; default: 0.1",
    )
    n_communities: int | None = parameter(
        None, OrNone(Whole(2, 10_000)), "In communities, how many there are; default: 5"
    )

    @classmethod
    def cleaned(cls, given: dict[str, Any]) -> dict[str, Any]:
        if given.get("k") is None and _sets_degrees(given.get("network") or NAMES[0]):
            given = {name: value for name, value in given.items() if name != "k"}
        return super().cleaned(given)

    @classmethod
    def by_node(cls, given: dict[str, Any]) -> dict[str, Any]:
        """The same settings, with values that are given by node put in the network's order."""
        named = [
            name
            for name, value in given.items()
            if is_labelled(value)
            and _is_per_node(getattr(cls.declared(given).get(name), "domain", None))
        ]
        if not named:
            return given
        network = NetworkChoice().clean("network", given.get("network"))
        given = given | {"network": network}
        for name in named:
            labels = range(len(given[name])) if isinstance(network, str) else network.labels
            given[name] = in_order(name, given[name], labels)
        return given

    @classmethod
    def shaped(cls, values: dict[str, Any], size: str) -> dict[str, Any]:
        """Clean values, with what their network implies. ``size`` names the count of nodes."""
        network, values = values.get("network", cls.network), dict(values)
        if network == NO_NETWORK:
            raise refuse("network", network, f"must be {NetworkChoice()}; k=0 is being alone")
        for name, defaults in _OWN_DEFAULTS.items():
            if values.get(name) is None:
                values[name] = defaults.get(network)
            elif network not in defaults:
                reason = f"network={network!s} would ignore it; use {' or '.join(defaults)}"
                raise refuse(name, values[name], reason, Ignored)
        n_nodes = values.get(size, getattr(cls, size))
        if not isinstance(network, str):
            if size in values and n_nodes != len(network):
                reason = f"must be left out, or {len(network)} to match the network"
                raise refuse(size, n_nodes, reason)
            values[size] = len(network)
        elif network == "complete" and n_nodes * (n_nodes - 1) > MAX_LINKS:
            raise refuse(
                size, n_nodes, f"must be at most {MAX_LINKS**0.5:,.0f} when all are linked"
            )
        if not _sets_degrees(network):
            k = values.get("k", cls.k) or 0
            _check_degree(k, n_nodes, size, network, values["n_communities"])
            if network == "small_world" and k == 2 and values["rewiring"] not in (0, _REWIRING):
                reason = "k=2 would ignore it, since only a ring is connected; use k=4 or more"
                raise refuse("rewiring", values["rewiring"], reason, Ignored)
            return values
        degrees = [n_nodes - 1] if isinstance(network, str) else network.degrees.tolist()
        if "k" in values and set(degrees) != {values["k"]}:
            raise refuse(
                "k", values["k"], "must be left out, since the network sets the neighbours"
            )
        return values | {"k": None}

    @classmethod
    def unlinked(cls, values: dict[str, Any], advice: str) -> dict[str, Any]:
        """The same for a run that uses no network."""
        for name in cls.network_keys(values):
            raise refuse(name, values[name], advice, Ignored)
        return values | {"network": NO_NETWORK, "k": None}

    @staticmethod
    def network_keys(values: dict[str, Any]) -> list[str]:
        """Those of the values that ask for a network."""
        names = ("network", "k", *_OWN_DEFAULTS)
        return [name for name in names if values.get(name) not in (None, NO_NETWORK)]

    @property
    def is_linked(self) -> bool:
        return self.network != NO_NETWORK

    def changed(self) -> dict[str, Any]:
        """Having no network follows from the other settings."""
        return {n: v for n, v in super().changed().items() if n != "network" or self.is_linked}

    def n_links(self, n_nodes: int) -> int:
        """One-way links."""
        if not isinstance(self.network, str):
            return self.network.n_links
        return n_nodes * (n_nodes - 1 if self.network == "complete" else self.k or 0)

    def most_neighbours(self, n_nodes: int) -> int:
        """A bound on how many one node watches."""
        if not isinstance(self.network, str):
            return int(self.network.degrees.max())
        if self.k is None:
            return n_nodes - 1
        if self.network == "scale_free":  # the largest hub has about k * sqrt(n) / 2
            return min(n_nodes - 1, int(2 * self.k * n_nodes**0.5))
        return self.k


def community_sizes(n_nodes: int, degree: int, count: int) -> list[int]:
    """As equal as can be. An odd degree needs even sizes."""
    unit = 1 + degree % 2
    each, spare = divmod(n_nodes // unit, count)
    return [unit * (each + (i < spare)) for i in range(count)]


def _is_per_node(domain: Any) -> bool:
    inner = domain.domain if isinstance(domain, OrNone) else domain
    return isinstance(inner, Series) and inner.is_per_node


def _sets_degrees(network: Any) -> bool:
    return not isinstance(network, str) or NetworkChoice().parse(network) not in NAMES[:-1]


def _check_degree(k: int, n_nodes: int, size: str, network: str, n_communities: int | None) -> None:
    allowed = f"0, or from 2 to {size} - 1 = {n_nodes - 1}" if n_nodes > 2 else "0"
    if k >= n_nodes:
        raise refuse("k", k, f"must be {allowed}")
    if k == 1:
        raise refuse("k", k, f"must be {allowed}; one neighbour each makes only separate pairs")
    if k * n_nodes % 2:
        raise refuse(
            "k", k, f"must be even when {size}={n_nodes} is odd, since a link has two ends"
        )
    if k % 2 and network in ("ring", "small_world", "scale_free"):
        raise refuse("k", k, f"must be even in a {network} network")
    if k * n_nodes > MAX_LINKS:
        reason = f"must be at most {MAX_LINKS // n_nodes:,} with {size}={n_nodes:,}"
        raise refuse("k", k, f"{reason} ({MAX_LINKS:,} one-way links in all)")
    if n_communities and k >= (smallest := community_sizes(n_nodes, k, n_communities)[-1]):
        reason = (
            f"must be below {smallest}, the size of the smallest of {n_communities} communities"
        )
        raise refuse("k", k, reason)
