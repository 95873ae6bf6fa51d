"""Equations 1-4 in log-odds, where each update adds the log of a likelihood ratio.

Log-odds are integers in units of 2^-32 nats: sums ignore order, ties are exact, and certainty
never saturates.
"""

import math
from typing import Any

import numpy as np

from ca_mesa.compiled.kernels import inlined, kernel

NAT = 1 << 32


@inlined
def _log_ratio(if_high: float, if_low: float) -> int:
    return round((math.log(if_high) - math.log(if_low)) * NAT)


@kernel
def log_odds_of(probability: float) -> int:
    return _log_ratio(probability, 1 - probability)


@inlined
def success_weight(p_low: float, p_high: float) -> int:
    return _log_ratio(p_high, p_low)  # equation 1


@inlined
def failure_weight(p_low: float, p_high: float) -> int:
    return _log_ratio(1 - p_high, 1 - p_low)  # equation 2


@inlined
def stay_weight(p_low: float, p_high: float, e0: float, e1: float) -> int:
    # Equation 3. With e0 = 0, e1 cancels. That also defines a stay at e1 = 1, where it is 0/0.
    return _signal_weight(p_low, p_high, e0, 1 - e1 if e0 else 1.0)


@inlined
def leave_weight(p_low: float, p_high: float, e0: float, e1: float) -> int:
    # Equation 4. With e1 = 0, e0 cancels likewise.
    return _signal_weight(p_low, p_high, 1 - e0 if e1 else 1.0, e1)


@inlined
def _signal_weight(p_low: float, p_high: float, on_failure: float, on_success: float) -> int:
    """The weight of an act, given its chance after a failure and a success."""
    scale = max(on_failure, on_success)  # cancels, and keeps tiny epsilons from underflowing
    on_failure, on_success = on_failure / scale, on_success / scale
    return _log_ratio(
        on_failure * (1 - p_high) + on_success * p_high,
        on_failure * (1 - p_low) + on_success * p_low,
    )


def as_probabilities(log_odds: Any) -> Any:
    """From nats."""
    return np.exp(-np.logaddexp(0.0, -log_odds))
