"""Repairs mentions, relations and links whose far end was merged or deleted on the other side."""

from collections import defaultdict

from attrs import evolve

from memport.domain.model import attributes
from memport.domain.model.invariants import cycles
from memport.domain.model.lineages.lineage import Entry
from memport.domain.model.merges.notes import is_trace
from memport.domain.services.sync.draft import Draft
from memport.ports import Memory, Record, Relation


def redirect_mentions(draft: Draft) -> None:
    moves = {key: one.version_of for key, one in draft.entries.items() if one.item is None or one.version_of}
    for entry in list(draft.entries.values()):
        if not moves.keys().isdisjoint(entry.lineage.mentions):
            draft.put(evolve(entry, lineage=entry.lineage.redirected(moves)))


def redirect_links(draft: Draft) -> None:
    for record in draft.all_of(Record):
        for field in record.links:
            if target := getattr(record, field):
                moved = None if draft.is_deleted(target) else draft.current(target)
                if moved != target:
                    draft.change(record, **{field: moved})


def redirect_relations(draft: Draft) -> None:
    for relation in draft.all_of(Relation):
        ends = relation.from_id, relation.to_id
        if any(map(draft.is_deleted, ends)):
            draft.delete(relation)
        elif (moved := tuple(map(draft.current, ends))) != ends:
            # An edge between two duplicates says nothing once they are one.
            collapsed = moved[0] == moved[1] and ends[0] != ends[1]
            draft.change(relation, from_id=moved[0], to_id=moved[1], archived=relation.archived or collapsed)
        elif is_trace(relation):
            # One side restored a relation that the other's merge absorbed.
            draft.change(relation, archived=True)


def one_relation_per_pair(draft: Draft) -> None:
    doubles = defaultdict(list)
    for relation in draft.all_of(Relation):
        doubles[relation.identity].append(relation)
    for same in doubles.values():
        # By id alone, on which all machines agree: two of them must never each delete the other's.
        kept, *others = sorted(same, key=lambda one: one.id)
        for double in others:
            own = attributes.load(kept.attributes)
            merged = attributes.encode(own | attributes.load(double.attributes) | own)
            kept = evolve(kept, attributes=merged, archived=kept.archived and double.archived)
            draft.change(kept, attributes=kept.attributes, archived=kept.archived)
            last = draft.entries[double.id]
            tombstone = evolve(last.deleted(draft.now).lineage, changed=0, worded=last.lineage.changed, heir=kept.id)
            draft.put(Entry(double.id, None, tombstone))


def pass_to_heir(draft: Draft, one: Entry, other: Entry) -> None:
    """What was done to a relation, on a side that had not seen it become a double, is done to the one that stayed."""
    for tombstone, news in ((one, other), (other, one)):
        heir = draft.entries.get(tombstone.lineage.heir or "")
        if heir is None or not isinstance(heir.item, Relation) or news.lineage.heir:
            continue
        if news.item is None and news.lineage.life == tombstone.lineage.life:
            draft.delete(heir.item)
        elif (
            news.item and news.lineage.life < tombstone.lineage.life and news.lineage.changed > tombstone.lineage.worded
        ):
            merged = attributes.load(heir.item.attributes) | attributes.load(news.item.attributes)
            if news.lineage.changed > heir.lineage.changed or news.item.archived:
                draft.change(heir.item, archived=news.item.archived, attributes=attributes.encode(merged))


def break_supersede_cycles(draft: Draft) -> None:
    """Each side superseded one memory by the other, which would leave neither. The later decision stands."""
    memories = {one.id: one for one in draft.all_of(Memory) if one.superseded_by and not one.version_of}
    for cycle in cycles(memories, lambda key: memories[key].superseded_by if key in memories else None):
        first = memories[min(cycle, key=lambda key: (draft.entries[key].lineage.changed, key))]
        draft.change(first, superseded_by=None, archived=False)
        draft.note("conflict", first, "and another memory superseded each other. This one stays")
