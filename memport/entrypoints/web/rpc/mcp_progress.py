"""Turns the answer to a long tool call into a stream of events, for a client that asks for progress.

The SDK answers all calls in one form. A stream is slower, and most calls end before they have anything to report.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress

from starlette.types import Message, Send

from memport.entrypoints.presenters.stages import sparse_lines
from memport.ports import codec
from memport.ports.progress import Progress

EVENT_STREAM = "text/event-stream"
_FIRST_SECONDS, _MOST_SECONDS_BETWEEN = 1, 5
_HEADERS = [(b"content-type", EVENT_STREAM.encode()), (b"cache-control", b"no-cache"), (b"x-accel-buffering", b"no")]


def progress_token(body: bytes) -> str | int | None:
    with suppress(ValueError, RecursionError, KeyError):
        meta = codec.members_of(codec.members_of(body)["params"])["_meta"]
        token = codec.flat_value(codec.members_of(meta)["progressToken"])
        return token if isinstance(token, str | int) else None
    return None


class ProgressStream:
    def __init__(self, token: str | int, send: Send) -> None:
        self._token = token
        self._send = send
        self._count = 0
        self._is_answered = False
        self._outgoing: asyncio.Queue[Message | None] = asyncio.Queue()
        self.progress: Progress = sparse_lines(self._notify, _FIRST_SECONDS, _MOST_SECONDS_BETWEEN)

    async def answer(self, respond: Callable[[Send], Awaitable[None]]) -> None:
        """`respond` sends the SDK's own answer, which goes out as it is unless progress went before it."""
        answer: list[Message] = []

        async def hold(message: Message) -> None:
            self._is_answered = True
            if self._count:
                answer.append(message)
            else:
                await self._send(message)

        notifying = asyncio.create_task(self._pass_on())
        try:
            await respond(hold)
            if self._count:
                self._put_event(b"".join(message.get("body", b"") for message in answer), is_last=True)
                self._outgoing.put_nowait(None)
                await notifying
        finally:
            notifying.cancel()

    def _notify(self, line: str) -> None:
        if self._is_answered:
            return
        if not self._count:
            self._outgoing.put_nowait({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        # The number must rise, and each stage counts from 0. So the words say how far it is.
        self._count += 1
        params = {"progressToken": self._token, "progress": self._count, "message": line}
        self._put_event(json.dumps({"jsonrpc": "2.0", "method": "notifications/progress", "params": params}).encode())

    def _put_event(self, data: bytes, *, is_last: bool = False) -> None:
        body = b"event: message\ndata: " + data + b"\n\n"
        self._outgoing.put_nowait({"type": "http.response.body", "body": body, "more_body": not is_last})

    async def _pass_on(self) -> None:
        while message := await self._outgoing.get():
            await self._send(message)
