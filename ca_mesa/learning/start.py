"""From checked parameters to the state before round 1."""

import math
from typing import Any

import numpy as np

from ca_mesa.learning import dispatch, rounds
from ca_mesa.learning.parameters import MATCHINGS, Parameters, has_trait
from ca_mesa.learning.state import State
from ca_mesa.networks.network import Network


def initial_state(p: Parameters, rule: Any, network: Network) -> State:
    game, n = p.table, len(network)
    sizes = [len(actions) for actions in game.roles]
    n_roles, width = len(sizes), max(sizes)
    spillover = np.array(game.spillover or [0.0] * width)
    pairwise, chances = np.zeros((n_roles * width, width)), np.zeros((n_roles, width))
    starts = np.split(np.array(p.start or [1.0] * sum(sizes)), sizes[:1])
    for role, table in enumerate(map(np.transpose, game.tables())):
        pairwise[role * width :][: len(table), : sizes[role]] = table
        chances[role, : sizes[role]] = starts[role] / starts[role].sum()
    own_rows = n if p.matching == "network" and game.has_opponents else 0
    smallest_group = 1 + int(network.degrees.min()) if p.matching == "network" else p.group_size
    state = State(
        {"agents": n, "roles": n_roles, "width": width, "actions": sum(sizes), "rows": 1},
        rule=rule,
        n_learners=n,
        n_roles=n_roles,
        width=width,
        matching=MATCHINGS.index(p.matching),
        group_size=p.group_size,
        has_opponents=game.has_opponents,
        is_table=game.is_table,
        is_lottery=game.lottery,
        **{name: has_trait(p.rule, name) for name in ("sees_foregone", "is_social", "is_infinite")},
        n_actions=sizes,
        least=[0 if game.lottery else np.min(table) for table in game.tables(smallest_group)],
        table=pairwise if game.is_table else np.tile(game.payoffs, (width, 1)),
        spillover=spillover,
        efficient=game.efficient(p.group_size),
        watched_starts=network.watched.starts,
        watched=network.watched.nodes,
        chances=np.tile(chances, (n // n_roles, 1)),
        seating=np.arange(n),
        outlooks=np.zeros((own_rows, width)) if own_rows else pairwise.copy(),
        mean_payoff=math.nan,
        settled_at=math.nan,
    )
    dispatch.for_rule(rounds.set_up, rule)(state, rule)
    return state
