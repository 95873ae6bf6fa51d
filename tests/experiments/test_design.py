import networkx as nx
import pytest

from ca_mesa import Design, ParameterError
from tests.support import PROJECT

CLEAN = """# Café study
seed = 3
replicates = 2
[fixed]
rationality = "common"
certainty = "none"
[grid]
k = [2, 8]
epsilon = [0.5, 0.95]
"""


def seeds(design):
    return {
        (frozenset(design.settings(cell).items()), replicate): design.run_seed(cell, replicate)
        for cell in range(design.n_cells)
        for replicate in range(design.replicates)
    }


def test_a_seed_follows_from_the_design_seed_the_parameters_and_the_replicate():
    small = seeds(Design(replicates=2, grid={"k": [2, 8], "n_high": [3]}))
    wide = seeds(Design(replicates=3, grid={"n_high": [4, 3.0], "k": [8, 4, 2]}))
    assert small.items() < wide.items()
    assert len(set(wide.values())) == 18
    assert Design(fixed={"k": 8}).run_seed(0, 0) == Design().run_seed(0, 0)
    assert Design(seed=2).run_seed(0, 0) != Design().run_seed(0, 0)


def test_paired_cells_share_their_seeds():
    assert len(set(seeds(Design(paired=True, replicates=3, grid={"k": [2, 8]})).values())) == 3


def test_cases_cross_the_grid_and_override_what_is_fixed():
    design = Design(fixed={"n_high": 2}, grid={"k": [2, 4]}, cases=[{}, {"n_high": 3}])
    assert [tuple(design.settings(cell).values()) for cell in range(4)] == [
        (2, 2), (2, 4), (3, 2), (3, 4)
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"replicate": 3}, "did you mean replicates"),
        ({"model": "herd"}, "model='herd'"),
        ({"grid": {"epsilom": [0.1]}}, "did you mean epsilon"),
        ({"grid": {"k": []}}, "grid.k=[]: is empty"),
        ({"grid": {"k": 8}}, "must be a list"),
        ({"grid": {"network": nx.path_graph(3)}}, "must be a list"),
        ({"cases": []}, "is empty"),
        ({"grid": {"k": [2, 400]}}, "cannot run (k=400): k=400"),
        ({"grid": {"k": [2, 2.0]}}, "holds (k=2) twice"),
        ({"cases": [{}, {"k": 8}]}, "twice"),
        ({"grid": {"k": [2]}, "fixed": {"k": 4}}, "k is in the grid"),
        ({"fixed": {"run_seed": 4}}, "set seed and replicates"),
        ({"fixed": {"replicates": 4}}, "at the top"),
        ({"history": ["ginny"]}, "did you mean gini"),
        ({"history_at": [1]}, "needs history"),
        ({"replicates": 10**7, "grid": {"k": [2, 4]}}, "the limit is 10,000,000"),
    ],
)
def test_mistakes_are_named(design, message):
    with pytest.raises(ParameterError) as error:
        Design.of(design)
    assert message in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_from_windows_editors_read_the_same(encoding, tmp_path):
    path = tmp_path / "design.toml"
    typed = CLEAN.replace("[grid]\nk", "[Grid]\nK").replace("common", "Common")
    path.write_text(typed, encoding=encoding, newline="\r\n")
    fixed = {"rationality": "common", "certainty": None}
    expected = Design(seed=3, replicates=2, fixed=fixed, grid={"k": [2, 8], "epsilon": [0.5, 0.95]})
    assert seeds(Design.of(path)) == seeds(expected)


def test_bad_toml_names_the_file_and_line(tmp_path):
    (path := tmp_path / "d.toml").write_text("seed = 1\nmodel = herding\n")
    with pytest.raises(ParameterError, match=r"d\.toml: not valid TOML.*line 2"):
        Design.of(path)


@pytest.mark.parametrize("path", sorted(PROJECT.glob("batch/*.toml")), ids=lambda path: path.name)
def test_the_ready_designs_load(path):
    assert len(Design.of(path)) > 1
