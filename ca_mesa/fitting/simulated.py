"""A run of the herding model as a table of choices, to see what a fit would recover."""

from typing import Any

import numpy as np
import pandas as pd

from ca_mesa.domains import Whole
from ca_mesa.herding.model import CumulativeAdvantage


def simulated_table(rounds: int, **settings: Any) -> pd.DataFrame:
    """Play the herding model, and return what a room would have recorded.

    Args:
        rounds: How many rounds everyone plays.
        **settings: As for ``simulate``. A class's parameter may be a list, with one per chooser.

    Returns:
        A row per chooser and round. Its ``room`` is the seed, so that tables can be joined.

    >>> table = simulated_table(10, chooser_class="conformist", n_choosers=12, run_seed=1)
    >>> len(table), int(table.filter(like="seen_").iloc[-1].sum())
    (120, 8)
    """
    rounds = Whole(1, 100_000).clean("rounds", rounds)
    model = CumulativeAdvantage(**settings, max_rounds=rounds, certainty=None)
    s = model._state
    watchers = np.arange(s.n_choosers).repeat(np.diff(s.watched_starts))
    shape = rounds + 1, s.n_choosers, s.n_objects
    seen, played = np.zeros((2, *shape), np.int64), np.zeros((2, rounds, s.n_choosers), np.int64)
    for number in range(rounds):
        model.step()
        played[:, number] = s.choice, s.success
        has_left = (~s.stayed[s.watched]).astype(int)
        np.add.at(seen[:, number + 1], (has_left, watchers, s.choice[s.watched]), 1)
    columns = {
        "room": s.seed,
        "world": 0,
        **dict.fromkeys(("seat", "player"), np.tile(np.arange(s.n_choosers), rounds)),
        "round": np.arange(1, rounds + 1).repeat(s.n_choosers),
        "choice": played[0].ravel(),
        "payoff": played[1].ravel(),
        "person": 1,
        **{name: getattr(s, name) for name in ("n_objects", "n_high", "p_low", "p_high")},
    }
    for name, counts in zip(("seen_stay", "seen_leave"), seen, strict=True):
        columns |= {f"{name}_{o}": counts[:-1, :, o].ravel() for o in range(s.n_objects)}
    return pd.DataFrame(columns)
