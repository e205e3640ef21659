"""Undoes the merge of one duplicate, whatever else its keeper has taken in or been given since."""

from collections.abc import Sequence

from attrs import evolve

from memport.domain.model.merges import descriptions, notes
from memport.domain.model.merges.family import Family, Merge
from memport.domain.model.records import DESCRIBED_IN
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.records.merging import mentioners_of
from memport.domain.services.records.relations import move_ends
from memport.ports import Entity, Mention, Relation


def is_duplicate(family: Family, version: Entity) -> bool:
    """Whether the version is of another entity, which was merged into the keeper."""
    merge = family.merge_of(version)
    return version.name != family.keeper.name or bool(merge and _were_namesakes(merge))


def _were_namesakes(merge: Merge) -> bool:
    return bool(merge.shared & descriptions.name_marks(merge.duplicate))


async def split_off(uow: UnitOfWork, family: Family, version: Entity) -> tuple[Entity, bool]:
    """The duplicate, live again and worded as `version` is, and whether it got back all that was its own."""
    keeper, merge = family.keeper, family.merge_of(version) or Merge(version, {})
    duplicate = evolve(merge.duplicate, archived=False, version_of=None)
    # Where no note tells whose the rest was, it takes back only its names.
    line, leaving = (family.line_of(merge), family.within(merge)) if merge.notes else ([merge], [merge])
    unnamed = _take_back_words(uow, family, line)
    names = descriptions.name_marks(version) - merge.shared
    if (new := descriptions.unfolded(unnamed, names, ())) != keeper:
        await uow.revise(keeper, new)
    _take_back_versions(uow, family, leaving)
    if merge.notes:
        moved = await _take_back_mentions(uow, family, line)
        _take_back_relations(uow, family, line, leaving, moved)
        _settle_loops(uow, family, duplicate, leaving)
    if _were_namesakes(merge):
        uow.keeps_namesakes = all(one.id == keeper.id for one in await uow.holders(Entity, version.name_keys))
    if version.id != duplicate.id:
        uow.keep_version(duplicate)
    revived = evolve(version, id=duplicate.id, project=duplicate.project, archived=False, version_of=None)
    return uow.add(evolve(revived, updated_at=uow.now)), merge.main is not None


def _take_back_words(uow: UnitOfWork, family: Family, line: Sequence[Merge]) -> Entity:
    """From each entity that they passed through. Returns the keeper without them."""
    first = line[0]
    names, lost = descriptions.name_marks(first.duplicate), descriptions.statements(first.duplicate)
    if first.main is None:
        return descriptions.unfolded(family.keeper, names, ())
    below: list[Entity] = []
    for merge, holder in zip(line, [*(one.duplicate for one in line[1:]), family.keeper], strict=True):
        others = [below if one is merge else [one.duplicate] for one in family.merged_into(holder.id)]
        remaining, kept = [one for some in others for one in some], merge.shared
        for other in remaining:
            kept |= descriptions.statements(other)
        said = descriptions.statements(holder)
        new = descriptions.unfolded(holder, ((said - kept) & lost) + (names - merge.shared), remaining)
        if holder is not family.keeper and new != holder:
            uow.batch.put(new)
        below, lost = [new], said - descriptions.statements(new)
    return below[0]


def _take_back_versions(uow: UnitOfWork, family: Family, leaving: Sequence[Merge]) -> None:
    duplicate, ids = leaving[0].duplicate, {one.duplicate.id for one in leaving}
    for version in family.versions:
        owner_id = family.owner_id(version)
        is_its_own = owner_id in ids if owner_id else version.name_keys[0] in duplicate.name_keys
        if is_its_own and version.id != duplicate.id:
            uow.batch.put(evolve(version, version_of=duplicate.id))


async def _take_back_mentions(uow: UnitOfWork, family: Family, line: Sequence[Merge]) -> list[set[str]]:
    """Returns, for each merge of the line, the records that no longer came through it."""
    first, keeper_id = line[0], family.keeper.id
    mentioners = {one.id: one.version_of for one in await mentioners_of(uow.store, keeper_id)}
    records = dict.fromkeys(first.mentions) | mentioners
    ids = {key for key, version_of in records.items() if first.mentioned(key, version_of) != "other"}
    uow.batch.linked.update(Mention(key, first.duplicate.id) for key in ids & mentioners.keys())
    found = []
    for merge in line:
        found.append(ids)
        others = [one for one in family.merged_into(family.holder_id(merge)) if one is not merge]
        ids = {
            key
            for key in ids
            if merge.mentioned(key, records[key]) == "duplicate"
            and all(one.mentioned(key, records[key]) == "other" for one in others)
        }
    uow.batch.unlinked.update(Mention(key, keeper_id) for key in ids & mentioners.keys())
    return found


def _take_back_relations(
    uow: UnitOfWork, family: Family, line: Sequence[Merge], leaving: Sequence[Merge], mentioners: Sequence[set[str]]
) -> None:
    """With the notes of the merges that it had made. Those of the line forget what leaves."""
    first, keeper_id = line[0], family.keeper.id
    carried = {relation.id for merge in leaving[1:] for relation in merge.notes}
    starts = carried.union(*(note.starts for note in first.notes.values()))
    ends = carried.union(*(note.ends for note in first.notes.values()))

    def end(relation_id: str, entity_id: str, own: set[str]) -> str:
        return first.duplicate.id if entity_id == keeper_id and relation_id in own else entity_id

    moves = {
        one.id: moved
        for one in family.relations
        if (moved := (end(one.id, one.from_id, starts), end(one.id, one.to_id, ends))) != (one.from_id, one.to_id)
    }
    move_ends(uow, family.relations, moves)
    for merge, gone in zip(line, mentioners, strict=True):
        for relation, note in merge.notes.items():
            rest = evolve(
                note,
                mentions={key: "other" if key in gone else whom for key, whom in note.mentions.items()},
                starts=tuple(key for key in note.starts if key not in starts),
                ends=tuple(key for key in note.ends if key not in ends),
            )
            if merge is first or rest != note:
                text = notes.written(None if merge is first else rest)
                uow.batch.put(evolve(relation, attributes=text, updated_at=uow.now))


def _settle_loops(uow: UnitOfWork, family: Family, duplicate: Entity, leaving: Sequence[Merge]) -> None:
    """A project that saw either only through a duplicate sees it for as long as it holds that one."""
    ids = {one.duplicate.id for one in leaving}
    relations: list[Relation] = [uow.batch.relations.get(one.id, one) for one in family.relations]
    loops = [pair for pair in map(notes.opened, relations) if pair[0].relation_type == DESCRIBED_IN]
    held = {
        duplicate.id: [one.duplicate for one in leaving[1:]],
        family.keeper.id: [one.duplicate for key, one in family.merges.items() if key not in ids],
    }
    for entity_id, duplicates in held.items():
        own = [(loop, was) for loop, was in loops if loop.from_id == entity_id]
        described = (loop for loop, was in own if was and loop.attributes not in (notes.THROUGH_MERGE, notes.UNMERGED))
        projects = {one.project for one in duplicates} | {one.project for one in described}
        for loop, was in own:
            if was is None and loop.attributes == notes.THROUGH_MERGE and loop.project not in projects:
                uow.batch.put(evolve(loop, attributes=notes.UNMERGED, updated_at=uow.now))
