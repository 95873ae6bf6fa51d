from typing import Annotated

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ca_mesa.compiled.loops import FLAG_BLOCK, first, flagged, part, span
from ca_mesa.compiled.structs import Struct, Table, Vector, struct


@struct
class Base(Struct):
    is_on: bool
    count: int


@struct
class Box(Base):
    scale: float
    grid: Annotated[Table[np.int32], "rows", "columns"]
    given: Vector[np.float64]


@numba.njit
def fill(box):
    for row in range(len(box.grid)):
        for column in range(box.grid.shape[1]):
            box.grid[row, column] = box.count
            box.count += 1
    box.is_on, box.scale = True, box.given.sum()


def test_python_and_compiled_code_share_every_field():
    box = Box({"rows": 2, "columns": 3}, count=10, given=[0.5, 2])
    fill(box)
    assert (box.is_on, box.count, box.scale) == (True, 16, 2.5)
    assert box.grid.tolist() == [[10, 11, 12], [13, 14, 15]]
    box.resize({"rows": 1})
    fill(box)
    assert box.grid.tolist() == [[16, 17, 18]]


def test_slips_are_refused():
    sizes = {"rows": 2, "columns": 3}
    with pytest.raises(TypeError, match="no field cuont"):
        Box(sizes, cuont=1, given=[])
    with pytest.raises(TypeError, match="given has no declared shape"):
        Box(sizes)
    with pytest.raises(ValueError, match="grid has the shape"):
        Box(sizes, given=[], grid=np.zeros((3, 2)))
    for name in ("cuont", "grid"):
        with pytest.raises(AttributeError, match=name):
            setattr(Box(sizes, given=[]), name, 1)


@numba.njit
def loops(flags, lo, hi, numbers):
    found = flagged(flags, lo, hi, np.empty(len(flags), np.uint32))
    return found, [int(i) for i in span(lo, hi)], first(numbers, hi), part(numbers, lo, hi - lo)


@given(st.lists(st.booleans(), max_size=200), st.data())
def test_the_loops_do_what_slices_do(flags, data):
    lo, hi = sorted(data.draw(st.integers(0, len(flags))) for _ in "ab")
    numbers = np.arange(len(flags))
    results = loops(np.array(flags + [True] * FLAG_BLOCK), lo, hi, numbers)
    expected = [i for i in range(lo, hi) if flags[i]], range(lo, hi), range(hi), range(lo, hi)
    assert list(map(list, results)) == list(map(list, expected))
