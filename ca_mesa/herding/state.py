"""Everything that one run knows: the world and the beliefs, own rules' memory, and the tallies."""

from typing import Annotated

import numpy as np

from ca_mesa.compiled.progress import PerAgent
from ca_mesa.compiled.structs import Table, Vector, struct
from ca_mesa.herding.bayesian.state import Beliefs
from ca_mesa.herding.outcomes import Outcomes
from ca_mesa.herding.world import PerObject
from ca_mesa.records import record_dtype

ABSENT = -1  # the column of a memory that a kind of chooser lacks


@struct
class State(Beliefs):
    # The stopping rule
    certainty: float
    sure_at: int  # the same in log-odds
    stops_when_sure: bool
    last_unsure: int

    # Interventions: see interventions.py
    head_starts: Vector[np.int64]
    head_start_object: int
    change_round: int  # 0 for never
    change_object: int
    n_deviators: int  # they come first

    # Kinds of chooser: see population.py
    kind_of: PerAgent[np.int32]
    is_bayesian: PerAgent[np.bool_]
    uses_trust: bool
    memory: Annotated[Table[np.float64], "agents", "memory"]
    columns: Vector[np.int64]  # [name, reader's kind, owner's kind]: where in `memory` it is
    confidence_column: Annotated[Vector[np.int64], "kinds"]
    rules: Annotated[Table[np.int64], "rules", "kinds"]  # addresses of machine code

    # Choosers' own rules: see acts.py
    has_own_rules: bool
    by_own_rule: PerAgent[np.bool_]  # this round's object was not left to its beliefs
    added: Annotated[Table[np.int64], "adders", "objects"]  # evidence
    edits: int  # a checksum of evidence added and trust set
    signals_unread: bool  # nothing depends on who stays, before the last round
    is_choosing_again: bool
    intended: int
    saved_draws: int
    saved_memory: Annotated[Vector[np.float64], "memory"]

    # Choosers as others see them, which is as they stood when the stage began
    shown_choice: PerAgent[np.uint32]
    shown_success: PerAgent[np.bool_]
    shown_stayed: PerAgent[np.bool_]
    shown_epsilons: Annotated[Table[np.float64], "trust shown", "two"]
    shown_memory: Annotated[Table[np.float64], "memory shown", "memory"]
    shown_log_odds: Annotated[Table[np.float64], "beliefs shown", "objects"]

    # For playing people's data through a chooser; empty otherwise
    payoffs: Annotated[Vector[np.float64], "replayed"]
    chances: Annotated[Table[np.float64], "replayed", "objects"]

    # Running tallies: see measures.py
    n_successes: int
    false_stay_rate: float
    total_regret: float
    total_successes: int
    peak_low_count: int
    low_majority_rounds: int
    highest_belief: PerAgent[np.float64]  # scratch space
    by_popularity: PerObject[np.uint32]

    # Measured rounds that Python has yet to read
    skips_confidence: bool  # it takes longer than the round
    measured: Annotated[Vector[np.void], "rows", record_dtype(Outcomes)]
    measured_shares: Annotated[Table[np.float64], "rows", "objects"]
