"""From a path to bytes, and from bytes to text."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ca_mesa.tables.errors import FileError, Source

MAX_BYTES = 200_000_000


@dataclass(frozen=True, eq=False)
class TextFile(Source):
    """Text with plain line ends and no byte-order mark."""

    text: str

    @classmethod
    def read(cls, path: str | Path) -> TextFile:
        return cls.from_bytes(Path(path).name, read_bytes(path))

    @classmethod
    def from_bytes(cls, name: str, content: bytes) -> TextFile:
        import ftfy

        with Source(name).parsed_as("text"):
            text = ftfy.guess_bytes(content)[0]
        if "\0" in text:
            raise FileError(f"{name} is not plain text; save it as CSV, in UTF-8")
        # Files that were joined end to end have a mark in the middle too.
        return cls(name, text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n"))


def read_bytes(path: str | Path) -> bytes:
    path = Path(path).expanduser()
    if not path.is_file():
        raise FileError(f"there is no file {path}")
    if path.stat().st_size > MAX_BYTES:
        raise FileError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB")
    return path.read_bytes()
