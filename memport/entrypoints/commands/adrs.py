"""Tools for architecture decision records."""

from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput
from memport.domain.model.records import Adr, AdrStatus
from memport.domain.services.library.library import Library
from memport.domain.services.reading.conditions import one_of, tagged
from memport.domain.services.records import adrs, supersession
from memport.entrypoints.commands.base import arguments
from memport.entrypoints.commands.base.arguments import (
    Editable,
    Moment,
    Name,
    Note,
    Phrase,
    ProjectName,
    Reference,
    Text,
    Trigger,
    argument,
    entity_refs,
    given_except,
    moment,
    page_number,
    page_offset,
    project_to_read,
    tags,
)
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, Routed, Saving, tool
from memport.entrypoints.commands.base.fields import amending
from memport.entrypoints.commands.base.forgetting import Forgetting
from memport.entrypoints.commands.base.project_choice import destination, placed, updated_in
from memport.entrypoints.commands.base.searching import Search, listed
from memport.entrypoints.presenters import rows
from memport.entrypoints.presenters.restorations import stranded_rows
from memport.entrypoints.presenters.results import Changed, Details, Rows, StrandedRow


@tool("save_adr", writes=True)
class SaveAdr(Saving[Changed]):
    """Record a significant technical decision with its reasons, as a numbered ADR. To reverse an earlier
    decision, supersede its ADR."""

    title: Text = argument("", edit=Editable())
    context: Text = argument("The problem and the forces on it", edit=Editable(lines=7))
    decision: Text = argument("What was chosen", edit=Editable(lines=7))
    consequences: Note | None = argument("", None, edit=Editable(lines=4))
    alternatives: Note | None = argument("What was rejected, and why", None, edit=Editable(lines=4))
    status: AdrStatus = argument(
        "", "proposed", edit=Editable(hint="Only a proposal can be reworded later", choices=("proposed", "accepted"))
    )
    supersedes: Reference | None = argument("The ADR that it replaces: an id, 3 or ADR-0003", None)
    tags: tuple[Name, ...] = tags()
    source: Name = argument("", "manual")
    decided_at: Moment | None = moment("Decided")
    subject: Phrase | None = arguments.subject()
    cues: tuple[Phrase, ...] = arguments.cues()
    applies_to: tuple[Trigger, ...] = arguments.applies_to()
    entity_refs: tuple[Name, ...] = entity_refs()

    async def run(self, call: Call) -> Changed:
        fields = given_except(self, "supersedes", "entity_refs")
        adr = await adrs.save(call.library, fields, self.supersedes, self.entity_refs)
        superseding = f", superseding {adr.supersedes}" if adr.supersedes else ""
        return await placed(Changed(f"Saved {adr.label} ({adr.id}){superseding}", adr.id), call.library, adr.project)


@tool("search_adrs", writes=False)
class SearchAdrs(Search):
    """Find out why something is built as it is. Check before proposing a change of design."""

    status: AdrStatus | None = argument("", None)
    tags: tuple[Name, ...] = argument("Any of these", ())

    async def run(self, call: Call) -> Rows:
        where = [*one_of("status", self.status), *tagged(self.tags)]
        fields = "id number adr title context decision consequences status tags"
        return await self.found(call, "adr", where, fields, "decided_at author")


@tool("list_adrs", writes=False)
class ListAdrs(Command[Rows]):
    """List ADRs, the highest number first."""

    status: AdrStatus | None = argument("", None)
    tag: Name | None = argument("", None)
    source: Name | None = argument("", None)
    limit: int = argument("", 20, bounds=(1, 200))
    offset: int = page_offset()
    project: ProjectName | None = project_to_read()

    async def run(self, call: Call) -> Rows:
        found = await adrs.newest(
            call.library, status=self.status, tag=self.tag, source=self.source, limit=self.limit, offset=self.offset
        )
        shown = [
            rows.row(one, "id number adr title decision status tags source")
            | {"supersedes": one.supersedes}
            | rows.described(one, "decided_at author project")
            for one in found
        ]
        return await listed(call, shown, self.offset)


@tool("get_adr", writes=False)
class GetAdr(Routed[Details]):
    """Get an ADR in full, with what it supersedes and what supersedes it."""

    id_argument = "id"

    number: int | None = argument("", None, bounds=(0, limits.LARGEST_NUMBER))
    id: Reference | None = argument("An id, or a label such as ADR-0003", None)
    page: int | None = page_number()
    project: ProjectName | None = project_to_read()

    async def run(self, call: Call) -> Details:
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
        return Details(
            rows.row(found.adr, fields) | ties | rows.described(found.adr, "author version_of project"), self.page
        )


@tool("update_adr", writes=True, field_transformer=amending(SaveAdr))
class UpdateAdr(Saving[Changed]):
    """Accept or deprecate an ADR, or amend one that is still proposed. Give only what changes."""

    id_argument = "adr_id"

    adr_id: Reference = argument("An id, 3 or ADR-0003")
    supersedes: Reference | None = argument("An ADR that it replaces", None)
    decided_at: Moment | None = argument("ISO date or time", None)
    entity_refs: tuple[Name, ...] | None = argument("Replaces the entities that it mentions", None, clears=True)
    project: ProjectName | None = argument("Whose number it is. With an id, where to move it", None, last=True)

    async def run(self, call: Call) -> Changed:
        moved = {} if adrs.is_number(self.adr_id) else destination(call.library, self.project)
        if not (given_except(self, "adr_id") or moved):
            raise InvalidInput("Give status, or a field to amend.")
        fields = given_except(self, "adr_id", "supersedes", "entity_refs") | moved
        saved = await adrs.update(call.library, self.adr_id, fields, self.supersedes, self.entity_refs)
        adr = saved.record
        changed = await updated_in(call.library, f"{adr.label} ({adr.id}), {adr.status}", saved)
        changed.stranded = await stranded_by(call.library, adr)
        return changed.advising()


async def stranded_by(library: Library, adr: Adr) -> list[StrandedRow]:
    """What it superseded, if it is deprecated and nothing else stands in its place."""
    ids = await supersession.predecessor_ids(await library.store(), adr) if adr.status == "deprecated" else []
    return stranded_rows(await supersession.stranded_among(library, ids))


@tool("forget_adr", writes=True, destructive=True)
class ForgetAdr(Forgetting):
    """Archive an ADR that was saved by mistake. A decision that has changed should be superseded instead."""

    kind, id_argument = Adr, "adr_id"

    adr_id: Reference = argument("")
    project: ProjectName | None = argument("Whose number it is", None, last=True)
