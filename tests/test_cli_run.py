import json
import socket

import pandas as pd
import pytest

from ca_mesa import simulate
from tests.support import cli


def test_json_is_the_same_run():
    result = cli(
        "run", "--k", 64, "--rationality", "Common", "--epsilon", 0, "--run-seed", 2, "--json"
    )
    run = simulate(k=64, rationality="common", epsilon=0, run_seed=2)
    printed = json.loads(result.stdout, parse_constant=pytest.fail)
    assert printed["counts"] == run.counts.tolist()
    assert printed["total_search_cost"] == run.total_search_cost
    assert simulate(**printed["parameters"]).rounds == printed["rounds"] == run.rounds


def test_an_undefined_gini_is_null():
    alone = {"n_choosers": 1, "k": 0, "max_rounds": 1}
    seed = next(seed for seed in range(99) if simulate(run_seed=seed, **alone).all_low)
    options = ["--n-choosers", 1, "--k", 0, "--max-rounds", 1, "--run-seed", seed]
    assert json.loads(cli("run", *options, "--json").stdout)["gini"] is None


@pytest.mark.parametrize(("suffix", "read"), [("csv", pd.read_csv), ("parquet", pd.read_parquet)])
def test_summary_history_and_plot(tmp_path, suffix, read):
    table, plot = tmp_path / f"history.{suffix}", tmp_path / "run.png"
    options = ["--certainty", "none", "--max-rounds", 50, "--run-seed", 1]
    options += ["--rationality", "custom", "--epsilon0-trajectory", "0, 0.5,1"]
    result = cli("run", *options, "--history", table, "--plot", plot)
    assert "The run lasted its 50 rounds" in result.stdout
    history = read(table)
    assert history["epsilon0"].tolist() == [0, 0.5] + [1] * 48
    assert history.filter(regex=r"object_\d+_high").sum(axis=1).tolist() == pytest.approx(
        history["share_high"].tolist()
    )
    assert plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--k", "1"], "k=1: must be 0, or from 2"),
        (["--k", "many"], "k='many': must be a whole number"),
        (["--p-low", "nan"], "p_low=nan: must be a number in (0, 1)"),
        (["--p-low", "0,7"], "p_low='0,7': must be a number"),
        (["--n-chosers", "5"], "--n-choosers"),
        (["--history", "missing/h.csv"], "the folder missing does not exist"),
        (["--plot", "run.bmp"], "must end in .png or .svg or .pdf"),
    ],
)
def test_bad_input_gets_one_line(arguments, message):
    result = cli("run", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("app", "--port", port, "--no-open")
    assert result.returncode == 1
    assert f"port {port}" in result.stderr
