"""Keeps one refused request from ending an HTTP/2 connection that other callers share, as they do on Cloud Run."""

import asyncio
from contextlib import suppress

from attrs import frozen
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_DRAIN_SECONDS = 60


@frozen
class DrainHttp2Bodies:
    """hypercorn drops the connection when more of a body arrives after its response, so the response waits for it."""

    _app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("http_version") != "2" or scope["type"] != "http":
            return await self._app(scope, receive, send)
        unread = True

        async def receive_and_note() -> Message:
            nonlocal unread
            message = await receive()
            unread = message.get("more_body", False)
            return message

        async def send_after_draining(message: Message) -> None:
            if message["type"] == "http.response.start":
                with suppress(TimeoutError):
                    async with asyncio.timeout(_DRAIN_SECONDS):
                        while unread:
                            await receive_and_note()
            await send(message)

        return await self._app(scope, receive_and_note, send_after_draining)
