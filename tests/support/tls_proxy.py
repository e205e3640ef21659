"""Ends TLS on loopback, and hands connections to replicas in turn."""

import asyncio
import itertools
import ssl
import threading
from contextlib import suppress

import trustme

from tests.support.parts import free_port


class TlsProxy:
    def __init__(self, folder):
        self._port, self.trusted, authority = free_port(), folder / "authority.pem", trustme.CA()
        self.url = f"https://localhost:{self._port}"
        authority.cert_pem.write_to_path(self.trusted)
        self._context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("localhost").configure_cert(self._context)

    def serve(self, daemons):
        self._ports = itertools.cycle(int(one.url.rpartition(":")[2]) for one in daemons)
        self._listening = threading.Event()
        self._thread = threading.Thread(target=asyncio.run, args=[self._run()], daemon=True)
        self._thread.start()
        self._listening.wait()
        return self

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    async def _run(self):
        self._loop, self._stopping = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._relay, "127.0.0.1", self._port, ssl=self._context)
        self._listening.set()
        await self._stopping.wait()
        server.close()

    async def _relay(self, reader, writer):
        upstream = await asyncio.open_connection("127.0.0.1", next(self._ports))
        with suppress(asyncio.CancelledError):
            await asyncio.gather(_pump(reader, upstream[1]), _pump(upstream[0], writer))


async def _pump(reader, writer):
    try:
        with suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data)
                await writer.drain()
    finally:
        writer.close()
