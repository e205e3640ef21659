"""Changes a record of any kind."""

from collections.abc import Sequence
from typing import Any

from memport.domain.services.library.library import Library
from memport.domain.services.reading.lookup import Saved
from memport.domain.services.records import adrs, entities, episodes, memories, skills
from memport.ports import Record


async def edit(
    library: Library, record: Record, fields: dict[str, Any], entity_refs: Sequence[str] | None
) -> Saved[Any]:
    match record.kind:
        case "memory":
            return await memories.update(library, record.id, fields, entity_refs)
        case "adr":
            return await adrs.update(library, record.id, fields, None, entity_refs)
        case "episode":
            return await episodes.update(library, record.id, fields, entity_refs)
        case "skill":
            return await skills.update(library, record.id, fields, entity_refs)
    return await entities.update(library, record.id, fields)
