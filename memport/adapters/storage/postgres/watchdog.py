"""Ends a call that Postgres will not answer.

A paused server keeps its connections open, so neither TCP nor the server's own time-outs notice. Time alone cannot
tell it from one that is busy with a large import, so a slow call has the server probed on another connection.
"""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Self

import psycopg

_SECONDS_BETWEEN_PROBES = 2
_PROBE_SECONDS = 5


class Watchdog:
    """Cuts the connection, which fails the call, once `is_alive` says no or `seconds` have passed."""

    def __init__(
        self, session: psycopg.AsyncConnection[Any], seconds: float, is_alive: Callable[[], Awaitable[bool]] | None
    ) -> None:
        self._session = session
        self._seconds = seconds
        self._is_alive = is_alive
        self._watching: asyncio.Task[None] | None = None
        self.has_cut = False

    def __enter__(self) -> Self:
        # A timer and no task, since nearly every call ends long before it fires.
        self._timer = asyncio.get_running_loop().call_later(_SECONDS_BETWEEN_PROBES, self._start)
        return self

    def __exit__(self, *_: object) -> None:
        self._timer.cancel()
        if self._watching:
            self._watching.cancel()

    def _start(self) -> None:
        self._watching = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self._seconds - _SECONDS_BETWEEN_PROBES):
                while self._is_alive is None or await self._is_alive():
                    await asyncio.sleep(_SECONDS_BETWEEN_PROBES)
        self.has_cut = True
        # Cancelling the call instead would make psycopg wait for the server once more.
        with suppress(OSError, psycopg.Error), socket.socket(fileno=socket.dup(self._session.fileno())) as connection:
            connection.shutdown(socket.SHUT_RDWR)


class Probe:
    """Asks whether the server answers at all. Calls that are waiting together share one question."""

    def __init__(self, options: dict[str, Any]) -> None:
        self._options: dict[str, Any] = options | {"autocommit": True, "connect_timeout": _PROBE_SECONDS}
        self._asking: asyncio.Task[bool] | None = None

    async def is_alive(self) -> bool:
        if self._asking is None or self._asking.done():
            self._asking = asyncio.create_task(self._ask())
        return await asyncio.shield(self._asking)

    async def _ask(self) -> bool:
        watchdog = None
        try:
            # A pooler in front accepts connections for a server that is paused, so a query must come back too.
            async with await psycopg.AsyncConnection.connect(**self._options) as session:
                with Watchdog(session, _PROBE_SECONDS, None) as watchdog:
                    await session.execute("SELECT 1")
        except psycopg.errors.ConnectionTimeout:
            return False
        except psycopg.Error:
            # A refusal, as of too many connections, is an answer.
            return not (watchdog and watchdog.has_cut)
        return True
