"""Tools for memories."""

from attrs import frozen

from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.records import Memory, MemoryType
from memport.domain.services.conditions import one_of
from memport.domain.services.records import history, memories
from memport.entrypoints.arguments import NEVER, Expiry, Name, Reference, Text, argument, given
from memport.entrypoints.mcp.replies import Reply
from memport.entrypoints.mcp.tool import Call, Tool, entity_refs, hard_delete
from memport.entrypoints.mcp.tools.records import forgotten, updated
from memport.entrypoints.mcp.tools.searching import SearchTool


@frozen(kw_only=True)
class SaveMemory(Tool):
    """Save one fact, preference, decision, task or reference that will matter in a later conversation. Save it
    when you learn it, without being asked. Never save secrets."""

    tool_name = "save_memory"

    content: Text = argument("One statement that makes sense on its own")
    memory_type: MemoryType = argument("", "fact")
    importance: float = argument("", 0.5, bounds=(0, 1))
    entity_refs: tuple[Name, ...] = entity_refs()
    source_episode_id: Reference | None = argument("The episode that it came from", None)
    supersedes: Reference | None = argument("The id of a memory that this one makes out of date", None)
    expires_at: Expiry | None = argument("ISO date or time after which it leaves searches", None)

    async def run(self, call: Call) -> Reply:
        memory, duplicates = await memories.save(
            call.library,
            content=self.content,
            memory_type=self.memory_type,
            importance=self.importance,
            entity_refs=self.entity_refs,
            source_episode_id=self.source_episode_id,
            supersedes=self.supersedes,
            expires_at=None if self.expires_at == NEVER else self.expires_at,
        )
        note = "\n".join(
            [
                "Near duplicates are stored too. If one is now out of date, forget it; "
                "next time use update_memory or supersedes.",
                *(f"- {other.id}: {quoted(other.content, 200)}" for other in duplicates),
            ]
        )
        superseding = f", superseding {self.supersedes}" if self.supersedes else ""
        return Reply(f"Saved memory {memory.id}{superseding}", [note] if duplicates else [], saved_id=memory.id)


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
class UpdateMemory(Tool):
    """Correct a memory in place. Its id stays and the old version is kept. Give only what changes."""

    tool_name = "update_memory"

    memory_id: Reference = argument("")
    content: Text | None = argument("", None)
    memory_type: MemoryType | None = argument("", None)
    importance: float | None = argument("", None, bounds=(0, 1))
    entity_refs: tuple[Name, ...] | None = argument("Replaces the entities that it mentions", None, clears=True)
    expires_at: Expiry | None = argument("ISO date or time, or 'never'", None)

    async def run(self, call: Call) -> Reply:
        fields = given(self, "content", "memory_type", "importance", "expires_at")
        if not fields and self.entity_refs is None:
            raise InvalidInput("Give at least one of content, memory_type, importance, entity_refs and expires_at.")
        fields |= {"expires_at": None} if self.expires_at == NEVER else {}
        version = await memories.update(call.library, self.memory_id, fields, self.entity_refs)
        return updated(f"memory {self.memory_id}", version)


@frozen(kw_only=True)
class ForgetMemory(Tool):
    """Archive a memory, so that searches no longer find it."""

    tool_name = "forget_memory"
    destructive = True

    memory_id: Reference = argument("")
    hard: bool = hard_delete()

    async def run(self, call: Call) -> Reply:
        record_id = await history.forget(call.library, self.memory_id, hard=self.hard, field="memory_id", kind=Memory)
        return forgotten(record_id, hard=self.hard)
