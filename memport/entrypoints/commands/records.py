"""Tools that work on any kind of record."""

from memport.domain.model import limits
from memport.domain.model.records import Kind, MemoryType
from memport.domain.services.library.etags import etag_of
from memport.domain.services.library.library import Library
from memport.domain.services.records import history
from memport.domain.services.records.history import RecordDetails
from memport.domain.services.search.recall import Order, RecallFilters, Recollection, recall
from memport.entrypoints.commands.base.arguments import (
    Name,
    ProjectName,
    Reference,
    When,
    Words,
    argument,
    first_moment,
    last_moment,
    lowest_score,
    page_number,
    page_offset,
)
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, Routed, command, tool
from memport.entrypoints.commands.base.forgetting import Forgetting
from memport.entrypoints.commands.base.time_bounds import time_bounds
from memport.entrypoints.presenters import rows
from memport.entrypoints.presenters.notes import recall_notes
from memport.entrypoints.presenters.restorations import restoration
from memport.entrypoints.presenters.results import Changed, Details, Rows
from memport.ports.dependencies import Ports


@tool("recall", writes=False)
class Recall(Command[Rows]):
    """Search everything remembered: memories, episodes, skills, ADRs and entities. Call it with queries at the
    start of every task, and before asking the user what they may have said already. With no query it lists, newest
    first."""

    query: Words | None = argument("A question, keywords or an identifier", None, verbatim=True)
    queries: tuple[Words, ...] = argument(
        "Up to 5 short questions, each on one thing that could change how the task is done: a preference, convention, "
        "limit, schedule, owner or past problem. Ask for what the task leaves unsaid",
        (),
        most_items=limits.QUERIES,
    )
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
    max_chars: int = argument("Size budget of the reply", 20_000, bounds=(1, limits.TEXT_CHARS))
    project: ProjectName | None = argument(
        "Default: the current one, with what applies everywhere. Or a name, or 'all'", None, last=True
    )

    def filters(self, ports: Ports) -> tuple[RecallFilters, list[str]]:
        """With notes on how time words were read."""
        bounds = time_bounds(ports, self.since, self.until)
        filters = RecallFilters(
            self.kinds, self.memory_types, self.entity, bounds.since, bounds.until, self.author, self.order
        )
        return filters, bounds.notes

    async def found(self, call: Call, limit: int) -> tuple[Recollection, list[str]]:
        """With its notes."""
        filters, time_notes = self.filters(call.memport.ports)
        queries = list(dict.fromkeys(filter(None, [self.query, *self.queries])))
        found = await recall(
            call.libraries, queries, filters, limit=limit, offset=self.offset, min_score=self.min_score
        )
        missing = [] if found.results else await call.missing_libraries()
        return found, [*(one.note for one in missing), *recall_notes(found), *time_notes]

    async def run(self, call: Call) -> Rows:
        found, notes = await self.found(call, self.limit)
        shown = [rows.recalled(one, with_change=self.order == "changed") for one in found.results]
        return Rows(shown, self.offset, self.max_chars, notes=notes)


@tool("get_record", writes=False)
class GetRecord(Command[Details]):
    """Get any record in full, with its source and its earlier versions."""

    id: Reference = argument("From any result")
    page: int | None = page_number()
    turn: int | None = argument("To start at", None, bounds=(1, 100_000))

    async def run(self, call: Call) -> Details:
        details = await history.details(call.libraries, self.id)
        key, count = rows.BACKLINK_KEYS.get(details.record.kind), len(details.backlinks)
        note = f"{key} shows the latest {rows.MOST_LINKED} of {count:,}. recall finds the others."
        whole = self.shown(details)
        whole.notes[:0] = [note] if key and count > rows.MOST_LINKED else []
        return whole

    def shown(self, details: RecordDetails) -> Details:
        last = (details.later_turns[-1].turn or 1) if details.later_turns else 1
        notes = [f"It has no turn {self.turn}, so this is its last."] if (self.turn or 1) > last > 1 else []
        return Details(
            rows.with_ties(details, min(self.turn or 1, last)), self.page, etag_of(details.record), notes=notes
        )


@tool("forget", writes=True, destructive=True)
class Forget(Forgetting):
    """Archive any record or relation that is wrong or unwanted. Use hard for a secret."""

    id_argument = "id"

    id: Reference = argument("")


@tool("restore", writes=True)
class Restore(Routed[Changed]):
    """Undo an archive, merge or supersession, or bring back a version. get_record lists those."""

    id_argument = "id"

    id: Reference = argument("A record, or a version")

    async def run(self, call: Call) -> Changed:
        return (await restore(call.library, self.id)).advising()


async def restore(library: Library, reference: str) -> Changed:
    return restoration(await history.restore(library, reference), reference)


@command("reinstate", writes=True)
class Reinstate(Command[Changed]):
    """Lets a superseded ADR or memory stand again. Unlike `restore`, it never leaves a memory beside its successor."""

    id: Reference = argument("")

    async def run(self, call: Call) -> Changed:
        return restoration(await history.reinstate(call.library, self.id), self.id)
