"""A round: the three stages, what happens to everyone between them, and its measures."""

import math
from typing import Any

from ca_mesa.compiled.kernels import inlined, kernel
from ca_mesa.compiled.loops import span
from ca_mesa.compiled.progress import next_row
from ca_mesa.engine import Round, Stage
from ca_mesa.learning import dispatch, meetings, stages
from ca_mesa.learning.state import NETWORK, PAIRS, State

_UNSETTLED = 0.01


@kernel
def set_up(s: State, rule: Any) -> None:
    for i in span(0, s.n_learners):
        n_actions = s.n_actions[meetings.role_of(s, i)]
        for a in span(0, n_actions):
            s.weights[i, a] = dispatch.first_weight(rule, s.chances[i, a], n_actions)


@kernel
def finish(s: State) -> None:
    s.round += 1
    s.total_payoff += s.mean_payoff
    if math.isnan(s.settled_at) and _has_settled(s, 0) and _has_settled(s, s.n_roles - 1):
        s.settled_at = s.round
    s.stopped = s.is_faulty


@inlined
def _has_settled(s: State, role: int) -> bool:
    for a in span(0, s.width):
        allowance = _UNSETTLED * s.n_learners / s.n_roles
        for i in range(role, s.n_learners, s.n_roles):
            allowance -= 1 - s.chances[i, a]
            if allowance < 0:
                break
        if allowance >= 0:
            return True
    return False


@kernel
def measure(s: State) -> None:
    """Write the measures of the round just finished into the next row of ``s.measured``."""
    row = next_row(s, len(s.measured))
    out, shares = s.measured[row], s.measured_shares[row]
    for role in range(s.n_roles):
        for a in range(s.n_actions[role]):
            total = 0.0
            for i in range(role, s.n_learners, s.n_roles):
                total += s.chances[i, a]
            shares[role * s.n_actions[0] + a] = total * s.n_roles / s.n_learners
    top = 0
    for a in range(s.n_actions[0]):
        top = a if shares[a] > shares[top] else top
    share_efficient = _share_efficient(s, shares)
    out["round"], out["settled_at"] = s.round, s.settled_at
    out["mean_payoff"], out["total_payoff"] = s.mean_payoff, s.total_payoff
    out["first_share"], out["top_action"], out["top_share"] = shares[0], top, shares[top]
    out["share_efficient"], out["efficient"] = share_efficient, share_efficient > 0.5
    out["total_expected_search_cost"] = math.nan if s.has_opponents else s.total_off_best


@inlined
def _share_efficient(s: State, shares: Any) -> float:
    total = 0.0
    for pair in s.efficient:
        a, b = pair[0], pair[1]
        if not s.is_table:
            total += shares[a]
        elif s.matching == PAIRS:
            for i in range(0, s.n_learners, 2):
                total += s.chances[i, a] * s.chances[i + 1, b] * 2 / s.n_learners
        elif s.matching == NETWORK:
            for i in range(s.n_learners):
                for j in meetings.neighbours(s, i):
                    total += s.chances[i, a] * s.chances[j, b] / len(s.watched)
        else:
            total += shares[a] * shares[(s.n_roles - 1) * s.n_actions[0] + b]
    return min(total, 1.0)


ROUND = Round(
    stages=(
        Stage(stages.choose),
        Stage(stages.play, before=meetings.meet),
        Stage(stages.learn, before=meetings.share_results),
    ),
    finish=finish,
    measure=measure,
)
