"""Finds what an earlier release left in everywhere that may be of some project, and puts it there."""

from collections.abc import Iterable, Mapping, Sequence

from attrs import Factory, define

from memport.domain.model import provenance
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects.earlier_imports import is_unsorted, read_for_rehoming
from memport.domain.services.projects.rehoming import Rehoming, was_moved
from memport.domain.services.reading.entries import read_lineages
from memport.domain.services.reading.tables import pages
from memport.domain.services.transfer.adopting import is_loose, loose_among
from memport.domain.services.transfer.destinations import Moves
from memport.ports import Adr, Episode, Memory, OneOf, Record, Skill


@define
class Leftovers:
    # Whether any names its files.
    has_unsorted: bool = False
    conversation_ids: set[str] = Factory(set)
    has_loose: bool = False

    def add(self, records: Iterable[Record]) -> "Leftovers":
        for record in (one for one in records if not (one.project or one.owner_id)):
            self.has_unsorted |= is_unsorted(record)
            self.has_loose |= is_loose(record)
            if record.is_conversation and not ((known := provenance.of(record)) and known.placed_in):
                self.conversation_ids.add(record.id)
        return self


async def find(library: Library) -> Leftovers:
    """It reads every record, so it is for once."""
    store, found = await library.store(), Leftovers()
    for kind in (Memory.kind, Episode.kind, Skill.kind, Adr.kind):
        async for page in pages(store.records(kind)):
            found.add(page)
    return found


async def loose_records(library: Library) -> list[Record]:
    store = await library.store()
    found = [
        one for kind in (Adr.kind, Skill.kind) for one in await store.records(kind).find([OneOf("project", [None])])
    ]
    return list(filter(is_loose, found))


def from_files(loose: Sequence[Record], read: Sequence[Record]) -> list[str]:
    return [one.id for one in loose_among(loose, read, Moves())]


async def place(library: Library, homes: Mapping[str, str]) -> None:
    """Gives these ids their projects, unless they have one by now, or the user has put them in everywhere."""

    async def work(uow: UnitOfWork) -> None:
        rehoming = Rehoming(uow, await read_for_rehoming(uow))
        lineages = await read_lineages(uow.store, homes)
        for key, project in homes.items():
            record = uow.stored.get(key)
            if record and not (record.project or (key in lineages and was_moved(lineages[key]))):
                rehoming.move(record, project)
        rehoming.finish()

    if homes:
        await library.expecting({}).write(work)
