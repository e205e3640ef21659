"""Saving and correcting memories."""

import asyncio
from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from memport.domain.services.library import Library
from memport.domain.services.records import entities, lookup
from memport.domain.services.records.lookup import Saved
from memport.domain.services.search import duplicates
from memport.domain.services.unit_of_work import UnitOfWork
from memport.ports import Episode, Memory

_NAMED_DUPLICATES = 3


@frozen
class SavedMemory:
    memory: Memory
    # The closest first. They never keep a memory from being saved.
    near_duplicates: Sequence[Memory]


async def save(
    library: Library, fields: dict[str, Any], entity_refs: Sequence[str] = (), supersedes: str | None = None
) -> SavedMemory:
    async def work(uow: UnitOfWork) -> Memory:
        if episode_id := fields.get("source_episode_id"):
            uow.note(await lookup.require(uow.store, Episode, episode_id, "source_episode_id"))
        memory = Memory(**uow.stamp("memory") | fields)
        if supersedes:
            old = uow.note(await lookup.require_live(uow.store, Memory, supersedes, "supersedes"))
            uow.mark(old, archived=True, superseded_by=memory.id)
        uow.link(memory.id, await entities.resolve(uow, entity_refs))
        return uow.add(memory)

    content = fields["content"]
    # Look-alikes are found by their words, so that can run while the text is embedded.
    (vector,), look_alikes = await asyncio.gather(
        library.ports.embedder.embed_passages([content]), duplicates.look_alikes(library, content)
    )
    saved = await library.write(work, {content: vector})
    near = duplicates.nearest(look_alikes, vector)
    current = [one for one in near if one.id != supersedes and not one.is_expired(saved.created_at)]
    return SavedMemory(saved, current[:_NAMED_DUPLICATES])


async def update(
    library: Library, memory_id: str, fields: dict[str, Any], entity_refs: Sequence[str] | None = None
) -> Saved[Memory]:
    async def work(uow: UnitOfWork) -> Saved[Memory]:
        old = await lookup.require_live(uow.store, Memory, memory_id, "memory_id")
        new = evolve(old, **fields)
        return Saved(new, await uow.revise_if_different(old, new, await entities.resolve_given(uow, entity_refs)))

    return await library.write(work)
