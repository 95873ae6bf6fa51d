"""Find the text that defined a function or a class, in a file or in a notebook's cell."""

import ast
import contextlib
import inspect
import linecache
import re
import sys
import types
from collections.abc import Iterator
from typing import Any, NamedTuple

from ca_mesa.experiments.user_code.fingerprints import home_of, inner


class NoSource(Exception):
    """Something that the class needs cannot be written as Python."""


class Statement(NamedTuple):
    text: str
    is_decorated: bool
    postpones_annotations: bool


def innermost(thing: Any) -> Any:
    while (function := inner(thing)) is not None:
        thing = function
    return thing


def methods_of(cls: type) -> list[types.FunctionType]:
    """Those written in its body."""
    members = (innermost(m.fget if isinstance(m, property) else m) for m in vars(cls).values())
    functions = (member for member in members if isinstance(member, types.FunctionType))
    return [f for f in functions if f.__code__.co_qualname.startswith(f"{cls.__qualname__}.")]


def statement_of(thing: Any) -> Statement:
    """The likeliest one. Whether it is right shows when it is run and compared."""
    name = thing.__name__ if isinstance(thing, type) else thing.__code__.co_name
    kinds = ast.ClassDef if isinstance(thing, type) else (ast.FunctionDef, ast.Lambda)
    for text, line in _texts_near(thing):
        try:
            tree = ast.parse(text)
        except (SyntaxError, ValueError):
            continue
        nodes: list[Any] = [
            node
            for node in ast.walk(tree)
            if isinstance(node, kinds) and getattr(node, "name", "<lambda>") == name
        ]
        if nodes:
            node = min(nodes, key=lambda n: max(_first_line(n) - line, line - n.end_lineno, 0))
            postpones = any(getattr(top, "module", "") == "__future__" for top in tree.body)
            return Statement(_cut(text, node), _first_line(node) < node.lineno, postpones)
    raise NoSource(f"Python has not kept the text of {name}")


def _texts_near(thing: Any) -> Iterator[tuple[str, int]]:
    functions = methods_of(thing) if isinstance(thing, type) else [thing]
    for function in functions:
        with contextlib.suppress(OSError):
            yield "".join(inspect.findsource(function)[0]), function.__code__.co_firstlineno
    if functions:
        return
    if file := getattr(sys.modules.get(home_of(thing)), "__file__", None):
        linecache.checkcache(file)
        yield "".join(linecache.getlines(file)), vars(thing).get("__firstlineno__", sys.maxsize)
        return
    for cell in reversed(list(linecache.cache)):  # nothing says which cell it came from
        if f"class {thing.__name__}" in (text := "".join(linecache.getlines(cell))):
            yield text, sys.maxsize


def _first_line(node: Any) -> int:
    return int(min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))))


def _cut(text: str, node: Any) -> str:
    if isinstance(node, ast.Lambda):
        return f"({ast.get_source_segment(text, node)})"
    lines = text.split("\n")[_first_line(node) - 1 : node.end_lineno]
    cut = "\n".join(re.sub(rf"^[ \t]{{0,{node.col_offset}}}", "", line) for line in lines)
    # Numba's cache needs a real file, and a folder of results is no place for one.
    return re.sub(r"(?m)^(\s*@.*\bcache ?= ?)True", r"\1False", cut)
