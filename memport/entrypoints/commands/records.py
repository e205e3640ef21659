"""Tools that work on any kind of record."""

from attrs import frozen

from memport.domain.model import limits
from memport.domain.model.errors import quoted
from memport.domain.model.records import Record
from memport.domain.services.records import history
from memport.domain.services.records.history import Forgotten
from memport.entrypoints.commands.arguments import Reference, argument
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.commands.registry import ReadingTool, RecordTool, RoutedTool, hard_delete, page_number
from memport.entrypoints.commands.requests import RecallRequest
from memport.entrypoints.presenters import rows
from memport.entrypoints.presenters.replies import Reply, listing, whole
from memport.entrypoints.presenters.safety_notes import holder_notes


@frozen(kw_only=True)
class Recall(RecallRequest, ReadingTool):
    """Search everything remembered: memories, episodes, skills, ADRs and entities. Call it at the start of a
    task, and before asking the user what they may have said already. With no query it lists, newest first."""

    tool_name = "recall"

    max_chars: int = argument("Size budget for the whole reply", 20_000, bounds=(1, limits.TEXT_CHARS))

    async def run(self, call: Call) -> Reply:
        found = await self.execute(call)
        return listing(
            found.rows, call.caller.reply_chars, offset=self.offset, most_chars=self.max_chars, notes=found.notes
        )


@frozen(kw_only=True)
class GetRecord(RecordTool):
    """Get any record in full, with where it came from and its earlier versions."""

    tool_name = "get_record"

    id: Reference = argument("An id from any result")
    page: int | None = page_number()

    async def run(self, call: Call) -> Reply:
        details = await history.details(call.libraries, self.id)
        key, count = rows.BACKLINK_KEYS.get(details.record.kind), len(details.backlinks)
        note = f"{key} shows the latest {rows.MOST_LINKED} of {count:,}. recall finds the others."
        return whole(rows.with_ties(details), [note] if key and count > rows.MOST_LINKED else [])


@frozen(kw_only=True)
class Forget(RoutedTool):
    """Archive any record or relation that is wrong or unwanted. Use hard for a secret."""

    tool_name = "forget"
    id_argument = "id"
    destructive = True

    id: Reference = argument("")
    hard: bool = hard_delete()

    async def run(self, call: Call) -> Reply:
        return forgotten(await history.forget(call.library, self.id, hard=self.hard), hard=self.hard)


def forgotten(gone: Forgotten, *, hard: bool) -> Reply:
    notes = holder_notes(gone.holder_ids)
    return Reply(f"{'Permanently deleted' if hard else 'Archived'} {gone.id}", notes, alerts=notes)


def updated(what: str, version: Record | None) -> Reply:
    return Reply(f"Updated {what} (previous version archived as {version.id})" if version else f"No change to {what}")


@frozen(kw_only=True)
class Restore(RoutedTool):
    """Undo an archive, or bring back an earlier version. get_record lists the ids of versions."""

    tool_name = "restore"
    id_argument = "id"

    id: Reference = argument("An archived record, or a version")

    async def run(self, call: Call) -> Reply:
        restored = await history.restore(call.library, self.id)
        kept = f" from {self.id} (previous version archived as {restored.replaced.id})" if restored.replaced else ""
        notes = [
            f"It is no longer merged into {quoted(entity.name)} ({entity.id}), which keeps the mentions and relations."
            for entity in filter(None, [restored.split_from])
        ]
        return Reply(f"Restored {restored.id}{kept}", notes)
