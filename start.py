"""Set ca-mesa up in its own environment beside this file, then use it. Needs only Python.

python start.py            open the app
python start.py test       run the tests; further arguments go to pytest
python start.py lint       run ruff and mypy, and check the direction of imports
python start.py run --k 2  any other ca-mesa command
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
ENVIRONMENT = PROJECT / ".venv-{}.{}".format(*sys.version_info)
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    """Install once, and again only if the requirements change, so that later starts are offline."""
    wanted = b"".join(
        (PROJECT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")
    )
    receipt = ENVIRONMENT / f"installed-{extra or 'app'}"
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print(f"Setting up {ENVIRONMENT.name}. This takes a minute or two, once.", file=sys.stderr)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    target = f".[{extra}]" if extra else "."
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "-e", target]
    subprocess.run(pip, cwd=PROJECT, check=True, stdout=sys.stderr)
    receipt.write_bytes(wanted)


def main(command: str = "app", *arguments: str) -> None:
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        sys.exit(f"ca-mesa needs Python 3.11 to 3.13, and this is {sys.version.split()[0]}.")
    tools = {
        "test": [["pytest", *arguments]],
        "lint": [
            ["ruff", "check"],
            ["ruff", "format", "--check"],
            ["mypy"],
            ["lint-imports", "--no-cache"],
        ],
    }
    is_tool = command in tools
    install(command if is_tool else "")
    for program, *rest in tools.get(command, [["ca-mesa", command, *arguments]]):
        subprocess.run(
            [PYTHON.with_name(program), *rest], cwd=PROJECT if is_tool else None, check=True
        )


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except subprocess.CalledProcessError as failure:
        sys.exit(failure.returncode)
    except KeyboardInterrupt:
        sys.exit(130)
