"""The start of a run, and a whole run with no Mesa objects."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ca_mesa.compiled.kernels import direct
from ca_mesa.contagion import stages
from ca_mesa.contagion.parameters import HISTORY_COLUMNS, Outcomes, Parameters
from ca_mesa.contagion.stages import State
from ca_mesa.engine import Engine
from ca_mesa.networks.generators import network_for, shuffled
from ca_mesa.networks.network import Network
from ca_mesa.parameters import spell_out_keywords
from ca_mesa.records import read_only
from ca_mesa.runs import FinishedRun, View, chosen_columns


def initial_state(p: Parameters, network: Network) -> State:
    n, is_mixed = p.n_people, p.mixing == "well_mixed"
    n_superspreaders = round(p.superspreaders * n)
    reach = exposure = np.where(np.arange(n) < n_superspreaders, p.boost, 1.0)
    if not is_mixed:
        reach, exposure = network.audiences.astype(float), network.degrees
    mean = reach.mean() or 1.0
    force, r0 = p.contact * p.spread / mean, p.contact * p.spread / p.abandonment
    order = shuffled(n, p.run_seed)
    if p.advocates != "random":
        sign = -1 if p.advocates == "best_connected" else 1
        order = order[np.argsort(sign * reach[order], kind="stable")]
    adopted = np.zeros(n, bool)
    adopted[order[: max(round(p.buy_in * n), p.buy_in > 0)]] = True
    state = State(
        {"agents": n, "rows": 1, "shares": 0},
        n_people=n,
        is_mixed=is_mixed,
        n_superspreaders=n_superspreaders,
        boost=p.boost,
        force=force,
        abandonment=p.abandonment,
        r0=r0,
        effective_r0=r0 * (reach * exposure).mean() / mean**2,
        watched_starts=network.watched.starts,
        watched=network.watched.nodes,
        adopted=adopted,
        risks=-np.expm1(-force * np.arange(2 + network.degrees.max())),
    )
    direct(stages.count_adopters)(state)
    return state


class ContagionEngine(Engine):
    ROUND = stages.ROUND

    def __init__(self, p: Parameters) -> None:
        network = network_for(p, p.n_people, p.run_seed)
        super().__init__(p, network, initial_state(p, network))


class ContagionView(Outcomes, View[Parameters]):
    _state: State
    _figure = "contagion"

    @property
    def adopted(self) -> NDArray[np.bool_]:
        """Who follows the new strategy."""
        return read_only(self._state.adopted.copy())

    def ending(self) -> str:
        if self.died_out:
            return f"Culture trumped strategy: the last adopter gave up in round {self.round:,}."
        return f"After {self.round:,} rounds, {self.share:.0%} followed the new strategy."

    def _in_words(self) -> tuple[str, str, dict[str, str]]:
        p = self.parameters
        where = "on a network" if p.is_linked else "well mixed"
        rows = {
            "R0": f"{self.r0:.3g} ({self.effective_r0:.3g} with unequal contacts)",
            "Peak share": f"{self.peak_share:.1%}",
        }
        return f"{p.n_people:,} people, {where}, seed {p.run_seed}", self.ending(), rows


class ContagionRun(ContagionView, FinishedRun[Parameters]):
    """A finished run: the measures of its last round, and who had adopted."""


def spread(*, history: bool | Iterable[str] = False, **parameters: Any) -> ContagionRun:
    """Run the contagion model. One seed gives the same bits as ``ContagionModel``.

    Args:
        history: Keep every round's measures, or only the named ones.
        parameters: The model's, as in the reference.

    >>> spread(buy_in=0).died_out
    True
    """
    engine = ContagionEngine(Parameters.checked(**parameters))
    return ContagionRun(engine, engine.play_out(chosen_columns(history, HISTORY_COLUMNS)))


spell_out_keywords(spread, Parameters)
