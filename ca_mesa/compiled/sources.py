"""The source files that machine code was made from, and whether they have changed since."""

import ast
import functools
import hashlib
import importlib.util
import sys
import time
from collections.abc import Iterator, Mapping, Set
from pathlib import Path

from ca_mesa import _IMPORTED_AT

Source = tuple[str, str]  # a package and a path beside it, which stay true if the package moves


def package_of(module: str) -> str:
    return module.partition(".")[0]


def digests(modules: Set[str]) -> dict[Source, bytes] | None:
    """Of these modules, and all that they import from their packages. None if one is in doubt."""
    packages, found, names = set(map(package_of, modules)), {}, list(modules)
    for name in names:  # the list grows
        if not (file := getattr(sys.modules.get(name), "__file__", None)):
            return None
        source = package_of(name), Path(file).relative_to(_home(package_of(name))).as_posix()
        if (digest := _digest(source)) is None:
            return None
        found[source] = digest
        for other in _imports(Path(file), sys.modules[name].__package__):
            is_file = hasattr(sys.modules.get(other), "__file__")
            if is_file and package_of(other) in packages and other not in names:
                names.append(other)
    return found


def are_current(recorded: Mapping[Source, bytes]) -> bool:
    return all(_digest(source) == digest for source, digest in recorded.items())


@functools.cache
def _home(package: str) -> Path:
    return Path(sys.modules[package].__file__ or "").parent


def _digest(source: Source) -> bytes | None:
    """None if the file is gone, or was saved after this process may have imported it."""
    path = _home(source[0]) / source[1]
    try:
        saved_at = path.stat().st_mtime
        return None if _IMPORTED_AT < saved_at <= time.time() else _content_digest(path, saved_at)
    except OSError:
        return None


@functools.cache
def _content_digest(path: Path, saved_at: float) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


@functools.cache
def _imports(path: Path, package: str | None) -> list[str]:
    """Every name that may be a module which this file imports when it runs."""
    names = []
    for node in _statements(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names += [parent, *(f"{parent}.{alias.name}" for alias in node.names)]
    return names


def _statements(parent: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(parent):
        is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        if not is_for_types and not isinstance(node, ast.expr):
            yield node
            yield from _statements(node)
