"""Saving and correcting memories."""

import asyncio
from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from memport.domain.model.errors import InvalidInput
from memport.domain.services.library import Library
from memport.domain.services.records import entities, lookup
from memport.domain.services.records.lookup import Saved
from memport.domain.services.search.replaceable import Replaceable, catch_up, replaceable
from memport.domain.services.unit_of_work import UnitOfWork
from memport.ports import Episode, Memory


@frozen
class SavedMemory:
    memory: Memory
    # The closest first. They never keep a memory from being saved.
    may_replace: Sequence[Replaceable]


async def save(
    library: Library, fields: dict[str, Any], entity_refs: Sequence[str] = (), supersedes: str | None = None
) -> SavedMemory:
    async def work(uow: UnitOfWork) -> Memory:
        if episode_id := fields.get("source_episode_id"):
            uow.note(await lookup.require(uow.store, Episode, episode_id, "source_episode_id"))
        memory = Memory(**uow.stamp("memory") | fields)
        if supersedes:
            await _supersede(uow, supersedes, memory.id)
        uow.link(memory.id, await entities.resolve(uow, entity_refs))
        return uow.add(memory)

    content = fields["content"]
    (vector,), _ = await asyncio.gather(library.ports.embedder.embed_passages([content]), catch_up(library))
    others = await replaceable(library, content, vector, library.ports.clock.now())
    saved = await library.write(work, {content: vector})
    # Whoever names what it supersedes needs no guess, unless the same is there again.
    named = [one for one in others if not supersedes or (one.is_near_duplicate and one.memory.id != supersedes)]
    return SavedMemory(saved, named)


async def _supersede(uow: UnitOfWork, old_id: str, new_id: str) -> None:
    old = uow.note(await lookup.require_live(uow.store, Memory, old_id, "supersedes"))
    uow.mark(old, archived=True, superseded_by=new_id)


async def update(
    library: Library,
    memory_id: str,
    fields: dict[str, Any],
    entity_refs: Sequence[str] | None = None,
    supersedes: str | None = None,
) -> Saved[Memory]:
    async def work(uow: UnitOfWork) -> Saved[Memory]:
        old = await lookup.require_live(uow.store, Memory, memory_id, "memory_id")
        new = evolve(old, **fields)
        if supersedes == memory_id:
            raise InvalidInput("names the memory itself. Give the id of the one that it replaces.", field="supersedes")
        if supersedes:
            await _supersede(uow, supersedes, memory_id)
        return Saved(new, await uow.revise_if_different(old, new, await entities.resolve_given(uow, entity_refs)))

    return await library.write(work)
