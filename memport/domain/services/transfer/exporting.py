"""Takes a consistent snapshot of a library, whole or in part."""

from typing import Any

from attrs import evolve

from memport.domain.model.snapshot import ExportScope, Snapshot
from memport.domain.services.library.library import Library
from memport.domain.services.reading import lookup
from memport.domain.services.reading.consistent_reading import read_consistent
from memport.ports import Memory, Record
from memport.ports.progress import Progress, no_progress


async def export(library: Library, scope: ExportScope | None = None, progress: Progress = no_progress) -> Snapshot:
    store = await library.store()
    snapshot, _ = await read_consistent(store, library.id, library.ports.clock.now(), progress=progress)
    if scope is None or scope == ExportScope():
        return snapshot
    entity_ids = [
        one.id for reference in scope.entity_ids for one in await lookup.find_entities(store, reference, "entity_ids")
    ]
    return _part(snapshot, evolve(scope, entity_ids=tuple(entity_ids)))


def _part(whole: Snapshot, scope: ExportScope) -> Snapshot:
    about = set(scope.entity_ids)
    mentioning = about | {mention.record_id for mention in whole.mentions if mention.entity_id in about}

    def wanted(record: Record) -> bool:
        if scope.memory_types and not (isinstance(record, Memory) and record.memory_type in scope.memory_types):
            return False
        return record.updated_at >= (scope.since or "") and (not about or record.id in mentioning)

    ids = about | {record.id for record in whole.records if record.version_of is None and wanted(record)}
    ids |= {record.id for record in whole.records if record.version_of in ids}
    mentions = [mention for mention in whole.mentions if mention.record_id in ids]
    ids |= {mention.entity_id for mention in mentions}
    if not scope.memory_types:
        for relation in whole.relations:
            ends = {relation.from_id, relation.to_id}
            if relation.updated_at >= (scope.since or "") and (not about or ends & about):
                ids |= ends
    return evolve(
        whole,
        records=[_without_links_outside(record, ids) for record in whole.records if record.id in ids],
        mentions=mentions,
        relations=[one for one in whole.relations if one.from_id in ids and one.to_id in ids],
        scope=scope,
    )


def _without_links_outside(record: Record, ids: set[str]) -> Record:
    cut: dict[str, Any] = {field: None for field in record.all_links() if getattr(record, field) not in ids}
    return evolve(record, **cut)
