"""A scene that plays one or more runs in step, with a timeline."""

import bisect
import math
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from ca_mesa.charts.parts import Axis, Panel
from ca_mesa.domains import OneOf, Whole
from ca_mesa.staged.recording import Recording
from ca_mesa.ui.panels import Button, Frame
from ca_mesa.ui.scene import SECONDS_OF_WORK, Scene

MAX_ROUNDS = 1_000_000
# Every early round, and then one in each 5%: even steps along a logarithmic axis.
KEPT_ROUNDS: list[int] = np.unique(np.geomspace(1, MAX_ROUNDS, 284).round().astype(int)).tolist()
SPEEDS = {"Slow": 0.25, "Normal": 1.0, "Fast": 4.0, "A round a frame": 0.0}
_SECONDS_TO_RESTORE = 10
_MOST_CELLS = 2_000_000  # in a download


class Playback(Scene):
    """The runs of ``makers`` last to their own ends, and those of ``companions`` keep up."""

    names = "side", ("left", "right")  # the column that tells two runs apart in a download

    def __init__(
        self, makers: Sequence[Callable[[], Any]], companions: Sequence[Callable[[], Any]] = ()
    ) -> None:
        self._makers = makers
        self.recordings = [Recording(make, KEPT_ROUNDS) for make in makers]
        self.companions = [Recording(make, KEPT_ROUNDS) for make in companions]
        self.playing, self.speed = False, "Normal"
        self._target, self._has_arrived, self._clock = 0.0, True, 0.0

    @property
    def round(self) -> int:
        return max(recording.round for recording in self.recordings)

    @property
    def has_ended(self) -> bool:
        return not any(recording.model.running for recording in self.recordings)

    @property
    def busy(self) -> bool:  # type: ignore[override]
        return self.playing or not self._has_arrived

    def panels(self) -> Sequence[Panel]:
        raise NotImplementedError

    def ending(self) -> str:
        raise NotImplementedError

    def more_buttons(self) -> Sequence[Button]:
        return ()

    def take_over(self, earlier: Self) -> None:
        self.playing, self.speed, self._clock = earlier.playing, earlier.speed, time.perf_counter()

    def bookmark(self) -> dict[str, Any]:
        is_seeking = not self.playing and not self._has_arrived and self._target < MAX_ROUNDS
        to_round = int(self._target) if is_seeking else self.round
        return {"round": to_round, "playing": self.playing, "speed": self.speed}

    def restore(self, bookmark: Mapping[str, Any]) -> None:
        self.on_speed(bookmark["speed"])
        self._aim_at(Whole(0, MAX_ROUNDS).clean("round", bookmark["round"]))
        self._play(time.perf_counter() + _SECONDS_TO_RESTORE)
        self.playing, self._clock = bool(bookmark["playing"]), time.perf_counter()

    def advance(self) -> bool:
        now, before = time.perf_counter(), (self.round, self.busy)
        if self.playing and self._has_arrived:
            # The pace grows with the round: 5 rounds take 2 seconds, and 50,000 take 23.
            seconds = min(now - self._clock, 0.5) * SPEEDS[self.speed]
            self._target += (2 + 0.4 * self._target) * seconds if SPEEDS[self.speed] else 1
        self._clock = now
        self._play(now + SECONDS_OF_WORK)
        return (self.round, self.busy) != before

    def _play(self, deadline: float) -> None:
        arrivals = [recording.play_to(int(self._target), deadline) for recording in self.recordings]
        arrivals += [
            recording.play_to(self.round, deadline + SECONDS_OF_WORK)
            for recording in self.companions
        ]
        self._has_arrived = all(arrivals)
        if self.has_ended:
            self.playing, self._target = False, self.round

    def _aim_at(self, to_round: int) -> None:
        self.playing, self._target, self._has_arrived = False, to_round, False

    def frame(self) -> Frame:
        going = not self.has_ended
        label, action = ("Pause", "pause") if self.busy else ("Play" if going else "Replay", "play")
        buttons = [
            Button(label, action, primary=True),
            Button("Step", "step", enabled=going),
            Button("Run to the end", "finish", enabled=going),
            Button("Reset", "seek", 0),
            Button("New seed", "new_seed"),
            Button("Speed", "speed", self.speed, options=list(SPEEDS)),
            *self.more_buttons(),
        ]
        furthest = max(recording.furthest for recording in self.recordings)
        timeline = _position(self.round), _position(furthest)
        status = f"Round {self.round:,}" if going else self.ending()
        return Frame(buttons, status, self.panels(), timeline, not self.busy)

    def time_axis(self) -> Axis:
        """Linear while the run is short. It widens in jumps, so that lines visibly grow."""
        if self.round <= 30:
            return Axis("Round", 0, 10 if self.round <= 10 else 30)
        return Axis("Round", 1, 10 ** math.ceil(math.log10(self.round)), "log")

    def on_play(self, _: Any) -> None:
        if self.has_ended:
            self.on_seek(0)
        self.playing, self._clock = True, time.perf_counter()
        self._target = self.round + 1

    def on_pause(self, _: Any) -> None:
        self._aim_at(self.round)

    def on_step(self, _: Any) -> None:
        self._aim_at(self.round + 1)

    def on_finish(self, _: Any) -> None:
        self._aim_at(MAX_ROUNDS)

    def on_speed(self, speed: Any) -> None:
        self.speed = OneOf(tuple(SPEEDS)).clean("speed", speed)

    def on_seek(self, position: Any) -> None:
        to_round = [0, *KEPT_ROUNDS][Whole(0, len(KEPT_ROUNDS)).clean("position", position)]
        to_round = min(to_round, max(recording.furthest for recording in self.recordings))
        for recording in (*self.recordings, *self.companions):
            if recording.round >= to_round:
                recording.restart()
        self._aim_at(to_round)

    def table(self) -> pd.DataFrame:
        """Every round so far, or every nth where that would be too large."""
        width = sum(np.size(v) for one in self.recordings for v in one.model._stock_row())
        nth = max(1, math.ceil(self.round * width / _MOST_CELLS))
        kept = range(nth, self.round, nth)
        tables = [self._rounds(Recording(make, kept), self.round) for make in self._makers]
        if len(tables) > 1:
            column, names = self.names
            tables = [t.assign(**{column: name}) for t, name in zip(tables, names, strict=True)]
        return pd.concat(tables)

    def _rounds(self, recording: Recording[Any], last: int) -> pd.DataFrame:
        recording.play_to(last)
        history = recording.history
        columns: dict[str, Any] = {}
        for name in history.dtype.names or ():
            if history[name].ndim == 1:
                columns[name] = history[name]
            else:
                columns |= zip(recording.model.share_names, history[name].T, strict=True)
        return pd.DataFrame(columns)


def _position(round_number: int) -> int:
    return bisect.bisect_left(KEPT_ROUNDS, round_number) + (round_number > 0)
