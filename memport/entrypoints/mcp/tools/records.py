"""Tools that work on any kind of record."""

from attrs import frozen

from memport.domain.model import limits
from memport.domain.model.records import Kind, MemoryType, Record
from memport.domain.services.records import history
from memport.domain.services.search.recall import Recalled, RecallFilters, recall
from memport.entrypoints import rows
from memport.entrypoints.arguments import LastMoment, Moment, Name, Reference, Words, argument
from memport.entrypoints.mcp.replies import Reply, Row, clipped, listing, whole
from memport.entrypoints.mcp.tool import Call, ReadingTool, RecordTool, Tool, hard_delete, page_number, page_offset

_EXCERPT_CHARS = 800


@frozen(kw_only=True)
class Recall(ReadingTool):
    """Search everything remembered: memories, episodes, skills, ADRs and entities. Call it at the start of a
    task, and before asking the user what they may have said already. With no query it lists, newest first."""

    tool_name = "recall"

    query: Words | None = argument("A question, keywords or an identifier", None, verbatim=True)
    kinds: tuple[Kind, ...] = argument("", ())
    memory_types: tuple[MemoryType, ...] = argument("Only memories, of these types", ())
    entity: Name | None = argument("Only what mentions this entity", None)
    since: Moment | None = argument("ISO date or time", None)
    until: LastMoment | None = argument("ISO date or time, included", None)
    limit: int = argument("", 10, bounds=(1, 100))
    offset: int = page_offset()
    max_chars: int = argument("Size budget for the whole reply", 20_000, bounds=(1, limits.TEXT_CHARS))

    async def run(self, call: Call) -> Reply:
        filters = RecallFilters(self.kinds, self.memory_types, self.entity, self.since, self.until)
        found = await recall(call.libraries, self.query, filters, limit=self.limit, offset=self.offset)
        return listing(
            [_row(one) for one in found], call.caller.reply_chars, offset=self.offset, most_chars=self.max_chars
        )


def _row(found: Recalled) -> Row:
    record = found.record
    detail = {"memory": "memory_type", "adr": "status", "entity": "entity_type"}.get(record.kind, "")
    shown = {
        **rows.row(record, "id kind"),
        **({"title": record.heading} if record.heading else {}),
        "excerpt": found.excerpt,
        **rows.row(record, f"date {detail}"),
        "author": record.author,
        "library": found.library_id,
        **({} if found.score is None else {"score": found.score}),
    }
    return clipped(shown, _EXCERPT_CHARS)


@frozen(kw_only=True)
class GetRecord(RecordTool):
    """Get any record in full, with where it came from and its earlier versions."""

    tool_name = "get_record"

    id: Reference = argument("An id from any result")
    page: int | None = page_number()

    async def run(self, call: Call) -> Reply:
        details = await history.details(call.libraries, self.id)
        shown, notes = rows.details(details)
        return whole(shown | {"library": details.library_id}, notes)


@frozen(kw_only=True)
class Forget(Tool):
    """Archive any record or relation that is wrong or unwanted. Use hard for a secret."""

    tool_name = "forget"
    destructive = True

    id: Reference = argument("")
    hard: bool = hard_delete()

    async def run(self, call: Call) -> Reply:
        return forgotten(await history.forget(call.library, self.id, hard=self.hard), hard=self.hard)


def forgotten(record_id: str, *, hard: bool) -> Reply:
    return Reply(f"{'Permanently deleted' if hard else 'Archived'} {record_id}")


def updated(what: str, version: Record | None) -> Reply:
    return Reply(f"Updated {what} (previous version archived as {version.id})" if version else f"No change to {what}")


@frozen(kw_only=True)
class Restore(Tool):
    """Undo an archive, or bring back an earlier version. get_record lists the ids of versions."""

    tool_name = "restore"

    id: Reference = argument("An archived record, or a version")

    async def run(self, call: Call) -> Reply:
        record_id, replaced = await history.restore(call.library, self.id)
        kept = f" from {self.id} (previous version archived as {replaced.id})" if replaced else ""
        return Reply(f"Restored {record_id}{kept}")
