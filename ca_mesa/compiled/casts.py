"""NumPy's integer types, which tell Numba a width. To a reader and to mypy they give ints."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

int32 = cast(Callable[[Any], int], np.int32)
int64 = cast(Callable[[Any], int], np.int64)
uint32 = cast(Callable[[Any], int], np.uint32)
