"""A class is kept with all that it reads, and with nothing else of its script."""

import importlib
import linecache
import sys
import types

import pytest

from ca_mesa import ParameterError
from ca_mesa.class_files import load_class
from ca_mesa.experiments.user_code.kept import keep

HELPERS = """
import math
SCALE = 3.0
EXTRA = 17
UNUSED = "a password"

def scaled(x, power=1):
    return SCALE * math.sqrt(x) ** power

def shifted(x):
    return x + 4
"""
SCRIPT = '''
from __future__ import annotations

import dataclasses, enum, functools
from typing import NamedTuple
import numba
import numpy as np
import pandas as pd
from numba.extending import register_jitable
import own_helpers
from own_helpers import shifted as moved

print("the script's own work")
RATE = float("0.25")
TABLE = np.array([[1, 2], [3, 5]])
LONG = np.arange(2001.0)
FRAME = pd.DataFrame({"a": [6.0]})
LOOKUP = {"names": {"a", "b"}, "top": float("inf"), "f": lambda x: x * 7}

class Mood(enum.Enum):
    CALM = 8

@dataclasses.dataclass
class Options:
    weight: float
    mood: Mood

class Pair(NamedTuple):
    left: int
    right: int = 9

OPTIONS, PAIR = Options(1.5, Mood.CALM), Pair(10)

@numba.njit(cache=True)
def compiled(x):
    return x * 11

def slow(x):
    return x - 12

quick = numba.njit(slow)

@functools.cache
def factorial(n):
    return n * factorial(n - 1) if n else 13

class Base:
    offset = 14

    @staticmethod
    def still():
        return 15

    @property
    def size(self):
        return 16

class Mine(Base):
    """Its docstring."""

    rate: float = 0.5
    settings = own_helpers

    def value(self):
        total = RATE + TABLE.sum() + LONG[-1] + FRAME["a"][0] + LOOKUP["f"](1)  # a comment
        total += OPTIONS.weight + OPTIONS.mood.value + sum(PAIR) + factorial(2) + self.rate
        total += compiled.py_func(1) + quick.py_func(1) + own_helpers.scaled(4) + moved(1)
        total += self.settings.EXTRA
        for step in range(2):
            total += self.offset + super().still() + len(LOOKUP["names"])
            total += self.size
        return total
'''
EDITS = [
    ('"0.25"', '"0.26"'), ("[3, 5]", "[3, 6]"), ("2001.0", "2002.0"), ("[6.0]", "[6.5]"),
    ('"a", "b"', '"a"'), ("x * 7", "x + 7"), ("CALM = 8", "CALM = 7"), ("= 9", "= 8"),
    ("(1.5,", "(2.5,"), ("* 11", "* 12"), ("- 12", "- 13"), ("else 13", "else 14"),
    ("= 14", "= 15"), ("return 15", "return 1"), ("return 16", "return 1"), ("= 0.5", "= 0.6"),
    ("    total += self.size", "total += self.size"),
    ("SCALE = 3.0", "SCALE = 4.0"), ("power=1", "power=2"), ("x + 4", "x + 5"), ("= 17", "= 1"),
]  # fmt: skip


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """Gives the class after an edit of either file, as a new process would load it."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    numbers = iter(range(100))

    def edited(old="", new=""):
        assert not old or (SCRIPT + HELPERS).count(old) == 1
        (folder := tmp_path / str(next(numbers))).mkdir()
        (folder / "own_helpers.py").write_text(HELPERS.replace(old, new))
        (folder / "my.py").write_text(SCRIPT.replace(old, new))
        sys.modules.pop("own_helpers", None)
        importlib.invalidate_caches()
        return load_class("class", f"{folder / 'my.py'}:Mine")

    yield edited
    sys.modules.pop("own_helpers", None)


def test_the_source_stands_alone(mine, capsys, caplog):
    kept, expected = keep(cls := mine()), cls().value()
    del sys.modules["own_helpers"]
    capsys.readouterr()
    assert kept.load()().value() == expected
    assert kept.load() is kept.load()
    assert "# a comment" in kept.text
    assert "password" not in kept.text
    assert (capsys.readouterr().out, caplog.text) == ("", "")


def test_every_edit_that_changes_the_result_changes_what_is_kept(mine):
    before = keep(mine())
    for edit in EDITS:
        after = keep(cls := mine(*edit))
        assert after.load()().value() == cls().value() != before.load()().value(), edit
        assert after.fingerprint != before.fingerprint, edit
        assert after.text != before.text, edit


@pytest.mark.parametrize(
    "edit",
    [("a comment", "another"), ("Its docstring", "New"), ("own work", "x"), ("password", "")],
)
def test_other_edits_do_not_count(edit, mine):
    assert keep(mine()).fingerprint == keep(mine(*edit)).fingerprint


def test_what_is_kept_is_the_class_in_memory_and_not_its_edited_file(mine, tmp_path, caplog):
    expected = (cls := mine())().value()
    (tmp_path / "0" / "my.py").write_text(SCRIPT.replace("x - 12", "x + 120"))
    kept = keep(cls)
    del sys.modules["own_helpers"]
    assert kept.load()().value() == expected
    assert "Mine is kept as bytecode" in caplog.text


def in_cells(monkeypatch, *cells, remembered=True):
    """As a notebook runs them, or with nothing remembered as ``python -c`` does."""
    module = types.ModuleType("notebook")
    monkeypatch.setitem(sys.modules, "notebook", module)
    for number, cell in enumerate(cells):
        if remembered:
            entry = len(cell), None, cell.splitlines(keepends=True), f"cell{number}.py"
            monkeypatch.setitem(linecache.cache, f"cell{number}.py", entry)
        exec(compile(cell, f"cell{number}.py", "exec"), vars(module))
    return module


@pytest.mark.parametrize("remembered", [True, False])
def test_cells_that_were_run_again(remembered, monkeypatch):
    cell = "class Base:\n    def value(self):\n        return math.sqrt(RATE) * self.boost + {}\n"
    subclass = "class Mine(Base):\n    boost = {}\n"
    cells = "import math\nRATE = 4", cell.format(1), subclass.format(5), cell.format(2)
    notebook = in_cells(monkeypatch, *cells, subclass.format(3), remembered=remembered)
    first = keep(notebook.Mine)
    notebook.RATE = 9
    second = keep(notebook.Mine)
    assert [kept.load()().value() for kept in (first, second)] == [8, 11]
    assert first.fingerprint != second.fingerprint
    assert first.load() is not second.load()
    assert ("boost = 3" in first.text) == remembered


def test_a_class_inside_a_function_keeps_what_it_encloses():
    def make(rate):
        class Mine:
            def value(self):
                return [0, rate, 2 * rate]

        return Mine

    one, other = keep(make(2)), keep(make(3))
    assert (one.load()().value(), other.load()().value()) == ([0, 2, 4], [0, 3, 6])
    assert "rate = 2" in one.text


def test_an_import_that_cannot_be_followed_is_refused(monkeypatch):
    cell = "class Mine:\n    def value(self):\n        import math, my_helpers\n"
    with pytest.raises(ParameterError, match=r"Mine\.value imports my_helpers while it runs"):
        keep(in_cells(monkeypatch, cell).Mine)
