"""Compile a user's plain Python function so that it does what it does in Python.

It works from bytecode, so it needs no source file and cannot read an edited one.
"""

import functools
import operator
import types
from collections.abc import Callable
from typing import Any
from unittest import mock

import numba
from numba.core import (
    analysis,
    compiler,
    compiler_machinery,
    inline_closurecall,
    ir,
    ir_utils,
    untyped_passes,
)
from numba.extending import register_jitable

from ca_mesa.compiled import arithmetic
from ca_mesa.compiled.constants import is_users, names_in
from ca_mesa.compiled.kernels import inlined
from ca_mesa.compiled.rewriting import with_lists_for_generators, without_super

SETTER = "="  # `x.name = value` becomes a call to x's method `name=`, which sees the value's type


class Translator:
    """Follows globals and closures, and compiles the user's functions that it finds there.

    ``super().name`` becomes ``self.<alias>``, where ``alias_in_super(owner, name)`` names it.
    ``member_of(cls, name)`` is what ``cls.name`` stands for.
    """

    def __init__(
        self, alias_in_super: Callable[[type, str], str], member_of: Callable[[type, str], Any]
    ) -> None:
        self._alias_in_super, self._member_of = alias_in_super, member_of
        self.compiled: dict[Any, Any] = {}

    def translate(self, function: Any) -> Any:
        if function in self.compiled:
            return self.compiled[function]
        code, names = function.__code__, set(names_in(function.__code__))
        old_cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        if "__class__" in old_cells:
            alias = functools.partial(self._alias_in_super, old_cells["__class__"].cell_contents)
            code = without_super(code, alias)
        code = with_lists_for_generators(code)
        scope: dict[str, Any] = {"__name__": function.__module__, "any": _any, "all": _all}
        scope["pow"] = arithmetic.power
        cells = {name: types.CellType() for name in code.co_freevars}
        copy = types.FunctionType(
            code, scope, function.__name__, function.__defaults__, tuple(cells.values())
        )
        options = {
            "boundscheck": True,
            "error_model": "python",
            "forceinline": True,
            "no_cpython_wrapper": True,
            "no_cfunc_wrapper": True,
        }
        self.compiled[function] = numba.njit(copy, pipeline_class=_Pipeline, **options)
        for name in names & function.__globals__.keys():
            scope[name] = self._value(function.__globals__[name], names, ())
        for name, cell in cells.items():
            is_used = name != "__class__"
            cell.cell_contents = is_used and self._value(old_cells[name].cell_contents, names, ())
        return self.compiled[function]

    def _value(self, value: Any, names: set[str], within: tuple[Any, ...]) -> Any:
        if not is_users(value) or value in within:
            return arithmetic.stand_in(value)
        if isinstance(value, types.FunctionType):
            return self.translate(value)
        if isinstance(value, type) and issubclass(value, BaseException | tuple):
            return value
        holder = types.ModuleType(value.__name__)  # whose members Numba can look up
        for name in names:
            if hasattr(value, name):
                is_class = isinstance(value, type)
                member = self._member_of(value, name) if is_class else getattr(value, name)
                setattr(holder, name, self._value(member, names, (*within, value)))
        return holder


@register_jitable
def _any(values: Any) -> bool:
    return len([True for value in values if value]) > 0


@register_jitable
def _all(values: Any) -> bool:
    return len([True for value in values if not value]) == 0


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _AsInPython(compiler_machinery.FunctionPass):
    _name = "ca_mesa_as_in_python"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        _check_before_use(blocks)
        for block in blocks.values():
            block.body = [new for old in block.body for new in _rewritten(old, block.scope)]
        state.func_ir._definitions = ir_utils.build_definitions(blocks)
        return True


def _rewritten(statement: Any, scope: Any) -> list[Any]:
    loc, value = statement.loc, getattr(statement, "value", None)
    if isinstance(statement, ir.SetAttr):
        setter = ir.Expr.getattr(statement.target, statement.attr + SETTER, loc)
        return _call(setter, [value], scope.make_temp(loc), scope)
    if isinstance(value, ir.Expr) and "binop" in value.op and value.fn in arithmetic.OPERATORS:
        power = ir.Global("power", arithmetic.OPERATORS[value.fn], loc)
        return _call(power, [value.lhs, value.rhs], statement.target, scope)
    if isinstance(value, ir.Expr) and value.op == "unary" and value.fn is operator.invert:
        invert = ir.Global("invert", arithmetic.invert, loc)
        return _call(invert, [value.value], statement.target, scope)
    return [statement]


def _call(function: Any, arguments: list[Any], target: Any, scope: Any) -> list[Any]:
    held = scope.make_temp(loc := function.loc)
    call = ir.Expr.call(held, arguments, (), loc)
    return [ir.Assign(function, held, loc), ir.Assign(call, target, loc)]


def _check_before_use(blocks: dict[int, Any]) -> None:
    """Numba reads a variable that was never assigned as 0, which looks like a result."""
    entry = blocks[min(blocks)]
    for name in _maybe_unassigned(blocks):
        scope, check = entry.scope, _assignment_check(name.partition(".")[0])
        is_assigned = scope.redefine("is_assigned", entry.loc)
        for block in blocks.values():
            body = [ir.Assign(ir.Const(False, entry.loc), is_assigned, entry.loc)] * (
                block is entry
            )
            for statement in block.body:
                loc, is_assignment = statement.loc, isinstance(statement, ir.Assign)
                assigns = is_assignment and statement.target.name == name
                if sum(one.name == name for one in statement.list_vars()) > assigns:
                    checker = ir.Global("check", check, loc)
                    body += _call(checker, [is_assigned], scope.make_temp(loc), scope)
                body.append(statement)
                body += [ir.Assign(ir.Const(True, loc), is_assigned, loc)] * assigns
            block.body = body


def _maybe_unassigned(blocks: dict[int, Any]) -> list[str]:
    """The user's variables that some path reads before it has assigned them."""
    found, graph = analysis.compute_use_defs(blocks), analysis.compute_cfg_from_blocks(blocks)
    needed = {label: {n for n in names if n[0] != "$"} for label, names in found.usemap.items()}
    waiting = list(blocks)
    while waiting:
        label = waiting.pop()
        for earlier, _ in graph.predecessors(label):
            if more := needed[label] - found.defmap[earlier] - needed[earlier]:
                needed[earlier] |= more
                waiting.append(earlier)
    return sorted(needed[min(blocks)])


@functools.cache
def _assignment_check(name: str) -> Any:
    message = f"cannot access local variable {name!r} where it is not associated with a value"

    @inlined
    def check(is_assigned: bool) -> None:
        if not is_assigned:
            raise UnboundLocalError(message)

    return check


class _Pipeline(compiler.CompilerBase):
    def compile_extra(self, function: Any) -> Any:
        """Numba's short cut for ``np.array([...])`` fails on any sequence but its own."""
        with mock.patch.object(inline_closurecall, "enable_inline_arraycall", False):
            return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_AsInPython, untyped_passes.InlineClosureLikes)
        passes.finalize()
        return [passes]
