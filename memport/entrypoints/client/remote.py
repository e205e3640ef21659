"""A client that sends commands to a daemon over HTTP."""

import asyncio
import json
import os
import tempfile
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

import httpx2
from attrs import fields_dict, frozen
from cattrs import Converter

from memport.adapters.exporters.bundle import write_bundle
from memport.adapters.importers.detection import read_for_upload
from memport.adapters.importers.reading import Reading
from memport.adapters.system.clock import SystemClock
from memport.adapters.system.counting import reported_to
from memport.adapters.system.files import atomic_write
from memport.adapters.system.http import final_answer
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, MemportError, Unavailable
from memport.domain.services.library.cancellation import Cancellation
from memport.domain.services.transfer.merging import Counts
from memport.entrypoints.client import protocol
from memport.entrypoints.client.interface import Client, R
from memport.entrypoints.commands.base.command import Command
from memport.entrypoints.commands.transfer import ExportLibrary, Imported, ImportLibrary, Repeat
from memport.entrypoints.presenters.results import Sentence
from memport.ports.progress import Progress, no_progress

_MEGABYTE = 2**20

_converter = Converter()
_converter.register_structure_hook_func(lambda hint: hint is None, lambda *_: None)


@frozen
class DaemonClient(Client):
    _http: httpx2.AsyncClient
    _progress: Progress = no_progress
    _cancellation: Cancellation | None = None
    # This machine's, which remembers its clones.
    _data_dir: Path | None = None

    async def send(self, command: type[Command[R]], /, **arguments: Any) -> R:
        if isinstance(path := arguments.get("bundle_path"), str) and path.strip():
            # The daemon works in another folder.
            arguments["bundle_path"] = os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111
        body = protocol.write_request(command.command_name, _given(command, arguments))
        try:
            # Only the owner's commands take long.
            result = await self._post(protocol.ROUTE, with_progress=command.role == "owner", content=body)
        except InvalidInput as error:
            is_ours = error.facts.get("name") in fields_dict(command)  # type: ignore[arg-type]
            if error.code == "unknown_tool" or (error.code == "unknown_argument" and is_ours):
                raise protocol.older_daemon() from None
            raise
        structured: R = _converter.structure(result, command.result_type)
        return structured

    async def export(self, out: Path, /, **arguments: Any) -> Sentence:
        async with self._request("GET", "/export", params=_given(ExportLibrary, arguments)) as response:
            with atomic_write(out) as file:
                async for block in response.aiter_bytes():
                    file.write(block)
                    self._progress("Downloading, MB", file.tell() // _MEGABYTE, 0)
        return Sentence(
            response.headers["memport-summary"], notes=json.loads(response.headers.get("memport-notes", "[]"))
        )

    async def import_file(
        self, path: Path, kind: str | None, /, exclude: Sequence[str] = (), **arguments: Any
    ) -> Imported:
        with reported_to(self._progress), _as_one_file(path, kind, self._data_dir, exclude) as (file, reading):
            # What was read here is a bundle by now.
            query = _given(ImportLibrary, arguments | {"as": None if reading else kind, "name": path.name})
            result = await self._post("/import", with_progress=True, params=query, content=self._blocks(file))
        repeat = _converter.structure(result["repeat"], Repeat) if result.get("repeat") else None
        imported = Imported(_converter.structure(result, Counts), repeat, notes=result["notes"])
        if reading:
            imported.count_in(reading)
            imported.notes[:0] = reading.notes
        return imported

    async def _post(self, route: str, *, with_progress: bool, **request: Any) -> Any:
        headers = {"accept": protocol.PROGRESS_TYPE} if with_progress else {}
        async with self._request("POST", route, headers=headers, **request) as response:
            if not with_progress:
                return json.loads(await response.aread())
            answer = await final_answer(response, self._progress)
        match answer:
            case {"error": _}:
                raise protocol.load_error(answer)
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
            with (self._cancellation or Cancellation()).applied():
                async with self._http.stream(method, route, **request) as response:
                    if not response.is_success:
                        await response.aread()
                        raise refusal(response)
                    yield response
        except httpx2.HTTPError as error:
            reason = str(error) or type(error).__name__
            raise Unavailable(f"Cannot talk to the daemon at {self._http.base_url} ({reason}).") from None


def refusal(response: httpx2.Response) -> MemportError:
    return protocol.refusal(response.status_code, response.content, str(response.url.copy_with(query=None)))


def _given(command: type, arguments: dict[str, Any]) -> dict[str, Any]:
    """Without the flags that are off, which an older daemon may not know."""
    flags = {name for name, field in fields_dict(command).items() if field.default is False}
    return {name: one for name, one in arguments.items() if one is not None and not (one is False and name in flags)}


@contextmanager
def _as_one_file(
    path: Path, kind: str | None, data_dir: Path | None, exclude: Sequence[str]
) -> Iterator[tuple[Path, Reading | None]]:
    """A folder is read here and sent as a bundle. Also yields that reading."""
    reading = read_for_upload(path, SystemClock().now(), kind, data_dir, exclude)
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
