"""Skills: one live skill per name, with its earlier versions."""

from collections.abc import Sequence

from attrs import evolve

from memport.domain.model.errors import NotFound, quoted
from memport.domain.services.conditions import one_of, tagged
from memport.domain.services.library import Library
from memport.domain.services.records import entities
from memport.domain.services.unit_of_work import UnitOfWork
from memport.ports import LibraryStore, OneOf, Skill
from memport.ports.filters import LIVE


async def live_named(store: LibraryStore, name: str) -> Skill | None:
    return next(iter(await store.skills.find([OneOf("name", [name]), LIVE])), None)


async def require_named(store: LibraryStore, name: str) -> Skill:
    skill = await live_named(store, name)
    if skill is None:
        raise NotFound(f"name: no active skill is called {quoted(name)}. list_skills shows the names.")
    return skill


async def save(
    library: Library,
    *,
    name: str,
    description: str,
    content: str,
    tags: tuple[str, ...],
    source: str,
    entity_refs: Sequence[str],
) -> tuple[str, Skill | None]:
    """Returns the skill's id and, if the name was in use, the version that it replaced."""

    async def work(uow: UnitOfWork) -> tuple[str, Skill | None]:
        entity_ids = await entities.resolve(uow, entity_refs)
        if old := await live_named(uow.store, name):
            new = evolve(old, description=description, content=content, tags=tags, source=source)
            return old.id, await uow.revise(old, new, entity_ids)
        skill = Skill(
            name=name, description=description, content=content, tags=tags, source=source, **uow.stamp("skill")
        )
        uow.link(skill.id, entity_ids)
        return uow.add(skill).id, None

    return await library.write(work)


async def newest(library: Library, *, tag: str | None, source: str | None, limit: int, offset: int) -> Sequence[Skill]:
    where = [LIVE, *tagged([tag]), *one_of("source", source)]
    return await (await library.store()).skills.find(where, newest="created_at", limit=limit, offset=offset)
