import pytest

from tests.support import python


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


def test_a_second_run_compiles_nothing():
    code = "import ca_mesa as c; [run(max_rounds=1) for run in (c.simulate, c.learn, c.spread)]"
    python("-c", code)
    assert python("-c", code).stderr == ""
