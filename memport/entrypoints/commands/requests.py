"""The requests that several entrypoints take. Each checks its arguments and calls a service; presenting is theirs."""

from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from memport.adapters.importers.reading import Reading
from memport.domain.model import times
from memport.domain.model.names import file_stem
from memport.domain.model.records import Kind, MemoryType
from memport.domain.model.snapshot import ExportScope, Snapshot
from memport.domain.services.library.missing import find_missing
from memport.domain.services.records import memories
from memport.domain.services.records.memories import SavedMemory
from memport.domain.services.search.recall import Order, RecallFilters, Recollection, recall
from memport.domain.services.search.searching import Found
from memport.domain.services.transfer.exporting import export
from memport.domain.services.transfer.importing import Mode, OnConflict, import_snapshot
from memport.domain.services.transfer.merging import Counts
from memport.entrypoints.commands.arguments import (
    NEVER,
    Expiry,
    Name,
    Reference,
    Text,
    When,
    Words,
    argument,
    entity_refs,
    first_moment,
    given_except,
    keep_secrets,
    last_moment,
    lowest_score,
    page_offset,
)
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.commands.time_bounds import time_bounds
from memport.entrypoints.presenters import rows
from memport.ports.progress import Progress, no_progress

_MOST_NOTES = 200
_NO_CLOSE_MATCH = "No close match. Any results are only the nearest that is stored, and may not answer the query."


def memory_fields(request: Any, *others: str) -> dict[str, Any]:
    """The request's arguments as fields of a memory, less those named."""
    fields = given_except(request, *others)
    return fields | {"expires_at": None} if fields.get("expires_at") == NEVER else fields


@frozen(kw_only=True)
class SaveMemoryRequest:
    content: Text = argument("One statement that makes sense on its own")
    memory_type: MemoryType = argument("", "fact")
    importance: float = argument("From 0.7 a fact is in the briefing. 1 is for a standing rule", 0.5, bounds=(0, 1))
    entity_refs: tuple[Name, ...] = entity_refs()
    source_episode_id: Reference | None = argument("The episode that it came from", None)
    supersedes: Reference | None = argument("The id of a memory that this one makes out of date", None)
    expires_at: Expiry | None = argument("ISO date or time after which it leaves searches", None)
    keep_secrets: bool = keep_secrets()

    async def execute(self, call: Call) -> SavedMemory:
        call.require_writable()
        fields = memory_fields(self, "entity_refs", "supersedes")
        return await memories.save(call.library, fields, self.entity_refs, self.supersedes)


def search_notes(found: Found) -> list[str]:
    notes = [f"{found.period.note} What is dated then ranks higher."] if found.period else []
    if found.is_partial:
        notes.append("A long text is still being embedded. Until that is done, parts of it are found by words alone.")
    return notes


def recall_notes(found: Recollection) -> list[str]:
    if found.search is None:
        return []
    return ([] if found.search.is_close else [_NO_CLOSE_MATCH]) + search_notes(found.search)


@frozen
class RecallReport:
    rows: list[rows.Row]
    notes: list[str]


@frozen(kw_only=True)
class RecallRequest:
    query: Words | None = argument("A question, keywords or an identifier", None, verbatim=True)
    kinds: tuple[Kind, ...] = argument("", ())
    memory_types: tuple[MemoryType, ...] = argument("Only memories, of these types", ())
    entity: Name | None = argument("Only what mentions this entity", None)
    author: Name | None = argument("Only what this author saved last", None)
    since: When | None = first_moment()
    until: When | None = last_moment()
    order: Order = argument("changed: lists, since and until go by the last change", "date")
    min_score: float | None = lowest_score()
    limit: int = argument("", 10, bounds=(1, 100))
    offset: int = page_offset()

    async def execute(self, call: Call) -> RecallReport:
        bounds = time_bounds(call.memport.ports, self.since, self.until)
        filters = RecallFilters(
            self.kinds, self.memory_types, self.entity, bounds.since, bounds.until, self.author, self.order
        )
        found = await recall(
            call.libraries, self.query, filters, limit=self.limit, offset=self.offset, min_score=self.min_score
        )
        missing = [] if found.results else await call.missing_libraries()
        notes = [*(one.note for one in missing), *recall_notes(found), *bounds.notes]
        return RecallReport([rows.recalled(one, with_change=self.order == "changed") for one in found.results], notes)


def export_name(library_id: str, moment: str) -> str:
    return f"{file_stem(library_id)}-{times.to_nanoseconds(moment) // 10**6}.memport.json"


@frozen
class ExportReport:
    snapshot: Snapshot
    notes: list[str]


@frozen(kw_only=True)
class ExportRequest:
    memory_types: tuple[MemoryType, ...] = argument("Only memories, of these types", ())
    since: When | None = argument("Only what was saved or changed since: ISO date or time, or words", None)
    entity_ids: tuple[Name, ...] = argument("Only what mentions these entities: ids or names", ())

    async def execute(self, call: Call, progress: Progress = no_progress) -> ExportReport:
        bounds = time_bounds(call.memport.ports, self.since)
        scope = ExportScope(self.memory_types, bounds.since, self.entity_ids)
        missing = await find_missing([call.library], call.caller.may_see)
        return ExportReport(
            await export(call.library, scope, progress), [*(one.note for one in missing), *bounds.notes]
        )


@frozen
class ImportReport:
    counts: Counts
    # What the reader skipped or guessed, and where what was replaced is kept, a line each. Empty, or one text.
    notes: list[str]


@frozen(kw_only=True)
class ImportRequest:
    mode: Mode = argument("overwrite backs the library up, then empties it", "merge")
    on_conflict: OnConflict | None = argument("For a record that is there already. Bundles skip, notes update", None)
    dry_run: bool = argument("Only count", False)
    revive: bool = argument("Bring back what was deleted for good, if the user says so", False)

    async def execute(self, call: Call, reading: Reading, progress: Progress = no_progress) -> ImportReport:
        call.require_writable()
        imported = await import_snapshot(
            call.library,
            reading.snapshot,
            mode=self.mode,
            on_conflict=self.on_conflict,
            dry_run=self.dry_run,
            revive=self.revive,
            progress=progress,
        )
        notes = imported.notes + reading.notes
        lines = notes[:_MOST_NOTES]
        lines += [f"… and {len(notes) - _MOST_NOTES:,} more notes."] if len(notes) > _MOST_NOTES else []
        if copy := imported.safety_copy:
            place = f"the daemon's backups, as {Path(copy).name}" if call.caller.remote_url else copy
            lines.append(f"What was replaced is saved in {place}")
        counts = evolve(imported.counts, skipped=imported.counts.skipped + reading.left_out, masked=reading.masked)
        return ImportReport(counts, ["\n".join(lines)] if lines else [])
