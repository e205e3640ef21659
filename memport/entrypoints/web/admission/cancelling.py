"""Stops a request's work when its caller hangs up, or asks to on another connection."""

import asyncio
from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, nullcontext

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memport.domain.services.library.cancellation import Cancellation
from memport.entrypoints.client.protocol import CALL_HEADER


class RunningCalls:
    def __init__(self) -> None:
        self._by_name: defaultdict[Hashable, list[Cancellation]] = defaultdict(list)

    @contextmanager
    def named(self, name: Hashable, cancellation: Cancellation) -> Iterator[None]:
        self._by_name[name].append(cancellation)
        try:
            yield
        finally:
            self._by_name[name].remove(cancellation)
            if not self._by_name[name]:
                del self._by_name[name]

    def cancel(self, name: Hashable) -> bool | None:
        """Whether the call was stopped. None if there is no such call here, or several that cannot be told apart."""
        calls = self._by_name.get(name, [])
        return calls[0].request() if len(calls) == 1 else None


class Cancellable:
    """Puts a `Cancellation` in each POST's scope. Dispatch applies it to the command."""

    def __init__(self, app: ASGIApp, running: RunningCalls) -> None:
        self._app = app
        self._running = running

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST" or scope["path"] == "/cancel":
            return await self._app(scope, receive, send)
        cancellation = scope["cancellation"] = Cancellation()
        watching: asyncio.Task[Message] | None = None

        async def watch() -> Message:
            hang_up = await receive()
            cancellation.request()
            return hang_up

        async def receive_and_watch() -> Message:
            nonlocal watching
            if watching:
                return await asyncio.shield(watching)
            message = await receive()
            if message["type"] == "http.request" and not message.get("more_body"):
                watching = asyncio.create_task(watch())
            return message

        name = Headers(scope=scope).get(CALL_HEADER)
        try:
            with self._running.named(name, cancellation) if name else nullcontext():
                await self._app(scope, receive_and_watch, send)
        finally:
            if watching:
                watching.cancel()
            # Work that the route left running has nobody to answer to.
            cancellation.request()
