"""Answers with a command's result as JSON, after lines of progress if the caller accepts those."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from attrs import evolve
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from memport.domain.model.errors import MemportError
from memport.entrypoints.client.protocol import PROGRESS_TYPE, dump_error
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.presenters.results import to_json

Work = Callable[[Call], Awaitable[Any]]

_HEARTBEAT_SECONDS = 10


async def respond(request: Request, call: Call, work: Work) -> Response:
    if PROGRESS_TYPE in request.headers.get("accept", ""):
        return StreamingResponse(_with_progress(call, work), media_type=PROGRESS_TYPE)
    return Response(to_json(await work(call)), media_type="application/json")


async def _with_progress(call: Call, work: Work) -> AsyncIterator[str]:
    """Lines of progress, then one with the result or the error. Empty ones keep proxies from giving up."""
    events: asyncio.Queue[dict[str, Any]] = asyncio.Queue()

    async def run() -> None:
        try:
            result = await work(evolve(call, progress=lambda *step: events.put_nowait({"progress": step})))
            events.put_nowait({"result": result})
        except MemportError as error:
            events.put_nowait(dump_error(error))

    running = asyncio.create_task(run())
    while not (running.done() and events.empty()):
        try:
            yield to_json(await asyncio.wait_for(events.get(), _HEARTBEAT_SECONDS)) + "\n"
        except TimeoutError:
            yield "{}\n"
