"""Takes a consistent snapshot of a library, whole or in part."""

from typing import Any

from attrs import evolve

from memport.domain.model.merges.notes import is_trace
from memport.domain.model.projects import EVERYWHERE
from memport.domain.model.snapshot import ExportScope, Snapshot
from memport.domain.services.library.library import Library
from memport.domain.services.projects.markers import is_marker
from memport.domain.services.reading import lookup
from memport.domain.services.reading.consistent_reading import read_consistent
from memport.ports import Entity, Memory, Record
from memport.ports.progress import Progress, no_progress


async def export(library: Library, scope: ExportScope | None = None, progress: Progress = no_progress) -> Snapshot:
    store = await library.store()
    snapshot, _ = await read_consistent(store, library.id, library.ports.clock.now(), progress=progress)
    if scope is None or scope == ExportScope():
        return snapshot
    if scope.project:
        snapshot = of_project(snapshot, None if scope.project == EVERYWHERE else scope.project)
        # A stop names another project.
        records = [evolve(one, stopped_in=()) if one.stopped_in else one for one in snapshot.records]
        snapshot = evolve(snapshot, records=records, scope=scope)
        if scope == ExportScope(project=scope.project):
            return snapshot
    entity_ids = [
        one.id
        for reference in scope.entity_ids
        for one in await lookup.find_entities(store, reference, "entity_ids", library.scope)
    ]
    return _part(snapshot, evolve(scope, entity_ids=tuple(entity_ids)))


def of_project(whole: Snapshot, project: str | None) -> Snapshot:
    """Nothing of another's. An entity that it uses, and that is at home elsewhere, comes as a bare name."""
    ids = {one.id for one in whole.records if one.project == project and not one.version_of}
    ids |= {one.id for one in whole.records if one.version_of in ids and one.project == project}
    mentions = [one for one in whole.mentions if one.record_id in ids]
    relations = [one for one in whole.relations if one.project == project]
    named = {one.entity_id for one in mentions}
    named |= {end for one in relations if not is_trace(one) for end in (one.from_id, one.to_id)}
    # What a merge left brings no name along.
    relations = [one for one in relations if all(end in ids or end in named for end in (one.from_id, one.to_id))]
    records = [
        _without_links_outside(one, ids) if one.id in ids else _bare(one, project)
        for one in whole.records
        if one.id in ids or one.id in named
    ]
    return evolve(
        whole,
        records=records,
        mentions=mentions,
        relations=relations,
        embeddings={key: one for key, one in whole.embeddings.items() if key in ids},
        last_adr_number=0 if project else whole.last_adr_number,
    )


def without_markers(snapshot: Snapshot) -> Snapshot:
    """For people, and for programs that would take them for entities."""
    return evolve(snapshot, records=[one for one in snapshot.records if not is_marker(one)])


def _bare(entity: Record, project: str | None) -> Entity:
    assert isinstance(entity, Entity)
    born = entity.created_at
    return Entity(
        id=entity.id, name=entity.name, archived=entity.archived, project=project, created_at=born, updated_at=born
    )


def _part(whole: Snapshot, scope: ExportScope) -> Snapshot:
    about = set(scope.entity_ids)
    mentioning = about | {mention.record_id for mention in whole.mentions if mention.entity_id in about}

    def wanted(record: Record) -> bool:
        if scope.memory_types and not (isinstance(record, Memory) and record.memory_type in scope.memory_types):
            return False
        return record.updated_at >= (scope.since or "") and (not about or record.id in mentioning)

    ids = about | {record.id for record in whole.records if record.owner_id is None and wanted(record)}
    ids |= {record.id for record in whole.records if record.version_of in ids or record.whole_id in ids}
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
