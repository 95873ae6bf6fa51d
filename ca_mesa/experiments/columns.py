"""The Arrow tables of a sweep. Their types follow from the design, never from the results."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from ca_mesa.experiments.design import Design
from ca_mesa.experiments.jobs import outcome_column
from ca_mesa.networks.network import Network
from ca_mesa.parameters import declarations

_TYPES = {
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    str: pa.string(),
    list: pa.list_(pa.float64()),
}


def parameter_kinds(design: Design) -> dict[str, type]:
    """A parameter that is ever a list is stored as text, as it is typed on the command line."""
    return {
        name: str if any(isinstance(v, tuple) for v in design.values_of(name)) else d.domain.kind
        for name, d in declarations(design.model.parameters).items()
    }


def run_schema(design: Design) -> Any:
    kinds = parameter_kinds(design)
    outcomes = {outcome_column(name, kinds): kind for name, kind in design.model.outcomes.items()}
    seed = {"run_seed": kinds.pop("run_seed")}
    return _schema({**kinds, "replicate": int, **seed, **outcomes, "cell": int})


def history_schema(design: Design) -> Any:
    kept = {name: design.model.histories[name] for name in design.history}
    return _schema({"cell": int, "replicate": int, "run_seed": int, "round": int, **kept})


def _schema(kinds: Mapping[str, type]) -> Any:
    return pa.schema({name: _TYPES[kind] for name, kind in kinds.items()})


def history_table(histories: list[dict[str, Any]], schema: Any) -> Any:
    lengths = [len(history["round"]) for history in histories]
    columns = []
    for name in schema.names:
        pieces = [history[name] for history in histories]
        if name in ("cell", "replicate", "run_seed"):
            columns.append(np.repeat(pieces, lengths))
        elif pieces[0].ndim == 1:
            columns.append(np.concatenate(pieces))
        else:
            ends = np.repeat([piece.shape[1] for piece in pieces], lengths).cumsum()
            flat = np.concatenate([piece.ravel() for piece in pieces])
            columns.append(pa.ListArray.from_arrays(np.append(0, ends), flat))
    return pa.table(columns, schema=schema)


def network_table(network: Network) -> Any:
    numbered = all(type(label) is int and abs(label) < 2**63 for label in network.labels)
    watches = pa.ListArray.from_arrays(network.watched.starts, network.watched.nodes)
    labels = [label if numbered else str(label) for label in network.labels]
    return pa.table({"node": labels, "watches": watches})
