"""Saving and correcting memories."""

import asyncio
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from memport.domain.model.records import MemoryType
from memport.domain.services import entities, lookup
from memport.domain.services.change import Change
from memport.domain.services.library import Library
from memport.ports import Embedding, Episode, Memory

_NEAR_DUPLICATE_COSINE = 0.85
_LOOK_ALIKES = 8
_NAMED_DUPLICATES = 3
# The start of a text is enough to tell whether it is there already.
_COMPARED_CHARS = 2_000


async def save(
    library: Library,
    *,
    content: str,
    memory_type: MemoryType,
    importance: float,
    entity_refs: Sequence[str],
    source_episode_id: str | None,
    supersedes: str | None,
    expires_at: str | None,
) -> tuple[Memory, list[Memory]]:
    """Returns the memory and its near duplicates, which never keep it from being saved."""

    async def work(change: Change) -> Memory:
        if source_episode_id:
            await lookup.require(change.store, Episode, source_episode_id, "source_episode_id")
        memory = Memory(
            content=content,
            memory_type=memory_type,
            importance=importance,
            source_episode_id=source_episode_id,
            expires_at=expires_at,
            **change.stamp("memory"),
        )
        if supersedes:
            old = await lookup.require_live(change.store, Memory, supersedes, "supersedes")
            change.mark(old, archived=True, superseded_by=memory.id)
        change.link(memory.id, await entities.resolve(change, entity_refs))
        return change.add(memory)

    (vector,), look_alikes = await asyncio.gather(
        library.ports.embedder.embed_passages([content]), _worded_like(library, content)
    )
    saved = await library.write(work, {content: vector})
    closest = sorted(
        (-float(embedding.cosines(vector)[0]), other.id, other)
        for other, embedding in look_alikes
        if other.id != supersedes and not (other.expires_at and other.expires_at <= saved.created_at)
    )
    return saved, [other for cosine, _, other in closest if -cosine >= _NEAR_DUPLICATE_COSINE][:_NAMED_DUPLICATES]


async def _worded_like(library: Library, content: str) -> list[tuple[Memory, Embedding]]:
    store, model, index = await library.store(), await library.ports.embedder.model(), library.ports.index
    await index.catch_up(library.id, store, model, ["memory"])
    ids = await index.memories_worded_like(library.id, store, model, content[:_COMPARED_CHARS], _LOOK_ALIKES)
    if not ids:
        return []
    memories, embeddings = await asyncio.gather(store.memories.get(ids), store.memories.embeddings(ids))
    usable = {key: embedding for key, embedding in embeddings.items() if embedding.model == model.name}
    return [(memory, usable[memory.id]) for memory in memories if memory.id in usable]


async def update(
    library: Library, memory_id: str, fields: dict[str, Any], entity_refs: Sequence[str] | None
) -> Memory | None:
    """Returns the version that keeps the old state, or None if nothing differed."""

    async def work(change: Change) -> Memory | None:
        old = await lookup.require_live(change.store, Memory, memory_id, "memory_id")
        return await change.revise_if_different(
            old, evolve(old, **fields), await entities.resolve_given(change, entity_refs)
        )

    return await library.write(work)
