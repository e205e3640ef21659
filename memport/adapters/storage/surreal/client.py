"""The `surrealdb` package's WebSocket client, changed only where it cannot do what we need.

The tests that the comments name are in tests/integration/adapters/storage/test_surrealdb_package.py.
"""

import asyncio
import ipaddress
import weakref
from typing import Any, Self

import cbor2
import websockets
from surrealdb import AsyncWsSurrealConnection, ConnectionUnavailableError
from surrealdb.connections.async_ws import _read_frames
from surrealdb.request_message.message import RequestMessage
from surrealdb.request_message.methods import RequestMethod

# A request may take long, so it is the pings that tell a busy server from one that is gone.
_PING_SECONDS = 2
_LONGEST_SECONDS = 3_600


class Query(RequestMessage):
    """Encoded at once, and by cbor2: test_the_packages_codec_runs_in_python."""

    def __init__(self, text: str, values: dict[str, Any]) -> None:
        super().__init__(RequestMethod.QUERY)
        self.WS_CBOR_DESCRIPTOR = cbor2.dumps({"id": self.id, "method": "query", "params": [text, values]})


class Client(AsyncWsSurrealConnection):
    """Once down it stays down."""

    @classmethod
    async def open(cls, address: str, pong_seconds: float) -> Self:
        client = cls(address, streaming=False)
        # The package takes no option for its socket: test_the_package_sends_loopback_through_a_proxy.
        client.socket = await websockets.connect(
            f"{address}/rpc",
            subprotocols=[websockets.Subprotocol("cbor")],
            max_size=None,
            compression=None,
            ping_interval=_PING_SECONDS,
            ping_timeout=pong_seconds,
            close_timeout=1,
            # A proxy named in the environment cannot reach this machine's loopback.
            proxy=None if _is_loopback(client.host or "") else True,
        )
        client.recv_task = asyncio.create_task(_read_frames(weakref.ref(client), client.socket))
        return client

    @property
    def is_up(self) -> bool:
        return self.recv_task is not None and not self.recv_task.done()

    async def ask(self, query: Query) -> dict[str, Any]:
        """The raw response, as from `query_raw`."""
        return await self._send(query, "query", bypass=True)

    async def _send(self, message: RequestMessage, process: str, bypass: bool = False) -> dict[str, Any]:
        # No new socket is opened: test_the_package_reconnects_signed_out.
        if not self.is_up:
            raise ConnectionUnavailableError("The connection is down.")
        answer = self.qry[message.id] = asyncio.get_running_loop().create_future()
        try:
            # A commit may take longer than the package allows: test_the_package_gives_up_on_a_slow_request.
            async with asyncio.timeout(_LONGEST_SECONDS):
                await self.socket.send(message.WS_CBOR_DESCRIPTOR)
                response: dict[str, Any] = await answer
        except (websockets.WebSocketException, OSError):
            raise ConnectionUnavailableError("The request may or may not have run.") from None
        finally:
            answer.cancel()
            self.qry.pop(message.id, None)
        if not bypass:
            self.check_response_for_error(response, process)
        return response

    def _route_frame(self, data: bytes) -> None:
        # By cbor2: test_the_packages_codec_runs_in_python.
        response = cbor2.loads(data)
        if response.get("id") is None:
            # The server could not read a request, and does not say which. So all fail, with the connection:
            # test_the_package_leaves_an_unreadable_request_waiting.
            self.socket.transport.abort()
        elif (answer := self.qry.get(response["id"])) and not answer.done():
            answer.set_result(response)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
