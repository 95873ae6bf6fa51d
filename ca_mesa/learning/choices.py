"""The ways in which a game or a rule may be given."""

import ast
import numbers
import os
import re
from typing import Any

from ca_mesa.class_files import load_class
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
        return f"one of {', '.join(RULES)}, or a rule of your own, as in my.py:Mine(rate=0.1)"

    def parse(self, text: str) -> Any:
        return text.strip() if ".py:" in text else as_name(text)

    def clean(self, name: str, value: Any) -> Any:
        if isinstance(value, str) and as_name(value) in RULES:
            return as_name(value)
        if isinstance(value, str) and ".py:" in value:
            value = _rule_in_file(name, value)
        if not isinstance(value, tuple) or not hasattr(value, "_fields"):
            hint = " (an instance, and not its class)" if isinstance(value, type) else ""
            raise refuse(name, value, f"must be {self}{hint}")
        if not all(isinstance(field, numbers.Real) for field in value):
            raise refuse(name, value, "must have only numbers as its fields")
        if not hasattr(value, "learn"):
            raise refuse(name, value, "must have a method learn(self, weights, lesson)")
        return value


def _rule_in_file(name: str, text: str) -> Any:
    """From ``FILE.py:CLASS``, or ``FILE.py:CLASS(field=number, ...)``."""
    file, _, call = text.rpartition(".py:")
    class_name, bracket, arguments = call.partition("(")
    cls = load_class(name, f"{file}.py:{class_name.strip()}")
    try:
        tree: Any = ast.parse(f"rule({arguments if bracket else ')'}", mode="eval").body
        named = {keyword.arg: _number(keyword.value) for keyword in tree.keywords}
        return cls(*map(_number, tree.args), **named)
    except (SyntaxError, ValueError, TypeError, AttributeError):
        fields = ", ".join(f"{field}=1" for field in getattr(cls, "_fields", ()))
        reason = f"must be a NamedTuple with numbers for its fields, as in {cls.__name__}({fields})"
        raise refuse(name, text, reason) from None


def _number(node: ast.expr) -> Any:
    text = ast.unparse(node)
    return float(text) if text.lstrip("-") in ("inf", "nan") else ast.literal_eval(node)


def as_game(given: Any) -> Game:
    game = GameChoice().clean("game", given)
    return GAMES[game] if isinstance(game, str) else game
