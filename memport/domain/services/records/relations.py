"""Relations between entities. In a project, two entities have at most one of a type in each direction."""

from collections.abc import Mapping, Sequence

from attrs import evolve, frozen

from memport.domain.model import attributes as attribute_text
from memport.domain.model.merges import edges, notes
from memport.domain.model.records import DESCRIBED_IN
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects import markers
from memport.ports import Entity, OneOf, Relation


@frozen
class SavedRelation:
    relation: Relation
    is_new: bool


async def put_relation(
    uow: UnitOfWork, from_id: str, to_id: str, relation_type: str, attributes: str | None
) -> SavedRelation:
    """With no attributes given, a repeat keeps the old ones."""
    ends = [OneOf("from_id", [from_id]), OneOf("to_id", [to_id]), OneOf("relation_type", [relation_type])]
    existing = [one for one in await uow.store.graph.relations.find(ends) if one.project == uow.scope.home]
    relation = (
        existing[0]
        if existing
        else Relation(from_id=from_id, to_id=to_id, relation_type=relation_type, **uow.stamp(Relation.kind))
    )
    relation = evolve(relation, attributes=attributes or relation.attributes, archived=False, updated_at=uow.now)
    uow.batch.put(relation)
    return SavedRelation(relation, not existing)


def move_ends(uow: UnitOfWork, relations: Sequence[Relation], ends: Mapping[str, tuple[str, str]]) -> None:
    """`ends` has the new ones by id, and `relations` all at the old ends and the new."""
    identities = {one.id: one.identity for one in relations}
    for relation in edges.with_ends(relations, ends):
        if relation.identity != identities[relation.id]:
            # Deleted and put again under its id, so that what a peer did to it meanwhile still finds it.
            uow.batch.delete(relation.id)
        uow.batch.put(relation)


async def show_in(uow: UnitOfWork, entity: Entity, projects: set[str | None], why: str = attribute_text.NONE) -> None:
    """Makes these projects see it, though none of their records need mention it. `why` is the loop's attributes."""
    if not (others := projects - {entity.project}):
        return
    stored = await uow.store.graph.relations.find([OneOf("from_id", [entity.id])])
    relations = ({one.id: one for one in stored} | uow.batch.relations).values()
    loops = {one.project: one for one in relations if (one.from_id, one.relation_type) == (entity.id, DESCRIBED_IN)}
    for project in sorted(others, key=str):
        if (loop := loops.get(project)) is None:
            markers.note_description(uow, entity.id, project, why)
        elif loop.attributes != why and loop.attributes in (notes.THROUGH_MERGE, notes.UNMERGED):
            uow.batch.put(evolve(loop, attributes=why, updated_at=uow.now))
