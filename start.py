"""Set ca-mesa up in an environment of its own, then use it. Needs only Python.

python start.py              open the app
python start.py --port 8800  the same, with any option of the app
python start.py run --k 2    any other ca-mesa command
python start.py test         run the tests on every core; further arguments go to pytest
python start.py lint         run ruff and mypy, and check the direction of imports
"""

import contextlib
import csv
import hashlib
import json
import os
import platform
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePath

PROJECT = Path(__file__).resolve().parent
TOOLS = {
    "test": [["-m", "pytest", "--numprocesses=logical", "--dist=worksteal"]],
    "lint": [
        ["-m", "ruff", "check"],
        ["-m", "ruff", "format", "--check"],
        ["-m", "mypy"],
        ["-c", "from importlinter.cli import lint_imports_command as lint; lint(['--no-cache'])"],
    ],
}
SITE_PACKAGES = "Lib/site-packages" if os.name == "nt" else "lib/python*/site-packages"
# Windows allows a path 259 characters, and one of Solara's files needs 186 of them.
LONGEST_FOLDER_ON_WINDOWS = 73


def folder_for(project: PurePath, home: PurePath, is_windows: bool) -> PurePath:
    """Beside this file, unless that is too deep for Windows."""
    version = "{}.{}".format(*sys.version_info)
    beside = project / f".venv-{version}"
    if not is_windows or len(str(beside)) <= LONGEST_FOLDER_ON_WINDOWS:
        return beside
    return home / ".ca-mesa" / f"{hashlib.sha256(os.fsencode(project)).hexdigest()[:6]}-{version}"


class Environment:
    """Its receipt says what it was made for, and how long each installed file was."""

    def __init__(self, folder: Path, project: Path = PROJECT) -> None:
        self.folder, self.project, self.receipt = folder, project, folder / "receipt.json"
        self.python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    @contextlib.contextmanager
    def ready(self, extra: str = "") -> "Iterator[None]":
        """Set it up or mend it if need be, and keep other starts from changing it meanwhile."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with contextlib.ExitStack() as using:
            with self._lock("set-up", "Another start.py is setting up. Waiting for it."):
                self._prepare(extra)
                using.enter_context(self._lock("use", "", shared=True))
            yield

    def _prepare(self, extra: str) -> None:
        sources = [self.project / name for name in ("pyproject.toml", "constraints.txt")]
        wanted = [str(self.project), *(path.read_text(encoding="utf-8") for path in sources)]
        try:
            made_for, done, files = json.loads(self.receipt.read_text(encoding="utf-8"))
        except (OSError, ValueError):
            made_for, done, files = None, [], {}
        damaged = [package for package, sizes in files.items() if self._sizes(sizes) != sizes]

        def record(step: str) -> None:
            done.append(step)
            self.receipt.write_text(json.dumps([wanted, done, self._files()]), encoding="utf-8")

        if made_for != wanted or damaged or not self._runs(""):
            need = "mending" if made_for == wanted else "an update"
            with self._lock("use", f"{self.folder} needs {need}, but is in use.", patient=False):
                say(f"{'Mending' if made_for == wanted else 'Setting up'} {self.folder}.")
                self._install(damaged)
            done.clear()
            record("")
        if extra not in done:  # this only adds, so it is safe beside a running app
            self._pip(f"Installing the tools to {extra} with", *self._requirements(extra))
            record(extra)
        if "compile" not in done and extra != "lint":
            step("Compiling for this machine", self.python, "-m", "ca_mesa", "compile")
            record("compile")

    def _install(self, damaged: "list[str]") -> None:
        for package in damaged:  # pip then takes it for missing
            shutil.rmtree(self.folder / package, ignore_errors=True)
        if not self._runs("import pip._internal.commands.install"):
            for link in self.python.parent.glob("python*"):
                link.unlink()
            step("Making the environment", sys.executable, "-m", "venv", self.folder)
        self._pip("Installing the libraries, which takes a few minutes", "--editable", ".")

    def _pip(self, words: str, *wanted: str) -> None:
        pip = "-m", "pip", "install", "--prefer-binary", "--disable-pip-version-check"
        step(words, self.python, *pip, "--constraint", "constraints.txt", *wanted, cwd=self.project)

    def _requirements(self, extra: str) -> "list[str]":
        import tomllib  # a Python without it must get as far as being turned away

        project = tomllib.loads((self.project / "pyproject.toml").read_text(encoding="utf-8"))
        return [
            one
            for line in project["project"]["optional-dependencies"][extra]
            for one in (self._requirements(line[8:-1]) if line.startswith("ca-mesa[") else [line])
        ]

    def _runs(self, code: str) -> bool:
        """Whether its Python starts, as this environment's, and runs the code."""
        check = f"import sys; assert sys.prefix != sys.base_prefix; {code}"
        try:
            return not subprocess.run([self.python, "-c", check], capture_output=True).returncode
        except OSError:
            return False

    def _files(self) -> "dict[str, dict[str, int]]":
        """For each package, the size of each file that a run may need."""
        files = {}
        for record in self.folder.glob(f"{SITE_PACKAGES}/*.dist-info/RECORD"):
            package = record.parent.relative_to(self.folder)
            rows = csv.reader(record.read_text(encoding="utf-8").splitlines())
            files[str(package)] = self._sizes(
                os.path.normpath(package.parent / name)
                for name, *_ in rows
                if not name.endswith((".pyc", ".pyi", ".map", ".h")) and "/tests/" not in name
            )
        return files

    def _sizes(self, paths: "Iterable[str]") -> "dict[str, int]":
        sizes = {}
        for path in paths:
            with contextlib.suppress(OSError):
                sizes[path] = os.stat(f"{self.folder}{os.sep}{path}").st_size
        return sizes

    @contextlib.contextmanager
    def _lock(
        self, name: str, if_busy: str, shared: bool = False, patient: bool = True
    ) -> "Iterator[None]":
        """SQLite's locks can be shared on every system, and end with their process."""
        file = sqlite3.connect(self.folder / f"{name}.lock", timeout=0.5, isolation_level=None)
        with contextlib.closing(file):
            while True:
                try:
                    file.execute("BEGIN" if shared else "BEGIN EXCLUSIVE")
                    file.execute("SELECT * FROM sqlite_master").fetchall()
                    break
                except sqlite3.DatabaseError as error:
                    if "locked" not in str(error):  # a file system without locks
                        break
                if not patient:
                    sys.exit(f"{if_busy} Stop the other start.py, and start again.")
                if if_busy:
                    say(if_busy)
                if_busy = ""
            yield


def say(words: str, end: str = "\n") -> None:
    print(words, end=end, file=sys.stderr, flush=True)


def step(words: str, *command: "str | Path", cwd: "Path | None" = None) -> None:
    """Show a command's latest line while it works, and all that it said only if it fails."""
    say(f"{words}...")
    started, width = time.monotonic(), shutil.get_terminal_size().columns - 1
    plain = {**os.environ, "PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": "1"}
    lines = []
    with subprocess.Popen(
        command, cwd=cwd, env=plain, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        for line in process.stdout or ():
            lines.append(line.decode(errors="replace").rstrip())
            if sys.stderr.isatty():
                latest = f"  {time.monotonic() - started:3.0f} s  {lines[-1].strip()}"
                say(f"\r{latest[:width]:{width}}", end="")
    if sys.stderr.isatty():
        say(f"\r{'':{width}}\r", end="")
    if process.returncode:
        say("\n".join(lines[-40:]))
        sys.exit(
            "The set-up stopped, and goes on at the next start. Installing needs the internet."
        )
    say(f"  done in {time.monotonic() - started:.0f} s")


def run(*command: "str | Path", cwd: "Path | None") -> int:
    """The command hears Ctrl-C itself, and is given time to save its work."""
    with subprocess.Popen(command, cwd=cwd) as process:
        signal.signal(signal.SIGTERM, lambda *_: process.terminate())
        while True:
            with contextlib.suppress(KeyboardInterrupt):
                return process.wait()


def commands(arguments: "list[str]") -> "list[list[str]]":
    """What the environment's Python is to run."""
    first = arguments[0] if arguments else "--"
    if first in TOOLS:
        if first == "lint" and arguments[1:]:
            sys.exit("start.py lint takes no arguments.")
        return [[*tool, *arguments[1:]] for tool in TOOLS[first]]
    is_for_app = first.startswith("-") and first != "--version"
    return [["-P", "-m", "ca_mesa", *["app"] * is_for_app, *arguments]]


def main(arguments: "list[str]") -> int:
    is_intel_mac = (sys.platform, platform.machine()) == ("darwin", "x86_64")
    newest, where = (13, " on an Intel Mac") if is_intel_mac else (15, "")
    if not (3, 11) <= sys.version_info[:2] <= (3, newest):
        have = platform.python_version()
        sys.exit(f"ca-mesa needs Python 3.11 to 3.{newest}{where}, and this is {have}.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    tool = arguments[0] if arguments and arguments[0] in TOOLS else ""
    environment = Environment(Path(folder_for(PROJECT, Path.home(), os.name == "nt")))
    to_run = commands(arguments)
    with environment.ready(tool):
        for command in to_run:
            status = run(environment.python, *command, cwd=PROJECT if tool else None)
            if status:
                return status
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        sys.exit(f"start.py: {error}")
