"""SurrealDB's RPC over one WebSocket.

The SDK's client gives up on any request after 30 seconds, reconnects signed out without saying so, and encodes in pure
Python, which stalls every other call during an import.
"""

import asyncio
import ipaddress
import itertools
from contextlib import suppress
from typing import Any, Self
from urllib.parse import urlsplit

import cbor2
from websockets import ClientConnection, Subprotocol, WebSocketException, connect

# A request may take long, so it is the pings that tell a busy server from one that is gone.
_PING_SECONDS = 2
_LONGEST_SECONDS = 3_600

_ids = itertools.count(1)


class Disconnected(Exception):
    """The request may or may not have run."""


def encode(method: str, *parameters: Any) -> tuple[str, bytes]:
    """A request's id and its bytes."""
    request_id = str(next(_ids))
    return request_id, cbor2.dumps({"id": request_id, "method": method, "params": parameters})


class RpcSocket:
    """Once down it stays down, since a new connection would be signed out."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._waiting: dict[str, asyncio.Future[dict[str, Any] | None]] = {}
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, address: str, pong_seconds: float) -> Self:
        socket = await connect(
            f"{address}/rpc",
            subprotocols=[Subprotocol("cbor")],
            max_size=None,
            compression=None,
            ping_interval=_PING_SECONDS,
            ping_timeout=pong_seconds,
            close_timeout=1,
            # A proxy named in the environment cannot reach this machine's loopback.
            proxy=None if _is_loopback(urlsplit(address).hostname or "") else True,
        )
        return cls(socket)

    @property
    def is_up(self) -> bool:
        return not self._reading.done()

    async def ask(self, method: str, *parameters: Any) -> dict[str, Any]:
        return await self.send(*encode(method, *parameters))

    async def send(self, request_id: str, request: bytes) -> dict[str, Any]:
        """The raw response."""
        answer = self._waiting[request_id] = asyncio.get_running_loop().create_future()
        response: dict[str, Any] | None = None
        try:
            with suppress(WebSocketException, OSError):
                async with asyncio.timeout(_LONGEST_SECONDS):
                    await self._socket.send(request)
                    response = await answer
        finally:
            del self._waiting[request_id]
        if response is None:
            raise Disconnected
        return response

    async def close(self) -> None:
        await self._socket.close()
        await self._reading

    async def _read(self) -> None:
        try:
            with suppress(WebSocketException, OSError, cbor2.CBORDecodeError):
                while True:
                    response = cbor2.loads(await self._socket.recv(decode=False))
                    # With no id, it refuses a request that it could not read, and does not say which.
                    if response.get("id") is None:
                        break
                    if (answer := self._waiting.get(response["id"])) and not answer.done():
                        answer.set_result(response)
        finally:
            self._socket.transport.abort()
            for answer in self._waiting.values():
                if not answer.done():
                    answer.set_result(None)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
