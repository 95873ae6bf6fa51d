"""Read a sweep's folder, finished or not."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ca_mesa.domains import without_ignored
from ca_mesa.experiments import SweepError
from ca_mesa.experiments.models import MODELS, Model
from ca_mesa.networks.network import Network
from ca_mesa.parameters import declarations
from ca_mesa.tables import as_csv

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
MANIFEST, RUNS, HISTORIES = "manifest.json", "runs.parquet", "histories.parquet"
NETWORKS, FAILURES = "networks", "failures.txt"
NEXT_RUNS = ".runs-next"  # whole, and about to take the place of RUNS


class Results:
    """``Results(folder).runs`` is a DataFrame with a row per run."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        try:
            self.manifest = json.loads((self.folder / MANIFEST).read_text(encoding="utf-8"))
            version, self.design = self.manifest["format_version"], self.manifest["design"]
        except (OSError, ValueError, LookupError, TypeError):
            raise SweepError(f"{folder} holds no sweep: {MANIFEST} is missing or foreign") from None
        if version != FORMAT:
            raise SweepError(f"{folder} has format {version}, which needs a newer ca-mesa")

    @functools.cached_property
    def runs(self) -> pd.DataFrame:
        return self.read()

    @property
    def model(self) -> Model:
        if self.design["model"] not in MODELS:
            raise SweepError(f"{self.folder} was made by {self.design['model']!r}, a custom model")
        return MODELS[self.design["model"]]

    @property
    def columns(self) -> list[str]:
        return list(self._dataset().schema.names)

    def read(self, columns: list[str] | None = None) -> pd.DataFrame:
        return self._dataset().to_table(columns).to_pandas()

    def histories(self, row: int | None = None) -> pd.DataFrame:
        """A row per run and round, or those of one row of ``runs``. Join on cell and replicate."""
        import pandas as pd

        if not self.design["history"]:
            raise SweepError(f"{self.folder} has no histories: set history = true in the design")
        run = None if row is None else self._row(row)
        only = run and [(key, "==", run[key]) for key in ("cell", "replicate")]
        table = pd.read_parquet(self.folder / HISTORIES, filters=only)
        return table.sort_values(["cell", "replicate", "round"], ignore_index=True)

    def history_pieces(self) -> Iterator[pd.DataFrame]:
        """The histories in no set order, a few megabytes at a time."""
        import pandas as pd

        yield from map(pd.read_parquet, self.folder.glob(f"{HISTORIES}/part-*"))

    def parameters(self, row: int | Mapping[str, Any] | pd.Series) -> dict[str, Any]:
        """Keywords that replay a row of ``runs``, in ``simulate`` or in the Mesa model."""
        import pandas as pd

        values = self._row(int(row)) if isinstance(row, int | np.integer) else row
        declared = declarations(self.model.parameters)
        settings: dict[str, Any] = {}
        for name in [name for name in declared if name in values]:
            value, domain = values[name], declared[name].domain
            if name == "network" and "@" in value:
                settings[name] = self._network(value)
            elif isinstance(value, str):
                settings[name] = domain.parse(value)
            else:
                settings[name] = None if pd.isna(value) else value
        checked = self.model.parameters.checked  # 0.1.0 took some settings that it ignored
        return checked(**without_ignored(checked, settings)).changed()

    def export(self, path: str | Path) -> None:
        """Write the runs as CSV, a piece at a time."""
        with Path(path).open("w", encoding="utf-8", newline="") as file:
            for number, piece in enumerate(self._pieces()):
                file.write(as_csv(piece, header=number == 0))

    def _pieces(self) -> Iterator[pd.DataFrame]:
        dataset = self._dataset()
        yield dataset.head(0).to_pandas().drop(columns="cell")
        for batch in dataset.to_batches(batch_readahead=1, fragment_readahead=1):
            yield batch.to_pandas(integer_object_nulls=True).drop(columns="cell")

    def _row(self, row: int) -> dict[str, Any]:
        dataset = self._dataset()
        if not 0 <= row < (count := dataset.count_rows()):
            raise SweepError(f"there is no row {row}: {self.folder} has rows 0 to {count - 1}")
        return dict(dataset.take([row]).to_pylist()[0])

    def _dataset(self) -> Any:
        import pyarrow.dataset

        paths = [path for name in (RUNS, NEXT_RUNS) if (path := self.folder / name).exists()]
        if not paths:
            raise SweepError(f"{self.folder} holds no runs yet")
        return pyarrow.dataset.dataset(paths[0], format="parquet")

    def _network(self, reference: str) -> Network:
        import pyarrow.parquet as pq

        name, _, digest = reference.rpartition("@")
        stored = pq.read_table(self.folder / NETWORKS / f"{Path(digest).name}.parquet").to_pydict()
        edges = [(i, j) for i, watched in enumerate(stored["watches"]) for j in watched]
        one_way = set(edges) != {(j, i) for i, j in edges}
        return Network.from_edges(tuple(stored["node"]), edges, one_way, name=name)
