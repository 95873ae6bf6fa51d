"""start.py, with real environments and pip, on a project of one small package and no internet."""

import contextlib
import os
import runpy
import subprocess
import sys
import zipfile
from pathlib import PureWindowsPath

import pytest

from tests.support import PROJECT, cli, python

start = runpy.run_path(PROJECT / "start.py")


def make_wheel(folder, name):
    info = f"{name}-1.dist-info"
    files = {
        f"{name}.py": "ANSWER = 42",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(path, text)


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """The project itself stands for one library. ``steps`` has the first word of each step."""
    (project := tmp_path / "Łódź").mkdir()
    extras = '[project.optional-dependencies]\nmore = ["tool"]\nlint = ["ca-mesa[more]"]'
    (project / "pyproject.toml").write_text(extras)
    (project / "constraints.txt").touch()
    for name in ("library", "tool"):
        make_wheel(tmp_path, name)
    made, real_step = start["Environment"](project / "venv", project), start["step"]
    made.steps = []

    def step(words, *command, **options):
        made.steps.append(words.split()[0])
        if "pip" in command:
            given = ["library"] if "--editable" in command else command[-1:]
            offline = "--isolated", "--no-index", "--find-links", tmp_path
            real_step(words, *command[:4], *offline, *given, **options)
        elif "compile" not in command:
            real_step(words, *command, **options)

    monkeypatch.setitem(made._prepare.__globals__, "step", step)
    return made


def steps_to_get(environment, extra=""):
    environment.steps.clear()
    with environment.ready(extra):
        check = [environment.python, "-B", "-c", "import library; assert library.ANSWER == 42"]
        subprocess.run(check, check=True)
    return environment.steps


def test_it_sets_up_once_mends_what_breaks_and_leaves_alone_what_is_in_use(environment):
    assert steps_to_get(environment) == ["Making", "Installing", "Compiling"]
    assert steps_to_get(environment) == []
    (library,) = environment.folder.glob(f"{start['SITE_PACKAGES']}/library.py")

    with environment.ready():
        assert steps_to_get(environment) == []
        assert steps_to_get(environment, "lint") == ["Installing"]
        assert library.with_name("tool.py").exists()
        library.write_text("")
        with pytest.raises(SystemExit, match="needs mending, but is in use"):
            steps_to_get(environment)
    assert steps_to_get(environment) == ["Installing", "Compiling"]

    environment.python.unlink()
    with contextlib.suppress(OSError):  # as when the Python that it was made from has gone
        environment.python.symlink_to("gone")
    assert steps_to_get(environment) == ["Making", "Installing", "Compiling"]

    (environment.project / "constraints.txt").write_text("library==1")
    with environment._lock("use", "", shared=True), pytest.raises(SystemExit, match="an update"):
        steps_to_get(environment)


def test_a_failed_step_shows_why(capsys):
    with pytest.raises(SystemExit, match="goes on at the next start"):
        start["step"]("Trying", sys.executable, "-c", "exit('no route to \\u0141')")
    assert "no route to Ł" in capsys.readouterr().err


def test_options_go_to_the_app_and_tests_to_every_core():
    def command(*arguments):
        (only,) = start["commands"](list(arguments))
        return " ".join(only).partition("-m ")[2]

    assert command() == "ca_mesa app"
    assert command("--port", "8800", "--no-open") == "ca_mesa app --port 8800 --no-open"
    assert command("run", "--k", "2") == "ca_mesa run --k 2"
    assert command("test", "-x").startswith("pytest --numprocesses=logical")
    assert command("test", "-x").endswith(" -x")
    assert "--port" in python("start.py", "--help").stdout


def test_no_installed_file_needs_a_long_path_on_windows():
    assets = os.walk(os.path.join(sys.prefix, "share", "solara"))
    longest = max(len(os.path.join(top, name)) for top, _, names in assets for name in names)
    home = PureWindowsPath(r"C:\Users\a-name-of-20-letters")
    for depth in range(12):
        project = home.joinpath(*["Documents"] * depth, "ca-mesa")
        folder = start["folder_for"](project, home, is_windows=True)
        assert len(str(folder)) + longest - len(sys.prefix) <= 259
        assert (folder.parent == project) == (depth < 3)


def test_piped_output_keeps_a_polish_name():
    game = '{"payoffs": [1, 2], "actions": ["Kraków", "Łódź"]}'
    result = cli("game", game, env={"PYTHONIOENCODING": "cp1252"})
    assert "Best: Łódź." in result.stdout, result.stderr
