"""The Arrow tables of a sweep. Their types follow from the design, never from the results."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ca_mesa.experiments.design import Design
from ca_mesa.experiments.values import stored

_TYPES = {
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    str: pa.string(),
    list: pa.list_(pa.float64()),
}


def text_columns(design: Design) -> frozenset[str]:
    return frozenset(name for name, kind in design.kinds.items() if kind is str)


def outcome_columns(design: Design) -> dict[str, str]:
    """Each outcome's column, whose name must not be a parameter's."""
    return {name: f"final_{name}" if name in design.kinds else name for name in design.outcomes}


def run_schema(design: Design, lacking: Collection[str] = ()) -> Any:
    kinds = dict(design.kinds)
    columns = outcome_columns(design)
    outcomes = {columns[n]: kind for n, kind in design.outcomes.items() if n not in lacking}
    seed = {"run_seed": kinds.pop("run_seed")}
    return _schema({**kinds, "replicate": int, **seed, **outcomes, "cell": int})


def history_schema(design: Design, history: list[str]) -> Any:
    kept = {name: design.model.histories[name] for name in history}
    return _schema({"cell": int, "replicate": int, "run_seed": int, "round": int, **kept})


def _schema(kinds: Mapping[str, type]) -> Any:
    return pa.schema({name: _TYPES[kind] for name, kind in kinds.items()})


def conformed(rows: Any, cells: NDArray[np.int64], design: Design, schema: Any) -> Any:
    """Saved runs with today's columns of parameters. An outcome that they lack is undefined."""
    texts, (distinct, places) = text_columns(design), np.unique(cells, return_inverse=True)
    settings = [stored(design.checked(cell), texts) for cell in distinct.tolist()]
    table = pa.Table.from_pylist(settings, schema).take(places)
    results = set(schema.names[schema.names.index("replicate") :]) & set(rows.schema.names)
    return pa.table([(rows if n in results else table)[n] for n in schema.names], schema=schema)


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
