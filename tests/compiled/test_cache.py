"""What runs is the code that is written, whatever has happened to the cache."""

import os
import shutil
import sys

import pytest

from tests.support import PROJECT, python

KERNELS = """
from ca_mesa.compiled.kernels import kernel
from .helpers import helper

@kernel
def answer(x: int) -> int:
    return helper(x)
"""
HELPERS = """
from ca_mesa.compiled.kernels import inlined
import toy.numbers

@inlined
def helper(x):
    return x * toy.numbers.FACTOR
"""
ASK = "from toy.kernels import answer; print(answer(1), bool(answer.stats.cache_hits))"


class Toy:
    """A package whose kernel reaches a number by a relative import and then a plain one."""

    def __init__(self, folder):
        self.folder, self.package = folder, folder / "toy"

    def set_factor(self, factor):
        (self.package / "numbers.py").write_text(f"FACTOR = {factor}")

    def run(self, code=ASK, **env):
        usual = {"PYTHONPATH": str(PROJECT), "NUMBA_CACHE_DIR": "", "NUMBA_DISABLE_JIT": "0"}
        result = python("-B", "-c", code, cwd=self.folder, env=usual | env)
        assert result.returncode == 0, result.stderr
        self.said = result.stderr
        return result.stdout.strip()


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("first"))
    toy.package.mkdir()
    for name, text in {"__init__": "", "kernels": KERNELS, "helpers": HELPERS}.items():
        (toy.package / f"{name}.py").write_text(text)
    toy.set_factor(2)
    assert toy.run() == "2 False"
    assert "compiling" in toy.said
    return toy


@pytest.fixture
def toy(first, tmp_path):
    """A copy, with its machine code."""
    shutil.copytree(first.package, tmp_path / "toy")
    return Toy(tmp_path)


def test_code_is_kept_until_anything_that_it_imports_changes(toy):
    assert (toy.run(), toy.said) == ("2 True", "")
    toy.set_factor(3)
    assert toy.run() == "3 False"
    assert len(list(toy.package.glob("__pycache__/*"))) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_failed_write_does_not_bring_old_code_back(toy):
    toy.set_factor(3)
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2048, 2048)); "
    assert toy.run(limit + ASK, XDG_CACHE_HOME=str(toy.folder)) == "3 False"
    assert "could not be saved" in toy.said
    assert toy.run() == "3 False"
    assert not list(toy.folder.rglob("*.tmp"))


def test_a_damaged_file_is_compiled_again_and_replaced(toy):
    code = """
import importlib, pathlib, toy.kernels
(file,) = pathlib.Path("toy/__pycache__").iterdir()
whole = file.read_bytes()
flipped = whole[:-99] + bytes([whole[-99] ^ 1]) + whole[-98:]
for content in (b"", whole[:20], whole[:-1], flipped, None):
    if content is not None:
        file.write_bytes(content)
    answer = importlib.reload(toy.kernels).answer
    print(answer(1), bool(answer.stats.cache_hits))
"""
    assert toy.run(code).splitlines() == ["2 False"] * 4 + ["2 True"]


def test_with_nowhere_to_write_it_runs_and_says_so(toy):
    (toy.folder / "file").touch()
    assert toy.run(NUMBA_CACHE_DIR=str(toy.folder / "file")) == "2 False"
    assert "NUMBA_CACHE_DIR" in toy.said


def test_code_imported_before_an_edit_is_not_kept_as_the_edited_code(toy):
    edit = "import toy.helpers; open('toy/numbers.py', 'w').write('FACTOR = 5')"
    assert toy.run(f"{edit}; {ASK}") == "2 False"
    assert toy.run() == "5 False"


def test_a_file_from_a_clock_that_is_ahead_is_still_cached(toy):
    os.utime(toy.package / "numbers.py", (2**32 - 1, 2**32 - 1))
    assert toy.run() == "2 True"
