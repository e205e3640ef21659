"""Gives records another project. That changes nothing that they say, so they keep their dates and get no version."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, TypeVar

from attrs import Factory, define, evolve

from memport.domain.model import attributes, invariants
from memport.domain.model.errors import InvalidInput
from memport.domain.model.lineages.lineage import Item
from memport.domain.model.records import MENTIONING_KINDS
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects import markers
from memport.domain.services.reading.conditions import no_parts
from memport.domain.services.reading.tables import item_tables, of_kind, records_by_id, relations_of
from memport.ports import RECORD_TYPES, Adr, Entity, LibraryStore, OneOf, Record, Relation, Skill

R = TypeVar("R", bound=Record)


@define
class Moved:
    # As they are now. Versions, and the entities that came along, are not listed.
    items: list[Item] = Factory(list)
    # ADRs whose number the project had given out, each with the number that it had.
    renumbered: list[tuple[Adr, int]] = Factory(list)
    # Skills that became a version of a later one of their name.
    displaced: list[Skill] = Factory(list)


async def items_of(store: LibraryStore, project: str | None) -> list[Item]:
    """All its records and relations, archived ones too, but no versions or parts."""
    found = [one for table in item_tables(store).values() for one in await table.find([OneOf("project", [project])])]
    return [one for one in found if isinstance(one, Relation) or not one.owner_id]


async def move(uow: UnitOfWork, items: Sequence[Item], project: str | None, *, merges: bool = False) -> Moved:
    """Versions go along, and so do bare names that only these records used.

    A skill whose name is taken there is refused. If it `merges`, the earlier becomes a version of the later instead.
    """
    leaving = [one for one in items if one.project != project]
    for item in leaving:
        if isinstance(item, Record) and item.whole_id:
            raise InvalidInput(f"{item.id} is a turn of {item.whole_id}, and goes where that goes. Move that one.")
    moved, uow.moves_whole_project = Moved(), merges
    records = {one.id: _placed(one, project) for one in leaving if isinstance(one, Record)}
    await _renumber(uow, [one for one in leaving if isinstance(one, Adr)], project, records, moved)
    if merges:
        await _keep_one_skill_per_name(uow, project, records, moved)
    followers = {one.id: evolve(one, project=project) for one in await _names_left_unused(uow, leaving)}
    uow.batch.put(*records.values(), *followers.values())
    await _move_versions(uow, records | followers)
    relations = await _move_relations(uow, [one for one in leaving if isinstance(one, Relation)], project)
    moved.items = [*records.values(), *relations]
    return moved


async def rename(uow: UnitOfWork, old: str, new: str, *, is_chosen: bool, until: str | None = None) -> Moved:
    """Moves all that was saved `until` then, and notes the new name for the checkouts that still have the old."""
    items = [one for one in await items_of(uow.store, old) if until is None or one.created_at <= until]
    moved = await move(uow, items, new, merges=True)
    if items:
        markers.note_renaming(uow, old, new, is_chosen=is_chosen)
    return moved


def _placed(record: R, project: str | None, **fields: Any) -> R:
    """Where it was stopped means nothing inside one project, whose peers must not learn the others' names."""
    return evolve(record, project=project, stopped_in=() if project else record.stopped_in, **fields)


async def _renumber(
    uow: UnitOfWork, adrs: Sequence[Adr], project: str | None, records: dict[str, Record], moved: Moved
) -> None:
    if not adrs:
        return
    taken = {one.number for one in await uow.store.adrs.find([OneOf("project", [project])]) if not one.version_of}
    last = max(await markers.last_adr_number(uow, project), *(one.number for one in adrs))
    highest: dict[str | None, int] = {}
    for adr in sorted(adrs, key=lambda one: (one.number, one.created_at, one.id)):
        highest[adr.project] = adr.number
        if adr.number in taken:
            last += 1
            records[adr.id] = renumbered = _placed(adr, project, number=last)
            moved.renumbered.append((renumbered, adr.number))
        taken.add(adr.number)
    if project is None:
        uow.batch.last_adr_number = last
    for source, number in highest.items():
        if await _keeps_records(uow.store, source, records):
            await markers.spend_adr_number(uow, source, number)


async def _keeps_records(store: LibraryStore, project: str | None, leaving: dict[str, Record]) -> bool:
    for kind in MENTIONING_KINDS:
        where = [OneOf("project", [project]), OneOf("version_of", [None]), *no_parts(kind)]
        found = await store.records(kind).find(where, limit=len(leaving) + 1)
        if any(one.id not in leaving for one in found):
            return True
    return False


async def _keep_one_skill_per_name(
    uow: UnitOfWork, project: str | None, records: dict[str, Record], moved: Moved
) -> None:
    arriving = {key: one for key, one in records.items() if isinstance(one, Skill)}
    there = {
        one.id: one
        for one in await uow.holders(Skill, [one.name for one in arriving.values()])
        if one.project == project
    }
    for rivals in invariants.name_clashes(there | arriving).values():
        *losers, winner = sorted(rivals, key=lambda one: (one.updated_at, one.id))
        for loser in losers:
            assert isinstance(loser, Skill)
            records[loser.id] = version = evolve(loser, archived=True, version_of=winner.id)
            moved.displaced.append(version)


async def _names_left_unused(uow: UnitOfWork, leaving: Sequence[Item]) -> list[Entity]:
    """A name can be confidential too, and must not stay behind in a project that has no use for it."""
    store, sources = uow.store, {one.id: one.project for one in leaving}
    users: dict[str, set[str | None]] = defaultdict(set)
    mentioning = [key for kind in MENTIONING_KINDS for key in of_kind(sources, kind)]
    for mention in await store.graph.mentions(mentioning) if mentioning else ():
        users[mention.entity_id].add(sources[mention.record_id])
    for relation in (one for one in leaving if isinstance(one, Relation)):
        users[relation.from_id].add(relation.project)
        users[relation.to_id].add(relation.project)
    entities = await store.entities.get(sorted(users.keys() - sources.keys()))
    names = {one.id: one for one in entities if one.is_bare_name and one.project in users[one.id]}
    if not names:
        return []
    mentions = [one for one in await store.graph.mentions(sorted(names)) if one.record_id not in sources]
    staying = {one.id: one for one in await records_by_id(store, {one.record_id for one in mentions})}
    used = {
        (one.entity_id, user.project)
        for one in mentions
        if (user := staying.get(one.record_id)) and not user.version_of
    }
    for relation in await relations_of(store, sorted(names)):
        if relation.id not in sources:
            used |= {(relation.from_id, relation.project), (relation.to_id, relation.project)}
    return [one for one in names.values() if (one.id, one.project) not in used]


async def _move_versions(uow: UnitOfWork, records: dict[str, Record]) -> None:
    for kind in RECORD_TYPES:
        ids = of_kind(records, kind)
        stored = await uow.store.records(kind).find([OneOf("version_of", ids)]) if ids else []
        for version in (*stored, *(one for one in uow.batch.records.values() if one.kind == kind)):
            if current := records.get(version.version_of or ""):
                number = {"number": current.number} if isinstance(current, Adr) else {}
                uow.batch.put(_placed(version, current.project, **number))


async def _move_relations(uow: UnitOfWork, relations: Sequence[Relation], project: str | None) -> list[Relation]:
    """One that the project has already becomes one with that."""
    if not relations:
        return []
    kept = {one.identity: one for one in await uow.store.graph.relations.find([OneOf("project", [project])])}
    arrived = []
    for relation in (evolve(one, project=project) for one in relations):
        if twin := kept.get(relation.identity):
            uow.batch.delete(relation.id)
            relation = joined(twin, relation)
        kept[relation.identity] = relation
        arrived.append(relation)
    uow.batch.put(*arrived)
    return arrived


def joined(twin: Relation, other: Relation) -> Relation:
    """One relation in the place of two. Where they disagree, the first stands."""
    both = attributes.load(other.attributes) | attributes.load(twin.attributes)
    return evolve(twin, attributes=attributes.encode(both), archived=twin.archived and other.archived)
