"""A hundred runs of one setting, each a dot in three distributions."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ca_mesa import palette
from ca_mesa.charts.herding import gini_column
from ca_mesa.charts.parts import SHARE, Axis, Chart, Series
from ca_mesa.domains import OneOf, Whole
from ca_mesa.herding.outcomes import RUN_COLUMNS
from ca_mesa.herding.parameters import Parameters
from ca_mesa.herding.worlds import unpredictability
from ca_mesa.parameters import SEED
from ca_mesa.staged.recording import Recording
from ca_mesa.ui.herding.watch import maker
from ca_mesa.ui.panels import Button, Frame
from ca_mesa.ui.scene import SECONDS_OF_WORK, Scene, Visit

N_RUNS = 100
_BINS = 20
_COST = "total_expected_search_cost"
_ENDINGS = (("all high", palette.HIGH), ("mixed", "#e69f00"), ("all low", "#8c3b00"))
_EXTREMES = "most unequal", "costliest", "worst herd"
_MOST_OBJECTS = 30  # in the chart of shares


class ManyRuns(Scene):
    is_worth_keeping = True

    def __init__(self, p: Parameters) -> None:
        self._p = p
        self._runs = np.zeros(
            N_RUNS, [("run_seed", int), *RUN_COLUMNS.items(), *p.kind_columns.items()]
        )
        self._shares, self._gini = np.zeros((N_RUNS, p.n_objects)), gini_column(p)
        self._n_done = 0
        self._recording: Recording[Any] | None = None
        self._goal = N_RUNS

    @property
    def busy(self) -> bool:  # type: ignore[override]
        return self._n_done < self._goal

    @property
    def runs(self) -> Any:
        return self._runs[: self._n_done]

    def bookmark(self) -> dict[str, Any]:
        return {"runs": self._goal}

    def restore(self, bookmark: Mapping[str, Any]) -> None:
        self._goal = Whole(0, N_RUNS).clean("runs", bookmark["runs"])

    def advance(self) -> bool:
        before, deadline = self._n_done, time.perf_counter() + SECONDS_OF_WORK
        while self.busy and time.perf_counter() < deadline:
            seed = (self._p.run_seed + self._n_done) % (SEED.most + 1)
            recording = self._recording = self._recording or Recording(
                maker(self._p, run_seed=seed)
            )
            if recording.play_to(self._p.max_rounds, deadline):
                (last,) = recording.history
                by_kind = (last[name] for name in self._p.kind_columns)
                self._runs[self._n_done] = seed, *recording.model._record, *by_kind
                self._shares[self._n_done] = last["shares"]
                self._n_done, self._recording = self._n_done + 1, None
        return self._n_done > before

    def frame(self) -> Frame:
        runs, cost = self.runs, self.runs[_COST]
        label, action = ("Cancel", "pause") if self.busy else ("Go on", "play")
        buttons = [
            Button(label, action, enabled=len(runs) < N_RUNS, primary=True),
            Button("New seeds", "new_seed"),
            *(Button(f"Replay the {w}", "extreme", w, len(runs) > 0) for w in _EXTREMES),
        ]
        status = (
            f"{len(runs)} of {N_RUNS} runs: {runs['all_high'].sum()} ended with everyone on high "
            f"quality, and {runs['all_low'].sum()} with everyone on low. Pick a dot to replay it."
        )
        top = float(cost.max(initial=1))
        costs = Axis(
            "Expected regret" if self._p.qualities else "Expected rounds on low quality",
            0,
            _round_up(top),
        )
        if len(runs) and cost.min() > 0 and top > 20 * np.median(cost):
            ends = 10.0 ** np.floor(np.log10([cost.min(), 10 * top]))
            costs = Axis(costs.name, ends[0], ends[1], "log")
        herds = Axis("Peak share on one low object", 0, 1, "percent")
        among = "high" if self._gini == "gini" else "all"
        panels = [
            *([self._worlds(np.array(self._p.qualities))] if self._p.qualities else []),
            self._stacks(self._gini, "Inequality", Axis(f"Gini among {among} objects", 0, 1)),
            self._stacks(_COST, "Search cost", costs),
            self._stacks("peak_low_share", "Herding", herds),
        ]
        return Frame(buttons, status, panels, is_settled=not self.busy)

    def _worlds(self, qualities: NDArray[np.float64]) -> Chart:
        """The same objects in every run, so that each has a column of shares."""
        shares, colours = (
            self._shares[: self._n_done],
            palette.object_colours(qualities == qualities.max()),
        )
        best = np.argsort(-qualities, kind="stable")[:_MOST_OBJECTS]
        numbers, seeds = list(range(len(shares))), self.runs["run_seed"]
        spread = np.linspace(-0.3, 0.3, N_RUNS)[numbers]  # sideways, to show how many there are
        series = []
        for place, obj in enumerate(best[::-1], 1):
            labels = [f"Seed {seeds[run]}: {shares[run, obj]:.0%}" for run in numbers]
            dots = place + spread, [shares[:, obj]], [colours[obj]]
            series.append(Series("", *dots, "dots", numbers, labels))
        n_wins = (qualities[shares.argmax(axis=1)] == qualities.max()).sum()
        note = f"the best leads in {n_wins} of {len(shares)}"
        if len(shares) > 1:
            note += f"; unpredictability {unpredictability(shares):.3f}"
        ticks = ["", *(f"{quality:g}" for quality in qualities[best[::-1]])]
        name = "Quality" + f" of the best {len(best)}" * (len(best) < len(qualities))
        x, title = Axis(name, 0, len(ticks), ticks=ticks), "Each object's share, in each run"
        return Chart(
            key="run worlds",
            title=title,
            note=note,
            span=12,
            series=series,
            x=x,
            y=SHARE,
            dot_size=7,
        )

    def _stacks(self, column: str, title: str, x: Axis) -> Chart:
        runs, values = self.runs, self.runs[column]
        spaced = np.geomspace if x.scale == "log" else np.linspace
        marks = spaced(x.least or 0, x.most or 1, 2 * _BINS + 1)  # edges and middles in turn
        bins = np.searchsorted(marks[2:-1:2], values, "right")
        endings = 1 - runs["all_high"] + runs["all_low"]
        heights, series = np.zeros(_BINS), []
        for ending, (name, colour) in enumerate(_ENDINGS):
            which, y = np.flatnonzero((endings == ending) & ~np.isnan(values)), []
            for run in which:
                heights[bins[run]] += 1
                y.append(heights[bins[run]])
            labels = [f"Seed {runs['run_seed'][run]}: {_rounded(values[run])}" for run in which]
            places = marks[1::2][bins[which]]
            series.append(Series(name, places, [y], [colour], "dots", which.tolist(), labels))
        defined = values[~np.isnan(values)]
        note = f"median {_rounded(np.median(defined))}" if len(defined) else ""
        if n_undefined := len(values) - len(defined):
            note += " " * bool(note) + f"(without {n_undefined} all-low, which have no Gini)"
        y_axis = Axis("Runs", 0, 20 * (1 + int(heights.max()) // 20))
        return Chart(
            key=f"run {column}", title=title, note=note, span=4, series=series, x=x, y=y_axis
        )

    def table(self) -> pd.DataFrame:
        shares = self._shares[: self._n_done].T if self._p.qualities else ()
        named = {f"share_of_object_{obj}": column for obj, column in enumerate(shares)}
        return pd.concat([pd.DataFrame(self.runs), pd.DataFrame(named)], axis=1)

    def on_play(self, _: Any) -> None:
        self._goal = N_RUNS

    def on_pause(self, _: Any) -> None:
        self._goal = self._n_done

    def on_run(self, number: Any) -> Visit:
        run = self.runs[Whole(0, self._n_done - 1).clean("run", number)]
        return Visit({"run_seed": str(run["run_seed"])}, "/")

    def on_extreme(self, words: Any) -> Visit:
        columns = dict(zip(_EXTREMES, (self._gini, _COST, "peak_low_share"), strict=True))
        column = columns[OneOf(_EXTREMES).clean("extreme", words)]
        return self.on_run(np.nan_to_num(self.runs[column], nan=-1).argmax())


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2f}"


def _round_up(value: float) -> float:
    power = 10 ** np.floor(np.log10(value))
    return float(next(step * power for step in (1, 2, 5, 10) if step * power >= value))
