"""A proxy on loopback that misbehaves on request, as a classroom's network does."""

import contextlib
import socket
import threading


class Proxy:
    def __init__(self, port):
        self.port = port  # of the server, which may change
        self.is_dropping = self.is_refusing = False
        self.flowing = threading.Event()
        self.flowing.set()
        self._sockets, self._forgotten = [], set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def forget(self):
        """Today's connections stay open and carry nothing more, as after a laptop's sleep."""
        self._forgotten.update(self._sockets)

    def cut(self):
        for one in list(self._sockets):
            _shut(one)

    def close(self):
        self.flowing.set()
        _shut(self._listener)
        self.cut()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                self._join(self._listener.accept()[0])

    def _join(self, browser):
        try:
            server = socket.create_connection(("127.0.0.1", self.port))
        except OSError:
            return _shut(browser)
        self._sockets += [browser, server]
        if self.is_refusing:
            return self.cut()
        for ends in ((browser, server), (server, browser)):
            threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                self.flowing.wait()
                if not self.is_dropping and source not in self._forgotten:
                    target.sendall(data)
        if source not in self._forgotten:
            _shut(source)
            _shut(target)


def _shut(one):
    with one, contextlib.suppress(OSError):
        one.shutdown(socket.SHUT_RDWR)
