"""The Python API."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from os import PathLike
from pathlib import Path
from typing import Any

from memport.adapters.formats.bundle_writer import write_bundle
from memport.domain.model.names import library_key
from memport.domain.services.transfer.exporting import export
from memport.entrypoints.bootstrap import open_memport
from memport.entrypoints.mcp.tool import Call, Caller
from memport.entrypoints.mcp.toolbox import run_tool
from memport.entrypoints.settings import Settings


class Library:
    """One library. Arguments are those of the tools, and failures raise `memport.MemportError`."""

    def __init__(self, call: Call) -> None:
        self._call = call

    async def call(self, tool: str, /, **arguments: Any) -> Any:
        """Any tool's answer: its JSON as lists and dicts, or else its sentence."""
        reply = await run_tool(self._call, tool, arguments)
        return reply.text if reply.data is None else reply.data

    async def save(self, content: str, **arguments: Any) -> str:
        """Save a memory, and return its id."""
        return str((await run_tool(self._call, "save_memory", {"content": content, **arguments})).saved_id)

    async def recall(self, query: str | None = None, **arguments: Any) -> list[dict[str, Any]]:
        return list(await self.call("recall", query=query, **arguments))

    async def get(self, record_id: str) -> dict[str, Any]:
        return dict(await self.call("get_record", id=record_id))

    async def forget(self, record_id: str, *, hard: bool = False) -> None:
        await self.call("forget", id=record_id, hard=hard)

    async def export(self, path: str | PathLike[str]) -> None:
        """Write the whole library as a bundle."""
        await asyncio.to_thread(write_bundle, await export(self._call.library), Path(path))


@asynccontextmanager
async def open(library_id: str, *, author: str | None = None, **settings: Any) -> AsyncIterator[Library]:
    """Open a library in this process. Keywords are settings in lower case, such as `data_dir` or `db_url`."""
    caller = Caller(library_id=library_key(library_id, "library_id"), author=author)
    async with open_memport(Settings.load(**settings)) as memport:
        yield Library(Call(memport, caller))
