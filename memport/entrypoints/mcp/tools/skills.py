"""Tools for skills."""

from attrs import frozen

from memport.domain.model.errors import InvalidInput
from memport.domain.services.conditions import tagged
from memport.domain.services.records import history, lookup, skills
from memport.entrypoints import rows
from memport.entrypoints.arguments import Name, Reference, Text, argument
from memport.entrypoints.mcp.replies import Reply, listing, whole
from memport.entrypoints.mcp.tool import (
    Call,
    ReadingTool,
    RecordTool,
    Tool,
    entity_refs,
    hard_delete,
    page_number,
    page_offset,
)
from memport.entrypoints.mcp.tools.records import forgotten, updated
from memport.entrypoints.mcp.tools.searching import SearchTool
from memport.ports import Skill


@frozen(kw_only=True)
class SaveSkill(Tool):
    """Save a procedure that worked and will be needed again. The same name updates the skill and keeps the old
    version."""

    tool_name = "save_skill"

    name: Name = argument("Short, such as deploy-checkout")
    description: Text = argument("When to use it")
    content: Text = argument("The steps")
    tags: tuple[Name, ...] = argument("", ())
    source: Name = argument("", "manual")
    entity_refs: tuple[Name, ...] = entity_refs()

    async def run(self, call: Call) -> Reply:
        skill_id, version = await skills.save(
            call.library,
            name=self.name,
            description=self.description,
            content=self.content,
            tags=self.tags,
            source=self.source,
            entity_refs=self.entity_refs,
        )
        return updated(f"skill {skill_id}", version) if version else Reply(f"Saved skill {skill_id}")


@frozen(kw_only=True)
class SearchSkills(SearchTool):
    """Look for a saved procedure before working one out. get_skill gives its steps."""

    tool_name = "search_skills"

    tags: tuple[Name, ...] = argument("Any of these", ())

    async def run(self, call: Call) -> Reply:
        return await self.found(
            call, "skill", tagged(self.tags), "id name description tags source", "created_at updated_at author"
        )


@frozen(kw_only=True)
class ListSkills(ReadingTool):
    """List skills, newest first, without their steps."""

    tool_name = "list_skills"

    tag: Name | None = argument("", None)
    source: Name | None = argument("", None)
    limit: int = argument("", 20, bounds=(1, 200))
    offset: int = page_offset()

    async def run(self, call: Call) -> Reply:
        found = await skills.newest(
            call.library, tag=self.tag, source=self.source, limit=self.limit, offset=self.offset
        )
        return listing(
            [rows.row(one, "id name description tags source created_at author") for one in found],
            call.caller.reply_chars,
            offset=self.offset,
        )


@frozen(kw_only=True)
class GetSkill(RecordTool):
    """Get a skill with its steps, by name or id."""

    tool_name = "get_skill"

    name: Name | None = argument("", None, verbatim=True)
    id: Reference | None = argument("", None)
    page: int | None = page_number()

    async def run(self, call: Call) -> Reply:
        store = await call.library.store()
        if self.id:
            skill = await lookup.require(store, Skill, self.id, "id")
        elif self.name:
            skill = await skills.require_named(store, self.name)
        else:
            raise InvalidInput("Give name or id.")
        mentioned = [] if skill.version_of else await lookup.mentioned_entities(store, skill.id)
        shown = rows.row(skill, "id name description content tags source status created_at updated_at")
        return whole(shown | {"mentioned_entities": rows.briefs(mentioned)} | rows.row(skill, "author version_of"))


@frozen(kw_only=True)
class ForgetSkill(Tool):
    """Archive a skill that no longer applies."""

    tool_name = "forget_skill"
    destructive = True

    skill_id: Reference = argument("")
    hard: bool = hard_delete()

    async def run(self, call: Call) -> Reply:
        record_id = await history.forget(call.library, self.skill_id, hard=self.hard, field="skill_id", kind=Skill)
        return forgotten(record_id, hard=self.hard)
