"""Tools that move a library as a file."""

import asyncio
from pathlib import Path
from urllib.parse import urlencode

from attrs import asdict, frozen

from memport.adapters.exporters.bundle import summary
from memport.adapters.exporters.export_folder import FOLDER, LEDGER, add_export
from memport.adapters.importers.detection import read_document, read_path
from memport.adapters.importers.reading import Reading
from memport.domain.model.errors import InvalidInput
from memport.entrypoints.commands.arguments import Document, Words, argument
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.commands.registry import RoutedTool, Tool
from memport.entrypoints.commands.requests import ExportRequest, ImportRequest, export_name
from memport.entrypoints.presenters.replies import Reply, whole


@frozen(kw_only=True)
class ExportLibrary(ExportRequest, Tool):
    """Write the library, or part of it, to one portable file."""

    tool_name = "export_library"
    reads_only = True

    async def run(self, call: Call) -> Reply:
        report = await self.execute(call)
        snapshot = report.snapshot
        if call.caller.remote_url:
            # Made again on download, so that any replica can serve it and no copy lies on a server.
            scope = {name: value for name, value in asdict(snapshot.scope).items() if value}
            url = (
                f"{call.caller.remote_url}/export?{urlencode({'library-id': snapshot.library_id, **scope}, doseq=True)}"
            )
            return Reply(
                f"Exported {summary(snapshot)} to {url}",
                ["Download it with your key in the Authorization header.", *report.notes],
            )
        data_dir = call.memport.settings.data_dir
        path = data_dir / FOLDER / export_name(snapshot.library_id, snapshot.taken_at)
        await asyncio.to_thread(add_export, snapshot, path, data_dir / LEDGER)
        return Reply(f"Exported {summary(snapshot)} to {path}", report.notes)


@frozen(kw_only=True)
class ImportLibrary(ImportRequest, RoutedTool):
    """Import an exported bundle, all of it or nothing. Try dry_run first."""

    tool_name = "import_library"
    destructive = True

    bundle_path: Words | None = argument("A file on the daemon's machine", None)
    bundle: Document | None = argument("The bundle itself", None)

    async def run(self, call: Call) -> Reply:
        report = await self.execute(call, await self._read(call))
        return whole(report.counts.as_json(), report.notes)

    async def _read(self, call: Call) -> Reading:
        now = call.memport.ports.clock.now()
        if self.bundle_path is not None and not call.caller.names_paths:
            raise InvalidInput(
                "is refused on a shared daemon, but for its owner. Send bundle, or run mem-port import --url.",
                field="bundle_path",
            )
        if self.bundle is not None and self.bundle_path is None:
            return await asyncio.to_thread(read_document, self.bundle, now)
        if self.bundle is not None or self.bundle_path is None:
            raise InvalidInput("Give either bundle_path or bundle.")
        try:
            return await asyncio.to_thread(read_path, Path(self.bundle_path), now)
        except InvalidInput as error:
            raise InvalidInput(str(error), code=error.code, field="bundle_path") from None
