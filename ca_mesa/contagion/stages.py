"""The state of a run, and its two steps for the people numbered from ``lo`` up to ``hi``.

Contacts come at random, so a person with c contacts a round among adopters is persuaded with
chance 1 - exp(-c x spread).
"""

import math
from typing import Annotated

import numpy as np

from ca_mesa.compiled.casts import int32, uint32
from ca_mesa.compiled.draws import COIN_SIDES, coin, stream
from ca_mesa.compiled.kernels import kernel
from ca_mesa.compiled.loops import span
from ca_mesa.compiled.progress import PerAgent, Progress, next_row
from ca_mesa.compiled.structs import Table, Vector, struct
from ca_mesa.contagion.parameters import Outcomes
from ca_mesa.engine import Round, Stage
from ca_mesa.records import record_dtype

MEET, DECIDE = range(2)


@struct
class State(Progress):
    n_people: int
    is_mixed: bool
    n_superspreaders: int  # when well mixed; they come first
    boost: float
    force: float  # contact x spread, per neighbour or per unit of the lesser activity
    abandonment: float
    r0: float
    effective_r0: float
    watched_starts: Vector[np.uint32]
    watched: Vector[np.uint32]

    adopted: PerAgent[np.bool_]
    risk: PerAgent[np.float64]  # of being persuaded in this round
    risks: Vector[np.float64]  # by adopting neighbours, or for the others and superspreaders
    n_adopters: int
    peak: int
    measured: Annotated[Vector[np.void], "rows", record_dtype(Outcomes)]
    measured_shares: Annotated[Table[np.float64], "rows", "shares"]  # it has none


@kernel
def meet(s: State, lo: int, hi: int) -> None:
    """Step 1: be exposed to those who have adopted."""
    if s.is_mixed:
        usual, raised = s.risks[0], s.risks[1]
        for i in span(lo, hi):
            s.risk[i] = raised if i < uint32(s.n_superspreaders) else usual
        return
    for i in span(lo, hi):
        count = 0
        for link in span(s.watched_starts[i], s.watched_starts[i + 1]):
            count += s.adopted[s.watched[link]]
        s.risk[i] = s.risks[uint32(count)]


@kernel
def decide(s: State, lo: int, hi: int) -> None:
    """Step 2: adopt, or give up."""
    draws, abandonment = stream(s.seed, s.round + 1, DECIDE), s.abandonment
    for i in span(lo, hi):
        draw = coin(draws, i) / COIN_SIDES
        s.adopted[i] = (s.adopted[i] & (draw >= abandonment)) | (
            (not s.adopted[i]) & (draw < s.risk[i])
        )


@kernel
def count_adopters(s: State) -> None:
    """Count the adopters. When well mixed, that sets the next round's risks."""
    n_adopters = n_active = int32(0)
    for i in span(0, s.n_people):
        n_adopters = int32(n_adopters + s.adopted[i])
    for i in span(0, s.n_superspreaders):
        n_active = int32(n_active + s.adopted[i])
    s.n_adopters, s.peak = n_adopters, max(s.peak, n_adopters)
    s.stopped = n_adopters == 0 and s.round > 0  # every run has a first round, and so a row
    if s.is_mixed:
        extra = s.boost - 1
        met = (n_adopters + extra * n_active) / (s.n_people + extra * s.n_superspreaders)
        s.risks[0] = -math.expm1(-s.force * met)
        s.risks[1] = -math.expm1(-s.force * met * s.boost)


@kernel
def finish(s: State) -> None:
    s.round += 1
    count_adopters(s)


@kernel
def measure(s: State) -> None:
    out = s.measured[next_row(s, len(s.measured))]
    out["round"], out["died_out"] = s.round, s.n_adopters == 0
    out["share"], out["peak_share"] = s.n_adopters / s.n_people, s.peak / s.n_people
    out["r0"], out["effective_r0"] = s.r0, s.effective_r0


ROUND = Round(stages=(Stage(meet), Stage(decide)), finish=finish, measure=measure)
