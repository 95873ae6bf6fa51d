import importlib
import os
import platform
import sys
from importlib.metadata import version

from benchmarks.timing import HEADER

SECTIONS = (
    "herding",
    "rivals",
    "large",
    "start_up",
    "experiments",
    "learning",
    "fitting",
    "inputs",
    "own_class",
    "files",
    "app",
    "rooms",
)

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SECTIONS):
        sys.exit(f"unknown section {unknown.pop()!r}: choose from {', '.join(SECTIONS)}")
    print(
        f"Python {platform.python_version()}, Mesa {version('mesa')}, Numba {version('numba')}, "
        f"{platform.machine()}, {os.cpu_count()} cores"
    )
    for name in sys.argv[1:] or SECTIONS:
        section = importlib.import_module(f"benchmarks.{name}")
        print(f"\n{section.__doc__}\n\n{HEADER}", flush=True)
        for row in section.rows():
            print(row, flush=True)
