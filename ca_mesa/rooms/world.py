"""One world of a room: the Mesa model with people in some seats. Only this module touches it."""

import functools
import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from ca_mesa.herding.agents import Chooser
from ca_mesa.herding.choosers import library_class
from ca_mesa.herding.model import CumulativeAdvantage
from ca_mesa.herding.populations import kind_made_by
from ca_mesa.rooms.measures import measured, visits_by_round


@dataclass(slots=True)
class Move:
    """What a person has done in a round. A bot does the rest."""

    choice: int
    success: bool
    seconds_to_choose: float
    stayed: bool | None = None
    seconds_to_stay: float | None = None


@dataclass(frozen=True)
class Round:
    """What happened in each seat. ``moves`` and ``players`` have only the seats of people."""

    choices: NDArray[np.int64]
    successes: NDArray[np.int64]
    stays: NDArray[np.int64]
    moves: Mapping[int, Move]
    players: Mapping[int, int]
    false_stay_rate: float


class World:
    """Seats that people or bots play, and what each seat has seen.

    ``settings`` are the model's, with the seed and the qualities. ``bots`` names a library class.
    """

    def __init__(self, settings: dict[str, Any], bots: str) -> None:
        self.settings = settings
        self._model = _new_model(settings, [_seat_class(bots)] * settings["n_choosers"])
        choosers = self._model.choosers
        self.links = _links(choosers)
        self.degrees: list[int] = np.bincount(self.links[:, 0], minlength=len(choosers)).tolist()
        self.players: dict[int, int] = {}  # from seat to player's number
        self.moves: dict[int, Move] = {}  # in the open round
        self.rounds: list[Round] = []
        self.totals: list[int] = self._model.totals.tolist()  # each object's visits so far
        # Seats x objects x (no, yes): own successes, and neighbours' stays.
        shape = len(choosers), settings["n_objects"], 2
        self.results, self.seen, self.just_seen = (np.zeros(shape, np.int64) for _ in range(3))

    @property
    def n_seats(self) -> int:
        return len(self.degrees)

    @property
    def visits(self) -> NDArray[np.int64]:
        """Rounds x objects: how many took each."""
        return visits_by_round(self.choices, self.settings["n_objects"])

    @property
    def measures(self) -> dict[str, float]:
        return measured(self.choices, self._model.is_high, self.links)

    @property
    def choices(self) -> NDArray[np.int64]:
        """Rounds x seats."""
        return np.array([past.choices for past in self.rounds])

    def result_of(self, seat: int, obj: int) -> bool:
        return bool(self._model.result_of(seat, obj))

    def play_round(self, record: list[Any] | None = None) -> Round:
        """With an earlier ``record``, bots do as they did then, even if their rule has changed."""
        model, moves = self._model, self.moves
        if record:
            model.picks, model.stays = dict(enumerate(record[0])), dict(enumerate(record[1]))
        else:
            model.picks = {seat: move.choice for seat, move in moves.items()}
            model.stays = {seat: move.stayed for seat, move in moves.items()}
        model.step()
        choices, successes, stays = _acts(model.choosers)
        played = Round(choices, successes, stays, moves, dict(self.players), model.false_stay_rate)
        self.rounds.append(played)
        self.moves = {}
        self.results[np.arange(self.n_seats), choices, successes] += 1
        self.just_seen = self.seen_in(played)
        self.seen += self.just_seen
        self.totals = self._model.totals.tolist()
        return played

    def record(self) -> list[Any]:
        """The last round's choices and stays, and a checksum of what followed from them."""
        last = self.rounds[-1]
        followed = np.append(last.successes, self.just_seen).astype("<u4")
        return [last.choices.tolist(), last.stays.tolist(), zlib.crc32(followed.tobytes())]

    def rehearse(self) -> None:
        """Play each kind of move, so that all the code for a round has been compiled."""
        for stayed in (True, None):
            self.moves[0] = Move(0, self.result_of(0, 0), 0, stayed)
            self.play_round()

    def seen_in(self, played: Round) -> NDArray[np.int64]:
        """Seats x objects x (left, stayed): how many neighbours each seat saw do so."""
        seen, (watchers, watched) = np.zeros_like(self.seen), self.links.T
        np.add.at(seen, (watchers, played.choices[watched], played.stays[watched]), 1)
        return seen

    def bayesians_in_the_same_seats(self) -> NDArray[np.int64]:
        """Rounds x (choice, success) x seats, for a Bayesian with the seat's luck and its view.

        A second model has two choosers for each seat. The Bayesian has the seat's number, and so
        its luck, and watches others who repeat what the seat's neighbours did.
        """
        n = self.n_seats
        graph = nx.empty_graph(2 * n, nx.DiGraph)
        graph.add_edges_from((self.links + np.array([0, n])).tolist())
        shape = ("k", "rewiring", "n_communities", "n_choosers")
        settings = {name: value for name, value in self.settings.items() if name not in shape}
        settings["network"] = graph
        if settings["rationality"] == "optimal":
            rates = [0.0]
            for past in self.rounds:  # with no failures, the last rate stands
                rates.append(
                    rates[-1] if math.isnan(past.false_stay_rate) else past.false_stay_rate
                )
            settings |= {"rationality": "custom", "epsilon0_trajectory": rates[1:]}
        model, played = _new_model(settings, [Chooser] * n + [_seat_class("bayesian")] * n), []
        for past in self.rounds:
            model.picks = dict(enumerate(past.choices.tolist(), n))
            model.stays = dict(enumerate(past.stays.tolist(), n))
            model.step()
            played.append(_acts(model.choosers[:n])[:2])
        return np.array(played, np.int64).reshape(-1, 2, n)


def simulated_measures(settings: dict[str, Any], seats: list[Any]) -> dict[str, float]:
    """The measures of a world without people. ``seats`` are classes, or names in the library."""
    model = _new_model(settings, seats)
    choosers, choices = model.choosers, []
    while model.running:
        model.step()
        choices.append([chooser.choice for chooser in choosers])
    return measured(np.array(choices), model.is_high, _links(choosers))


class _Model(CumulativeAdvantage):
    """By seat, what people did in the coming round."""

    picks: dict[int, int]
    stays: dict[int, int | None]


def _new_model(settings: dict[str, Any], seats: list[Any]) -> _Model:
    """The model refuses what players are told, if none of its choosers would read it."""
    kinds, unread = [kind_made_by(maker) for maker in set(seats)], list[str]()
    if not any(kind.uses_trust for kind in kinds):
        unread += "rationality", "epsilon"
    if not any(kind.uses_assumptions for kind in kinds):
        unread += "n_high", "p_low", "p_high"
    read = {name: value for name, value in settings.items() if name not in unread}
    return _Model(chooser_class=seats, **read)


def _links(choosers: Any) -> NDArray[np.int64]:
    """Pairs of seats, of which the first watches the second."""
    pairs = [(own.index, other.index) for own in choosers for other in own.neighbours]
    return np.array(pairs, np.int64).reshape(-1, 2)


def _acts(choosers: Any) -> NDArray[np.int64]:
    return np.array([(one.choice, one.success, one.stayed) for one in choosers], np.int64).T


@functools.cache
def _seat_class(bots: str) -> type[Chooser]:
    bot: Any = library_class(bots)

    class Seat(bot):
        """Does what its person did. The bot learns all along, so it can step in at any time."""

        def choose(self) -> None:
            # Popped, since step 4 may ask again what the bot would take next.
            if (pick := self.model.picks.pop(self.index, None)) is None:
                super().choose()
            else:
                self.move_to(pick)

        def rechoose(self) -> None:
            if (stayed := self.model.stays.get(self.index)) is None:
                super().rechoose()
            else:
                self.stayed = stayed

    return Seat
