"""What a chooser's attributes read, in Python and compiled alike.

``is_live`` is false when another chooser reads them, and sees them as the stage began.
"""

import math
from typing import Any

from numba.extending import register_jitable

from ca_mesa.herding.state import State

_shared = register_jitable(forceinline=True)


@_shared
def choice(s: State, i: int, is_live: bool) -> int:
    if is_live:
        return s.intended if s.is_choosing_again else int(s.choice[i])
    return int(s.shown_choice[i])


@_shared
def success(s: State, i: int, is_live: bool) -> Any:
    return s.success[i] if is_live else s.shown_success[i]


@_shared
def payoff(s: State, i: int, is_live: bool) -> Any:
    return s.payoffs[i] if len(s.payoffs) else 1.0 * success(s, i, is_live)


@_shared
def stayed(s: State, i: int, is_live: bool) -> Any:
    return s.stayed[i] if is_live else s.shown_stayed[i]


@_shared
def epsilon0(s: State, i: int, is_live: bool) -> Any:
    own = s.epsilon0[i] if is_live else s.shown_epsilons[i, 0]
    return s.shared_epsilon0 if math.isnan(own) else own


@_shared
def epsilon1(s: State, i: int, is_live: bool) -> Any:
    return s.epsilon1[i] if is_live else s.shown_epsilons[i, 1]


@_shared
def check_whole(value: Any) -> None:
    if not (abs(value) <= 2**53 and value == int(value)):
        raise TypeError("this memory is a whole number; for any other, start it at a float, as 0.0")


@_shared
def check_confidence(value: Any) -> None:
    if not 0 <= value <= 1:
        raise ValueError("confidence is a probability, so it must be from 0 to 1")
