"""Files that visitors bring. An address names a network by a key, and never by a path."""

import base64
import hashlib
import threading
from collections.abc import Mapping
from typing import Any

from cachetools import LRUCache

from ca_mesa.domains import ParameterError, refuse
from ca_mesa.learning.game_files import parse_game
from ca_mesa.networks.files import parse_network
from ca_mesa.networks.network import Network
from ca_mesa.networks.options import WORDS, Reading
from ca_mesa.parameters import declarations
from ca_mesa.tables import Doubt, FileError

MAX_BYTES = 3_000_000
PREFIX = "upload-"
_MOST_CHOICES = 8
_networks: LRUCache[str, Network] = LRUCache(40)
_lock = threading.Lock()


class Upload:
    """A file for one field, which is read but does not run until it is accepted."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.field, self.name = str(given["field"]), str(given["name"])[-80:]
        self._content = base64.b64decode(given["content"])
        self.answers: dict[str, str] = {}
        self.answer(given.get("answers", {}))

    @property
    def is_game(self) -> bool:
        return self.field.endswith("game")

    def answer(self, answers: Mapping[str, str]) -> None:
        """Read the file again, with these options too. An empty text withdraws one."""
        given = {**self.answers, **answers}
        self.answers = {name: str(given[name]) for name in declarations(Reading) if given.get(name)}
        self.text, self.description = "", ""  # the field's text, and what was read
        self.error: ParameterError | None = None
        try:
            self._read()
        except ParameterError as error:
            self.error = error

    def _read(self) -> None:
        if len(self._content) > MAX_BYTES:
            raise FileError(f"{self.name} is over the app's limit of {MAX_BYTES // 10**6} MB")
        if self.is_game:  # small enough to stand in the address whole
            self.text = str(parse_game(self.name, self._content, MAX_BYTES))
        else:
            network = parse_network(self.name, self._content, MAX_BYTES, **self.answers)
            self.text, self.description = keep(network), network.description

    def shown(self) -> dict[str, Any]:
        """What was read, or what is in doubt and its likely answers; and every option."""
        doubt = self.error if isinstance(self.error, Doubt) else None
        choices = (
            [
                (meaning or value, {doubt.option: value})
                for value, meaning in list(doubt.values.items())[:_MOST_CHOICES]
            ]
            if doubt
            else []
        )
        options = [
            {"name": name, "label": option.help, "values": list(WORDS.get(name, {}).items())}
            for name, option in declarations(Reading).items()
        ]
        return {
            "field": self.field,
            "name": self.name,
            "text": self.text,
            "description": self.description,
            "answers": self.answers,
            "error": f"{doubt.reason}." if doubt else str(self.error or ""),
            "choices": choices,
            "options": [] if self.is_game else options,
        }


def keep(network: Network) -> str:
    identity = repr((network.name, network.digest, network.labels))
    key = PREFIX + hashlib.sha256(identity.encode()).hexdigest()[:16]
    with _lock:
        _networks[key] = network
    return key


def find(key: str) -> Network:
    with _lock:
        if key not in _networks:
            raise refuse("network", key, "this server no longer has that file; choose it again")
        return _networks[key]
