"""The route for our clients' commands, and the routes whose command comes with a body as large as a library."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from attrs import evolve, frozen
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from memport.adapters.exporters.bundle import bundle_parts
from memport.adapters.importers.detection import read_upload
from memport.adapters.importers.reading import Reading
from memport.domain.model.errors import InvalidInput
from memport.domain.model.snapshot import Snapshot
from memport.entrypoints.client import protocol
from memport.entrypoints.client.local import LocalClient
from memport.entrypoints.commands.base.arguments import parse
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.dispatch import dispatch, require_access
from memport.entrypoints.commands.sync import SyncChanges, SyncDifferences
from memport.entrypoints.commands.transfer import ExportLibrary, ImportLibrary, export_name
from memport.entrypoints.web.admission.gate import Gate, header
from memport.entrypoints.web.admission.guards import json_body, library_body
from memport.entrypoints.web.rpc.progress import respond

_SYNC_ADVICE = "Copy so large a library by export and import first, then sync."


@frozen
class CommandRoutes:
    _gate: Gate

    @property
    def routes(self) -> list[Route]:
        return [
            Route(protocol.ROUTE, self._any_command, methods=["POST"]),
            Route("/export", self._export),
            Route("/import", self._import, methods=["POST"]),
            Route("/sync/differences", self._differences, methods=["POST"]),
            Route("/sync/changes", self._changes, methods=["POST"]),
        ]

    async def _any_command(self, request: Request) -> Response:
        call = await self._gate.call(request)
        # The author of a key's writes is always its user.
        author = call.caller.author or header(request, protocol.AUTHOR_HEADER) or None
        name, arguments = protocol.read_request(await json_body(request))
        call = evolve(call, caller=evolve(call.caller, author=author))
        return await respond(request, call, lambda call: dispatch(call, name, arguments))

    async def _from_query(self, request: Request) -> tuple[Call, dict[str, Any]]:
        query = request.query_params
        values = {name: query.getlist(name) for name in query if name != "library-id"}
        call = await self._gate.call(request, query.get("library-id"))
        return call, {name: own if len(own) > 1 else own[0] for name, own in values.items()}

    async def _export(self, request: Request) -> Response:
        call, arguments = await self._from_query(request)
        taken: list[Snapshot] = []
        summary = await LocalClient(evolve(call, download=taken.append)).send(ExportLibrary, **arguments)
        headers = {
            "content-disposition": f'attachment; filename="{export_name(taken[0].library_id, taken[0].taken_at)}"',
            "cache-control": "no-store",
            "memport-summary": summary.text,
            "memport-notes": json.dumps(summary.notes),
        }
        return StreamingResponse(_in_blocks(bundle_parts(taken[0])), media_type="application/json", headers=headers)

    async def _import(self, request: Request) -> Response:
        call, arguments = await self._from_query(request)
        name, kind = str(arguments.pop("name", "upload"))[:200], str(arguments.pop("as", "")) or None
        # Dispatch checks these again. Here a refusal spares the upload.
        require_access(call.caller, ImportLibrary)
        parse(ImportLibrary, arguments, from_model=True)
        if arguments.keys() & {"bundle_path", "bundle"}:
            raise InvalidInput("Send the file as the request's body.")
        bodies = [await library_body(request, "Export and import it in parts.")]

        def upload() -> Reading:
            # Taken out, so that its memory is free once it is read.
            return read_upload(bodies.pop(), name, call.memport.ports.clock.now(), kind)

        async def work(call: Call) -> dict[str, Any]:
            imported = await LocalClient(call).send(ImportLibrary, **arguments)
            return (
                imported.content | {"notes": imported.notes} | ({"repeat": imported.repeat} if imported.repeat else {})
            )

        return await respond(request, evolve(call, upload=upload), work)

    async def _differences(self, request: Request) -> Response:
        call, _ = await self._from_query(request)
        message = await library_body(request, _SYNC_ADVICE)
        answer = await LocalClient(call).send(SyncDifferences, message=message)
        return Response(answer, media_type="application/json", headers={"cache-control": "no-store"})

    async def _changes(self, request: Request) -> Response:
        call, _ = await self._from_query(request)
        require_access(call.caller, SyncChanges)
        message = await library_body(request, _SYNC_ADVICE)
        return await respond(request, call, lambda call: LocalClient(call).send(SyncChanges, message=message))


def _in_blocks(parts: Iterator[bytes]) -> Iterator[bytes]:
    while block := list(islice(parts, 50)):
        yield b"".join(block)
