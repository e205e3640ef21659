"""What a project sees, as the store tells it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import TypeVar

from memport.domain.model.errors import InvalidInput
from memport.domain.model.merges.notes import is_trace
from memport.domain.model.projects import ProjectScope, listed
from memport.domain.model.records import DESCRIBED_IN, MENTIONING_KINDS
from memport.domain.services.reading.tables import records_by_id, relations_of
from memport.ports import Condition, Entity, LibraryStore, Mentions, OneOf, Record, Relation
from memport.ports.filters import LIVE

R = TypeVar("R", bound=Record)


def in_scope(scope: ProjectScope) -> list[Condition]:
    return [OneOf("project", scope.reads)] if scope.reads else []


def shows_its_ends(relation: Relation) -> bool:
    return not relation.archived or (relation.relation_type == DESCRIBED_IN and not is_trace(relation))


async def sees(store: LibraryStore, scope: ProjectScope, entity: Entity) -> bool:
    """Whether the entity was first named in the scope, or is mentioned or related there."""
    if scope.includes(entity.project):
        return True
    for kind in MENTIONING_KINDS:
        if await store.records(kind).find([Mentions(entity.id), LIVE, *in_scope(scope)], limit=1):
            return True
    return any(scope.includes(one.project) and shows_its_ends(one) for one in await relations_of(store, [entity.id]))


async def users_of(store: LibraryStore, entity_ids: Collection[str]) -> defaultdict[str, list[Record | Relation]]:
    """By entity, all that mention, relate or describe it: the live ones first, and of those the earliest."""
    ids, users = sorted(entity_ids), defaultdict[str, list[Record | Relation]](list)
    mentions = await store.graph.mentions(ids) if ids else []
    records = {one.id: one for one in await records_by_id(store, {mention.record_id for mention in mentions})}
    for mention in mentions:
        users[mention.entity_id] += [records[mention.record_id]] if mention.record_id in records else []
    for relation in await relations_of(store, ids) if ids else ():
        for end in {relation.from_id, relation.to_id}:
            users[end].append(relation)
    for own in users.values():
        own.sort(key=lambda one: (one.archived, one.created_at, one.id))
    return users


def shows(user: Record | Relation) -> bool:
    """Whether its project sees the entities that it uses."""
    return shows_its_ends(user) if isinstance(user, Relation) else not user.archived


async def related_ids(store: LibraryStore, scope: ProjectScope) -> frozenset[str]:
    relations = filter(shows_its_ends, await store.graph.relations.find(in_scope(scope)))
    return frozenset(end for relation in relations for end in (relation.from_id, relation.to_id))


async def mentioned_ids(store: LibraryStore, scope: ProjectScope) -> frozenset[str]:
    """As `SearchIndex.mentioned`, which is far quicker."""
    others = [one.id for one in await store.entities.find([LIVE]) if not scope.includes(one.project)]
    mentions = await store.graph.mentions(others) if others else []
    records = await records_by_id(store, {mention.record_id for mention in mentions})
    own = {record.id for record in records if not record.archived and scope.includes(record.project)}
    return frozenset(mention.entity_id for mention in mentions if mention.record_id in own)


async def unshadowed_skill_ids(store: LibraryStore, scope: ProjectScope) -> frozenset[str] | None:
    """The skills that win their names. None if all do."""
    skills = sorted(await store.skills.find([LIVE, *in_scope(scope)]), key=lambda one: scope.reads.index(one.project))
    winners = {skill.name: skill.id for skill in reversed(skills)}
    return frozenset(winners.values()) if len(winners) < len(skills) else None


def meant(scope: ProjectScope, namesakes: Sequence[R], field: str) -> R | None:
    """Which of the holders of a skill's name or an ADR's number it means."""
    for project in scope.reads or (None,):
        if own := [record for record in namesakes if record.project == project]:
            return own[0]
    if scope.reads or not namesakes:
        return None
    if len(projects := {str(record.project) for record in namesakes}) > 1:
        raise InvalidInput(
            f"is found in more than one project: {listed(projects)}. Name the project, or give the record's id.",
            code="ambiguous_project",
            field=field,
            projects=sorted(projects),
        )
    return namesakes[0]
