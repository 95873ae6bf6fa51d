"""The networks and classes that a folder keeps, so that its rows replay from it alone."""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ca_mesa.experiments import SweepError, folders
from ca_mesa.experiments.folders import CODE, NETWORKS, DamagedFile
from ca_mesa.experiments.user_code.kept import KeptClass
from ca_mesa.experiments.values import HOLDS_CLASSES
from ca_mesa.networks.network import Network
from ca_mesa.parameters import Declaration


def save(folder: Path, networks: Iterable[Network], code: Iterable[KeptClass]) -> None:
    for network in networks:
        numbered = all(type(label) is int and abs(label) < 2**63 for label in network.labels)
        watches = pa.ListArray.from_arrays(network.watched.starts, network.watched.nodes)
        labels = [label if numbered else str(label) for label in network.labels]
        table = pa.table({"node": labels, "watches": watches})
        folders.write_table(folder / NETWORKS / f"{network.digest}.parquet", table)
    for kept in code:
        folders.write_text(folder / CODE / f"{kept.name}.py", kept.text)


def described(code: Iterable[KeptClass]) -> dict[str, dict[str, str]]:
    """For the manifest."""
    return {k.name: {"sha256": _digest(k.text), "fingerprint": k.fingerprint} for k in code}


def is_unchanged(kept: KeptClass, description: Mapping[str, str]) -> bool:
    """The fingerprint outlasts a new comment, and the text outlasts a new Python."""
    return any(description[key] == value for key, value in described([kept])[kept.name].items())


def damaged(folder: Path, manifest: Mapping[str, Any], networks: Iterable[Network]) -> list[Path]:
    found = []
    for network in networks:
        try:
            _network(folder, str(network))
        except DamagedFile as error:
            found.append(error.path)
    for name in manifest.get("code", ()):
        try:
            _code_file(folder, manifest, name)
        except DamagedFile as error:
            found.append(error.path)
    return found


def restored(folder: Path, manifest: Mapping[str, Any], declared: Declaration, value: Any) -> Any:
    """A parameter from its column. Classes stay text, since loading one would run its file."""
    if not isinstance(value, str):
        return None if value is None else declared.domain.clean(declared.name, value)
    if declared.name == "network" and "@" in value:
        return _network(folder, value)
    if declared.name not in HOLDS_CLASSES:
        return declared.domain.clean(declared.name, declared.domain.parse(value))
    code = manifest.get("code", {})
    if "(" in value and value.partition("(")[0] not in code:
        raise SweepError(
            f"{folder} has no source for {value}, since ca-mesa 0.1.0 kept none. To replay a row, "
            "give learn() your rule and the row's run_seed and other parameters."
        )

    def located(name: str) -> str:
        return f"{_code_file(folder, manifest, name)}:{name}" if name in code else name

    if "=" in value and "(" not in value:
        shares = (item.partition("=") for item in value.split(","))
        return {located(name): float(share) for name, _, share in shares}
    if "," in value and "(" not in value:
        return list(map(located, value.split(",")))
    name, bracket, fields = value.partition("(")
    return located(name) + bracket + fields


def _code_file(folder: Path, manifest: Mapping[str, Any], name: str) -> Path:
    path = folder / CODE / f"{Path(name).name}.py"
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    if _digest(text) != manifest["code"][name]["sha256"]:
        raise DamagedFile(path)
    return path


def _network(folder: Path, reference: str) -> Network:
    name, _, digest = reference.rpartition("@")
    path = folder / NETWORKS / f"{Path(digest).name}.parquet"
    stored = folders.read_table(path)
    watches = stored["watches"].combine_chunks()
    watchers = np.arange(len(watches)).repeat(watches.value_lengths().to_numpy())
    watched = watches.flatten().to_numpy().astype(np.int64)
    one_way = not np.array_equal(watchers << 32 | watched, np.sort(watched << 32 | watchers))
    edges = np.column_stack([watchers, watched])
    edges = edges if one_way else edges[watchers < watched]
    network = Network.from_edges(tuple(stored["node"].to_pylist()), edges, one_way, name=name)
    if network.digest != digest:
        raise DamagedFile(path)
    return network


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
