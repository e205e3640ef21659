"""Episodes: what happened, and when."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading.conditions import dated, no_parts, one_of
from memport.domain.services.reading.scopes import in_scope
from memport.domain.services.records import entities, repeated_saves
from memport.domain.services.search.abridging import abridged
from memport.ports import Episode
from memport.ports.filters import LIVE

_LISTED_TURNS = 20


async def save(library: Library, fields: dict[str, Any], entity_refs: Sequence[str]) -> Episode:
    fields, entity_refs = await library.admit_with_mentions(fields, entity_refs)

    def drafted(uow: UnitOfWork) -> Episode:
        defaults: dict[str, Any] = {"occurred_at": uow.now}
        return Episode(**uow.draft() | defaults | fields)

    async def earlier(uow: UnitOfWork) -> Episode | None:
        new = drafted(uow)
        for old in await repeated_saves.saying_the_same(library, uow, new):
            dated = evolve(new, occurred_at=fields.get("occurred_at", old.created_at))
            is_repeat = repeated_saves.is_recent(uow, old, old.created_at) and repeated_saves.is_same(old, dated)
            if is_repeat and await repeated_saves.mentions_all(uow, old, entity_refs):
                return old
        return None

    async def work(uow: UnitOfWork) -> Episode:
        episode = evolve(drafted(uow), id=uow.new_id(Episode.kind))
        uow.link(episode.id, await entities.resolve(uow, entity_refs))
        return uow.add(episode)

    return await repeated_saves.save_once(library, fields, work, earlier)


async def newest(
    library: Library, *, since: str | None, until: str | None, source: str | None, limit: int, offset: int
) -> Sequence[Episode]:
    where = [LIVE, *no_parts(Episode.kind), *dated("occurred_at", since, until), *one_of("source", source)]
    where = await library.spellings.widened(Episode.kind, where)
    found = await (await library.store()).episodes.find(
        [*where, *in_scope(library.scope)], newest="occurred_at", limit=limit, offset=offset
    )
    return [await abridged(library, one, _LISTED_TURNS) for one in found]
