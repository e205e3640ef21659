"""Tools for skills."""

from memport.domain.model.errors import InvalidInput
from memport.domain.services.library.library import Library
from memport.domain.services.reading.conditions import tagged
from memport.domain.services.reading.lookup import Saved
from memport.domain.services.records import skills
from memport.entrypoints.commands.base import arguments
from memport.entrypoints.commands.base.arguments import (
    Editable,
    FrontMatter,
    Name,
    Phrase,
    ProjectName,
    Reference,
    Text,
    Trigger,
    argument,
    entity_refs,
    given_except,
    page_number,
    page_offset,
    project_to_read,
    tags,
)
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, Routed, Saving, tool
from memport.entrypoints.commands.base.forgetting import Forgetting
from memport.entrypoints.commands.base.project_choice import placed
from memport.entrypoints.commands.base.searching import Search, listed
from memport.entrypoints.presenters import rows
from memport.entrypoints.presenters.results import Changed, Details, Rows, updated
from memport.ports import Skill


@tool("save_skill", writes=True)
class SaveSkill(Saving[Changed]):
    """Save a procedure that worked, for reuse. The same name updates it and keeps a version."""

    name: Name = argument("Such as deploy-checkout", edit=Editable(hint="Short, such as deploy-checkout"))
    description: Text = argument("When to use it", edit=Editable(lines=2))
    content: Text = argument("The steps", edit=Editable(hint="The steps, in Markdown", lines=16))
    front_matter: FrontMatter | None = argument(
        "YAML",
        None,
        edit=Editable("Front matter", "Other keys of its SKILL.md, as YAML, such as allowed-tools: Read Grep", lines=6),
    )
    tags: tuple[Name, ...] = tags()
    source: Name = argument("", "manual", edit=Editable())
    subject: Phrase | None = arguments.subject()
    cues: tuple[Phrase, ...] = arguments.cues()
    applies_to: tuple[Trigger, ...] = arguments.applies_to()
    entity_refs: tuple[Name, ...] = entity_refs()

    async def run(self, call: Call) -> Changed:
        saved = await skills.save(call.library, given_except(self, "entity_refs"), self.entity_refs)
        return await skill_saved(saved, call.library)


async def skill_saved(saved: Saved[Skill], library: Library) -> Changed:
    what = f"skill {saved.record.id}"
    is_updated = saved.version or saved.is_filled_in
    changed = updated(what, saved) if is_updated else Changed(f"Saved {what}", saved.record.id)
    return await placed(changed, library, saved.record.project)


@tool("search_skills", writes=False)
class SearchSkills(Search):
    """Look for a saved procedure before working one out. get_skill gives its steps."""

    tags: tuple[Name, ...] = argument("Any of these", ())

    async def run(self, call: Call) -> Rows:
        return await self.found(
            call, "skill", tagged(self.tags), "id name description tags source", "created_at updated_at author"
        )


@tool("list_skills", writes=False)
class ListSkills(Command[Rows]):
    """List skills, newest first, without steps."""

    tag: Name | None = argument("", None)
    source: Name | None = argument("", None)
    limit: int = argument("", 20, bounds=(1, 200))
    offset: int = page_offset()
    project: ProjectName | None = project_to_read()

    async def run(self, call: Call) -> Rows:
        found = await skills.newest(
            call.library, tag=self.tag, source=self.source, limit=self.limit, offset=self.offset
        )
        shown = [rows.described(one, "id name description tags source created_at author project") for one in found]
        return await listed(call, shown, self.offset)


@tool("get_skill", writes=False)
class GetSkill(Routed[Details]):
    """Get a whole skill, by name or id."""

    id_argument = "id"

    name: Name | None = argument("", None, verbatim=True)
    id: Reference | None = argument("", None)
    page: int | None = page_number()
    project: ProjectName | None = project_to_read()

    async def run(self, call: Call) -> Details:
        if not (self.id or self.name):
            raise InvalidInput("Give name or id.")
        found = await (skills.by_id(call.library, self.id) if self.id else skills.by_name(call.library, str(self.name)))
        skill = found.skill
        shown = rows.row(skill, "id name description content tags source status created_at updated_at")
        shown |= {"mentioned_entities": rows.briefs(found.entities)} | rows.described(
            skill, "author version_of project front_matter"
        )
        return Details(shown, self.page)


@tool("forget_skill", writes=True, destructive=True)
class ForgetSkill(Forgetting):
    """Archive an outdated skill."""

    kind, id_argument = Skill, "skill_id"

    skill_id: Reference = argument("")
