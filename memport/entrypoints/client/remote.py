"""Two ways to reach a library: through its daemon, or by opening the store here."""

import asyncio
import json
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

import httpx2

from memport.adapters.files import atomic_write
from memport.adapters.formats.bundle_writer import summary, write_bundle
from memport.adapters.formats.detection import is_markdown, read_path
from memport.adapters.system import SystemClock
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, MemportError, Unavailable
from memport.domain.services.vectors import Progress
from memport.entrypoints import arguments
from memport.entrypoints.bootstrap import open_memport
from memport.entrypoints.cli.options import comma_list, connection_headers
from memport.entrypoints.cli.terminal import progress_display
from memport.entrypoints.client.discovery import Address, find_daemon, owned_daemon
from memport.entrypoints.mcp.tool import Call, Caller
from memport.entrypoints.mcp.toolbox import run_tool
from memport.entrypoints.mcp.tools.transfer import ExportLibrary, ImportLibrary
from memport.entrypoints.operations import OPERATIONS
from memport.entrypoints.settings import Settings

_WITH_PROGRESS = {"accept": "application/x-ndjson"}
_MEGABYTE = 2**20


class Here:
    def __init__(self, call: Call, progress: Progress) -> None:
        self._call = call
        self._progress = progress

    async def call(self, tool: str, values: dict[str, Any]) -> list[str]:
        reply = await run_tool(self._call, tool, values)
        return [reply.text, *reply.notes]

    async def export(self, values: dict[str, Any], out: Path) -> str:
        snapshot = await arguments.parse(ExportLibrary, values).snapshot(self._call, self._progress)
        write_bundle(snapshot, out)
        return summary(snapshot)

    async def bring_in(self, values: dict[str, Any], path: Path) -> dict[str, Any]:
        tool = arguments.parse(ImportLibrary, values)
        reply = await tool.bring_in(self._call, read_path(path, self._call.memport.ports.clock.now()), self._progress)
        return {**reply.data, "notes": list(reply.notes)}


class ThroughDaemon:
    def __init__(self, client: httpx2.AsyncClient, progress: Progress) -> None:
        self._client = client
        self._progress = progress

    async def call(self, tool: str, values: dict[str, Any]) -> list[str]:
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": values}}
        headers = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
        async with self._request("POST", "/mcp", content=json.dumps(request), headers=headers) as response:
            result = json.loads(await response.aread())["result"]
        texts = [block["text"] for block in result["content"]]
        if result.get("isError"):
            raise MemportError(texts[0])
        return texts

    async def export(self, values: dict[str, Any], out: Path) -> str:
        async with self._request("GET", "/export", params=values) as response:
            with atomic_write(out) as file:
                async for block in response.aiter_bytes():
                    file.write(block)
                    self._progress("Downloading, MB", file.tell() // _MEGABYTE, 0)
        return response.headers["memport-summary"]

    async def bring_in(self, values: dict[str, Any], path: Path) -> dict[str, Any]:
        with _as_one_file(path) as (file, notes):
            result = await self.result("/import", params=values | {"name": path.name}, content=self._blocks(file))
        return {**result, "notes": notes + result["notes"]}

    async def result(self, route: str, **request: Any) -> Any:
        async with self._request("POST", route, headers=_WITH_PROGRESS, **request) as response:
            async for line in response.aiter_lines():
                match json.loads(line):
                    case {"progress": step}:
                        self._progress(*step)
                    case {"error": message}:
                        raise MemportError(message)
                    case {"result": result}:
                        return result
        raise Unavailable("The daemon stopped before it answered. Look before you repeat the command.")

    async def _blocks(self, path: Path) -> AsyncIterator[bytes]:
        with path.open("rb") as file:
            while block := await asyncio.to_thread(file.read, _MEGABYTE):
                yield block
                self._progress("Uploading, MB", file.tell() // _MEGABYTE, path.stat().st_size // _MEGABYTE)

    @asynccontextmanager
    async def _request(self, method: str, route: str, **request: Any) -> AsyncIterator[httpx2.Response]:
        try:
            async with self._client.stream(method, route, **request) as response:
                if not response.is_success:
                    await response.aread()
                    raise MemportError(refusal_text(response))
                yield response
        except httpx2.HTTPError as error:
            raise Unavailable(
                f"Cannot talk to the daemon at {self._client.base_url} ({error or type(error).__name__})."
            ) from None


def refusal_text(response: httpx2.Response) -> str:
    try:
        error = response.json()["error"]
        text = str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, KeyError, TypeError):
        text = f"{response.url.copy_with(query=None)} answered {response.status_code}. Is it a memport daemon?"
    return f"{text} Here, pass --key or set MEM_PORT_API_KEY." if response.status_code == 401 else text


@contextmanager
def _as_one_file(path: Path) -> Iterator[tuple[Path, list[str]]]:
    """A folder is read here and sent as a bundle."""
    if not is_markdown(path):
        if not path.is_file():
            raise InvalidInput(f"There is no file at {path}. Check --in.")
        if path.stat().st_size > limits.BUNDLE_BYTES:
            raise InvalidInput(f"{path} is over the limit of {limits.BUNDLE_BYTES // _MEGABYTE:,} MB. Split it.")
        yield path, []
        return
    reading = read_path(path, SystemClock().now())
    with tempfile.TemporaryDirectory() as folder:
        write_bundle(reading.snapshot, Path(folder, "bundle.json"))
        yield Path(folder, "bundle.json"), reading.notes


@asynccontextmanager
async def reach(
    settings: Settings, url: str | None, library_id: str, also: str | None = None
) -> AsyncIterator[Here | ThroughDaemon]:
    address = await find_daemon(settings, url)
    with progress_display() as progress:
        if address:
            async with address.client(connection_headers(library_id, also)) as client:
                yield ThroughDaemon(client, progress)
        else:
            others = tuple(dict.fromkeys(name.lower() for name in comma_list(also) if name.lower() != library_id))
            async with open_memport(settings) as memport:
                yield Here(Call(memport, Caller(library_id=library_id, also_library_ids=others)), progress)


async def operate(settings: Settings, operation: str, **values: Any) -> Any:
    """An embedded store has room for one process, so its daemon does the work if it runs."""
    address: Address | None = await owned_daemon(settings)
    with progress_display() as progress:
        if address:
            async with address.client() as client:
                return await ThroughDaemon(client, progress).result(
                    f"/operator/{operation}", content=json.dumps(values)
                )
        async with open_memport(settings) as memport:
            return await OPERATIONS[operation](memport, progress, **values)
