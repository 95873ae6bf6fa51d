"""The reading options through each way in, and what is written out."""

import pickle

import pandas as pd
import pytest

from ca_mesa import Design, Doubt, ParameterError, read_network, simulate
from ca_mesa.tables.output import as_csv, save_csv
from tests.files.support import drawn, shape
from tests.support import cli

TIES = "ego,alter,tie\nZoë,=cmd,2\n=cmd,Zoë,0\n=cmd,Bo,1\nBo,Bo,1\n"
GRAPH = drawn("Zoë>=cmd =cmd>Bo")


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "class.csv").write_text(TIES, encoding="utf-8")
    return path


def test_in_python(path):
    with pytest.raises(Doubt, match=r"least_weight=\"1\".*as in network=\{'file'") as caught:
        simulate(network=path)
    assert pickle.loads(pickle.dumps(caught.value)).values == caught.value.values
    given = {"file": path, "least_weight": 1, "direction": "one_way"}
    assert shape(simulate(network=given, max_rounds=1).parameters.network) == GRAPH
    assert shape(read_network(path, directed=True, least_weight=1)) == GRAPH
    with pytest.raises(ParameterError, match="must have a file"):
        simulate(network={"direction": "one_way"})


def test_in_a_design(path):
    design = path.with_name("design.toml")
    design.write_text('[fixed]\nnetwork = "class.csv"')
    with pytest.raises(ParameterError, match=r"network = \{file = 'class.csv', least_weight = "):
        Design.of(design)
    design.write_text(
        "[grid]\nnetwork = [{file = 'class.csv', least-weight = 1, direction = 'one_way'},\n"
        "{file = 'class.csv', least_weight = 2, direction = 'two_way'}]"
    )
    assert list(map(shape, Design.of(design).grid["network"])) == [GRAPH, drawn("Zoë-=cmd Bo")]


def test_on_the_command_line(path):
    assert "Give --least-weight 1 (they are no links)" in cli("run", "--network", path).stderr
    assert "give one as --network" in cli("spread", "--direction", "one_way").stderr
    options = "--least-weight", 1, "--direction", "one-way", "--max-rounds", 5
    result = cli("run", "--network", path, *options, "--choosers", who := path.with_name("who.csv"))
    for note in ("2 one-way links", "left out: 1", "self-loops dropped: 1", "learn alone: 1"):
        assert note in result.stderr
    assert list(pd.read_csv(who)["node"]) == ["Zoë", "'=cmd", "Bo"]


def test_what_is_written_opens_in_r_and_excel(path):
    table = pd.DataFrame(
        {"name": ["=1+1", "Zoë"], "sure": [True, False], "known": pd.array([None, True], "boolean")}
    )
    plain = "name,sure,known\n'=1+1,TRUE,\n"
    assert as_csv(table[:1]) == plain
    save_csv(path, [table[:1], table[1:]])
    assert path.read_bytes().decode() == as_csv(table) == f"\ufeff{plain}Zoë,FALSE,TRUE\n"
    assert pd.read_csv(path)["sure"].tolist() == [True, False]
