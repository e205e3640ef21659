"""Changes a record of any kind, and deletes a record's earlier versions."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from memport.domain.model.errors import InvalidInput
from memport.domain.services.library import Library
from memport.domain.services.records import adrs, entities, history, lookup, memories
from memport.domain.services.records.lookup import Saved
from memport.domain.services.tidying.secrets import versions_of
from memport.domain.services.unit_of_work import UnitOfWork
from memport.ports import Adr, Entity, Memory, Record


async def edit(
    library: Library, record: Record, fields: dict[str, Any], entity_refs: Sequence[str] | None
) -> Saved[Any]:
    if isinstance(record, Memory):
        return await memories.update(library, record.id, fields, entity_refs)
    if isinstance(record, Adr):
        return await adrs.update(library, record.id, fields, None, entity_refs)

    async def work(uow: UnitOfWork) -> Saved[Any]:
        uow.name_argument = "aliases" if isinstance(record, Entity) else "name"
        old = await lookup.require_live(uow.store, type(record), record.id, "id")
        new = evolve(old, **fields)
        return Saved(new, await uow.revise_if_different(old, new, await entities.resolve_given(uow, entity_refs)))

    return await library.write(work)


async def delete_versions(library: Library, reference: str) -> int:
    """The record itself stays. Returns how many it had."""
    record = (await history.details([library], reference)).record
    if current := getattr(record, "version_of", None):
        raise InvalidInput(f"{record.id} is itself a version. Name its record, {current}.", field="id")

    async def work(uow: UnitOfWork) -> int:
        versions = await versions_of(uow.store, record)
        uow.batch.delete(*(version.id for version in versions))
        return len(versions)

    return await library.write(work)
