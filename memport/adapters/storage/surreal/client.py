"""The `surrealdb` package's WebSocket client, changed only where it cannot do what we need.

The tests that the comments name are in tests/integration/adapters/storage/test_surrealdb_package.py.
"""

import asyncio
import ipaddress
import weakref
from typing import Any, Self

import websockets
from surrealdb import AsyncWsSurrealConnection, ConnectionUnavailableError, SurrealError
from surrealdb.connections.async_ws import _read_frames
from surrealdb.request_message.message import RequestMessage

# A request may take long, so it is the pings that tell a busy server from one that is gone.
_PING_SECONDS = 2
_PONG_SECONDS, _LARGE_PONG_SECONDS = 8, 120
_LONGEST_SECONDS = 3_600


class Client(AsyncWsSurrealConnection):
    """Once down it stays down."""

    _is_for_large_request = False

    @classmethod
    async def open(cls, address: str, *, for_large_request: bool = False) -> Self:
        client = cls(address, streaming=False)
        client._is_for_large_request = for_large_request
        # The package takes no option for its socket: test_the_package_sends_loopback_through_a_proxy.
        client.socket = await websockets.connect(
            f"{address}/rpc",
            subprotocols=[websockets.Subprotocol("cbor")],
            max_size=None,
            compression=None,
            ping_interval=_PING_SECONDS,
            ping_timeout=_LARGE_PONG_SECONDS if for_large_request else _PONG_SECONDS,
            close_timeout=1,
            # A proxy named in the environment cannot reach this machine's loopback.
            proxy=None if _is_loopback(client.host or "") else True,
        )
        client.recv_task = asyncio.create_task(_read_frames(weakref.ref(client), client.socket))
        return client

    @property
    def is_up(self) -> bool:
        return self.recv_task is not None and not self.recv_task.done()

    async def _send(self, message: RequestMessage, process: str, bypass: bool = False) -> dict[str, Any]:
        # A large one would stall every other call: test_the_package_encodes_in_python_on_the_event_loop.
        if self._is_for_large_request:
            request = await asyncio.to_thread(lambda: message.WS_CBOR_DESCRIPTOR)
        else:
            request = message.WS_CBOR_DESCRIPTOR
        # No new socket is opened: test_the_package_reconnects_signed_out.
        if not self.is_up:
            raise ConnectionUnavailableError("The connection is down.")
        answer = self.qry[message.id] = asyncio.get_running_loop().create_future()
        try:
            # A commit may take longer than the package allows: test_the_package_gives_up_on_a_slow_request.
            async with asyncio.timeout(_LONGEST_SECONDS):
                await self.socket.send(request)
                response: dict[str, Any] = await answer
        except (websockets.WebSocketException, OSError):
            raise ConnectionUnavailableError("The request may or may not have run.") from None
        finally:
            answer.cancel()
            self.qry.pop(message.id, None)
        if not bypass:
            self.check_response_for_error(response, process)
        return response

    def _deliver_uncorrelated(self, error: SurrealError) -> None:
        """The server could not read a request, and does not say which. So all of them fail, with the connection.

        Otherwise that one would wait out its deadline: test_the_package_leaves_an_unreadable_request_waiting.
        """
        self.socket.transport.abort()


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
