import os
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np

from ca_mesa import Chooser
from ca_mesa.compiled.draws import COIN_SIDES, coin, stream

PROJECT = Path(__file__).parents[1]


def python(*arguments, env=None, **options):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        timeout=300,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
        **{"cwd": PROJECT, **options},
    )


def cli(*arguments, **options):
    return python("-m", "ca_mesa", *arguments, **options)


@numba.njit
def flip(seed, round_number, purpose, index):
    """The coin as a number in [0, 1)."""
    return coin(stream(seed, round_number, purpose), index) / COIN_SIDES


def assert_same_run(one, other):
    """Bit for bit, in every belief and every measure."""
    np.testing.assert_array_equal(one.log_odds, other.log_odds)
    np.testing.assert_array_equal(one.counts, other.counts)
    np.testing.assert_equal(one._record, other._record)


class Explorer(Chooser):
    def choose(self):
        if self.draw() < 0.2:
            self.move_to(int(self.draw() * self.model.n_objects))
        else:
            super().choose()
