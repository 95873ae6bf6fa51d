"""Real processes, stopped in real ways."""

import contextlib
import signal
import socket
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest
from pandas.testing import assert_frame_equal

from ca_mesa import Chooser, sweep
from tests.experiments.support import run
from tests.support import cli

N_RUNS = 1600
POSIX = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
DESIGN = f"replicates = {N_RUNS // 2}\n[grid]\nk = [2, 8]\n"


@pytest.fixture(scope="module")
def design(tmp_path_factory):
    (path := tmp_path_factory.mktemp("design") / "design.toml").write_text(DESIGN)
    return path


@pytest.fixture(scope="module")
def expected(design):
    return sweep(design, progress=False)


@contextlib.contextmanager
def started(*arguments):
    process = subprocess.Popen(
        [sys.executable, "-m", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE if arguments[0] == "ca_mesa" else subprocess.DEVNULL,
        text=True,
        start_new_session=True,
    )
    with process:
        try:
            yield process
        finally:
            tell(family(process), psutil.Process.kill)


def family(process):
    """With its workers. On Windows, an environment's python.exe only starts the real one."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return [head := psutil.Process(process.pid), *head.children(recursive=True)]
    return []


def tell(processes, action, *arguments):
    for one in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            action(one, *arguments)


def wait_for_some_rows(out, process):
    while not list(out.glob("runs.parquet/part-*")):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)


@pytest.mark.parametrize("stop", [pytest.param("ctrl-c", marks=POSIX), "kill -9"])
def test_a_stopped_sweep_resumes(stop, design, expected, tmp_path):
    command = "sweep", design, "--out", tmp_path, "--workers", 2
    with started("ca_mesa", *command) as process:
        wait_for_some_rows(tmp_path, process)
        tell(everyone := family(process), psutil.Process.suspend)
        assert "another sweep is writing" in cli(*command).stderr
        main = [one for one in everyone if "sweep" in one.cmdline()]
        if stop == "ctrl-c":
            tell(everyone, psutil.Process.send_signal, signal.SIGINT)
        else:
            tell(main, psutil.Process.kill)
        tell(everyone, psutil.Process.resume)
        status = process.wait(60)
        assert status == 130 if stop == "ctrl-c" else status not in (0, 130)
        assert "Traceback" not in process.stderr.read()  # it ends only once the workers have
        assert len(everyone) >= len(main) + 2
    assert 0 < len(pd.read_parquet(tmp_path / "runs.parquet")) < N_RUNS
    assert cli(*command).returncode == 0
    assert_frame_equal(pd.read_parquet(tmp_path / "runs.parquet"), expected)


def test_dask_with_a_worker_killed_midway(design, expected, tmp_path):
    class Drifter(Chooser, compiled=True):  # which no worker could import
        pace: int = 1

        def choose(self):
            self.move_to((self.choice + self.pace) % self.model.n_objects)

    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"tcp://127.0.0.1:{free.getsockname()[1]}"
    quiet = "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    worker = "dask", "worker", address, "--nthreads", 1, "--no-nanny", "--host", "127.0.0.1", *quiet
    with (
        started("dask", "scheduler", "--host", address, *quiet),
        started(*worker) as doomed,
        started(*worker),
        started("ca_mesa", "sweep", design, "--out", tmp_path, "--scheduler", address) as process,
    ):
        wait_for_some_rows(tmp_path, process)
        assert doomed.poll() is None
        tell(family(doomed), psutil.Process.kill)
        assert len(pd.read_parquet(tmp_path / "runs.parquet")) < N_RUNS
        assert process.wait(120) == 0, process.stderr.read()
        own = {"fixed": {"chooser_class": Drifter, "max_rounds": 5}, "grid": {"pace": [1, 2]}}
        assert_frame_equal(sweep(own, scheduler=address, progress=False), run(own))
    assert_frame_equal(pd.read_parquet(tmp_path / "runs.parquet"), expected)
