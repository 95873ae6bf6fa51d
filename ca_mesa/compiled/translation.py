"""Compile a user's plain Python function so that it does what it does in Python.

It works from bytecode, so it needs no source file and cannot read an edited one.
"""

import functools
import types
from collections.abc import Callable
from typing import Any
from unittest import mock

import numba
from numba.core import compiler, compiler_machinery, inline_closurecall, ir, untyped_passes
from numba.extending import register_jitable

from ca_mesa.compiled import powers
from ca_mesa.compiled.constants import is_users, names_in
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
        scope["pow"] = powers.power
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
            return powers.stand_in(value)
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
        for block in state.func_ir.blocks.values():
            block.body = [new for old in block.body for new in _rewritten(old, block.scope)]
        state.func_ir._definitions = numba.core.ir_utils.build_definitions(state.func_ir.blocks)
        return True


def _rewritten(statement: Any, scope: Any) -> list[Any]:
    loc, value = statement.loc, getattr(statement, "value", None)
    new = functools.partial(scope.make_temp, loc)
    if isinstance(statement, ir.SetAttr):
        setter = ir.Expr.getattr(statement.target, statement.attr + SETTER, loc)
        call = ir.Expr.call(function := new(), [value], (), loc)
        return [ir.Assign(setter, function, loc), ir.Assign(call, new(), loc)]
    if isinstance(value, ir.Expr) and "binop" in value.op and value.fn in powers.OPERATORS:
        call = ir.Expr.call(function := new(), [value.lhs, value.rhs], (), loc)
        power = ir.Global("power", powers.OPERATORS[value.fn], loc)
        return [ir.Assign(power, function, loc), ir.Assign(call, statement.target, loc)]
    return [statement]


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
