"""Keeps a refused request from ending its connection, which on Cloud Run other callers share."""

import asyncio
from contextlib import suppress

from attrs import frozen
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_DRAIN_SECONDS = 60
_TOO_LARGE = 413


@frozen
class DrainRefusedBodies:
    """hypercorn drops the connection when more of a body arrives after its response, so a refusal waits for it."""

    _app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread = True

        async def receive_and_note() -> Message:
            nonlocal unread
            message = await receive()
            unread = message.get("more_body", False)
            return message

        async def send_after_draining(message: Message) -> None:
            status = message["status"] if message["type"] == "http.response.start" else 0
            # Over HTTP/1 the connection is the caller's own, and not worth reading gigabytes for.
            if status >= 300 and (status != _TOO_LARGE or scope["http_version"] == "2"):
                with suppress(TimeoutError):
                    async with asyncio.timeout(_DRAIN_SECONDS):
                        while unread:
                            await receive_and_note()
            await send(message)

        await self._app(scope, receive_and_note, send_after_draining)
