"""Rooms on disk: one SQLite file with each room's settings, secrets and append-only log."""

import contextlib
import hmac
import json
import os
import secrets
import sqlite3
import time
import weakref
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from ca_mesa.parameters import SEED_BITS, choose_seed
from ca_mesa.rooms.limits import MAX_ROOMS, MAX_SOLO_ROOMS, RoomError
from ca_mesa.rooms.room import Room
from ca_mesa.rooms.settings import Game
from ca_mesa.rooms.state import Act

FORMAT = 1
CODE_LENGTH = 5
_LETTERS = "BCDFGHJKMNPQRSTVWXZ"  # no vowels, so no words
_SOLO_SECONDS = 24 * 3600  # a solo game may make way for a new one once it is this old
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS rooms (
    code TEXT PRIMARY KEY, key TEXT NOT NULL, is_solo INTEGER NOT NULL, opened REAL NOT NULL,
    seed INTEGER NOT NULL, game TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS acts (
    room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE, number INTEGER NOT NULL,
    at REAL NOT NULL, kind TEXT NOT NULL, details TEXT NOT NULL,
    PRIMARY KEY (room, number)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS secret AS SELECT randomblob(32) AS value;
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class StoreError(RoomError):
    """The file cannot be read or written."""


class NoSuchRoom(RoomError):
    def __init__(self, code: str) -> None:
        super().__init__(f"There is no room {code[:12]}." if code else "There is no such room.")


@dataclass(frozen=True)
class Entry:
    """A stored room, without its log. ``key`` is the teacher's."""

    code: str
    key: str
    is_solo: bool
    opened: float
    seed: int
    game: str  # JSON

    @property
    def title(self) -> str:
        return str(json.loads(self.game)["title"])

    def opens_with(self, key: Any) -> bool:
        return isinstance(key, str) and key.isascii() and hmac.compare_digest(key, self.key)

    def replayed(self, log: list[Act]) -> Room:
        game = Game.checked(**json.loads(self.game))
        return Room(game, self.seed, code=self.code, is_solo=bool(self.is_solo), log=log)


def usual_path() -> Path:
    """The file that ``CA_MESA_ROOMS`` names, or else one in the user's folder for data."""
    usual = platformdirs.user_data_path("ca-mesa", appauthor=False) / "rooms.sqlite"
    return Path(os.environ.get("CA_MESA_ROOMS") or usual).expanduser()


class Store:
    """The rooms in the file at ``path``, which is made if need be. Use it from one thread.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "rooms.sqlite")) as store:
    ...     room = store.load(store.add(Game.checked()).code)
    ...     room.start()
    ...     store.save(room)
    ...     store.load(room.code).phase
    'playing'
    """

    def __init__(self, path: Path | str | None = None) -> None:
        self.path = Path(path or usual_path())
        with self._plain_errors():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(0o600)  # it holds the keys
            self._db = sqlite3.connect(self.path, check_same_thread=False)
            # Closing moves the last acts into the file itself, so that a copy of it is whole.
            self.close = weakref.finalize(self, self._db.close)
            self._set_up()

    def _set_up(self) -> None:
        version = self._db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            reason = f"has format {version}, and this version of ca-mesa reads up to {FORMAT}"
            raise StoreError(f"{self.path} {reason}. Upgrade ca-mesa.")
        if not version and self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise StoreError(f"{self.path} is another program's database.")
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=1", "secure_delete=1"):
            self._db.execute(f"PRAGMA {pragma}")
        if not version:
            self._db.executescript(_SCHEMA)

    def __enter__(self) -> "Store":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, game: Game, *, is_solo: bool = False, seed: int | None = None) -> Entry:
        """A new room, with a code and a key of its own."""
        with self._plain_errors(), self._db:
            self._make_way(is_solo)
            while self._rows("SELECT 1 FROM rooms WHERE code = ?", code := _new_code()):
                pass
            key, settings = secrets.token_urlsafe(18), json.dumps(game.as_dict())
            row = code, key, is_solo, time.time(), choose_seed(seed), settings
            self._db.execute("INSERT INTO rooms VALUES (?, ?, ?, ?, ?, ?)", row)
        return Entry(*row)

    def _make_way(self, is_solo: bool) -> None:
        query = "SELECT count(*), min(opened), code FROM rooms WHERE is_solo = ?"
        [(count, opened, oldest)] = self._rows(query, is_solo)
        if not is_solo and count >= MAX_ROOMS:
            raise RoomError(f"This server holds its limit of {MAX_ROOMS} rooms. Delete one first.")
        if is_solo and count >= MAX_SOLO_ROOMS:
            if time.time() - opened < _SOLO_SECONDS:
                raise RoomError(f"This server has had its {MAX_SOLO_ROOMS:,} games for today.")
            self._db.execute("DELETE FROM rooms WHERE code = ?", [oldest])

    def secret_seed(self, public_seed: int) -> int:
        """The same for the same public seed, and of no use without this file."""
        [(secret,)] = self._rows("SELECT value FROM secret")
        digest = hmac.digest(secret, str(public_seed).encode(), "sha256")
        return int.from_bytes(digest[: SEED_BITS // 8])

    def entries(self) -> list[Entry]:
        """The rooms of classes, oldest first."""
        rows = self._rows("SELECT * FROM rooms WHERE NOT is_solo ORDER BY opened")
        return [Entry(*row) for row in rows]

    def entry(self, code: Any) -> Entry:
        """Letter case and spaces do not matter in a code."""
        code = "".join(code.split()).upper() if isinstance(code, str) and code.isascii() else ""
        for row in self._rows("SELECT * FROM rooms WHERE code = ?", code):
            return Entry(*row)
        raise NoSuchRoom(code)

    def log(self, code: str) -> list[Act]:
        rows = self._rows("SELECT at, kind, details FROM acts WHERE room = ? ORDER BY number", code)
        return [Act(at, kind, json.loads(details)) for at, kind, details in rows]

    def load(self, code: str) -> Room:
        """The room as its last saved act left it."""
        entry = self.entry(code)
        return entry.replayed(self.log(entry.code))

    def save(self, room: Room) -> None:
        """Write the room's new acts, all or none. They are on the disk when this returns."""
        if not room.unsaved:
            return
        rows = [
            (room.code, number, act.at, act.kind, json.dumps(act.details))
            for number, act in enumerate(room.unsaved, room.n_acts - len(room.unsaved))
        ]
        # The numbers are a key, so two servers cannot both extend one log.
        with self._plain_errors(), self._db:
            self._db.executemany("INSERT INTO acts VALUES (?, ?, ?, ?, ?)", rows)
        room.unsaved.clear()

    def delete(self, code: str) -> None:
        """Erase a room, and overwrite the space that it took."""
        with self._plain_errors():
            with self._db:
                self._db.execute("DELETE FROM rooms WHERE code = ?", [self.entry(code).code])
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._plain_errors():
            return self._db.execute(query, values).fetchall()

    @contextlib.contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise StoreError(f"The rooms in {self.path} cannot be used: {error}") from error


def _new_code() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(CODE_LENGTH))
