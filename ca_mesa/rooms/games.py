"""The ready games, which games.toml declares."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from ca_mesa.rooms.settings import Game


@dataclass(frozen=True)
class ReadyGame:
    """A game, the question that it answers, and how often a class of 30 sees that answer.

    The answer is that ``measure`` is higher in the second world than in the first.
    """

    game: Game
    question: str
    measure: str
    how_often: str


def _read() -> dict[str, ReadyGame]:
    declared = tomllib.loads(Path(__file__).with_name("games.toml").read_text(encoding="utf-8"))
    return {
        name: ReadyGame(**entry | {"game": Game.checked(**entry["game"])})
        for name, entry in declared.items()
    }


READY_GAMES = _read()
