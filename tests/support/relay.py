"""A stand-in for a SurrealDB server: a loopback WebSocket in front of the real engine, which checks every right.

The engine has one session, so the relay takes requests one at a time and signs in as each one's sender.
"""

import asyncio
import subprocess
import sys

import cbor2
import websockets
from surrealdb_embedded import AsyncEmbeddedDB

from tests.support.parts import ROOT, accepts, free_port, wait_for

_ROOT_USER = "DEFINE USER OVERWRITE root ON ROOT PASSWORD 'root-secret' ROLES OWNER"


class Relay:
    def __init__(self, folder, claimed_version=""):
        self.port = free_port()
        self.url = f"ws://root:root-secret@127.0.0.1:{self.port}"
        self._arguments = [str(folder), str(self.port), claimed_version]

    def start(self):
        self._process = subprocess.Popen([sys.executable, "-m", __name__, *self._arguments], cwd=ROOT)
        wait_for(lambda: accepts(self.port), "the relay")
        return self

    def stop(self):
        self._process.kill()
        self._process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.stop()


async def _serve(folder, port, claimed_version):
    engine, turn, signed_in = AsyncEmbeddedDB(f"surrealkv://{folder}"), asyncio.Lock(), object()

    async def ask(method, *params):
        return cbor2.loads(await engine.execute(cbor2.dumps({"id": "relay", "method": method, "params": params})))

    async def converse(socket):
        nonlocal signed_in
        token = None
        async for frame in socket:
            request = cbor2.loads(frame)
            async with turn:
                if signed_in != token:
                    await ask("invalidate")
                    if token:
                        await ask("authenticate", token)
                signed_in, reply = token, await engine.execute(frame)
                if request["method"] in ("signin", "authenticate"):
                    result = cbor2.loads(reply).get("result", False)
                    if result is not False:
                        token = request["params"][0] if request["method"] == "authenticate" else result
                    signed_in = token if result is not False else object()
            if request["method"] == "version" and claimed_version:
                reply = cbor2.dumps({"id": request["id"], "result": claimed_version})
            await socket.send(reply)

    await ask("query", _ROOT_USER)
    async with websockets.serve(
        converse, "127.0.0.1", int(port), subprotocols=["cbor"], max_size=2**27, compression=None
    ):
        await asyncio.Future()


if __name__ == "__main__":
    import logging

    logging.disable()
    asyncio.run(_serve(*sys.argv[1:]))
