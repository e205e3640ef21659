"""Changes a record of any kind."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading import lookup
from memport.domain.services.reading.lookup import Saved
from memport.domain.services.records import adrs, entities, memories, skills
from memport.ports import Record, Skill


async def edit(
    library: Library, record: Record, fields: dict[str, Any], entity_refs: Sequence[str] | None
) -> Saved[Any]:
    match record.kind:
        case "memory":
            return await memories.update(library, record.id, fields, entity_refs)
        case "adr":
            return await adrs.update(library, record.id, fields, None, entity_refs)
        case "entity":
            return await entities.update(library, record.id, fields)
    fields, entity_refs = await library.admit_with_mentions(fields, entity_refs)

    async def work(uow: UnitOfWork) -> Saved[Record]:
        uow.name_argument = "name"
        old = await lookup.require_live(uow.store, type(record), record.id, "id")
        new = skills.revised(library, old, fields) if isinstance(old, Skill) else evolve(old, **fields)
        return await entities.revise_with_mentions(uow, old, new, entity_refs)

    return await library.write(work)
