"""Leaves one live holder of each name, where both sides made one."""

from collections import defaultdict
from collections.abc import Collection
from itertools import combinations

from attrs import evolve

from memport.domain.model import descriptors, invariants
from memport.domain.model.errors import quoted
from memport.domain.model.lineages.lineage import Entry, Lineage, derived_id
from memport.domain.model.merges.descriptions import folded
from memport.domain.model.names import name_key
from memport.domain.model.records import DESCRIBED_IN
from memport.domain.services.sync.draft import Draft
from memport.ports import Entity, Record, Relation, Skill


def one_skill_per_name(draft: Draft) -> None:
    for rivals in invariants.name_clashes({one.id: one for one in draft.all_of(Skill)}).values():
        *losers, winner = sorted(rivals, key=lambda one: (draft.lineage(one).worded, one.id))
        for loser in losers:
            draft.change(loser, archived=True, version_of=winner.id)
            if loser.words != winner.words:
                draft.note("conflict", winner, f"was made on both sides. The earlier is kept as the version {loser.id}")


def one_entity_per_name(draft: Draft) -> None:
    clashes = invariants.name_clashes({one.id: one for one in draft.all_of(Entity)})
    for (_, key, _), holders in sorted(clashes.items()):
        # Those that have it as their name come first, so that they become one before any meets an alias.
        ordered = sorted(holders, key=lambda one: (one.unique_names[0] != key, draft.age(one)))
        for first, second in combinations(ordered, 2):
            assert isinstance(first, Entity)
            assert isinstance(second, Entity)
            is_apart = first.id in draft.lineage(second).apart or second.id in draft.lineage(first).apart
            pair = first.id, second.id
            if not is_apart and draft.unexplored.isdisjoint(pair) and draft.outside.isdisjoint(pair):
                _settle(draft, key, first, second)


def _settle(draft: Draft, key: str, first: Entity, second: Entity) -> None:
    if second.name_keys[0] == key:
        _merge(draft, first, second)
    elif first.name_keys[0] == key:
        _merge(draft, second, first)
    else:
        _reword(draft, evolve(second, aliases=tuple(one for one in second.aliases if name_key(one) != key)))
        draft.note("conflict", second, f"lost its alias {quoted(key)} to {quoted(first.name)}, which is older")


def _merge(draft: Draft, entity: Entity, duplicate: Entity) -> None:
    is_said = duplicate.summary is not None and duplicate.summary in (entity.summary or "")
    _reword(draft, folded(entity, [evolve(duplicate, summary=None) if is_said else duplicate], ()))
    draft.change(duplicate, archived=True, version_of=entity.id)
    draft.note("merged", entity, "was made on both sides, and is now one")
    if entity.project not in (None, duplicate.project) and duplicate.is_described:
        _show_in_its_project(draft, entity, duplicate)


def _show_in_its_project(draft: Draft, entity: Entity, duplicate: Entity) -> None:
    """The duplicate's project goes on seeing what it said, and a sync of the entity's own project leaves that out."""
    loop = Relation(
        id=derived_id(Relation.kind, entity.id, duplicate.id),
        from_id=entity.id,
        to_id=entity.id,
        relation_type=DESCRIBED_IN,
        created_at=duplicate.created_at,
        updated_at=duplicate.created_at,
        archived=True,
        project=duplicate.project,
    )
    if loop.id not in draft.entries:
        draft.put(Entry(loop.id, loop, Lineage.root(loop)))


def _reword(draft: Draft, entity: Entity) -> None:
    old = draft.entries[entity.id]
    if entity != old.item:
        if (copy := draft.copy_of(old)).id not in draft.entries:
            draft.put(copy)
        draft.put(old.changed_to(entity, "repair"))


def merge_copies(draft: Draft, only_ours: Collection[str], only_theirs: Collection[str]) -> None:
    """When two libraries first meet, the same text under two ids is one record, as an import would have it."""

    # Conversations that begin alike can go on differently.
    joined = {key for one in draft.entries.values() if one.whole_id for key in (one.id, one.whole_id)}

    def unnamed(ids: Collection[str]) -> list[Record]:
        records = (one for key in ids if key not in joined and isinstance(one := draft.item(key), Record))
        return sorted((one for one in records if not (one.archived or one.unique_field)), key=draft.age, reverse=True)

    def likeness(record: Record) -> tuple[str, ...]:
        return (
            record.kind,
            record.namespace,
            *record.words,
            getattr(record, "occurred_at", ""),
            getattr(record, "status", ""),
        )

    ours = defaultdict(list)
    for record in unnamed(only_ours):
        ours[likeness(record)].append(record)
    for record in reversed(unnamed(only_theirs)):
        if same := ours.get(likeness(record)):
            older, younger = sorted((record, same.pop()), key=draft.age)
            mentioned = draft.lineage(older).mentioned | draft.lineage(younger).mentioned
            draft.amend(older, mentions=draft.lineage(older).mentioning(mentioned).mentions)
            links = {field: getattr(older, field) or getattr(younger, field) for field in older.links}
            draft.change(older, **descriptors.values_of(descriptors.filled(older, younger)), **links)
            draft.change(younger, archived=True, version_of=older.id)
            draft.note("merged", older, "was on both sides under two ids, and is now one")
