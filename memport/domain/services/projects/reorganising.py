"""What a person does to projects. Each is one commit, and keeps a copy of the library as it was."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from attrs import frozen

from memport.domain.model.errors import InvalidInput
from memport.domain.model.lineages.lineage import Item
from memport.domain.services.library.library import Library
from memport.domain.services.library.safety_copies import safety_copy
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.library.writer import Work
from memport.domain.services.projects import forgetting, markers, moving
from memport.domain.services.projects.forgetting import Forgotten
from memport.domain.services.projects.moving import Moved
from memport.domain.services.reading import lookup
from memport.domain.services.reading.snapshots import read_whole
from memport.domain.services.reading.tables import items_by_id, of_kind
from memport.ports import Memory, OneOf, Record
from memport.ports.progress import Progress, no_progress

T = TypeVar("T")


@frozen
class Done(Generic[T]):
    result: T
    # None if nothing was changed.
    safety_copy: str | None


@frozen
class Renamed:
    moved: Moved
    is_merge: bool


@frozen
class Reorganiser:
    _library: Library
    _dry_run: bool = False
    _progress: Progress = no_progress

    async def move(self, ids: Sequence[str], project: str | None) -> Done[Moved]:
        return await self._write("move", lambda uow: move_records(uow, ids, project))

    async def move_all(self, source: str | None, project: str | None) -> Done[Moved]:
        """The source keeps its former names, since its checkouts go on saving there."""

        async def work(uow: UnitOfWork) -> Moved:
            items = await moving.items_of(uow.store, source)
            items = [one for one in items if markers.is_dismissal(one) or not markers.is_marker(one)]
            return await _move(uow, items, project, merges=True)

        return await self._write("move", work)

    async def rename(self, old: str, new: str) -> Done[Renamed]:
        async def work(uow: UnitOfWork) -> Renamed:
            is_merge = not all(map(markers.is_marker, await moving.items_of(uow.store, new)))
            earlier = (await markers.renamings(uow.store, [new])).get(new)
            moved = await _move(uow, await moving.items_of(uow.store, old), new, merges=True)
            # A name that was only given by mistake can be another repository's, whose checkouts must not follow.
            if not (earlier and earlier.project == old and earlier.is_chosen and not earlier.is_merge):
                markers.note_renaming(uow, old, new, is_chosen=True, is_merge=is_merge)
            return Renamed(moved, is_merge)

        return await self._write("rename", work)

    async def forget(self, project: str) -> Done[Forgotten]:
        return await self._write("forget", lambda uow: forgetting.forget(uow, project))

    async def _write(self, reason: str, change: Work[T]) -> Done[T]:
        library = self._library

        async def work(uow: UnitOfWork) -> Done[T]:
            uow.is_dry_run = self._dry_run
            result = await change(uow)
            if not (self._dry_run or uow.batch.is_empty):
                stored = await read_whole(uow.store, library.id, uow.now, lineages=True, progress=self._progress)
                await copy.save(stored, f"project-{reason}")
            return Done(result, copy.place)

        with safety_copy(library.ports.safety_copies) as copy:
            return await library.write(work)


async def move_records(uow: UnitOfWork, ids: Sequence[str], project: str | None) -> Moved:
    """The memories that they superseded go along, as their history."""
    found = await items_by_id(uow.store, set(ids))
    for key in ids:
        item = found.get(key) or await lookup.require_any(uow.store, key, "ID")
        if isinstance(item, Record) and item.version_of:
            raise InvalidInput(f"{key} is an earlier version. Name its record, {item.version_of}.", field="ID")
    newer = of_kind(found, Memory.kind)
    while newer:
        older = await uow.store.memories.find([OneOf("superseded_by", newer), OneOf("version_of", [None])])
        along = [one for one in older if one.id not in found and one.project == found[str(one.superseded_by)].project]
        found |= {one.id: one for one in along}
        newer = [one.id for one in along]
    return await _move(uow, list(found.values()), project)


async def _move(uow: UnitOfWork, items: Sequence[Item], project: str | None, *, merges: bool = False) -> Moved:
    for item in items:
        if isinstance(item, Record):
            uow.note(item)
    moved = await moving.move(uow, items, project, merges=merges)
    if project and moved.items and await markers.renamings(uow.store, [project]):
        markers.take_back(uow, project)
    return moved
