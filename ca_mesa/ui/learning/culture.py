"""Does culture trump strategy? Both of the chapter's models, from one buy-in."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ca_mesa import palette
from ca_mesa.charts import learning as charts
from ca_mesa.charts.parts import SHARE, Axis, Chart, Panel, Series, level, line
from ca_mesa.contagion.model import ContagionModel
from ca_mesa.contagion.parameters import Parameters
from ca_mesa.domains import Real
from ca_mesa.learning.analysis import tipping_point
from ca_mesa.learning.games import culture_strategy
from ca_mesa.learning.model import LearningModel
from ca_mesa.parameters import declarations, parameter
from ca_mesa.ui.controls import MAX_AGENTS, SET, Control, in_words, steps
from ca_mesa.ui.crowd import Crowd
from ca_mesa.ui.forms import Form
from ca_mesa.ui.networks import network_controls
from ca_mesa.ui.playback import MAX_ROUNDS, Playback

_PAYOFFS = np.linspace(221, 600, 80)
_BUY_INS_NEEDED = np.array([tipping_point(culture_strategy(payoff)) for payoff in _PAYOFFS])
_WELL_MIXED, _MORE = ("mixing", ("well_mixed",)), "More"


@dataclass(frozen=True, kw_only=True)
class Settings(Parameters):
    both_innovate: float = parameter(
        300.0, Real(220, 600, "(]"), "In the game, what each of two innovators earns"
    )


FORM = Form(
    Settings,
    (
        Control("buy_in", "Buy-in at first", (0.01, 0.02, *steps(0.05, 0.5)), start="0.1"),
        Control("both_innovate", "Pay if both innovate", steps(240, 600, 20)),
        Control("contact", "Contacts a round", steps(0.25, 3, 0.25)),
        Control("spread", "Chance to persuade", steps(0.02, 0.4, 0.01)),
        Control("abandonment", "Chance to give up", steps(0.02, 0.4, 0.02)),
        Control(
            "mixing",
            "Who meets whom",
            options={"well_mixed": "Anyone, at random", "network": "Neighbours on a network"},
            start="well_mixed",
        ),
        *network_controls(only_if=("mixing", ("network",))),
        Control(
            "superspreaders", "Superspreaders", (0, 0.01, 0.02, 0.05, 0.1), only_if=_WELL_MIXED
        ),
        Control(
            "boost",
            "Their contacts, as a multiple",
            (2, 5, 10, 20),
            only_if=("superspreaders", SET),
            group=_MORE,
        ),
        Control(
            "advocates",
            "The first adopters",
            options=in_words(("random", "best_connected", "least_connected")),
            group=_MORE,
        ),
        Control("n_people", "People", (24, 100, 400, 1000, 4000), most=MAX_AGENTS, group=_MORE),
        Control("max_rounds", "Rounds", (100, 500, 1000, 10_000), most=MAX_ROUNDS, group=_MORE),
        Control("run_seed", "Seed", start="1", group=_MORE),
    ),
    "n_people",
    presets={
        "R0 above 1": "",
        "R0 below 1": "spread=0.07",
        "R0 below 1, with superspreaders": "spread=0.07&superspreaders=0.05",
        "R0 below 1, with hubs": "spread=0.09&mixing=network&network=scale_free",
        "A strong incentive": "both_innovate=500",
    },
)


class Culture(Playback):
    names = "model", ("contagion", "game")

    def __init__(self, p: Settings) -> None:
        game = culture_strategy(p.both_innovate)
        own = {name: getattr(p, name) for name in declarations(Parameters)}
        copying: dict[str, Any] = {
            "rule": "replicator",
            "start": [p.buy_in, 1 - p.buy_in],
            "run_seed": p.run_seed,
        }
        spreading: Any = partial(ContagionModel, **own)
        super().__init__(
            [spreading, partial(LearningModel, game=game, max_rounds=p.max_rounds, **copying)]
        )
        self._crowd, self._needed = (
            Crowd(p, self.recordings[0].model._network),
            tipping_point(game) or 0,
        )
        self._thresholds = Chart(
            key="threshold",
            title="Stronger incentives need less buy-in",
            note=f"{self._needed:.1%} needed; {p.buy_in:.1%} buy in",
            span=6,
            series=[
                Series("needed", _PAYOFFS, [_BUY_INS_NEEDED], [palette.INK]),
                Series(
                    "this setting",
                    np.array([p.both_innovate]),
                    [[p.buy_in]],
                    [palette.OTHER],
                    "dots",
                ),
            ],
            x=Axis("Pay if both innovate", 200, 600),
            y=SHARE,
        )

    def ending(self) -> str:
        spreading, game = (recording.model for recording in self.recordings)
        return f"{spreading.ending()} In the game, {game.first_share:.0%} innovate."

    def panels(self) -> Sequence[Panel]:
        (spreading, game), x = self.recordings, self.time_axis()
        model, name = spreading.model, charts.NEW_STRATEGY
        people = self._crowd.on_network(
            model.adopted,
            key="people",
            title="People",
            note=f"{model.share:.0%} follow the new strategy",
            span=6,
            palette=[palette.LOW, palette.HIGH],
            legend=[(name, palette.HIGH, "dots"), ("culture", palette.LOW, "dots")],
        )
        innovators = [
            line(name, game.history, "first_share", palette.HIGH),
            level(f"{self._needed:.1%} needed", x, self._needed),
        ]
        return [
            people,
            charts.adopters(model, spreading.history, title="By contagion", span=6, x=x),
            self._thresholds,
            Chart(
                key="game",
                title="By copying what pays",
                note=f"{game.model.first_share:.0%} innovate",
                span=6,
                series=innovators,
                x=x,
                y=SHARE,
            ),
        ]
