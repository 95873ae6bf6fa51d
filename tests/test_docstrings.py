"""The examples in docstrings run, and print what they say."""

import doctest
import importlib

import pytest

import ca_mesa
from tests.support import PROJECT

MODULES = [
    ".".join(path.relative_to(PROJECT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PROJECT.glob("ca_mesa/**/*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    result = doctest.testmod(importlib.import_module(name), optionflags=flags, verbose=False)
    assert result.attempted
    assert not result.failed


def test_every_public_name_has_an_example():
    assert [name for name in ca_mesa.__all__ if ">>> " not in getattr(ca_mesa, name).__doc__] == []
