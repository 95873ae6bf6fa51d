import shutil

import pytest

from tests.support import PROJECT, python


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import ca_mesa.cli.main", ["numpy", "numba", "mesa"]),
        ("import ca_mesa; ca_mesa.simulate(max_rounds=1)", ["mesa", "pandas", "networkx"]),
        (
            "from ca_mesa import Chooser, CumulativeAdvantage, LearningModel, sweep",
            ["solara", "matplotlib"],
        ),
    ],
)
def test_nothing_heavy_is_imported_before_it_is_needed(code, absent):
    result = python("-c", f"{code}; import sys; print([m for m in {absent} if m in sys.modules])")
    assert result.stdout.strip() == "[]", result.stderr


def test_compiled_code_is_cached_until_a_callee_in_another_file_changes(tmp_path):
    shutil.copytree(
        PROJECT / "ca_mesa", tmp_path / "ca_mesa", ignore=shutil.ignore_patterns("__pycache__")
    )
    code = (
        "from ca_mesa.networks.generators import *; print(random_regular(30, 2, 1).watched.nodes)"
    )
    first, second = python("-c", code, cwd=tmp_path), python("-c", code, cwd=tmp_path)
    assert "compiling" in first.stderr
    assert (second.stdout, second.stderr) == (first.stdout, "")

    callee = tmp_path / "ca_mesa/compiled/draws.py"
    callee.write_text(callee.read_text().replace("np.uint64(30)", "np.uint64(29)"))
    third = python("-c", code, cwd=tmp_path)
    assert third.returncode == 0
    assert third.stdout != first.stdout
