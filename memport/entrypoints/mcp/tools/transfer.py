"""Tools that move a library as a file."""

import asyncio
from pathlib import Path
from urllib.parse import urlencode

from attrs import asdict, frozen

from memport.adapters.formats.bundle_reader import read_bundle
from memport.adapters.formats.bundle_writer import summary, write_bundle
from memport.adapters.formats.detection import read_path
from memport.adapters.formats.reading import Reading
from memport.domain.model import times
from memport.domain.model.errors import InvalidInput
from memport.domain.model.names import file_stem
from memport.domain.model.records import MemoryType
from memport.domain.model.snapshot import ExportScope, Snapshot
from memport.domain.services.transfer.exporting import export
from memport.domain.services.transfer.importing import Mode, OnConflict, import_snapshot
from memport.domain.services.vectors import Progress, no_progress
from memport.entrypoints.arguments import Document, Moment, Name, Words, argument
from memport.entrypoints.mcp.replies import Reply, whole
from memport.entrypoints.mcp.tool import Call, Tool

_MOST_NOTES = 200


def export_name(library_id: str, moment: str) -> str:
    return f"{file_stem(library_id)}-{times.to_nanoseconds(moment) // 10**6}.memport.json"


@frozen(kw_only=True)
class ExportLibrary(Tool):
    """Write the library, or part of it, to one portable file."""

    tool_name = "export_library"
    reads_only = True

    memory_types: tuple[MemoryType, ...] = argument("Only memories, of these types", ())
    since: Moment | None = argument("Only what was saved or changed from this ISO date or time on", None)
    entity_ids: tuple[Name, ...] = argument("Only what mentions these entities: ids or names", ())

    async def snapshot(self, call: Call, progress: Progress = no_progress) -> Snapshot:
        return await export(call.library, ExportScope(self.memory_types, self.since, self.entity_ids), progress)

    async def run(self, call: Call) -> Reply:
        snapshot = await self.snapshot(call)
        if call.caller.remote_url:
            # Made again on download, so that any replica can serve it and no copy lies on a server.
            scope = {name: value for name, value in asdict(snapshot.scope).items() if value}
            url = (
                f"{call.caller.remote_url}/export?{urlencode({'library-id': snapshot.library_id, **scope}, doseq=True)}"
            )
            return Reply(
                f"Exported {summary(snapshot)} to {url}", ["Download it with your key in the Authorization header."]
            )
        path = call.memport.settings.data_dir / "exports" / export_name(snapshot.library_id, snapshot.taken_at)
        await asyncio.to_thread(write_bundle, snapshot, path)
        return Reply(f"Exported {summary(snapshot)} to {path}")


@frozen(kw_only=True)
class ImportLibrary(Tool):
    """Import an exported bundle, all of it or nothing. Try dry_run first."""

    tool_name = "import_library"
    destructive = True

    bundle_path: Words | None = argument("A file on the daemon's machine", None)
    bundle: Document | None = argument("The bundle itself", None)
    mode: Mode = argument("overwrite backs the library up, then empties it", "merge")
    on_conflict: OnConflict = argument("What to do with a record that is there already", "skip")
    dry_run: bool = argument("Only count", False)

    async def run(self, call: Call) -> Reply:
        now = call.memport.ports.clock.now()
        if self.bundle_path is not None and call.caller.remote_url:
            raise InvalidInput("bundle_path is refused on a shared daemon. Send bundle, or run mem-port import --url.")
        if self.bundle is not None and self.bundle_path is None:
            return await self.bring_in(call, await asyncio.to_thread(read_bundle, self.bundle, now))
        if self.bundle is not None or self.bundle_path is None:
            raise InvalidInput("Give either bundle_path or bundle.")
        try:
            reading = await asyncio.to_thread(read_path, Path(self.bundle_path), now)
        except InvalidInput as error:
            raise InvalidInput(f"bundle_path: {error}") from None
        return await self.bring_in(call, reading)

    async def bring_in(self, call: Call, reading: Reading, progress: Progress = no_progress) -> Reply:
        imported = await import_snapshot(
            call.library,
            reading.snapshot,
            mode=self.mode,
            on_conflict=self.on_conflict,
            dry_run=self.dry_run,
            progress=progress,
        )
        notes = reading.notes[:_MOST_NOTES]
        notes += [f"… and {len(reading.notes) - _MOST_NOTES:,} more notes."] if len(reading.notes) > _MOST_NOTES else []
        if imported.safety_copy:
            place = (
                f"the daemon's backups, as {Path(imported.safety_copy).name}"
                if call.caller.remote_url
                else imported.safety_copy
            )
            notes.append(f"What was replaced is saved in {place}")
        return whole(asdict(imported.counts), ["\n".join(notes)] if notes else [])
