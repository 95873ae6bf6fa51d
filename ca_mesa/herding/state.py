"""Everything that one run knows. Arrays are per chooser unless they say otherwise."""

from typing import Annotated

import numpy as np

from ca_mesa.compiled.structs import Struct, Table, Vector, struct
from ca_mesa.herding.outcomes import Outcomes
from ca_mesa.records import record_dtype

# What each draw is for. The five stages use their own numbers.
SET_UP = 0
CHOOSE, EXPERIENCE, REINFORCE, RECHOOSE, OBSERVE = range(5)


@struct
class State(Struct):
    # The setting
    seed: int
    n_choosers: int
    n_objects: int
    p_low: float
    p_high: float
    prior: int
    success_weight: int
    failure_weight: int
    sure_at: int  # log-odds
    stops_when_sure: bool
    max_rounds: int
    is_high: Vector[np.bool_]  # per object
    n_high: int
    high_objects: Vector[np.uint32]  # the first n_high, in order of popularity for the Gini
    watcher_starts: Vector[np.uint32]
    watchers: Vector[np.uint32]

    # Interventions: see interventions.py
    head_starts: Vector[np.int64]
    head_start_object: int
    change_round: int  # 0 for never
    change_object: int
    n_deviators: int  # they come first

    # This round
    round: int  # rounds finished
    choice: Vector[np.uint32]
    winning_sides: Vector[np.uint32]  # the choice's chance of success, on the coin's scale
    success: Vector[np.bool_]
    stayed: Vector[np.bool_]

    # Trust in neighbours: see trust.py
    shared_epsilon0: float
    trajectory: Vector[np.float64]  # per round; empty to use the true rate
    epsilon0: Vector[np.float64]  # NaN for those who follow shared_epsilon0
    epsilon1: Vector[np.float64]
    trust_alike: bool  # if so, only chooser 0's weights are kept up to date
    stay_weight: Vector[np.int64]
    leave_weight: Vector[np.int64]

    # Beliefs: see beliefs.py
    base: Table[np.int64]  # choosers x objects
    crowd: Table[np.int32]  # choosers x objects: neighbours last seen there
    stay_sum: Vector[np.int64]
    recent_tries: Vector[np.int32]
    recent_successes: Vector[np.int32]
    tries: Table[np.int32]  # choosers x objects, for explanations; empty if none are wanted
    successes: Table[np.int32]
    favourite: Vector[np.uint32]
    lead: Vector[np.int64]
    favourite_crowd: Vector[np.int32]
    rival_crowd: Vector[np.int32]

    # News between neighbours: see news.py
    seen_at: Vector[np.uint32]  # where its watchers last saw it
    inbox_starts: Vector[np.uint32]
    inbox_ends: Vector[np.uint32]
    inbox: Vector[np.uint32]  # a slot for each neighbour

    # Running tallies: see measures.py
    counts: Vector[np.int32]  # per object: whose favourite it is
    n_on_low: int
    low_rounds: Vector[np.int64]  # so far, less `round` for those now on a low object
    n_successes: int
    false_stay_rate: float
    total_on_low: int
    total_successes: int
    peak_low_count: int
    low_majority_rounds: int
    last_unsure: int
    converged: bool
    finished: bool

    # Measured rounds that Python has yet to read
    measured: Annotated[Vector[np.void], record_dtype(Outcomes)]
    measured_shares: Table[np.float64]  # rounds x objects

    # Scratch space for finding a few choosers among many
    flags: Vector[np.bool_]
    found: Vector[np.uint32]
    tied: Vector[np.uint32]  # per object
