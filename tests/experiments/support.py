import contextlib
from unittest import mock

from click.testing import CliRunner
from pandas.testing import assert_frame_equal

from ca_mesa import Results, sweep
from ca_mesa.cli.main import cli
from ca_mesa.experiments import jobs


def run(design, out=None, workers=1):
    return sweep(design, out, workers=workers, progress=False)


def command(*arguments):
    """In this process, so errors come as exceptions."""
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder): path.read_bytes() for path in files}


@contextlib.contextmanager
def counting_runs():
    with mock.patch.object(jobs, "_run", wraps=jobs._run) as spy:
        yield spy


def assert_same_results(one, other):
    one, other = Results(one), Results(other)
    assert_frame_equal(one.runs, other.runs)
    if other.design["history"]:
        assert_frame_equal(one.histories(), other.histories())
