"""A simulated class, a server with the rooms alone, and a client for it."""

import contextlib
import json
import random
import socket
import sys
import threading
import urllib.error
import urllib.request
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from ca_mesa.rooms.room import Room
from ca_mesa.rooms.settings import Game
from ca_mesa.ui.rooms.routes import routes
from ca_mesa.ui.site import Site

PATIENCE = 120  # seconds; the first room waits for the compiler
TWO_WORLDS = [{"name": "Chart", "k": 0, "chart": True}, {"name": "Watching", "k": 4}]
_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def token(number):
    return f"secret {number:016}"


def started(n_players, seed=1, room=None, **game):
    room = room or Room(Game.checked(**game), seed)
    for number in range(n_players):
        room.join(token(number), f"P{number}")
    room.start()
    return room


def play(room, player, obj=0, stays=True):
    number = room.round
    room.choose(player, number, obj)
    room.stay(player, number, stays)


def play_at_random(room, n_rounds=None, seed=0, absence=0.15):
    """Some miss a round, and some only its second half."""
    chance = random.Random(seed)
    for number in range(room.round, room.round + (n_rounds or room.game.max_rounds)):
        for player in room.present:
            if chance.random() >= absence:
                room.choose(player, number, chance.randrange(room.game.n_objects))
                if chance.random() >= absence:
                    room.stay(player, number, chance.random() < 0.6)
        room.move_on(number)
    return room


def _server(store, port):
    app = Starlette(routes=routes(Site(port=port), store))
    return uvicorn.Server(uvicorn.Config(app, port=port, log_config=None, loop="asyncio"))


@contextlib.contextmanager
def serving_in_thread(store):
    with socket.create_server(("127.0.0.1", 0)) as listening:
        port = listening.getsockname()[1]
        server = _server(store, port)
        thread = threading.Thread(target=server.run, args=([listening],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{port}"
        finally:
            server.should_exit = True
            thread.join()


def ask(address, path, body=None, key=None, method=None):
    """The status and the text of an answer."""
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    headers = {"x-room-key": key} if key else {}
    request = urllib.request.Request(f"{address}/rooms/api/{path}", data, headers, method=method)
    try:
        answer = _DIRECT.open(request, timeout=PATIENCE)
    except urllib.error.HTTPError as refusal:
        answer = refusal
    with answer:
        return answer.status, answer.read().decode()


def open_room(address, **game):
    return json.loads(ask(address, "open", game)[1])


class Client:
    def __init__(self, stack, address, role, **greeting):
        url = f"{address.replace('http', 'ws')}/rooms/api/{role}"
        opened = connect(url, proxy=None, max_queue=None, open_timeout=PATIENCE)
        self.socket, self.heard, self.count = stack.enter_context(opened), [], 0
        with contextlib.suppress(ConnectionClosed):  # a full server does not wait to be greeted
            self.socket.send(json.dumps(greeting))
        self.first = self.receive()

    def receive(self):
        self.heard.append(json.loads(self.socket.recv(PATIENCE)))
        return self.heard[-1]

    def do(self, wish, value=None, **details):
        self.count += 1
        self.socket.send(json.dumps({"do": wish, "value": value, "id": self.count} | details))
        return self.until(lambda message: message.get("ack") == self.count)

    def until(self, condition):
        while not condition(message := self.receive()):
            pass
        return message


if __name__ == "__main__":
    _server(Path(sys.argv[1]), int(sys.argv[2])).run()
