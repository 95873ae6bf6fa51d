"""Live object shares and epsilon trajectories."""

import threading
from typing import Any

import bqplot
import numpy as np
import solara

from ca_mesa import palette
from ca_mesa.herding.model import CumulativeAdvantage
from ca_mesa.herding.summaries import ending_in_words, setting_in_words

_SECONDS_PER_FRAME = 1 / 25
_POINTS = 200


class LiveRun:
    """One tab's model, and the two charts that show it."""

    def __init__(self, **parameters: Any) -> None:
        self.model = CumulativeAdvantage(**parameters)
        self._lock = threading.Lock()
        colours = palette.object_colours(self.model.is_high)
        self.shares = _chart("Share on each object: blue is high quality", colours)
        self.epsilons = _chart("True false-stayer rate (grey) and e0 in use", ["#bbb", palette.INK])

    def advance(self) -> None:
        """Play faster as the run goes on, since the action is early."""
        with self._lock:
            for _ in range(1 + self.model.round // 30):
                self.model.step()
            rows = np.unique(np.geomspace(1, self.model.round, _POINTS).round().astype(int))
            columns = self.model.datacollector.model_vars
            shares, rate, used = (
                np.array([columns[name][row - 1] for row in rows])
                for name in ("shares", "false_stay_rate", "epsilon0")
            )
            for chart, lines in ((self.shares, shares.T), (self.epsilons, [rate, used])):
                with (mark := chart.marks[0]).hold_sync():
                    mark.x, mark.y = rows.astype(float), lines


def _chart(title: str, colours: list[str]) -> Any:
    x, y = bqplot.LogScale(min=1), bqplot.LinearScale(min=0)
    return bqplot.Figure(
        title=title,
        marks=[bqplot.Lines(scales={"x": x, "y": y}, colors=colours)],
        axes=[bqplot.Axis(scale=x, label="Round"), bqplot.Axis(scale=y, orientation="vertical")],
    )


@solara.component
def Page() -> None:
    k, set_k = solara.use_state(8)
    rationality, set_rationality = solara.use_state("optimal")
    epsilon, set_epsilon = solara.use_state(0.5)
    seed, set_seed = solara.use_state(1)
    playing, set_playing = solara.use_state(False)
    _, set_round = solara.use_state(0)
    used = (
        None if rationality == "optimal" else min(epsilon, 0.5 if rationality == "private" else 1)
    )
    setting = {"k": k, "rationality": rationality, "epsilon": used, "run_seed": seed}
    live = solara.use_memo(lambda: LiveRun(**setting), [setting])

    def step() -> None:
        live.advance()
        set_round(live.model.round)

    def play(cancelled: threading.Event) -> None:
        while playing and live.model.running and not cancelled.wait(_SECONDS_PER_FRAME):
            step()

    solara.use_thread(play, [live, playing], intrusive_cancel=False)

    solara.Title("Everybody herds, sometimes")
    with solara.Column(margin=4):
        with solara.Row():
            solara.Button("Pause" if playing else "Play", on_click=lambda: set_playing(not playing))
            solara.Button("Step", on_click=step)
            solara.Button("New seed", on_click=lambda: set_seed(seed + 1))
            solara.Select("Neighbours (k)", [0, 2, 4, 8, 16, 32, 64], k, set_k)
            solara.Select(
                "Rationality", ["optimal", "common", "private"], rationality, set_rationality
            )
            solara.SliderFloat(
                "epsilon", epsilon, 0, 0.95, 0.05, set_epsilon, disabled=used is None
            )
        solara.Text(setting_in_words(live.model.parameters))
        solara.Text(
            f"Round {live.model.round:,}" if live.model.running else ending_in_words(live.model)
        )
        solara.Row(children=[live.shares, live.epsilons])
