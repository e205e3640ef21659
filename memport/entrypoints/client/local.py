"""A client that calls the services in this process. The daemon serves its own clients with one too."""

import asyncio
from pathlib import Path
from typing import Any

from attrs import frozen

from memport.adapters.exporters.bundle import summary, write_bundle
from memport.adapters.importers.detection import read_path
from memport.entrypoints.client.interface import Arguments, NewMemory
from memport.entrypoints.commands.arguments import parse
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.commands.dispatch import run_tool
from memport.entrypoints.commands.editing import REQUESTS
from memport.entrypoints.commands.maintenance import OPERATIONS
from memport.entrypoints.commands.requests import (
    ExportRequest,
    ImportReport,
    ImportRequest,
    RecallReport,
    RecallRequest,
    SaveMemoryRequest,
)
from memport.ports.progress import Progress, no_progress


@frozen
class LocalClient:
    _call: Call
    _progress: Progress = no_progress

    async def save(self, arguments: Arguments) -> NewMemory:
        request = parse(SaveMemoryRequest, arguments)
        saved = await request.execute(call := self._call.screened(keep_secrets=request.keep_secrets))
        near = {one.memory.id: one.memory.content for one in saved.may_replace if one.is_near_duplicate}
        related = {one.memory.id: one.memory.content for one in saved.may_replace}
        return NewMemory(saved.memory.id, near, related, call.screening)

    async def recall(self, arguments: Arguments) -> RecallReport:
        return await parse(RecallRequest, arguments).execute(self._call)

    async def call_tool(self, tool: str, arguments: Arguments) -> Any:
        reply = await run_tool(self._call, tool, arguments)
        return reply.data if reply.data is not None else "\n".join([reply.text, *reply.alerts])

    async def request(self, name: str, arguments: Arguments) -> Any:
        return await REQUESTS[name](self._call, arguments)

    async def export(self, arguments: Arguments, out: Path) -> str:
        snapshot = (await parse(ExportRequest, arguments).execute(self._call, self._progress)).snapshot
        await asyncio.to_thread(write_bundle, snapshot, out)
        return summary(snapshot)

    async def import_file(self, arguments: Arguments, path: Path, kind: str | None = None) -> ImportReport:
        request = parse(ImportRequest, arguments)
        reading = read_path(path, self._call.memport.ports.clock.now(), kind)
        return await request.execute(self._call, reading, self._progress)

    async def operate(self, operation: str, arguments: Arguments) -> Any:
        return await OPERATIONS[operation](self._call.memport, self._progress, **arguments)
