"""Tools that move a library as a file."""

import asyncio
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from attrs import asdict, define, evolve

from memport.adapters.exporters.bundle import summary
from memport.adapters.exporters.export_folder import FOLDER
from memport.adapters.importers.detection import read_document, read_path
from memport.adapters.importers.reading import Reading
from memport.adapters.system.counting import reported_to
from memport.domain.model import times
from memport.domain.model.errors import InvalidInput, MemportError, quoted
from memport.domain.model.names import file_stem
from memport.domain.model.projects import EVERYWHERE, NAME_CHARS, label, stored_name
from memport.domain.model.records import MemoryType
from memport.domain.model.snapshot import ExportScope, Snapshot
from memport.domain.services.projects import catalog
from memport.domain.services.transfer.exporting import export, without_markers
from memport.domain.services.transfer.importing import Mode, OnConflict, import_snapshot
from memport.domain.services.transfer.merging import Counts
from memport.domain.services.transfer.repeating import Checkpoint, still_holds
from memport.entrypoints.commands.base import project_choice, upgrading
from memport.entrypoints.commands.base.arguments import Document, Name, ProjectName, When, Words, argument
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, Routed, command, tool
from memport.entrypoints.commands.base.time_bounds import time_bounds
from memport.entrypoints.jobs.scrubbing import export_saver
from memport.entrypoints.presenters.notes import embedding_notes
from memport.entrypoints.presenters.results import Result, Sentence
from memport.ports.progress import Progress

_MOST_NOTES = 200
# Fewer records are read again in no time.
_MANY = 50


def export_name(library_id: str, moment: str) -> str:
    return f"{file_stem(library_id)}-{times.to_nanoseconds(moment) // 10**6}.memport.json"


@tool("export_library", writes=False)
class ExportLibrary(Command[Sentence]):
    """Write the library, or part of it, to one file."""

    is_scoped = False

    memory_types: tuple[MemoryType, ...] = argument("Only memories of these types", ())
    since: When | None = argument("Only changes since: ISO date, or words", None)
    entity_ids: tuple[Name, ...] = argument("Only what mentions these ids or names", ())
    project: ProjectName | None = argument("Only this one", None)

    async def run(self, call: Call) -> Sentence:
        bounds = time_bounds(call.memport.ports, self.since)
        notes = [*(one.note for one in await call.within(call.library.id).missing_libraries()), *bounds.notes]
        library = (await project_choice.scoped(call, self.project) if self.project else call).library
        project = label(library.scope.home) if library.scope.reads else None
        scope = ExportScope(self.memory_types, bounds.since, self.entity_ids, project)
        save = export_saver(call.memport, library.id)
        snapshot = await export(library, scope, call.progress)
        counts = summary(without_markers(snapshot))
        if call.download:
            await asyncio.to_thread(call.download, snapshot)
            return Sentence(counts, notes=notes)
        if call.caller.remote_url:
            # Made again on download, so that any replica can serve it and no copy lies on a server.
            query = {"library-id": snapshot.library_id} | {
                key: one for key, one in asdict(snapshot.scope).items() if one
            }
            place = f"{call.caller.remote_url}/export?{urlencode(query, doseq=True)}"
            notes.insert(0, "Download it with your key in the Authorization header.")
        else:
            path = call.memport.settings.data_dir / FOLDER / export_name(snapshot.library_id, snapshot.taken_at)
            await asyncio.to_thread(save, snapshot, path)
            place = str(path)
        return Sentence(f"Exported {counts} to {place}", notes=notes)


@define
class Repeat:
    """What the same import of the same files would answer, for as long as the checkpoint holds."""

    checkpoint: Checkpoint
    counts: Counts


@define
class Imported(Result):
    """Its note says what the reader skipped or guessed, and where what was replaced is kept, a line each."""

    counts: Counts
    repeat: Repeat | None = None

    def count_in(self, reading: Reading) -> None:
        for counts in [self.counts, *([self.repeat.counts] if self.repeat else [])]:
            counts.skipped += reading.left_out
            counts.masked += reading.masked

    @property
    def content(self) -> dict[str, Any]:
        return self.counts.as_json()


@tool("import_library", writes=True, destructive=True)
class ImportLibrary(Routed[Imported]):
    """Import a bundle, all or nothing. Try dry_run first."""

    # Its files say where they belong, whatever the caller's project.
    is_scoped = False

    mode: Mode = argument("overwrite backs it up, then empties it", "merge")
    on_conflict: OnConflict | None = argument("For a known record. Bundles skip, notes update", None)
    dry_run: bool = argument("Only count", False)
    revive: bool = argument("Undo deletions for good, if the user says so", False)
    bundle_path: Words | None = argument("A file on the daemon's machine", None)
    bundle: Document | None = argument("The bundle itself", None)
    project: ProjectName | None = argument("Put all there", None)

    async def run(self, call: Call) -> Imported:
        if self.project:
            stored_name(self.project)
        if not self.dry_run:
            call.memport.ports.embedder.start_loading()
        # The reader's thread must not touch the caller's connection.
        with reported_to(partial(_on_loop, asyncio.get_running_loop(), call.progress)):
            reading = await asyncio.to_thread(call.upload or partial(self._read, call))
        run = partial(
            import_snapshot,
            call.library,
            reading.snapshot,
            mode=self.mode,
            on_conflict=self.on_conflict,
            project=self.project,
            revive=self.revive,
        )
        imported, repeat = await run(dry_run=self.dry_run, progress=call.progress), None
        if call.upload and self.mode == "merge" and not self.dry_run and _is_worth_a_receipt(reading.snapshot):
            # The import is done, and must not seem to fail.
            with suppress(MemportError):
                again = imported if imported.checkpoint else await run(dry_run=True)
                repeat = Repeat(again.checkpoint, evolve(again.counts)) if again.checkpoint else None
        if reading.snapshot.is_export and not self.dry_run:
            await upgrading.repeat_for(call, reading.snapshot)
        notes = [*await _whereabouts(call, imported.counts), *imported.notes, *reading.notes]
        lines = notes[:_MOST_NOTES]
        lines += [f"… and {len(notes) - _MOST_NOTES:,} more notes."] if len(notes) > _MOST_NOTES else []
        if copy := imported.safety_copy:
            place = f"the daemon's backups, as {Path(copy).name}" if call.caller.remote_url else copy
            lines.append(f"What was replaced is saved in {place}")
        notes = ["\n".join(lines)] * bool(lines) + embedding_notes(imported.unembedded)
        result = Imported(imported.counts, repeat, notes=notes)
        result.count_in(reading)
        return result

    def _read(self, call: Call) -> Reading:
        now = call.memport.ports.clock.now()
        if self.bundle_path is not None and not call.caller.names_paths:
            raise InvalidInput(
                "is refused on a shared daemon, but for its owner. Send bundle, or run mem-port import --url.",
                field="bundle_path",
            )
        if self.bundle is not None and self.bundle_path is None:
            return read_document(self.bundle, now)
        if self.bundle is not None or self.bundle_path is None:
            raise InvalidInput("Give either bundle_path or bundle.")
        try:
            return read_path(Path(self.bundle_path), now, data_dir=call.memport.settings.data_dir)
        except InvalidInput as error:
            raise InvalidInput(str(error), code=error.code, field="bundle_path") from None


@command("still_imported", writes=True)
class StillImported(Command[bool]):
    """Whether a `Repeat` holds. It stands in for an import, and so needs the right to write."""

    is_scoped = False

    revision: int = argument("")
    token: str = argument("")
    at: str = argument("")
    is_whole: bool = argument("")

    async def run(self, call: Call) -> bool:
        checkpoint = Checkpoint(self.revision, self.token, self.at, self.is_whole)
        return await still_holds(await call.library.store(), checkpoint)


def _is_worth_a_receipt(snapshot: Snapshot) -> bool:
    """Only Markdown has a `folder`. What other files give depends on more than those files."""
    return all(part.folder for part in snapshot.parts) and sum(len(part.records) for part in snapshot.parts) >= _MANY


def _on_loop(loop: asyncio.AbstractEventLoop, progress: Progress, stage: str, done: int, total: int) -> None:
    # A command that was stopped has closed its loop, while its reader may go on for a moment.
    with suppress(RuntimeError):
        loop.call_soon_threadsafe(progress, stage, done, total)


async def _whereabouts(call: Call, counts: Counts) -> list[str]:
    """A library that has no projects keeps mem-port's reply."""
    if counts.projects.keys() <= {EVERYWHERE} and not await catalog.seems_divided(call.library):
        return []
    return [
        ("Records for everywhere" if name == EVERYWHERE else f"Records in project {quoted(name, NAME_CHARS)}")
        + f": {count:,}"
        for name, count in sorted(counts.projects.items())
    ]
