"""No command writes over an input, over another output, or over a good file with a bad one."""

import errno
import os
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from ca_mesa.cli.main import cli
from ca_mesa.cli.options import OutputFile
from ca_mesa.saving import write_whole

EDGES = "source,target\na,b\nb,c\n"


@pytest.fixture(autouse=True)
def edges(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (path := tmp_path / "e.csv").write_text(EDGES)
    return path


@pytest.mark.parametrize(
    "command",
    [
        "fit e.csv --csv e.csv",
        "run --network e.csv --choosers e.csv",
        "run --network ~/e.csv --history sub/../e.csv",
        "run --network e.csv --history linked.csv",
        "run --history new.csv --choosers ./NEW.csv",
        "run --history e.csv --choosers e.csv",
        "learn --game e.csv --history ~/e.csv",
        "spread --network e.csv --history e.csv",
        "game guzzler e.csv --csv e.csv",
    ],
)
def test_one_file_in_two_roles_is_refused(command, edges):
    os.mkdir("sub")
    os.link(edges, "linked.csv")
    result = CliRunner().invoke(cli, command.split())
    assert result.exit_code == 2
    assert "would be written over" in result.output
    assert edges.read_text() == EDGES
    assert not Path("new.csv").exists()


def test_every_option_that_saves_a_file_is_guarded():
    for command in cli.commands.values():
        for option in command.params:
            if isinstance(option, click.Option) and (option.help or "").startswith("Save"):
                assert isinstance(option.type, OutputFile), (command.name, option.name)


def test_an_earlier_output_is_replaced(edges):
    result = CliRunner().invoke(cli, ["spread", "--max-rounds", "2", "--history", "~/e.csv"])
    assert result.exit_code == 0
    assert "peak_share" in edges.read_text(encoding="utf-8")


def test_a_failed_write_keeps_the_good_file_and_names_it(edges):
    def half(path):
        path.write_text("sour")
        raise OSError(errno.ENOSPC, "full", str(path))

    with pytest.raises(OSError, match=r"space.*'e\.csv'"):
        write_whole("e.csv", half)
    assert (edges.read_text(), os.listdir()) == (EDGES, ["e.csv"])
