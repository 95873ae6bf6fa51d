"""Everything that one run knows. Arrays are per learner unless they say otherwise."""

from typing import Annotated

import numpy as np

from ca_mesa.compiled.progress import PerAgent, Progress
from ca_mesa.compiled.structs import Table, Vector, struct
from ca_mesa.learning.outcomes import Outcomes
from ca_mesa.records import record_dtype

CHOOSE, PLAY, LEARN = range(3)
PAIRS, RANDOM, ALL, NETWORK = range(4)


@struct
class State(Progress):
    # The setting. With two roles, even learners play row and odd ones column.
    n_learners: int
    n_roles: int
    width: int  # the most actions that any role has
    matching: int
    group_size: int
    has_opponents: bool
    is_table: bool
    is_lottery: bool
    sees_foregone: bool
    is_social: bool
    is_infinite: bool
    rule: Vector[np.float64]  # its fields
    n_actions: Vector[np.int64]  # per role
    least: Vector[np.float64]  # per role
    table: Table[np.float64]  # [role x width + the other's action, own action], before spillover
    spillover: Vector[np.float64]  # per action
    efficient: Table[np.int64]  # pairs of actions
    watched_starts: Vector[np.uint32]
    watched: Vector[np.uint32]

    # What each learner carries from round to round
    weights: Annotated[Table[np.float64], "agents", "width"]
    chances: Annotated[Table[np.float64], "agents", "width"]
    memory: PerAgent[np.float64]

    # This round
    choice: PerAgent[np.uint32]
    payoff: PerAgent[np.float64]
    seating: PerAgent[np.uint32]  # places 0 and 1 meet, then 2 and 3, and so on
    outlook: PerAgent[np.uint32]  # its row of outlooks
    outlooks: Table[np.float64]  # what each action pays in some situation; learners share rows
    counts: Annotated[Table[np.float64], "roles", "width"]  # how many played each
    earnings: Annotated[Table[np.float64], "roles", "width"]  # what they earned in all
    scratch: Annotated[Vector[np.float64], "width"]

    # Running tallies
    mean_payoff: float
    total_payoff: float
    total_off_best: float
    settled_at: float
    is_faulty: bool  # some rule gave odds that are negative, infinite or all zero

    # Measured rounds that Python has yet to read
    measured: Annotated[Vector[np.void], "rows", record_dtype(Outcomes)]
    measured_shares: Annotated[Table[np.float64], "rows", "actions"]
