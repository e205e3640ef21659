"""A client that calls a daemon over HTTP."""

import asyncio
import json
import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

import httpx2
from attrs import fields_dict

from memport.adapters.exporters.bundle import write_bundle
from memport.adapters.importers.detection import read_for_upload
from memport.adapters.importers.reading import Reading
from memport.adapters.system.clock import SystemClock
from memport.adapters.system.files import atomic_write
from memport.adapters.system.http import lines_of
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, MemportError, Unauthenticated, Unavailable, quoted
from memport.domain.services.library.screening import Screening
from memport.domain.services.transfer.merging import Counts
from memport.entrypoints.client import older_daemon
from memport.entrypoints.client.interface import Arguments, NewMemory
from memport.entrypoints.commands.requests import ImportReport, RecallReport
from memport.entrypoints.presenters import error_json
from memport.ports.progress import Progress

_WITH_PROGRESS = {"accept": "application/x-ndjson"}
_MEGABYTE = 2**20


class DaemonClient:
    def __init__(self, client: httpx2.AsyncClient, progress: Progress) -> None:
        self._client = client
        self._progress = progress

    async def save(self, arguments: Arguments) -> NewMemory:
        result = await self._ask("save", arguments)
        screening = Screening(**result.get("screening", {}))
        return NewMemory(result["id"], result["near_duplicates"], result["may_replace"], screening)

    async def recall(self, arguments: Arguments) -> RecallReport:
        result = await self._ask("recall", arguments)
        return RecallReport(result["rows"], result["notes"])

    async def call_tool(self, tool: str, arguments: Arguments) -> Any:
        if isinstance(path := arguments.get("bundle_path"), str) and path.strip():
            # The daemon works in another folder.
            arguments = arguments | {"bundle_path": os.path.abspath(os.path.expanduser(path))}  # noqa: PTH100, PTH111
        return await self._ask("call_tool", arguments, tool=tool)

    async def request(self, name: str, arguments: Arguments) -> Any:
        return await self._post(name, arguments)

    async def operate(self, operation: str, arguments: Arguments) -> Any:
        return await self._with_progress(f"/operator/{operation}", content=json.dumps(arguments))

    async def _post(self, method: str, arguments: Arguments, **more: str) -> Any:
        body = json.dumps({"method": method, "arguments": _as_json(arguments), **more})
        async with self._request("POST", "/client", content=body) as response:
            return json.loads(await response.aread())["result"]

    async def _ask(self, method: str, arguments: Arguments, **more: str) -> Any:
        try:
            return await self._post(method, arguments, **more)
        except Unavailable as error:
            # An older daemon would drop the author.
            if error.facts.get("status") != 404 or "memport-author" in self._client.headers:
                raise
        with self._explained():
            return await older_daemon.ask(self._client, method, arguments, **more)

    async def export(self, arguments: Arguments, out: Path) -> str:
        async with self._request("GET", "/export", params=arguments) as response:
            with atomic_write(out) as file:
                async for block in response.aiter_bytes():
                    file.write(block)
                    self._progress("Downloading, MB", file.tell() // _MEGABYTE, 0)
        return response.headers["memport-summary"]

    async def import_file(self, arguments: Arguments, path: Path, kind: str | None = None) -> ImportReport:
        with _as_one_file(path, kind) as (file, reading):
            # What was read here is a bundle by now.
            arguments = arguments | ({"as": kind} if kind and file == path else {})
            result = await self._with_progress(
                "/import", params=arguments | {"name": path.name}, content=self._blocks(file)
            )
        counts = Counts(**{name: result[name] for name in fields_dict(Counts).keys() & result.keys()})
        if reading is None:
            return ImportReport(counts, result["notes"])
        counts.skipped += reading.left_out
        counts.masked += reading.masked
        return ImportReport(counts, reading.notes + result["notes"])

    async def _with_progress(self, route: str, **request: Any) -> Any:
        async with self._request("POST", route, headers=_WITH_PROGRESS, **request) as response:
            async for line in lines_of(response):
                match json.loads(line):
                    case {"progress": step}:
                        self._progress(*step)
                    case {"error": _} as failure:
                        raise error_json.load(failure)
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
        with self._explained():
            async with self._client.stream(method, route, **request) as response:
                if not response.is_success:
                    await response.aread()
                    raise refusal(response)
                yield response

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except httpx2.HTTPStatusError as error:
            raise refusal(error.response) from None
        except httpx2.HTTPError as error:
            raise Unavailable(
                f"Cannot talk to the daemon at {self._client.base_url} ({error or type(error).__name__})."
            ) from None


def refusal(response: httpx2.Response) -> MemportError:
    """The error that the daemon raised."""
    try:
        error = error_json.load(response.json())
    except (ValueError, KeyError, TypeError, AttributeError):
        place = response.url.copy_with(query=None)
        return Unavailable(
            f"{place} answered {response.status_code}. Is it a memport daemon, and no older than this one?",
            status=response.status_code,
        )
    return Unauthenticated(error.message) if response.status_code == 401 else error


def _as_json(arguments: Arguments) -> Arguments:
    for name, value in arguments.items():
        try:
            json.dumps(value)
        except (TypeError, ValueError, RecursionError):
            raise InvalidInput(
                f"must hold only JSON values, not {quoted(value)}.", code="bad_argument", field=name
            ) from None
    return arguments


@contextmanager
def _as_one_file(path: Path, kind: str | None) -> Iterator[tuple[Path, Reading | None]]:
    """A folder is read here and sent as a bundle. Also yields that reading."""
    reading = read_for_upload(path, SystemClock().now(), kind)
    if reading is None:
        if not path.is_file():
            raise InvalidInput(f"There is no file at {path}. Check the path.")
        if path.stat().st_size > limits.BUNDLE_BYTES:
            raise InvalidInput(f"{path} is over the limit of {limits.BUNDLE_BYTES // _MEGABYTE:,} MB. Split it.")
        yield path, None
        return
    with tempfile.TemporaryDirectory() as folder:
        write_bundle(reading.snapshot, Path(folder, "bundle.json"))
        yield Path(folder, "bundle.json"), reading
