"""Reads an entity with all that its merges left."""

from memport.domain.model.merges.family import Family
from memport.domain.services.reading import lookup
from memport.domain.services.reading.tables import relations_of
from memport.ports import Entity, LibraryStore


async def family_of(store: LibraryStore, entity: Entity) -> Family:
    versions = await lookup.linking_to(store, Entity.kind, "version_of", [entity.id])
    return Family(entity, versions, await relations_of(store, [entity.id], with_traces=True))
