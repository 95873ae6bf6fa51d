"""What Bayesians assume and believe. The store's arrays are empty in a run without any."""

from typing import Annotated, TypeAlias

import numpy as np

from ca_mesa.compiled.progress import PerAgent
from ca_mesa.compiled.structs import Item, Table, Vector, struct
from ca_mesa.herding.world import PerObject, World

PerBeliever: TypeAlias = Annotated[Vector[Item], "believers"]
PerBelief: TypeAlias = Annotated[Table[Item], "believers", "objects"]


@struct
class Beliefs(World):
    # What choosers assume
    p_low: float
    p_high: float
    n_high: int
    prior: int
    success_weight: int
    failure_weight: int

    # Trust in neighbours: see trust.py
    shared_epsilon0: float
    trajectory: Vector[np.float64]  # per round; empty to use the true rate
    epsilon0: PerAgent[np.float64]  # NaN for those who follow shared_epsilon0
    epsilon1: PerAgent[np.float64]
    trust_alike: bool  # if so, only chooser 0's weights are kept up to date
    stay_weight: PerAgent[np.int64]
    leave_weight: PerAgent[np.int64]

    # The store: see store.py
    has_store: bool
    base: PerBelief[np.int64]
    crowd: PerBelief[np.int32]  # neighbours last seen there
    stay_sum: PerBeliever[np.int64]
    recent_tries: PerBeliever[np.int32]
    recent_successes: PerBeliever[np.int32]
    favourite: PerBeliever[np.uint32]
    lead: PerBeliever[np.int64]
    favourite_crowd: PerBeliever[np.int32]
    rival_crowd: PerBeliever[np.int32]
    favoured: PerObject[np.int64]  # whose favourite it is
    tied: Annotated[Vector[np.uint32], "objects and one"]

    # For explanations
    tries: Annotated[Table[np.int32], "explained", "objects"]
    successes: Annotated[Table[np.int32], "explained", "objects"]

    # News between neighbours: see news.py
    seen_at: PerBeliever[np.uint32]  # where its watchers last saw it
    inbox_ends: PerBeliever[np.uint32]
    inbox: Annotated[Vector[np.uint32], "inbox"]  # a slot for each neighbour
