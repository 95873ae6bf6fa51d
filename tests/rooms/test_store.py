import contextlib
import sqlite3
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from ca_mesa.cli.main import cli
from ca_mesa.herding.choosers import LIBRARY
from ca_mesa.rooms.limits import RoomError
from ca_mesa.rooms.settings import Game
from ca_mesa.rooms.store import NoSuchRoom, Store, StoreError
from ca_mesa.rooms.table import room_table
from ca_mesa.rooms.views import board_view, player_view
from tests.rooms.support import TWO_WORLDS, play, play_at_random, started, token

HERE = Path(__file__).parent


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("CA_MESA_ROOMS", str(tmp_path / "rooms.sqlite"))
    with Store() as store:
        yield store


def new_room(store, n_players=3, **game):
    return started(n_players, room=store.load(store.add(Game.checked(**game), seed=1).code))


def run_sql(path, script):
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_a_loaded_room_shows_everyone_what_they_saw(store):
    room = play_at_random(new_room(store, 9, worlds=TWO_WORLDS), 4)
    room.remove(2)
    room.choose(room.join(token(50), "Late"), 5, 1)
    play(room, room.players[0])
    room.pause(True)
    store.save(room)
    again = store.load(f" {room.code.lower()} ")
    assert board_view(again) == board_view(room)
    for number in (*range(9), 50):
        views = [player_view(one, one.player_with(token(number))) for one in (room, again)]
        assert views[0] == views[1]
    pd.testing.assert_frame_equal(room_table(again), room_table(room))


@pytest.mark.parametrize("bots", LIBRARY)
def test_a_restart_does_not_change_what_bots_do_next(store, bots):
    room = play_at_random(new_room(store, max_rounds=6, seats=6, worlds=[{"bots": bots}]), 3)
    store.save(room)
    again = store.load(room.code)
    for one in (room, again):
        one.let_bots_finish()
    pd.testing.assert_frame_equal(room_table(again), room_table(room))


def test_a_room_of_format_1_gives_the_table_that_it_gave_then(tmp_path):
    run_sql(tmp_path / "old.sqlite", (HERE / "format_1.sql").read_text(encoding="utf-8"))
    with Store(tmp_path / "old.sqlite") as store:
        [entry] = store.entries()
        table = room_table(store.load(entry.code))
    then = pd.read_csv(HERE / "format_1.csv", dtype=table.dtypes.to_dict())
    pd.testing.assert_frame_equal(table[then.columns], then.fillna({"wording": ""}))


@pytest.mark.parametrize(
    ("script", "words"),
    [("PRAGMA user_version = 2", "has format 2"), ("CREATE TABLE mine (x)", "another program's")],
)
def test_a_file_that_is_not_ours_to_read_is_refused_and_left_alone(tmp_path, script, words):
    run_sql(path := tmp_path / "other.sqlite", script)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=words):
        Store(path)
    assert path.read_bytes() == before


def test_a_room_that_would_replay_differently_is_refused(store):
    store.save(room := play_at_random(new_room(store), 3))
    run_sql(store.path, "UPDATE rooms SET seed = 2")
    with pytest.raises(RoomError, match="Round 1 of this room does not replay"):
        store.load(room.code)


def test_two_servers_cannot_both_extend_a_log(store):
    store.save(room := new_room(store))
    rival = store.load(room.code)
    play(room, room.players[0], 1)
    play(rival, rival.players[0], 2)
    store.save(room)
    with pytest.raises(StoreError):
        store.save(rival)
    again = store.load(room.code)
    assert again.move_of(again.players[0]).choice == 1


def test_deleting_leaves_no_trace_and_a_token_is_never_stored(store):
    room = new_room(store)
    room.join(token(7), "Zebedee")
    store.save(room)

    def content():
        return b"".join(path.read_bytes() for path in store.path.parent.iterdir())

    assert b"Zebedee" in content()
    assert token(7).encode() not in content()
    store.delete(room.code)
    assert b"Zebedee" not in content()
    with pytest.raises(NoSuchRoom):
        store.load(room.code)


def test_a_full_store_refuses_and_only_old_solo_games_make_way(store, monkeypatch):
    monkeypatch.setattr("ca_mesa.rooms.store.MAX_ROOMS", 1)
    monkeypatch.setattr("ca_mesa.rooms.store.MAX_SOLO_ROOMS", 1)
    game = Game.checked()
    kept, solo = store.add(game), store.add(game, is_solo=True)
    with pytest.raises(RoomError, match="for today"):
        store.add(game, is_solo=True)
    run_sql(store.path, "UPDATE rooms SET opened = 0")
    store.add(game, is_solo=True)
    with pytest.raises(RoomError, match="limit of 1 rooms"):
        store.add(game)
    with pytest.raises(NoSuchRoom):
        store.entry(solo.code)
    assert [entry.code for entry in store.entries()] == [kept.code]


def test_the_command_lists_exports_and_deletes(store, tmp_path):
    def run(*arguments):
        return CliRunner().invoke(cli, ["rooms", *map(str, arguments)])

    rooms = [new_room(store, max_rounds=2), new_room(store, max_rounds=3, n_objects=4)]
    rooms[0].join(token(9), "=SUM(A1)")
    for room in rooms:
        store.save(play_at_random(room))
    first, second = (room.code for room in rooms)
    assert f"/rooms/{first}#{store.entry(first).key}" in run("list").output
    assert run("export", first, second, first, "--out", tmp_path / "all.csv").exit_code == 0
    table = pd.read_csv(tmp_path / "all.csv")
    assert table["room"].value_counts().to_dict() == {first: 32, second: 48}
    assert "'=SUM(A1)" in set(table["nickname"])
    assert run("delete", first, "--yes").exit_code == 0
    assert f"no room {first}" in run("export", first, "--out", tmp_path / "none.csv").output
