"""Merges duplicates into an entity, and notes whose each edge and statement was."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from attrs import evolve

from memport.domain.model.merges import descriptions, notes
from memport.domain.model.merges.family import Family
from memport.domain.model.merges.notes import Mentioned, Note
from memport.domain.model.records import DESCRIBED_IN, MENTIONING_KINDS
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading import lookup
from memport.domain.services.reading.entries import read_lineages
from memport.domain.services.reading.families import family_of
from memport.domain.services.reading.tables import of_kind, records_by_id
from memport.domain.services.records.relations import move_ends, show_in
from memport.ports import Entity, LibraryStore, Mention, Record, Relation

# By project, and then by record.
_Mentions = defaultdict[str | None, dict[str, Mentioned]]


async def mentioners_of(store: LibraryStore, entity_id: str) -> list[Record]:
    """Versions and archived records too."""
    return await records_by_id(store, {one.record_id for one in await store.graph.mentions([entity_id])})


async def absorb(
    uow: UnitOfWork, keeper: Entity, duplicates: Sequence[Entity], seen_in: Collection[str | None] = ()
) -> None:
    """Moves the duplicates' edges to the keeper, and makes them versions of it.

    `keeper` is as it would be without them. The projects that saw them, and those of `seen_in`, see it.
    """
    if not duplicates:
        return
    family = await family_of(uow.store, keeper)
    mentioners = await mentioners_of(uow.store, keeper.id)
    own_ids = {one.id for one in mentioners if _is_own_mention(family, one)}
    ids, relations = {one.id for one in duplicates}, {one.id: one for one in family.relations}
    described_in: set[str | None] = set()
    for relation in family.relations:
        # A peer that knew of one project's part of an earlier merge has undone only that.
        if (stale := notes.note_in(relation)) and stale.duplicate in ids:
            uow.batch.put(evolve(relation, attributes=notes.written(None), updated_at=uow.now))
    for place, duplicate in enumerate(duplicates):
        theirs, moving = await family_of(uow.store, duplicate), await mentioners_of(uow.store, duplicate.id)
        mentions = _mentions(moving, await _versions_of(uow.store, moving), own_ids)
        for project, note in _notes(family, theirs, mentions, place).items():
            uow.batch.put(notes.as_relation(note, uow.stamp(Relation.kind), keeper.id, project))
        uow.batch.put(evolve(duplicate, archived=True, version_of=keeper.id))
        for record in moving:
            uow.batch.unlinked.add(Mention(record.id, duplicate.id))
            uow.link(record.id, [keeper.id])
        await _settle_former_mentions(uow, theirs, mentioners)
        relations |= {one.id: one for one in theirs.relations}
        loops = (one for one in theirs.relations if one.relation_type == DESCRIBED_IN)
        described_in.update(one.project for one in loops if not notes.is_trace(one))
    # The same write may have split the keeper off another.
    relations |= uow.batch.relations
    ends = {
        one.id: (keeper.id if one.from_id in ids else one.from_id, keeper.id if one.to_id in ids else one.to_id)
        for one in relations.values()
        if ids & {one.from_id, one.to_id}
    }
    move_ends(uow, list(relations.values()), ends)
    homes = {*seen_in, *(one.project for one in duplicates)} if keeper.project else set()
    await show_in(uow, keeper, homes | described_in, notes.THROUGH_MERGE)


async def _settle_former_mentions(uow: UnitOfWork, theirs: Family, mentioners: Sequence[Record]) -> None:
    """Renews the lineages that count a mention of the duplicate as removed, or a sync would remove the keeper's."""
    merged = {theirs.keeper.id, *(one.id for one in theirs.versions)}
    for key, lineage in (await read_lineages(uow.store, {one.id for one in mentioners})).items():
        if not merged.isdisjoint(lineage.mentions):
            uow.batch.unlinked.add(Mention(key, theirs.keeper.id))


async def _versions_of(store: LibraryStore, records: Sequence[Record]) -> list[Record]:
    ids = {kind: own for kind in MENTIONING_KINDS if (own := of_kind((one.id for one in records), kind))}
    return [one for kind, own in ids.items() for one in await lookup.linking_to(store, kind, "version_of", own)]


def _mentions(moving: Sequence[Record], versions: Sequence[Record], own_ids: Collection[str]) -> _Mentions:
    """The versions are listed too, which tells them from those that are made later."""
    found: _Mentions = defaultdict(dict)
    for version in versions:
        found[version.project][version.id] = "other"
    for record in moving:
        found[record.project][record.id] = "both" if record.id in own_ids else "duplicate"
    return found


def _notes(family: Family, theirs: Family, mentions: _Mentions, place: int) -> dict[str | None, Note]:
    """By project."""
    duplicate = theirs.keeper
    edges = [one for one in theirs.relations if not notes.is_note(one)]
    found = {
        project: Note(
            duplicate=duplicate.id,
            mentions=dict(sorted(mentions[project].items())),
            starts=tuple(one.id for one in edges if (one.project, one.from_id) == (project, duplicate.id)),
            ends=tuple(one.id for one in edges if (one.project, one.to_id) == (project, duplicate.id)),
        )
        for project in sorted({duplicate.project, *mentions, *(one.project for one in edges)}, key=str)
    }
    found[duplicate.project] = evolve(
        found[duplicate.project],
        name_mark=notes.name_mark(duplicate),
        into=family.keeper.id,
        place=place,
        shared=tuple(sorted(_shared(family, theirs).elements())),
    )
    return found


def _is_own_mention(family: Family, record: Record) -> bool:
    """Whether the keeper would have it without its earlier merges."""
    earlier = family.merged_into(family.keeper.id)
    return all(one.mentioned(record.id, record.version_of) != "duplicate" for one in earlier)


def _shared(family: Family, theirs: Family) -> Counter[str]:
    """What the keeper would say without its earlier merges, of all that the duplicate or any within it says."""
    keeper, own = family.keeper, descriptions.statements(family.keeper)
    for earlier in family.merged_into(keeper.id):
        for mark in descriptions.statements(earlier.duplicate):
            own[mark] = min(own[mark], earlier.shared[mark])
    everyone = (theirs.keeper, *(one.duplicate for one in theirs.merges.values()))
    said = {mark for one in everyone for mark in descriptions.statements(one)}
    shared = Counter({mark: count for mark, count in own.items() if mark in said})
    # An import or a sync can leave live namesakes.
    are_live = not (keeper.archived or theirs.keeper.archived)
    return shared + (
        descriptions.name_marks(keeper) & descriptions.name_marks(theirs.keeper) if are_live else Counter()
    )
