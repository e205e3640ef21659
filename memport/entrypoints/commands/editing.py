"""Commands by which people add and change a record of any kind, from what they typed."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve

from memport.domain.model import projects
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.records import Kind
from memport.domain.services.reading import lookup
from memport.domain.services.records import adrs, editing, entities, episodes, history, memories, skills
from memport.domain.services.tidying import versions
from memport.entrypoints.commands.adrs import SaveAdr, stranded_by
from memport.entrypoints.commands.base.arguments import Document, Name, ProjectName, Reference, argument, keep_secrets
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, command
from memport.entrypoints.commands.base.fields import MENTIONS, Field, editable_fields
from memport.entrypoints.commands.base.project_choice import updated_in
from memport.entrypoints.commands.entities import SaveEntity
from memport.entrypoints.commands.episodes import SaveEpisode
from memport.entrypoints.commands.memories import SaveMemory, memory_saved
from memport.entrypoints.commands.projects import destination
from memport.entrypoints.commands.skills import SaveSkill
from memport.entrypoints.presenters.results import Changed
from memport.ports import Adr, Entity, Memory, Record

_SAVES = {"memory": SaveMemory, "episode": SaveEpisode, "skill": SaveSkill, "adr": SaveAdr, "entity": SaveEntity}
FIELDS = {kind: editable_fields(save) for kind, save in _SAVES.items()}


def changeable(kind: str) -> dict[str, Field]:
    return {name: field for name, field in FIELDS[kind].items() if not field.edit.only_when_new}


def typed_name(entity: Entity) -> str:
    """As a list of mentions shows it."""
    return " ".join(entity.name.replace("\0", "\ufffd").split())


def values_of(kind: str, texts: Mapping[str, Any], fields: Mapping[str, Field]) -> dict[str, Any]:
    for name, text in texts.items():
        if name not in fields:
            raise InvalidInput(f"{quoted(name)} cannot be edited in this {kind}. These can: {', '.join(fields)}.")
        if not isinstance(text, str):
            raise InvalidInput(f"must be text, not {quoted(text)}.", field=name)
    return {name: fields[name].value_of(text) for name, text in texts.items()}


@command("add_record", writes=True)
class AddRecord(Command[Changed]):
    """Unlike the tools that save, it refuses a name that is in use, and a project that is unknown."""

    kind: Kind = argument("")
    texts: Document = argument("By field")
    supersedes: Reference | None = argument("", None)
    project: ProjectName | None = argument("", None)
    keep_secrets: bool = keep_secrets()

    async def run(self, call: Call) -> Changed:
        if self.supersedes and self.kind not in (Memory.kind, Adr.kind):
            raise InvalidInput("Only a memory or an ADR can be superseded.")
        if self.project:
            projects.stored_name(self.project)
        fields = FIELDS[self.kind]
        defaults = {name for name, field in fields.items() if field.if_empty == "default"}
        texts = {name: field.initial for name, field in fields.items()} | self.texts
        given = {name: text for name, text in texts.items() if name not in defaults or str(text).strip()}
        values, library = values_of(self.kind, given, fields), call.library
        mentions = values.pop(MENTIONS, ())
        record: Record
        match self.kind:
            case "memory":
                saved = await memories.save(library, values, mentions, self.supersedes)
                return evolve(memory_saved(saved, self.supersedes), project=saved.memory.project)
            case "adr":
                record = await adrs.save(library, values, self.supersedes, mentions)
            case "episode":
                record = await episodes.save(library, values, mentions)
            case "skill":
                record = await skills.add(library, values, mentions)
            case _:
                record = await entities.add(library, values)
        return Changed(f"Saved {self.kind} {record.id}", record.id, project=record.project)


@command("edit_record", writes=True)
class EditRecord(Command[Changed]):
    id: Reference = argument("")
    texts: Document = argument("By field. An empty one clears its field, and `project` moves the record")
    etag: Name | None = argument("The record's, when it was read", None)
    keep_secrets: bool = keep_secrets()

    async def run(self, call: Call) -> Changed:
        details = await history.details([call.library], self.id)
        if not isinstance(record := details.record, Record):
            raise InvalidInput(
                "names a relation, which cannot be edited. Forget it, and relate the entities again.", field="id"
            )
        lookup.refuse_archived(record, "id")
        texts = dict(self.texts)
        place = {"project": await _destination(call, texts.pop("project"))} if "project" in texts else {}
        values = values_of(record.kind, texts, changeable(record.kind)) | place
        if (mentions := values.pop(MENTIONS, None)) is not None:
            # A name that was left standing means the entity that it was shown for, even if another has that name too.
            shown = {typed_name(entity): entity.id for entity in details.entities}
            mentions = [shown.get(name, name) for name in mentions]
        call = evolve(call, seen=f"{record.id}={self.etag}") if self.etag else call
        saved = await editing.edit(call.library, record, values, mentions)
        changed = await updated_in(call.library, record.id, saved)
        changed.project, changed.is_moved = saved.record.project, saved.is_moved
        changed.stranded = await stranded_by(call.library, saved.record) if isinstance(record, Adr) else []
        if isinstance(record, Adr) and saved.record.number != record.number:
            changed.notes.append(f"{record.label} is taken there, so it is now {saved.record.label}.")
        return changed


async def _destination(call: Call, text: object) -> str | None:
    if not isinstance(text, str):
        raise InvalidInput(f"must be text, not {quoted(text)}.", field="project")
    return await destination(call, projects.typed_name(text), "project") if text.strip() else None


@command("delete_versions", writes=True)
class DeleteVersions(Command[int]):
    id: Reference = argument("")

    async def run(self, call: Call) -> int:
        return await versions.delete_all(call.library, self.id)
