"""Episodes: what happened, and when."""

from collections.abc import Sequence

from memport.domain.services.conditions import dated, one_of
from memport.domain.services.library import Library
from memport.domain.services.records import entities
from memport.domain.services.unit_of_work import UnitOfWork
from memport.ports import Episode
from memport.ports.filters import LIVE


async def save(
    library: Library, *, title: str, content: str, source: str, occurred_at: str | None, entity_refs: Sequence[str]
) -> Episode:
    async def work(uow: UnitOfWork) -> Episode:
        episode = Episode(
            title=title, content=content, source=source, occurred_at=occurred_at or uow.now, **uow.stamp("episode")
        )
        uow.link(episode.id, await entities.resolve(uow, entity_refs))
        return uow.add(episode)

    return await library.write(work)


async def newest(
    library: Library, *, since: str | None, until: str | None, source: str | None, limit: int, offset: int
) -> Sequence[Episode]:
    where = [LIVE, *dated("occurred_at", since, until), *one_of("source", source)]
    return await (await library.store()).episodes.find(where, newest="occurred_at", limit=limit, offset=offset)
