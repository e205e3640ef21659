"""A loopback TCP proxy in front of a test's database, which can lose the answer to a commit."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

from tests.support.parts import missing


class CuttingProxy:
    def __init__(self, url):
        self._target = urlsplit(url)
        if self._target.hostname not in ("127.0.0.1", "localhost"):
            missing("Cut connections were left out: they are tried only on a database on loopback")
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = url.replace(f":{self._target.port}", f":{self._listener.getsockname()[1]}")
        # "request" or "answer": what of the next commit is lost.
        self.lose = None
        self.cuts = 0

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                server = socket.create_connection((self._target.hostname, self._target.port))
                deaf = threading.Event()
                for pump in (self._upstream, self._downstream):
                    threading.Thread(target=self._pump, args=[pump, client, server, deaf], daemon=True).start()

    def _pump(self, pump, client, server, deaf):
        with suppress(OSError):
            pump(client, server, deaf)
        for end in (client, server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def _upstream(self, client, server, deaf):
        while data := client.recv(2**20):
            if self.lose and _is_commit(data):
                lose, self.lose, self.cuts = self.lose, None, self.cuts + 1
                if lose == "request":
                    return
                deaf.set()
            server.sendall(data)

    def _downstream(self, client, server, deaf):
        while (data := server.recv(2**20)) and not deaf.is_set():
            client.sendall(data)


def _is_commit(data):
    """A WebSocket client masks what it sends with four bytes that follow the frame's length."""
    start = {126: 4, 127: 10}.get(data[1] & 127, 2) if len(data) > 14 else 0
    unmasked = bytes(byte ^ data[start + n % 4] for n, byte in enumerate(data[start + 4 :])) if start else b""
    return b"COMMIT" in data or b"COMMIT" in unmasked
