"""How a comparison is timed and shown."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Row:
    """``goal`` is the least ratio to the baseline or, with no baseline, a limit on ``ours``."""

    path: str
    unit: str
    ours: float
    baseline: float | None = None
    goal: float | None = None
    more_is_better: bool = False

    def __str__(self) -> str:
        baseline = ratio = goal = ""
        score, at_least = self.ours, self.more_is_better
        if self.baseline is not None:
            better, worse = (self.ours, self.baseline) if at_least else (self.baseline, self.ours)
            score = better / worse if worse else float("inf")
            baseline, ratio, at_least = _figure(self.baseline), f"{_figure(score)}x", True
        if self.goal is not None:
            met = score >= self.goal if at_least else score <= self.goal
            bound = f"{'at least' if at_least else 'at most'} {self.goal:,g}{'x' * bool(ratio)}"
            goal = bound if met else f"{bound}: **missed**"
        return (
            f"| {self.path} | {self.unit} | {_figure(self.ours)} | {baseline} | {ratio} | {goal} |"
        )


HEADER = "| path | unit | ca-mesa | baseline | ratio | goal |\n" + "| --- " * 6 + "|"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def seconds_per_unit(*jobs: Callable[[], float], repeats: int = 5) -> list[float]:
    """Each job returns how much work it did. They take turns, and each one's best time counts."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for number, job in enumerate(jobs):
            start = time.perf_counter()
            work = job()
            best[number] = min(best[number], (time.perf_counter() - start) / work)
    return best


def peak_megabytes() -> float:
    """Of this process, on Linux. ``getrusage`` would count the parent's peak too."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1e3


def python(*arguments: object) -> str:
    """Run a fresh interpreter, and return what it printed."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=PROJECT, check=True, capture_output=True, text=True).stdout
