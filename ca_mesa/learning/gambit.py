"""A game of two players from Gambit's .nfg file, in either of its forms."""

import re
from fractions import Fraction
from typing import Any

from ca_mesa.learning.games import Game
from ca_mesa.tables import TextFile

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[{}]|[^\s,{}"]+')


def read_nfg(file: TextFile) -> Game:
    """The payoffs run through the first player's actions fastest."""
    with file.parsed_as("Gambit's strategic form"):
        _, _, _, _, players, strategies, *rest = _nested(_TOKEN.findall(file.text))
        if len(players) != 2:
            raise ValueError(f"it has {len(players)} players, and a game must have two")
        names = [[n.strip('"') for n in s] if isinstance(s, list) else None for s in strategies]
        height, width = (len(s) if isinstance(s, list) else int(s) for s in strategies)
        rest = [item for item in rest if item[:1] != '"']  # a comment may stand first
        if isinstance(rest[0], list):  # outcomes, and then each cell's number among them
            outcomes = dict(enumerate([["", "0", "0"], *rest[0]]))
            rest = [payoff for number in rest[1:] for payoff in outcomes[int(number)][1:]]
        payoffs = [float(Fraction(text) if "/" in text else text) for text in rest]
        if len(payoffs) != 2 * height * width:
            raise ValueError(f"it has {len(payoffs)} payoffs, not {2 * height * width}")
    own, others = ([payoffs[role::2][row::height] for row in range(height)] for role in (0, 1))
    return Game(own, names[0], others, names[1], name=file.name)


def _nested(tokens: list[str]) -> list[Any]:
    open_lists: list[list[Any]] = [[]]
    for token in tokens:
        if token == "{":
            open_lists[-1].append([])
            open_lists.append(open_lists[-1][-1])
        elif token == "}":
            open_lists.pop()
        else:
            open_lists[-1].append(token)
    return open_lists[0]
