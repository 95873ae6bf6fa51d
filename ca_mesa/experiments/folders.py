"""The files of a sweep's folder, and how to hold it against other writers."""

import contextlib
import errno
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock
import pyarrow as pa
import pyarrow.parquet as pq

from ca_mesa.experiments import SweepError
from ca_mesa.saving import UNFINISHED, write_whole

FORMAT = 1
MANIFEST, RUNS, HISTORIES = "manifest.json", "runs.parquet", "histories.parquet"
NETWORKS, CODE, FAILURES = "networks", "code", "failures.txt"
NEXT_RUNS = ".runs-next"  # whole, and about to take the place of RUNS
HOW_TO_MEND = "run the sweep again with this folder, and it makes what was lost"

_LOCK, _CLAIM = ".lock", ".claimed"
_LITTER = (_LOCK, _CLAIM, UNFINISHED, ".DS_Store", "._", "Thumbs.db", "desktop.ini")
_NO_LOCKS = {errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP}


class DamagedFile(SweepError):
    def __init__(self, path: Path) -> None:
        state = "damaged" if path.exists() else "missing"
        super().__init__(f"{path} is {state}; {HOW_TO_MEND}")
        self.path = path

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path,)


def as_folder(given: str | Path) -> Path:
    """Absolute, since Arrow takes ``run-10:30/x`` for an address."""
    return Path(os.path.expanduser(given)).absolute()


@contextlib.contextmanager
def claimed(folder: Path, marker: str) -> Iterator[None]:
    """Hold a folder that is new, empty, or has the marker file of work of our own kind."""
    if folder.exists() and not folder.is_dir():
        raise SweepError(f"{folder} is a file, not a folder")
    names = {path.name for path in folder.glob("*") if not path.name.startswith(_LITTER)}
    if names and marker not in names:
        found = f"it has {min(names)} and no {marker}"
        raise SweepError(f"{folder} holds other work: {found}. Choose a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with _lock(folder):
        yield


def _lock(folder: Path) -> Any:
    """The system's lock ends with its process. Some network drives have none, and get a file."""
    advice = ""
    try:
        try:
            return filelock.FileLock(folder / _LOCK).acquire(blocking=False)
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
        advice = f"; if none is, remove {folder / _CLAIM}"
        return filelock.SoftFileLock(folder / _CLAIM).acquire(blocking=False)
    except filelock.Timeout:
        raise SweepError(f"another sweep is writing to {folder}{advice}") from None


def parts_of(table: Path) -> list[Path]:
    """A table is one Parquet file, or a folder of them."""
    return [table] if table.is_file() else sorted(table.glob("[!._]*.parquet"))


def run_parts(folder: Path) -> list[Path]:
    return parts_of(folder / NEXT_RUNS) or parts_of(folder / RUNS)


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Any]:
    """A Parquet file. Faults in its contents, and not those of the disk, become DamagedFile."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            yield file
    except (pa.ArrowException, OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if isinstance(error, MemoryError) or code not in (None, errno.ENOENT):
            raise
        raise DamagedFile(path) from error


def row_groups(path: Path, columns: list[str] | None = None) -> Iterator[Any]:
    with opened(path) as file:
        for group in range(file.num_row_groups):
            yield file.read_row_group(group, columns, use_threads=False)


def read_table(path: Path, columns: list[str] | None = None) -> Any:
    with opened(path) as file:
        return file.read(columns, use_threads=False)


def table_writer(path: Path, schema: Any) -> Any:
    return pq.ParquetWriter(path, schema, compression="zstd", write_page_checksum=True)


def write_table(path: Path, table: Any) -> None:
    def write(new: Path) -> None:
        with table_writer(new, table.schema) as writer:
            writer.write_table(table)

    path.parent.mkdir(exist_ok=True)
    write_whole(path, write)


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    write_whole(path, lambda new: new.write_text(text, encoding="utf-8"))


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
