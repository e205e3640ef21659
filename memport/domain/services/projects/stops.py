"""A record for everywhere can be stopped in one project. There it is found by a search, and never given unasked."""

from collections.abc import Sequence

from attrs import evolve

from memport.domain.model.errors import InvalidInput
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects import markers
from memport.domain.services.reading import lookup
from memport.ports import RECORD_TYPES, LibraryStore, Overlaps, Record


async def present_names(store: LibraryStore, records: Sequence[Record]) -> dict[str, str]:
    """For each project in which one of them was stopped, its name now."""
    names = {name for record in records for name in record.stopped_in}
    renamings = await markers.renamings(store, names) if names else {}
    return {name: renamings[name].project if name in renamings else name for name in names}


async def stopped_here(library: Library, records: Sequence[Record]) -> list[Record]:
    home = library.scope.home
    if not (home and (stopped := [one for one in records if one.stopped_in])):
        return []
    names = await present_names(await library.store(), stopped)
    return [one for one in stopped if any(home in (name, names[name]) for name in one.stopped_in)]


async def set_stopped(library: Library, record_id: str, project: str, *, is_stopped: bool) -> Record:
    """That changes nothing that it says, so it keeps its date and gets no version."""

    async def work(uow: UnitOfWork) -> Record:
        record = await lookup.require_any(uow.store, record_id, "id")
        if not isinstance(record, Record) or (is_stopped and record.project):
            raise InvalidInput("must name a record for everywhere. Move or archive any other.", field="id")
        lookup.refuse_archived(record, "id")
        names = await present_names(uow.store, [uow.note(record)])
        others = {name for name in record.stopped_in if project not in (name, names[name])}
        changed = evolve(record, stopped_in=tuple(sorted(others | {project} if is_stopped else others)))
        if changed != record:
            uow.batch.put(changed)
        return changed

    return await library.write(work)


async def stopped_in(store: LibraryStore, names: Sequence[str]) -> list[Record]:
    return [one for kind in RECORD_TYPES for one in await store.records(kind).find([Overlaps("stopped_in", names)])]


async def forget(uow: UnitOfWork, project: str) -> None:
    """A project that is forgotten leaves its name on no record."""
    names = [project, *await markers.former_names(uow.store, project)]
    for stored in await stopped_in(uow.store, names):
        # What is both deleted and put stays.
        if stored.id not in uow.batch.deleted:
            record = uow.batch.records.get(stored.id, stored)
            uow.batch.put(evolve(record, stopped_in=tuple(one for one in record.stopped_in if one not in names)))
