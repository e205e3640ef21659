"""Tools for skills."""

from attrs import frozen

from memport.domain.model.errors import InvalidInput
from memport.domain.services.reading.conditions import tagged
from memport.domain.services.records import history, skills
from memport.entrypoints.commands.arguments import (
    Name,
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
from memport.ports import Skill


@frozen(kw_only=True)
class SaveSkill(SavingTool):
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
        saved = await skills.save(call.library, given_except(self, "entity_refs"), self.entity_refs)
        what = f"skill {saved.record.id}"
        return updated(what, saved.version) if saved.version else Reply(f"Saved {what}")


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
class GetSkill(RecordTool, RoutedTool):
    """Get a skill with its steps, by name or id."""

    tool_name = "get_skill"
    id_argument = "id"

    name: Name | None = argument("", None, verbatim=True)
    id: Reference | None = argument("", None)
    page: int | None = page_number()

    async def run(self, call: Call) -> Reply:
        if not (self.id or self.name):
            raise InvalidInput("Give name or id.")
        found = await (skills.by_id(call.library, self.id) if self.id else skills.by_name(call.library, str(self.name)))
        skill = found.skill
        shown = rows.row(skill, "id name description content tags source status created_at updated_at")
        return whole(shown | {"mentioned_entities": rows.briefs(found.entities)} | rows.row(skill, "author version_of"))


@frozen(kw_only=True)
class ForgetSkill(RoutedTool):
    """Archive a skill that no longer applies."""

    tool_name = "forget_skill"
    id_argument = "skill_id"
    destructive = True

    skill_id: Reference = argument("")
    hard: bool = hard_delete()

    async def run(self, call: Call) -> Reply:
        gone = await history.forget(call.library, self.skill_id, hard=self.hard, field="skill_id", kind=Skill)
        return forgotten(gone, hard=self.hard)
