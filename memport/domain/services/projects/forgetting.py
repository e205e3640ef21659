"""Deletes a project for good. The entities that others use stay, without what it wrote about them."""

from collections import defaultdict
from collections.abc import Sequence

from attrs import Factory, define, evolve

from memport.domain.model.lineages.lineage import Item
from memport.domain.model.merges import notes
from memport.domain.model.records import DESCRIBED_IN, MENTIONING_KINDS
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects import descriptions, moving, stops
from memport.domain.services.reading.scopes import users_of
from memport.domain.services.reading.tables import mentioned_ids, of_kind, relations_of
from memport.ports import RECORD_TYPES, Entity, OneOf, Record, Relation


@define
class Forgotten:
    # Versions and parts are not listed.
    items: list[Item]
    # Entities that it had named or described, and that others use.
    shared: list[Entity] = Factory(list)
    # Those of them that still say something which it may have written.
    doubtful: list[Entity] = Factory(list)


async def forget(uow: UnitOfWork, project: str) -> Forgotten:
    store = uow.store
    own = await moving.items_of(store, project)
    result = Forgotten([one for one in own if not isinstance(one, Entity)])
    mentioning = [one.id for one in own if one.kind in MENTIONING_KINDS]
    ids = {one.id for one in own if isinstance(one, Entity)}
    ids.update(await mentioned_ids(store, *mentioning) if mentioning else ())
    ids.update(end for one in own if isinstance(one, Relation) for end in (one.from_id, one.to_id))
    relations = await relations_of(store, sorted(ids), with_traces=True) if ids else []
    uses = await users_of(store, ids)
    loops: dict[str, list[Relation]] = defaultdict(list)
    versions = defaultdict(list)
    for relation in relations:
        loops[relation.from_id] += [relation] if relation.relation_type == DESCRIBED_IN else []
    for version in await store.entities.find([OneOf("version_of", sorted(ids))]):
        versions[version.version_of].append(version)
    keeper_ids = {one.from_id for one in own if isinstance(one, Relation) and notes.is_note(one)}
    names = {one.name_keys[0] for one in own if isinstance(one, Entity)}
    for entity in await store.entities.get(sorted(ids)):
        others = [one.project for one in uses[entity.id] if one.project != project]
        is_its_own = entity.project == project or not (descriptions.statements_of(entity) or versions[entity.id])
        if is_its_own and not others:
            result.items.append(entity)
        elif project in {one.project for one in (entity, *versions[entity.id])} | {
            one.project for one in loops[entity.id]
        }:
            home = others[0] if entity.project == project else entity.project
            _keep(uow, project, home, entity, versions[entity.id], loops[entity.id], result)
        if entity.project is None and entity.id in keeper_ids:
            # No loop says who described an entity for everywhere. These versions date from a merge that was undone.
            former = names.difference(entity.name_keys)
            uow.batch.delete(*(one.id for one in versions[entity.id] if former.intersection(one.name_keys)))
    await _delete(uow, result.items)
    await stops.forget(uow, project)
    return result


def _keep(
    uow: UnitOfWork,
    project: str,
    home: str | None,
    entity: Entity,
    versions: Sequence[Entity],
    loops: Sequence[Relation],
    result: Forgotten,
) -> None:
    origins = descriptions.origins(entity, versions, loops)
    written = {statement for statement, writers in origins.items() if writers == {project}}
    kept = descriptions.without(entity, written, versions) if written else entity
    if (new := evolve(kept, project=home)) != entity:
        uow.replace(uow.note(entity), evolve(new, updated_at=entity.updated_at if kept == entity else uow.now))
    for version in versions:
        if written & {("alias", version.name), *descriptions.statements_of(version)}:
            uow.batch.delete(version.id)
        elif version.project == project:
            uow.batch.put(evolve(version, project=home))
    result.shared.append(new)
    if any(project in origins[statement] for statement in descriptions.statements_of(new)):
        result.doubtful.append(new)


async def _delete(uow: UnitOfWork, items: Sequence[Item]) -> None:
    ids = {one.id for one in items}
    along: list[Record] = []
    for kind, record_type in RECORD_TYPES.items():
        for field in filter(None, ["version_of", record_type.whole_field]):
            if own := of_kind(ids, kind):
                along += await uow.store.records(kind).find([OneOf(field, own)])
    for record in (*items, *along):
        if isinstance(record, Record):
            uow.note(record)
    uow.with_project = ids | {one.id for one in along}
    uow.batch.delete(*uow.with_project)
