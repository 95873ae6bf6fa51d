"""The part of a run's state that all models share: its seed, its round, and its agents' draws."""

from typing import Annotated, TypeAlias

import numpy as np

from ca_mesa.compiled.draws import uniform
from ca_mesa.compiled.kernels import inlined, inlined_kernel, kernel
from ca_mesa.compiled.loops import span
from ca_mesa.compiled.structs import Item, Struct, Vector, struct

PerAgent: TypeAlias = Annotated[Vector[Item], "agents"]


@struct
class Progress(Struct):
    """A model's state is a subclass, so whatever takes a Progress takes that too."""

    seed: int
    round: int  # rounds finished
    max_rounds: int
    stopped: bool  # by the model's own rule
    row: int  # where the next measured round goes

    # The turns that agents' own code is taking, which fix its draws
    n_stages: int
    turn_round: int  # from 1
    turn_stage: int
    n_draws: PerAgent[np.int64]


@inlined
def next_row(s: Progress, n_rows: int) -> int:
    row, s.row = s.row, s.row + 1 if s.row + 1 < n_rows else 0
    return row


@kernel
def enter_stage(s: Progress, stage: int) -> None:
    """Due before agents' own code runs in a stage. A second call changes nothing."""
    if s.turn_round != s.round + 1 or s.turn_stage != stage:
        s.turn_round, s.turn_stage = s.round + 1, stage
        for i in span(0, len(s.n_draws)):
            s.n_draws[i] = 0


@inlined_kernel
def draw(s: Progress, i: int) -> float:
    """The agent's next number in [0, 1)."""
    s.n_draws[i] += 1
    return numbered_draw(s, i, s.n_draws[i])


@inlined
def numbered_draw(s: Progress, i: int, number: int) -> float:
    """Number 0 is the stock stage's own draw."""
    return uniform(s.seed, s.turn_round, number * s.n_stages + s.turn_stage, i)
