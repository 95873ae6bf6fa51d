import math
from math import pow as raised

import numpy as np

from ca_mesa import Chooser, per_object, simulate


class Raiser(Chooser, compiled=True, bayesian=False):
    found = per_object()

    def choose(self):
        x = y = 1 + self.draw()
        y **= 7
        found = self.found
        found[0], found[1], found[2], found[3] = y, pow(x, 7), x**7, x**1
        found[4], found[5], found[6], found[7] = x**2, x**-1, 2.0**x, x**0.5
        found[8], found[9], found[10] = math.pow(x, 2), raised(2, x), self.index**2
        found[11] = 3
        last = found[11:]
        last **= 2  # in place, so it changes the memory


def test_a_power_has_pythons_bits_however_it_is_written():
    settings = {"n_choosers": 5000, "n_objects": 12, "k": 0, "max_rounds": 1, "run_seed": 1}
    compiled, plain = (
        simulate(chooser_class=cls, **settings).memory_of("found")
        for cls in (Raiser, type("Raiser", (Raiser,), {}))
    )
    np.testing.assert_array_equal(compiled, plain)
