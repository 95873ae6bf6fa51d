"""Turn a class's own stages into kernels like the stock ones, or name the line at fault."""

import dis
import inspect
import linecache
import re
from pathlib import Path
from typing import Any, NamedTuple

import numba

from ca_mesa.compiled.arithmetic import REASON
from ca_mesa.compiled.constants import with_inner
from ca_mesa.compiled.kernels import direct, uncached_kernel
from ca_mesa.compiled.loops import span
from ca_mesa.domains import ParameterError
from ca_mesa.herding.compiler.handles import SELF, Handle, make
from ca_mesa.herding.compiler.members import Members
from ca_mesa.herding.state import State
from ca_mesa.staged.schedule import RETURNS_NOTHING

_PLACE = re.compile(r'File "([^"\n]+)", line (\d+)|at ([^\n]+) \((\d+)\)')
_PREAMBLE = re.compile(r"Failed in|- Resolution failure")
_USE_MERGESORT = 'only np.argsort(values, kind="mergesort") puts ties in one order everywhere'
_USE_DRAW = "use self.draw(), self.draw_normal() or self.draw_beta(a, b) for chance"
_LIMITS = "Compiled code keeps to numbers, loops, math and NumPy arrays; or leave compiled=True out"


class Rules(NamedTuple):
    stages: dict[str, Any]  # a kernel for each of its own methods
    tables: set[str]  # what it reads of others, beyond their choices, results and signals
    reading_tables: set[str]  # the methods that may do so


NO_RULES = Rules({}, set(), set())


def rules_of(kind: Any) -> Rules:
    """Compiled on the first call."""
    if "rules" not in vars(kind):
        kind.rules = _compile(kind)
    return kind.rules  # type: ignore[no-any-return]


def _compile(kind: Any) -> Rules:
    members, stages = Members(kind), {}
    for name in kind.own_methods:
        try:
            method = members.find(SELF, name)[0]
            _refuse_what_would_differ(members)
            stages[name] = _over_a_range(method, Handle(members, SELF))
            direct(stages[name])
            if name == "choose" and method.nopython_signatures[0].return_type != numba.none:
                code = kind.member(name).__code__
                raise _refusal(members, code.co_filename, code.co_firstlineno, RETURNS_NOTHING)
            _refuse_what_would_differ(members)
        except ParameterError:
            raise
        except Exception as error:  # Numba has many kinds, and not all are its own
            raise _explained(error, members, kind.member(name)) from error
    links = {"neighbours", "choosers"}
    reading = {name for name in stages if members.tables and kind.names_in(name) & links}
    return Rules(stages, members.tables, reading)


def _over_a_range(method: Any, handle: Handle) -> Any:
    def turns(s: State, lo: int, hi: int) -> None:
        for i in span(lo, hi):
            method(make(handle, s, i, i))

    return uncached_kernel(turns)


def _refuse_what_would_differ(members: Members) -> None:
    """Numba has a generator of its own, which no seed fixes, and sorts ties in its own order."""
    for function in members.translator.compiled:
        codes = with_inner(function.__code__)
        steps = [step for code in codes for step in dis.get_instructions(code)]
        is_stable = any(step.argval == "mergesort" for step in steps)
        for step in steps:
            sorts = step.argval == "argpartition" or (step.argval == "argsort" and not is_stable)
            if sorts or _is_a_generator(step, function.__globals__):
                file, line = function.__code__.co_filename, getattr(step.positions, "lineno", 0)
                raise _refusal(members, file, line, _USE_MERGESORT if sorts else _USE_DRAW)


def _is_a_generator(step: dis.Instruction, scope: dict[str, Any]) -> bool:
    if step.opname != "LOAD_GLOBAL":
        return step.opname in ("LOAD_ATTR", "LOAD_METHOD") and step.argval in ("random", "rng")
    value = scope.get(step.argval)
    home = (
        getattr(value, "__name__", "")
        if inspect.ismodule(value)
        else type(getattr(value, "__self__", value)).__module__
    )
    return "random" in home.split(".")


def _explained(error: Exception, members: Members, method: Any) -> ParameterError:
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    codes = [function.__code__ for function in members.translator.compiled]
    files = {Path(code.co_filename).name: code.co_filename for code in codes}
    places = [(Path(a or c).name, int(b or d)) for a, b, c, d in _PLACE.findall(text)]
    own = [(files[name], line) for name, line in places if name in files]
    code = getattr(method, "__code__", None)
    file, line = own[0] if own else (code.co_filename, code.co_firstlineno) if code else ("", 0)
    if REASON in text:
        return _refusal(members, file, line, text.split(REASON)[1].splitlines()[0])
    said = [one.strip() for one in text.splitlines() if one.strip() and not _PREAMBLE.match(one)]
    what = " ".join(said[: 2 if said and said[0].endswith(":") else 1])
    return _refusal(members, file, line, f"Numba says: {what}\n{_LIMITS}")


def _refusal(members: Members, file: str, line: int, reason: str) -> ParameterError:
    source = linecache.getline(file, line).strip()
    where = f"{file}, line {line}" + f":\n    {source}" * bool(source)
    message = f"{members.kind.cls.__name__} cannot be compiled, at {where}\n{reason}"
    return ParameterError(message, field="chooser_class")
