"""Routes for work too large or too long for a tool call: bundles, and the owner's operations."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from itertools import islice
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from memport.adapters.exporters.bundle import bundle_parts, summary
from memport.adapters.importers.detection import read_upload
from memport.adapters.system.files import to_utf8
from memport.adapters.system.logs import log_crash
from memport.bootstrap import Memport
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, MemportError, NotFound
from memport.entrypoints.commands import arguments
from memport.entrypoints.commands.calls import Call, Observer, observed
from memport.entrypoints.commands.maintenance import OPERATIONS
from memport.entrypoints.commands.requests import ExportRequest, ImportRequest, export_name
from memport.entrypoints.presenters import error_json
from memport.entrypoints.presenters.error_json import CRASHED
from memport.entrypoints.web.admission.gate import Gate
from memport.entrypoints.web.admission.guards import limited_body, refuse_dense_values
from memport.ports.progress import Progress, no_progress

PROGRESS_TYPE = "application/x-ndjson"
_HEARTBEAT_SECONDS = 10


class Transfers:
    def __init__(self, memport: Memport, gate: Gate, observer: Observer) -> None:
        self._memport = memport
        self._gate = gate
        self._observer = observer
        self.routes = [
            Route("/export", self._export),
            Route("/import", self._import, methods=["POST"]),
            Route("/operator/{operation}", self._operate, methods=["POST"]),
        ]

    async def _call(self, request: Request) -> tuple[Call, dict[str, Any]]:
        query = request.query_params
        caller = await self._gate.caller(request, query.get("library-id"))
        values = {name: query.getlist(name) for name in query if name != "library-id"}
        return Call(self._memport, caller), {name: own if len(own) > 1 else own[0] for name, own in values.items()}

    async def _export(self, request: Request) -> Response:
        call, values = await self._call(request)
        with observed(call, "export_library", self._observer):
            snapshot = (await arguments.parse(ExportRequest, values).execute(call)).snapshot
        headers = {
            "content-disposition": f'attachment; filename="{export_name(snapshot.library_id, snapshot.taken_at)}"',
            "cache-control": "no-store",
            "memport-summary": summary(snapshot),
        }
        return StreamingResponse(_in_blocks(bundle_parts(snapshot)), media_type="application/json", headers=headers)

    async def _import(self, request: Request) -> Response:
        call, values = await self._call(request)
        call.require_writable()
        name = str(values.pop("name", "upload"))[:200]
        kind = str(values.pop("as", "")) or None
        if values.keys() & {"bundle_path", "bundle"}:
            raise InvalidInput("Send the file as the request's body.")
        importing = arguments.parse(ImportRequest, values)
        body = bytearray()
        async for chunk in limited_body(request, limits.BUNDLE_BYTES, "Export and import it in parts."):
            body += chunk
        await refuse_dense_values(body)

        async def work(progress: Progress) -> dict[str, Any]:
            with observed(call, "import_library", self._observer):
                now = self._memport.ports.clock.now()
                reading = await asyncio.to_thread(lambda: read_upload(to_utf8(body, name), name, now, kind))
                body.clear()
                report = await importing.execute(call, reading, progress)
            return {**report.counts.as_json(), "notes": report.notes}

        return await respond(request, work)

    async def _operate(self, request: Request) -> Response:
        self._gate.require_operator(request)
        operation, values = OPERATIONS.get(request.path_params["operation"]), await request.json()
        if operation is None:
            raise NotFound("The running daemon is of another version. Restart it.")
        return await respond(request, lambda progress: operation(self._memport, progress, **values))


def _in_blocks(parts: Iterator[bytes]) -> Iterator[bytes]:
    while block := list(islice(parts, 50)):
        yield b"".join(block)


async def respond(request: Request, work: Callable[[Progress], Awaitable[Any]]) -> Response:
    """The work's result, after lines of progress if the caller accepts those."""

    async def cancellable(progress: Progress) -> Any:
        with request.scope["cancellation"].applied():
            return await work(progress)

    if PROGRESS_TYPE in request.headers.get("accept", ""):
        return StreamingResponse(_with_progress(cancellable), media_type=PROGRESS_TYPE)
    return JSONResponse(await cancellable(no_progress))


async def _with_progress(work: Callable[[Progress], Awaitable[Any]]) -> AsyncIterator[str]:
    """Lines of progress, then one with the result or the error. Empty ones keep proxies from giving up."""
    events: asyncio.Queue[dict[str, Any]] = asyncio.Queue()

    async def run() -> None:
        try:
            events.put_nowait({"result": await work(lambda *step: events.put_nowait({"progress": step}))})
        except MemportError as error:
            events.put_nowait(error_json.dump(error))
        except Exception as error:
            log_crash(error)
            events.put_nowait({"error": CRASHED})

    running = asyncio.create_task(run())
    while not (running.done() and events.empty()):
        try:
            yield json.dumps(await asyncio.wait_for(events.get(), _HEARTBEAT_SECONDS)) + "\n"
        except TimeoutError:
            yield "{}\n"
