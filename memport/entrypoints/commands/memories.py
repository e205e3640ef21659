"""Tools for memories."""

from attrs import frozen

from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.records import Memory, MemoryType
from memport.domain.services.reading.conditions import one_of
from memport.domain.services.records import history, memories
from memport.entrypoints.commands.arguments import Expiry, Name, Reference, Text, argument
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.commands.records import forgotten, updated
from memport.entrypoints.commands.registry import RoutedTool, SavingTool, hard_delete
from memport.entrypoints.commands.requests import SaveMemoryRequest, memory_fields
from memport.entrypoints.commands.searching import SearchTool
from memport.entrypoints.presenters.replies import Reply


@frozen(kw_only=True)
class SaveMemory(SaveMemoryRequest, SavingTool):
    """Save one fact, preference, decision, task or reference that will matter in a later conversation. Save it
    when you learn it, without being asked. Never save secrets."""

    tool_name = "save_memory"

    async def run(self, call: Call) -> Reply:
        saved = await self.execute(call)
        opening = (
            "Near duplicates are stored too"
            if any(one.is_near_duplicate for one in saved.may_replace)
            else "Related memories are stored too"
        )
        note = "\n".join(
            [
                f"{opening}. If this one replaces one of them, call "
                f"update_memory(memory_id={quoted(saved.memory.id)}, supersedes=its id). Otherwise do nothing.",
                *(f"- {one.memory.id}: {quoted(one.memory.content, 200)}" for one in saved.may_replace),
            ]
        )
        superseding = f", superseding {self.supersedes}" if self.supersedes else ""
        return Reply(f"Saved memory {saved.memory.id}{superseding}", [note] if saved.may_replace else [])


@frozen(kw_only=True)
class SearchMemory(SearchTool):
    """Search memories by meaning and by words. Use it at the start of a task to learn what is known."""

    tool_name = "search_memory"

    memory_types: tuple[MemoryType, ...] = argument("", ())

    async def run(self, call: Call) -> Reply:
        where = one_of("memory_type", *self.memory_types)
        later = "created_at updated_at source_episode_id expires_at author"
        return await self.found(call, "memory", where, "id content memory_type importance", later)


@frozen(kw_only=True)
class UpdateMemory(SavingTool):
    """Correct a memory in place. Its id stays and the old version is kept. Give only what changes."""

    tool_name = "update_memory"
    id_argument = "memory_id"

    memory_id: Reference = argument("")
    content: Text | None = argument("", None)
    memory_type: MemoryType | None = argument("", None)
    importance: float | None = argument("", None, bounds=(0, 1))
    entity_refs: tuple[Name, ...] | None = argument("Replaces the entities that it mentions", None, clears=True)
    expires_at: Expiry | None = argument("ISO date or time, or 'never'", None)
    supersedes: Reference | None = argument("A memory that it replaces, which is archived", None)

    async def run(self, call: Call) -> Reply:
        fields = memory_fields(self, "memory_id", "entity_refs", "supersedes")
        if not (fields or self.supersedes) and self.entity_refs is None:
            raise InvalidInput(
                "Give at least one of content, memory_type, importance, entity_refs, expires_at and supersedes."
            )
        saved = await memories.update(call.library, self.memory_id, fields, self.entity_refs, self.supersedes)
        if self.supersedes and not saved.version:
            return Reply(f"Updated memory {self.memory_id}, superseding {self.supersedes}")
        superseding = f", superseding {self.supersedes}" if self.supersedes else ""
        return updated(f"memory {self.memory_id}{superseding}", saved.version)


@frozen(kw_only=True)
class ForgetMemory(RoutedTool):
    """Archive a memory, so that searches no longer find it."""

    tool_name = "forget_memory"
    id_argument = "memory_id"
    destructive = True

    memory_id: Reference = argument("")
    hard: bool = hard_delete()

    async def run(self, call: Call) -> Reply:
        gone = await history.forget(call.library, self.memory_id, hard=self.hard, field="memory_id", kind=Memory)
        return forgotten(gone, hard=self.hard)
