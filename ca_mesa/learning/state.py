"""Everything that one run knows. Arrays are per learner unless they say otherwise."""

from typing import Annotated

import numpy as np

from ca_mesa.compiled.structs import Struct, Table, Vector, struct
from ca_mesa.learning.outcomes import Outcomes
from ca_mesa.records import record_dtype

CHOOSE, PLAY, LEARN = range(3)
PAIRS, RANDOM, ALL, NETWORK = range(4)


@struct
class State(Struct):
    # The setting. With two roles, even learners play row and odd ones column.
    seed: int
    n_learners: int
    n_roles: int
    width: int  # the most actions that any role has
    matching: int
    group_size: int
    max_rounds: int
    has_opponents: bool
    is_table: bool
    is_lottery: bool
    sees_foregone: bool
    is_social: bool
    is_infinite: bool
    n_actions: Vector[np.int64]  # per role
    least: Vector[np.float64]  # per role
    table: Table[np.float64]  # [role x width + the other's action, own action], before spillover
    spillover: Vector[np.float64]  # per action
    efficient: Table[np.int64]  # pairs of actions
    watched_starts: Vector[np.uint32]
    watched: Vector[np.uint32]

    # What each learner carries from round to round
    weights: Table[np.float64]
    chances: Table[np.float64]
    memory: Vector[np.float64]

    # This round
    round: int  # rounds finished
    choice: Vector[np.uint32]
    payoff: Vector[np.float64]
    seating: Vector[np.uint32]  # places 0 and 1 meet, then 2 and 3, and so on
    outlook: Vector[np.uint32]  # its row of outlooks
    outlooks: Table[np.float64]  # what each action pays in some situation; learners share rows
    counts: Table[np.float64]  # roles x actions: how many played each
    earnings: Table[np.float64]  # roles x actions: what they earned in all
    scratch: Vector[np.float64]  # per action

    # Running tallies
    mean_payoff: float
    total_payoff: float
    total_off_best: float
    settled_at: float
    finished: bool
    is_faulty: bool  # some rule gave odds that are negative, infinite or all zero

    # Measured rounds that Python has yet to read
    measured: Annotated[Vector[np.void], record_dtype(Outcomes)]
    measured_shares: Table[np.float64]
