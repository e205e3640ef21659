"""Ctrl-C stops a command's write, or says that it is too late."""

import asyncio
import signal
import threading
import uuid
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

import click
import httpx2

from memport.adapters.system.http import Address
from memport.domain.model.errors import Cancelled
from memport.domain.services.library.cancellation import Cancellation
from memport.entrypoints.cli.console.terminal import note
from memport.entrypoints.client.protocol import CALL_HEADER

_ASKING_SECONDS = 5
# For the answer of a call that had ended when the daemon was asked to stop it.
_LAST_ANSWER_SECONDS = 0.5


class Interruptible:
    """One command's work, in this process or at a daemon."""

    def __init__(self, daemon: Address | None) -> None:
        self._daemon = daemon
        self.cancellation = Cancellation()
        self._token = uuid.uuid4().hex
        self._has_sent = False
        self._is_unknown = False

    async def mark(self, request: httpx2.Request) -> None:
        """Names a request to the daemon, so that it can be stopped."""
        request.headers[CALL_HEADER] = self._token
        self._has_sent = self._has_sent or request.method == "POST"

    @contextmanager
    def applied(self) -> Iterator[None]:
        try:
            with _on_first_interrupt(self._stop):
                yield
        except Cancelled as stopped:
            note(
                "Stopped waiting. The daemon may have made the change: look before you repeat it."
                if self._is_unknown
                else stopped
            )
            raise click.Abort from None

    async def _stop(self) -> None:
        is_in_time = await self._ask_daemon() if self._has_sent else True
        if is_in_time is None:
            await asyncio.sleep(_LAST_ANSWER_SECONDS)
            self._is_unknown = True
        if is_in_time is False or not self.cancellation.request():
            note("It is too late to stop: the change is being committed. Waiting for it to end.")

    async def _ask_daemon(self) -> bool | None:
        """None if it does not know the call, as another replica would not."""
        assert self._daemon is not None
        with suppress(httpx2.HTTPError, ValueError, KeyError):
            async with self._daemon.client({CALL_HEADER: self._token}) as client:
                stopped: bool | None = (await client.post("/cancel", timeout=_ASKING_SECONDS)).json()["stopped"]
                return stopped
        return None


@contextmanager
def _on_first_interrupt(react: Callable[[], Awaitable[None]]) -> Iterator[None]:
    """A second Ctrl-C ends the command as usual."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    loop, usual = asyncio.get_running_loop(), signal.getsignal(signal.SIGINT)
    reactions: list[asyncio.Future[None]] = []

    def interrupted(*_: object) -> None:
        signal.signal(signal.SIGINT, usual)
        loop.call_soon_threadsafe(lambda: reactions.append(asyncio.ensure_future(react())))

    signal.signal(signal.SIGINT, interrupted)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        for reaction in reactions:
            reaction.cancel()
