"""Files that visitors bring. An address names a network by a key, and never by a path."""

import hashlib
import threading

from cachetools import LRUCache

from ca_mesa.domains import refuse
from ca_mesa.learning.game_files import parse_game
from ca_mesa.networks.files import parse_network
from ca_mesa.networks.network import Network

MAX_BYTES = 3_000_000
PREFIX = "upload-"
_networks: LRUCache[str, Network] = LRUCache(40)
_lock = threading.Lock()


def keep(network: Network) -> str:
    identity = repr((network.name, network.digest, network.labels))
    key = PREFIX + hashlib.sha256(identity.encode()).hexdigest()[:16]
    with _lock:
        _networks[key] = network
    return key


def receive(setting: str, name: str, content: bytes) -> str:
    """A file's text in the address. A game is small enough to stand there whole."""
    if len(content) > MAX_BYTES:
        raise refuse(setting, name, f"must be at most {MAX_BYTES // 10**6} MB in the app")
    if setting.endswith("game"):
        return str(parse_game(name[-80:], content, MAX_BYTES))
    return keep(parse_network(name[-80:], content, MAX_BYTES))


def find(key: str) -> Network:
    with _lock:
        if key not in _networks:
            raise refuse("network", key, "this server no longer has that file; choose it again")
        return _networks[key]
