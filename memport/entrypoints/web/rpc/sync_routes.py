"""Serves another daemon's sync."""

import asyncio
from typing import Any

from attrs import frozen
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from memport.adapters.sync import wire
from memport.bootstrap import Memport
from memport.domain.model import limits
from memport.domain.services.sync import serving
from memport.entrypoints.commands.calls import Call, Observer, observed
from memport.entrypoints.web.admission.gate import Gate
from memport.entrypoints.web.admission.guards import limited_body, refuse_dense_values
from memport.entrypoints.web.rpc.transfers import respond
from memport.ports.progress import Progress


@frozen
class SyncRoutes:
    _memport: Memport
    _gate: Gate
    _observer: Observer

    @property
    def routes(self) -> list[Route]:
        return [
            Route("/sync/differences", self._differences, methods=["POST"]),
            Route("/sync/changes", self._changes, methods=["POST"]),
        ]

    async def _call(self, request: Request) -> Call:
        return Call(self._memport, await self._gate.caller(request, request.query_params.get("library-id")))

    async def _differences(self, request: Request) -> Response:
        call = await self._call(request)
        with observed(call, "sync_differences", self._observer):
            library = call.library
            asked = await asyncio.to_thread(wire.read_question, await _body(request))
            answer = await serving.differences(library, asked.cursor, asked.marks, is_whole=asked.is_whole)
        body = await asyncio.to_thread(wire.write_answer, answer, is_read_only=call.caller.read_only)
        return Response(body, media_type="application/json", headers={"cache-control": "no-store"})

    async def _changes(self, request: Request) -> Response:
        call = await self._call(request)
        call.require_writable()
        library = call.library
        parcel = await asyncio.to_thread(wire.read_push, await _body(request))

        async def work(progress: Progress) -> dict[str, Any]:
            with observed(call, "sync_changes", self._observer):
                return wire.write_taken(await serving.take(library, parcel, call.caller.author, progress))

        return await respond(request, work)


async def _body(request: Request) -> bytes:
    advice = "Copy so large a library by export and import first, then sync."
    body = b"".join([chunk async for chunk in limited_body(request, limits.BUNDLE_BYTES, advice)])
    await refuse_dense_values(body)
    return body
