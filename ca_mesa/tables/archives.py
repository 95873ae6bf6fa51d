"""Compressed files, as collections of networks hand them out."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from ca_mesa.tables.errors import Source

_STREAMS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_BESIDE_THE_DATA = re.compile(r"readme|licen[cs]e|meta\.|ent\.|rel\.|\.", re.I)
_DOCUMENTS = {"[Content_Types].xml", "mimetype"}  # a workbook is a zip file too
_PROJECTS = (".gephi", ".cys", ".npz", ".numbers")  # and so are these


def unpacked(name: str, content: bytes, max_bytes: int) -> tuple[str, bytes]:
    """The name and the bytes of the one file of data within, or the file itself."""
    source = Source(name)

    def check(size: int) -> None:
        if size > max_bytes:
            raise source.error(f"unpacked, it is over the limit of {max_bytes / 10**6:g} MB")

    with source.parsed_as("a compressed file"):
        for magic, opened in _STREAMS.items():
            if content.startswith(magic):
                content = opened(io.BytesIO(content)).read(max_bytes + 1)
                name = re.sub(r"\.(gz|bz2|xz)$", "", name, flags=re.I)
                check(len(content))
        if content[257:263] in (b"ustar\0", b"ustar "):
            with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as tar:
                member = tar.getmember(_only(source, [m.name for m in tar if m.isfile()]))
                check(member.size)
                return PurePosixPath(member.name).name, tar.extractfile(member).read()  # type: ignore[union-attr]
        if content.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                check(sum(info.file_size for info in archive.infolist()))
                paths = [path for path in archive.namelist() if not path.endswith("/")]
                if not _DOCUMENTS & set(paths) and not name.lower().endswith(_PROJECTS):
                    path = _only(source, paths)
                    content = archive.read(path)
                    if content.startswith(b"PK\x03\x04"):
                        inner = zipfile.ZipFile(io.BytesIO(content)).infolist()
                        check(sum(info.file_size for info in inner))
                    return PurePosixPath(path).name, content
    return name, content


def _only(source: Source, paths: list[str]) -> str:
    data = [path for path in paths if not _BESIDE_THE_DATA.match(PurePosixPath(path).name)]
    if len(data) != 1:
        listed = ", ".join(data[:5]) + ", ..." * (len(data) > 5)
        raise source.error(f"it holds {len(data)} files ({listed}); unpack it, and give one")
    return data[0]
