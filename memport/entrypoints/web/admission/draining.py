"""Lets a client read a refusal: most send their whole body first, and on Cloud Run they share a connection."""

import asyncio
from contextlib import suppress

from attrs import frozen
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_DRAIN_SECONDS = 60
_MOST_BYTES = 2**30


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
            if status >= 300 and (scope["http_version"] == "2" or _is_worth_reading(Headers(scope=scope))):
                with suppress(TimeoutError):
                    async with asyncio.timeout(_DRAIN_SECONDS):
                        while unread:
                            await receive_and_note()
            await send(message)

        await self._app(scope, receive_and_note, send_after_draining)


def _is_worth_reading(headers: Headers) -> bool:
    """Over HTTP/1 the connection is the caller's own."""
    length = headers.get("content-length", "0")
    return length.isdecimal() and int(length) <= _MOST_BYTES
