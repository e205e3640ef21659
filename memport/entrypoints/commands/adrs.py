"""Tools for architecture decision records."""

from attrs import frozen

from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput
from memport.domain.model.records import Adr, AdrStatus
from memport.domain.services.reading.conditions import one_of, tagged
from memport.domain.services.records import adrs, history
from memport.entrypoints.commands.arguments import (
    Moment,
    Name,
    Note,
    Reference,
    Text,
    argument,
    entity_refs,
    given_except,
    page_offset,
)
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.commands.records import forgotten, updated
from memport.entrypoints.commands.registry import (
    ReadingTool,
    RecordTool,
    RoutedTool,
    SavingTool,
    hard_delete,
    page_number,
)
from memport.entrypoints.commands.searching import SearchTool
from memport.entrypoints.presenters import rows
from memport.entrypoints.presenters.replies import Reply, listing, whole


@frozen(kw_only=True)
class SaveAdr(SavingTool):
    """Record a significant technical decision with its reasons, as a numbered ADR. To reverse an earlier
    decision, supersede its ADR."""

    tool_name = "save_adr"

    title: Text = argument("")
    context: Text = argument("The problem and the forces on it")
    decision: Text = argument("What was chosen")
    consequences: Note | None = argument("", None)
    alternatives: Note | None = argument("What was rejected, and why", None)
    status: AdrStatus = argument("", "proposed")
    supersedes: Reference | None = argument("The ADR that it replaces: an id, 3 or ADR-0003", None)
    tags: tuple[Name, ...] = argument("", ())
    source: Name = argument("", "manual")
    decided_at: Moment | None = argument("ISO date or time. Default: now", None)
    entity_refs: tuple[Name, ...] = entity_refs()

    async def run(self, call: Call) -> Reply:
        fields = given_except(self, "supersedes", "entity_refs")
        adr = await adrs.save(call.library, fields, self.supersedes, self.entity_refs)
        return Reply(f"Saved {adr.label} ({adr.id})" + (f", superseding {adr.supersedes}" if adr.supersedes else ""))


@frozen(kw_only=True)
class SearchAdrs(SearchTool):
    """Find out why something is built as it is. Check before proposing a change of design."""

    tool_name = "search_adrs"

    status: AdrStatus | None = argument("", None)
    tags: tuple[Name, ...] = argument("Any of these", ())

    async def run(self, call: Call) -> Reply:
        where = [*one_of("status", self.status), *tagged(self.tags)]
        fields = "id number adr title context decision consequences status tags"
        return await self.found(call, "adr", where, fields, "decided_at author")


@frozen(kw_only=True)
class ListAdrs(ReadingTool):
    """List ADRs, the highest number first."""

    tool_name = "list_adrs"

    status: AdrStatus | None = argument("", None)
    tag: Name | None = argument("", None)
    source: Name | None = argument("", None)
    limit: int = argument("", 20, bounds=(1, 200))
    offset: int = page_offset()

    async def run(self, call: Call) -> Reply:
        found = await adrs.newest(
            call.library, status=self.status, tag=self.tag, source=self.source, limit=self.limit, offset=self.offset
        )
        shown = [
            rows.row(one, "id number adr title decision status tags source")
            | {"supersedes": one.supersedes}
            | rows.row(one, "decided_at author")
            for one in found
        ]
        return listing(shown, call.caller.reply_chars, offset=self.offset)


@frozen(kw_only=True)
class GetAdr(RecordTool, RoutedTool):
    """Get an ADR in full, with what it supersedes and what supersedes it."""

    tool_name = "get_adr"
    id_argument = "id"

    number: int | None = argument("", None, bounds=(0, limits.LARGEST_NUMBER))
    id: Reference | None = argument("An id, or a label such as ADR-0003", None)
    page: int | None = page_number()

    async def run(self, call: Call) -> Reply:
        if self.id is None and self.number is None:
            raise InvalidInput("Give number or id.")
        found = await adrs.details(call.library, self.id or str(self.number), "id" if self.id else "number")
        fields = (
            "id number adr title context decision consequences alternatives status tags source archived "
            "decided_at created_at updated_at"
        )
        ties = {
            "supersedes": found.predecessor and rows.brief(found.predecessor),
            "superseded_by": rows.briefs(found.successors),
            "mentioned_entities": rows.briefs(found.entities),
        }
        return whole(rows.row(found.adr, fields) | ties | rows.row(found.adr, "author version_of"))


@frozen(kw_only=True)
class UpdateAdr(SavingTool):
    """Accept or deprecate an ADR, or amend one that is still proposed. Give only what changes."""

    tool_name = "update_adr"
    id_argument = "adr_id"

    adr_id: Reference = argument("An id, 3 or ADR-0003")
    status: AdrStatus | None = argument("", None)
    title: Text | None = argument("", None)
    context: Text | None = argument("", None)
    decision: Text | None = argument("", None)
    consequences: Note | None = argument("", None, clears=True)
    alternatives: Note | None = argument("", None, clears=True)
    supersedes: Reference | None = argument("An ADR that it replaces", None)
    tags: tuple[Name, ...] | None = argument("", None, clears=True)
    decided_at: Moment | None = argument("ISO date or time", None)
    entity_refs: tuple[Name, ...] | None = argument("Replaces the entities that it mentions", None, clears=True)

    async def run(self, call: Call) -> Reply:
        if not given_except(self, "adr_id"):
            raise InvalidInput("Give status, or a field to amend.")
        fields = given_except(self, "adr_id", "supersedes", "entity_refs")
        saved = await adrs.update(call.library, self.adr_id, fields, self.supersedes, self.entity_refs)
        return updated(f"{saved.record.label} ({saved.record.id}), {saved.record.status}", saved.version)


@frozen(kw_only=True)
class ForgetAdr(RoutedTool):
    """Archive an ADR that was saved by mistake. A decision that has changed should be superseded instead."""

    tool_name = "forget_adr"
    id_argument = "adr_id"
    destructive = True

    adr_id: Reference = argument("")
    hard: bool = hard_delete()

    async def run(self, call: Call) -> Reply:
        gone = await history.forget(call.library, self.adr_id, hard=self.hard, field="adr_id", kind=Adr)
        return forgotten(gone, hard=self.hard)
