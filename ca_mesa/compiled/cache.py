"""Machine code on disk. A file that is stale, damaged or cannot be written costs only time.

Numba's own cache watches one source file, and writes an index apart from the code, so that a
failed write leaves old code under a new stamp. Here one file holds a checksum, the digest of
every source that the code was made from, and the code.
"""

import contextlib
import functools
import hashlib
import inspect
import os
import pickle
import secrets
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
from numba.core import serialize, types
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.types.containers import BaseTuple
from numba.misc.appdirs import user_cache_dir

from ca_mesa.compiled import sources

_CHECKSUM = hashlib.sha256().digest_size


class Cache(NullCache):
    """Takes the place of a Numba dispatcher's own."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        if not self._is_ours(sig):
            return None
        for path in self._paths(sig, target_context):
            if code := _read(path):
                return CompileResult._rebuild(target_context, *pickle.loads(code))
        _say("compiling for this machine; later runs start quickly.")
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        if not self._is_ours(sig) or data.library.has_dynamic_globals:
            return
        modules = {part.__module__ for part in self._parts(sig) if hasattr(part, "__qualname__")}
        if (digests := sources.digests(modules | {__name__})) is None:
            return
        content = pickle.dumps((digests, serialize.dumps(data._reduce())))
        paths = self._paths(sig, data.target_context)
        if not any(_write(path, hashlib.sha256(content).digest() + content) for path in paths):
            _say("the compiled code could not be saved. Set NUMBA_CACHE_DIR to a writable folder.")

    def _parts(self, sig: Any) -> list[Any]:
        return list(_unpacked((self._function, tuple(sig))))

    def _is_ours(self, sig: Any) -> bool:
        """A user's class or function is not watched, so code that holds one is not kept."""
        packages = {"ca_mesa", sources.package_of(self._function.__module__)}
        return all(
            isinstance(part, types.Type | str | int | float | None)
            or (
                sources.package_of(getattr(part, "__module__", "")) in packages
                and hasattr(part, "__qualname__")
            )
            for part in self._parts(sig)
        )

    def _paths(self, sig: Any, target_context: Any) -> list[Path]:
        """New code replaces old under one name, but other machines that share a folder differ."""
        settings = (
            numba.config.BOUNDSCHECK,
            int(numba.config.OPT),
            target_context.codegen().magic_tuple(),
        )
        versions = sys.implementation.cache_tag, numba.__version__
        key = _hash([*map(_in_words, self._parts(sig)), settings, versions])
        source = Path(inspect.getfile(self._function))
        name = f"{source.stem}.{self._function.__name__.strip('<>')}.{key}.nbc"
        shared = numba.config.CACHE_DIR or user_cache_dir("numba", appauthor=False)
        apart = Path(shared, f"{source.parent.name}_{_hash(source.parent)}", name)
        return [apart] if numba.config.CACHE_DIR else [source.parent / "__pycache__" / name, apart]


def _unpacked(part: Any) -> Iterator[Any]:
    """Whatever decides the code: types, their classes, functions, and what those enclose."""
    part = getattr(part, "py_func", part)
    if isinstance(part, tuple):
        inner = [*part, type(part)] if hasattr(part, "_fields") else list(part)
    else:
        yield part
        if inspect.isfunction(part):
            inner = [cell.cell_contents for cell in part.__closure__ or ()]
        elif isinstance(part, types.Dispatcher):
            inner = [part.dispatcher]
        elif isinstance(part, BaseTuple):
            inner = [*part, getattr(part, "instance_class", None)]
        else:
            inner = []
    for one in inner:
        yield from _unpacked(one)


def _in_words(part: Any) -> str:
    if inspect.isfunction(part):
        return f"{part.__module__}.{part.__qualname__}"
    return "a kernel" if isinstance(part, types.Dispatcher) else repr(part)


def _hash(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _read(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM], stored[_CHECKSUM:]
    if hashlib.sha256(content).digest() != checksum:
        return None
    digests, code = pickle.loads(content)
    return code if sources.are_current(digests) else None


def _write(path: Path, content: bytes) -> bool:
    draft = path.with_name(f"{secrets.token_hex(8)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        os.replace(draft, path)
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
        return _read(path) is not None  # on Windows, another process may have been quicker
    return True


@functools.cache
def _say(words: str) -> None:
    with contextlib.suppress(OSError):
        print(f"ca-mesa: {words}", file=sys.stderr)
