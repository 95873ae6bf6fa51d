"""The controls that choose a network, for any model."""

from collections.abc import Sequence
from typing import Any

from ca_mesa.domains import ParameterError, refuse
from ca_mesa.networks.choice import NAMES
from ca_mesa.networks.network import Network
from ca_mesa.ui import uploads
from ca_mesa.ui.controls import MAX_AGENTS, Control, in_words

DEGREES = 0, 2, 4, 8, 16, 32, 64


def network_controls(only_if: tuple[str, Sequence[str]] | None = None) -> list[Control]:
    names = in_words(NAMES) | {"regular": "Random, with k each", "ring": "Ring lattice"}
    return [
        Control(
            "k", "Neighbours (k)", DEGREES, only_if=("network", NAMES[:-1]), most=MAX_AGENTS - 1
        ),
        Control(
            "network", "Network", options=names, only_if=only_if, reader=_uploaded, editor=_editor
        ),
        Control(
            "rewiring",
            "Share of links redrawn",
            (0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1),
            only_if=("network", ("small_world", "communities")),
            start="0.1",
        ),
        Control(
            "n_communities",
            "Communities",
            (2, 3, 4, 5, 8, 10, 20),
            only_if=("network", ("communities",)),
            start="5",
            most=100,
        ),
    ]


def _uploaded(text: str) -> Network:
    if not text.startswith(uploads.PREFIX):
        raise refuse("network", text, f"must be one of {', '.join(NAMES)}, or an uploaded file")
    return uploads.find(text)


def _editor(text: str) -> dict[str, Any]:
    try:
        return {"upload": uploads.MAX_BYTES, "remark": uploads.find(text).description}
    except ParameterError:
        return {"upload": uploads.MAX_BYTES}
