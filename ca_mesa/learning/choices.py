"""The ways in which a game or a rule may be given."""

import numbers
import os
import re
from typing import Any

from ca_mesa.domains import as_name, refuse
from ca_mesa.learning.games import GAMES, Game, game_from
from ca_mesa.learning.rules import RULES


class GameChoice:
    kind = str

    def __str__(self) -> str:
        return f"one of {', '.join(GAMES)}, a payoff table, a file, or a Game"

    def parse(self, text: str) -> Any:
        if re.match(r"\s*[\[{]", text):
            return game_from("game", text)
        return as_name(text) if as_name(text) in GAMES else text

    def clean(self, name: str, value: Any) -> str | Game:
        value = self.parse(value) if isinstance(value, str) else value
        if isinstance(value, Game) or (isinstance(value, str) and value in GAMES):
            return value
        if isinstance(value, os.PathLike) or (isinstance(value, str) and "." in value):
            from ca_mesa.learning.game_files import read_game

            return read_game(os.fspath(value))
        if isinstance(value, str):
            raise refuse(name, value, f"must be {self}")
        return game_from(name, value)


class RuleChoice:
    kind = str

    def __str__(self) -> str:
        return f"one of {', '.join(RULES)}, or a rule of your own"

    def parse(self, text: str) -> Any:
        return as_name(text)

    def clean(self, name: str, value: Any) -> Any:
        if isinstance(value, str) and as_name(value) in RULES:
            return as_name(value)
        if not isinstance(value, tuple) or not hasattr(value, "_fields"):
            hint = " (an instance, and not its class)" if isinstance(value, type) else ""
            raise refuse(name, value, f"must be {self}{hint}")
        if not all(isinstance(field, numbers.Real) for field in value):
            raise refuse(name, value, "must have only numbers as its fields")
        if not hasattr(value, "learn"):
            raise refuse(name, value, "must have a method learn(self, weights, lesson)")
        return value


def as_game(given: Any) -> Game:
    game = GameChoice().clean("game", given)
    return GAMES[game] if isinstance(game, str) else game
