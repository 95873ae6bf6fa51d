"""Rewrite the bytecode of everyday Python that Numba cannot read, keeping its meaning."""

import inspect
from collections.abc import Callable
from types import CodeType
from typing import Any

from bytecode import Bytecode
from bytecode.instr import CellVar, Instr, TryBegin, TryEnd

_ITEM, _ITEMS = ".item", ".items"  # no user's name


def without_super(code: CodeType, alias: Callable[[str], str]) -> CodeType:
    """``super().name`` becomes ``self.<alias(name)>``."""
    listing: Any = Bytecode.from_code(code)
    own, kept, is_in_call = code.co_varnames[0], [], False
    load = ("LOAD_DEREF", CellVar(own)) if own in code.co_cellvars else ("LOAD_FAST", own)
    for item in listing:
        name = _name(item)
        if name == "LOAD_GLOBAL" and item.arg[1] == "super":
            is_in_call = True
        elif not (is_in_call and name):
            kept.append(item)
        elif name == "LOAD_SUPER_ATTR":  # from Python 3.12
            kept += _at(item, load, ("LOAD_ATTR", (item.arg[0], alias(item.arg[2]))))
            is_in_call = False
        elif name in ("LOAD_METHOD", "LOAD_ATTR"):
            kept += _at(item, load, (name, alias(item.arg)))
            is_in_call = False
    listing[:] = kept
    return listing.to_code()  # type: ignore[no-any-return]


def with_lists_for_generators(code: CodeType) -> CodeType:
    """``sum(x for x in row)`` becomes ``sum([x for x in row])``.

    Under ``any`` or ``all``, one that makes calls is left alone: it might draw, and stop early.
    """
    if not any(isinstance(const, CodeType) for const in code.co_consts):
        return code
    listing: Any = Bytecode.from_code(code)
    may_stop_early = not {"any", "all", "next"}.isdisjoint(code.co_names)
    kept: list[Any] = []
    for item in (items := iter(listing)):
        if _name(item) == "LOAD_CONST" and isinstance(inner := item.arg, CodeType):
            inner = with_lists_for_generators(inner)
            item.arg = _as_list(inner, may_stop_early) if inner.co_name == "<genexpr>" else inner
        kept.append(item)
        if [*map(_name, kept[-4:])] == [
            "COPY",
            "LOAD_COMMON_CONSTANT",
            "IS_OP",
            "POP_JUMP_IF_FALSE",
        ]:
            del kept[-4:]  # from Python 3.14, a short cut for any and all precedes their call
            next(skipped for skipped in items if skipped is item.arg)
    listing[:] = kept
    return listing.to_code()  # type: ignore[no-any-return]


def _as_list(code: CodeType, may_stop_early: bool) -> CodeType:
    listing: Any = Bytecode.from_code(code)
    if may_stop_early and any(
        _name(item).startswith("CALL") and _name(item) != "CALL_INTRINSIC_1" for item in listing
    ):
        return code
    kept: list[Any] = []
    for item in listing:
        name = _name(item)
        if name == "RETURN_GENERATOR":  # a POP_TOP follows, as it does a yield
            kept += _at(item, ("BUILD_LIST", 0), ("STORE_FAST", _ITEMS), ("LOAD_FAST", _ITEMS))
        elif name == "YIELD_VALUE":
            stored = ("STORE_FAST", _ITEM), ("LOAD_FAST", _ITEMS), ("LOAD_FAST", _ITEM)
            kept += _at(item, *stored, ("LIST_APPEND", 1))
        elif name in ("RETURN_VALUE", "RETURN_CONST"):
            kept = kept[:-1] if name == "RETURN_VALUE" else kept  # without the None
            kept += _at(item, ("LOAD_FAST", _ITEMS), ("RETURN_VALUE",))
            break
        elif name != "RESUME" and not isinstance(item, TryBegin | TryEnd):
            kept.append(item)
    listing[:] = kept
    listing.flags &= ~inspect.CO_GENERATOR
    return listing.to_code()  # type: ignore[no-any-return]


def _name(item: Any) -> str:
    return item.name if isinstance(item, Instr) else ""


def _at(place: Any, *instructions: tuple[Any, ...]) -> list[Any]:
    return [Instr(*instruction, location=place.location) for instruction in instructions]
