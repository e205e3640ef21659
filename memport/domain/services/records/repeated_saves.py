"""Tells a save that is sent again from a new one."""

from collections.abc import Sequence
from typing import TypeVar

from attrs import evolve

from memport.domain.model import times
from memport.domain.model.names import name_key
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.ports import Record

R = TypeVar("R", bound=Record)

_RETRY_NANOSECONDS = 10 * 60 * 10**9
# A library from before saves were matched can hold any number of copies.
_MOST_COMPARED = 200


async def saying_the_same(library: Library, uow: UnitOfWork, record: R) -> list[R]:
    """The live records with the same text, the latest changed first.

    The index is at the batch's revision or later. So a rival's save is either found here, or fails our commit.
    """
    index, model = library.ports.index, await library.ports.embedder.model()
    await index.catch_up(library.id, uow.store, model, [record.kind])
    segment = (await index.select(library.id, record.kind, uow.store, model, [[]])).segment
    ids = segment.ids(segment.newest(segment.rows_saying(record), "updated_at", _MOST_COMPARED))
    found: Sequence[R] = await uow.store.records(record.kind).get(ids) if ids else []
    return [uow.note(one) for one in found if not one.archived]


def is_recent(uow: UnitOfWork, stored: Record, moment: str) -> bool:
    """Whether this author saved it at that moment, under ten minutes ago. Replicas' clocks can differ either way."""
    age = times.to_nanoseconds(uow.now) - times.to_nanoseconds(moment)
    return stored.author == uow.author and abs(age) <= _RETRY_NANOSECONDS


def is_same(stored: Record, new: Record, *decided: str) -> bool:
    """Whether they differ only in what the library decides, which `decided` names more of."""
    return stored == evolve(
        new, **{name: getattr(stored, name) for name in ("id", "created_at", "updated_at", *decided)}
    )


async def mentions_all(uow: UnitOfWork, stored: Record, references: Sequence[str], *, only: bool = False) -> bool:
    """Whether it mentions the entities with these names or ids, and with `only` no other."""
    entities = await uow.store.entities.get([one.entity_id for one in await uow.store.graph.mentions([stored.id])])
    wanted, known = set(map(name_key, references)), [{one.id, *one.name_keys} for one in entities]
    return wanted <= set().union(*known) and not (only and any(wanted.isdisjoint(names) for names in known))
