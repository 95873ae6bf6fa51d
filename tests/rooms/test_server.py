import contextlib
import functools
import json
import sqlite3

import pytest

from ca_mesa.rooms.store import Store, StoreError
from ca_mesa.ui.rooms import sockets
from tests.rooms.support import Client, ask, open_room, serving_in_thread, token


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("rooms") / "rooms.sqlite"


@pytest.fixture(scope="module")
def address(path):
    with serving_in_thread(path) as address:
        yield address


@pytest.fixture
def client(address):
    with contextlib.ExitStack() as stack:
        yield functools.partial(Client, stack, address)


@pytest.fixture
def game(address, client):
    """A started room, its teacher and two players."""
    room = open_room(address, max_rounds=2)
    players = [client("player", code=room["code"], token=token(n)) for n in range(2)]
    for number, player in enumerate(players):
        player.do("join", f"P{number}")
    teacher = client("teacher", **room)
    teacher.do("start")
    return room, teacher, *players


def stored(path, room, kind):
    with contextlib.closing(sqlite3.connect(path)) as database:
        query = "SELECT details FROM acts WHERE room = ? AND kind = ?"
        return [json.loads(text) for (text,) in database.execute(query, (room["code"], kind))]


def test_an_act_is_on_disk_when_acknowledged_and_a_second_tab_follows(game, client, path):
    room, _, ann, _ = game
    tab = client("player", code=room["code"].lower(), token=token(0))
    view = ann.do("choose", 3, round=1)["view"]
    assert stored(path, room, "choose") == [[1, 3]]
    assert tab.receive()["view"] == view == tab.do("choose", 4, round=1)["view"]
    assert stored(path, room, "choose") == [[1, 3]]


def test_an_act_that_cannot_be_saved_is_not_acknowledged(game, client, monkeypatch):
    def full(self, room):
        raise StoreError("the disk is full")

    room, _, ann, _ = game
    ann.do("look")
    with monkeypatch.context() as patch:
        patch.setattr(Store, "save", full)
        ann.socket.send(json.dumps({"do": "choose", "round": 1, "value": 3, "id": 99}))
        assert ann.receive() == {"retry": sockets.NOT_SAVED}
    again = client("player", code=room["code"], token=token(0))
    assert again.first["view"]["step"] == "choose"
    assert again.do("choose", 3, round=1)["view"]["step"] == "stay"


def test_only_the_rooms_own_key_controls_or_reads_it(game, client, address):
    room, teacher, ann, _ = game
    code = room["code"]
    teacher.do("finish")
    for key in (None, token(0), open_room(address)["key"], "é"):
        assert client("teacher", code=code, key=key).first == {"refused": sockets.WRONG_KEY}
        for part in ("data", "debrief", "trust"):
            assert ask(address, f"{code}/{part}", key=key)[0] == 403
        assert ask(address, code, key=key, method="DELETE")[0] == 403
    assert "error" in ann.do("reveal")
    assert ask(address, f"{code}/data", key=room["key"])[1].count("\n") == 1 + 2 * 16
    assert ask(address, code, key=room["key"], method="DELETE")[0] == 200
    assert "deleted" in ann.until(lambda message: "refused" in message)["refused"]
    assert "no room" in client("player", code=code, token=token(0)).first["refused"]


def test_a_connection_moves_its_own_seat_and_no_other(game, client, path):
    room, _, ann, _ = game
    ann.do("choose", 2, round=1, player=2, token=token(1))
    stranger = client("player", code=room["code"], token=token(5))
    assert stranger.do("choose", 1, round=1)["error"] == "Join the room first."
    assert stored(path, room, "choose") == [[1, 2]]


def test_players_hear_no_secret_until_the_teacher_reveals_the_qualities(game, address, path):
    room, teacher, ann, bo = game
    assert ask(address, f"{room['code']}/debrief", key=room["key"])[0] == 409
    for number in (1, 2):
        for player in (bo, ann):
            player.do("choose", 0, round=number)
            last = player.do("stay", True, round=number)
    if "story" not in last["view"]:
        ann.until(lambda message: "story" in message["view"])
    with Store(path) as store:
        played = store.load(room["code"])
    secrets = ["is_high", room["key"], played.seed, played.worlds[0].settings["run_seed"], "P1"]
    assert not [secret for secret in secrets if str(secret) in json.dumps(ann.heard)]
    teacher.do("reveal")
    assert ann.do("look")["view"]["story"]["is_high"] == played.is_high.tolist()


def test_the_time_limit_turns_the_round(game, monkeypatch):
    _, teacher, ann, bo = game
    ann.do("choose", 0, round=1)
    monkeypatch.setattr("ca_mesa.rooms.state.READING_SECONDS", -4.9)
    teacher.do("limit", 5)
    assert bo.until(lambda message: message["view"].get("round") == 2)["view"]["meals"] == [None]


def test_wrong_values_get_a_message_and_the_game_goes_on(game):
    _, teacher, ann, _ = game
    for value in (6, -1, 1.5, "1", None, [0], True):
        assert "from 0 to 5" in ann.do("choose", value, round=1)["error"]
    assert "first" in ann.do("stay", True, round=1)["error"]
    assert "from 5 to 600" in teacher.do("limit", 1)["error"]
    assert "commands are" in teacher.do("dance")["error"]
    assert ann.do("choose", 5, round=1)["view"]["step"] == "stay"


def test_the_limits_on_messages_and_connections(game, client, address, monkeypatch):
    room, teacher, ann, bo = game
    ann.socket.send(json.dumps({"do": "join", "value": "x" * sockets.MAX_MESSAGE}))
    assert "1,000 characters" in ann.until(lambda message: "refused" in message)["refused"]
    bo.socket.send("[1]")
    assert "JSON object" in bo.until(lambda message: "refused" in message)["refused"]
    assert ask(address, "open", b" " * 16_001)[0] == 413
    assert ask(address, "open", b"{")[0] == 400
    monkeypatch.setattr(sockets, "MESSAGE_RATE", (1e-6, 3))
    hasty = client("player", code=room["code"], token=token(0))
    for _ in range(3):
        hasty.socket.send('{"do": "look"}')
    assert "too many" in hasty.until(lambda message: "retry" in message)["retry"]
    monkeypatch.setattr(sockets, "MAX_CONNECTIONS", 1)
    assert "connections" in client("player", code=room["code"], token=token(0)).first["retry"]
    assert teacher.do("look")["view"]["round"] == 1


def test_a_link_with_a_seed_gives_one_game_that_the_seed_does_not_give_away(address, path):
    answers = [ask(address, "solo?run_seed=7", {"token": token(n)})[1] for n in range(2)]
    with Store(path) as store:
        first, second = (store.load(json.loads(answer)["code"]) for answer in answers)
    assert first.seed == second.seed != 7
    assert first.code != second.code
    assert "closed" in first.why_closed()
