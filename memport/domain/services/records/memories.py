"""Saving and correcting memories."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from memport.domain.model.records import MemoryType
from memport.domain.services.library import Library
from memport.domain.services.records import entities, lookup
from memport.domain.services.unit_of_work import UnitOfWork
from memport.ports import Embedding, Episode, Memory, Record, Vector

_NEAR_DUPLICATE_COSINE = 0.85
_LOOK_ALIKES = 5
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

    async def work(uow: UnitOfWork) -> Memory:
        if source_episode_id:
            await lookup.require(uow.store, Episode, source_episode_id, "source_episode_id")
        memory = Memory(
            content=content,
            memory_type=memory_type,
            importance=importance,
            source_episode_id=source_episode_id,
            expires_at=expires_at,
            **uow.stamp("memory"),
        )
        if supersedes:
            old = await lookup.require_live(uow.store, Memory, supersedes, "supersedes")
            uow.mark(old, archived=True, superseded_by=memory.id)
        uow.link(memory.id, await entities.resolve(uow, entity_refs))
        return uow.add(memory)

    (vector,), look_alikes = await asyncio.gather(
        library.ports.embedder.embed_passages([content]), _worded_like(library, content)
    )
    saved = await library.write(work, {content: vector})
    current = [
        one
        for one in _near(look_alikes, vector)
        if one.id != supersedes and not (one.expires_at and one.expires_at <= saved.created_at)
    ]
    return saved, current[:_NAMED_DUPLICATES]


async def _worded_like(library: Library, content: str) -> dict[str, tuple[Record, Embedding]]:
    """Needs no vector, so it runs while the text is embedded."""
    store, model, index = await library.store(), await library.ports.embedder.model(), library.ports.index
    await index.catch_up(library.id, store, model, ["memory"])
    ids = await index.memories_worded_like(library.id, store, model, content[:_COMPARED_CHARS], _LOOK_ALIKES)
    return await library.with_vectors("memory", ids)


def _near(found: Mapping[str, tuple[Record, Embedding]], vector: Vector) -> list[Memory]:
    """The closest first."""
    cosines = {key: float(embedding.cosines(vector)[0]) for key, (_, embedding) in found.items()}
    near = [
        found[key][0]
        for key in sorted(found, key=lambda key: (-cosines[key], key))
        if cosines[key] >= _NEAR_DUPLICATE_COSINE
    ]
    return [record for record in near if isinstance(record, Memory)]


async def update(
    library: Library, memory_id: str, fields: dict[str, Any], entity_refs: Sequence[str] | None
) -> Memory | None:
    """Returns the version that keeps the old state, or None if nothing differed."""

    async def work(uow: UnitOfWork) -> Memory | None:
        old = await lookup.require_live(uow.store, Memory, memory_id, "memory_id")
        return await uow.revise_if_different(old, evolve(old, **fields), await entities.resolve_given(uow, entity_refs))

    return await library.write(work)
