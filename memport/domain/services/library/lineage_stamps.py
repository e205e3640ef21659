"""Gives each write its lineages, in the same commit. A new record needs none, so a save costs nothing more."""

import asyncio
from collections.abc import Mapping

from attrs import evolve

from memport.domain.model import descriptors, times
from memport.domain.model.lineages import parts, tombstones
from memport.domain.model.lineages.lineage import Entry, Item, Lineage, wording
from memport.domain.model.masking import Masker
from memport.domain.model.records import entities_by_record
from memport.domain.services.library.erasures import note_erasures
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading.entries import read_entries, read_lineages
from memport.domain.services.reading.tables import all_rows, lineages_of, relations_of
from memport.ports import Adr, Entity, Record, Relation, kind_of

_INLINE_ENTRIES = 500


async def stamp(uow: UnitOfWork, masker: Masker) -> None:
    batch = uow.batch
    if uow.is_stamped:
        return
    if batch.clear:
        # An overwrite deletes nothing for good: what it drops comes back from a peer.
        batch.lineages = {row.id: row for row in await all_rows(lineages_of(uow.store))}
    if entity_ids := [one for one in batch.deleted if kind_of(one) == Entity.kind]:
        batch.delete(*(one.id for one in await relations_of(uow.store, entity_ids, with_traces=True)))
    relinked = (mention.record_id for mention in (*batch.linked, *batch.unlinked))
    ids = {*batch.records, *batch.relations, *batch.deleted, *relinked, *uow.arrived} - uow.new_ids - uow.overwritten
    if uow.revives:
        ids |= {one.version_of for one in batch.records.values() if one.version_of} - uow.new_ids
    if not ids:
        return
    rows = await read_lineages(uow.store, ids)
    unread = ids - uow.arrived.keys()
    if uow.knows_all and not batch.clear:
        unread = {one for one in unread if one in uow.stored or kind_of(one) == Relation.kind}
    before = await read_entries(uow.store, unread, uow.stored, rows) | uow.arrived
    stamps = _Stamps(uow, before, rows, await _merged_since(uow, before))
    after = await asyncio.to_thread(stamps.of, ids) if len(ids) > _INLINE_ENTRIES else stamps.of(ids)
    await note_erasures(uow, masker, before, after)
    for key, lineage in after.items():
        row, old = lineage.to_row(key), rows.get(key) or Lineage(changed=0)
        batch.lineages[row.id] = row
        if not lineage.heir and (lineage.life, lineage.struck, lineage.said) != (old.life, old.struck, old.said):
            uow.tombstones.append(row)


async def _merged_since(uow: UnitOfWork, before: Mapping[str, Entry]) -> dict[str, str]:
    """The keepers of entities that are no longer mentioned. A sync would count that against a mention of the keeper."""
    own = (one.lineage for key, one in before.items() if key not in uow.arrived)
    ids = {key for one in own for key in one.mentions.keys() - one.mentioned} - uow.batch.records.keys()
    entities = await uow.store.entities.get(sorted(ids)) if ids and not uow.batch.clear else ()
    return {one.id: one.version_of for one in entities if one.version_of}


class _Stamps:
    def __init__(
        self, uow: UnitOfWork, before: Mapping[str, Entry], rows: Mapping[str, Lineage], keepers: Mapping[str, str]
    ) -> None:
        self._uow, self._before, self._rows = uow, before, rows
        batch = uow.batch
        self._linked, self._unlinked = entities_by_record(batch.linked), entities_by_record(batch.unlinked)
        merged = {
            one.id: one.version_of for one in batch.records.values() if isinstance(one, Entity) and one.version_of
        }
        self._moves: dict[str, str | None] = {**keepers, **merged, **dict.fromkeys(batch.deleted)}

    def of(self, ids: set[str]) -> dict[str, Lineage]:
        """The lineages that need a row."""
        after = {}
        for key in ids:
            entry = self._entry(key)
            if entry and entry.lineage != self._rows.get(key) and (key in self._rows or not _is_implied(entry)):
                after[key] = entry.lineage
        for key in self._uow.new_ids & self._uow.batch.records.keys():
            version = self._uow.batch.records[key]
            kept = self._before.get(version.version_of or "")
            if kept and kept.item and wording(kept.item) == wording(version):
                root = Lineage.root(version)
                lineage = evolve(root, worded=kept.lineage.worded)
                after |= {} if lineage == root else {key: lineage.mentioning(self._linked[key])}
        if self._uow.revives:
            self._unstrike_versions(after)
        return after

    def _unstrike_versions(self, after: dict[str, Lineage]) -> None:
        """Or the next sync would delete them again."""
        for version in self._uow.batch.records.values():
            owner = after.get(version.version_of or "") or self._rows.get(version.version_of or "")
            if owner and owner.struck:
                after[str(version.version_of)] = owner.unstriking(parts.text_marks_of(version).values())

    def _entry(self, key: str) -> Entry | None:
        uow, batch, old = self._uow, self._uow.batch, self._before.get(key)
        item: Item | None = batch.records.get(key) or batch.relations.get(key)
        if old is None or old.item is None:
            if item is None:
                return old and evolve(
                    old, lineage=evolve(old.lineage, changed=old.lineage.changed or times.to_nanoseconds(uow.now))
                )
            if key not in self._rows:
                return None
            return Entry(
                key, item, tombstones.revived(Lineage.root(item), self._rows[key]).mentioning(self._linked[key])
            )
        if item is None and key in batch.deleted:
            return old.deleted(uow.now)
        entry = self._moved(old, item.project) if item and item.project != old.item.project else old
        entry = entry if item in (None, entry.item) else _edited(entry, item or old.item, uow.now)
        kept = set() if batch.clear else old.lineage.mentioned - self._unlinked[key]
        lineage = entry.lineage.redirected(self._moves)
        return evolve(entry, lineage=_with_mentions(lineage, kept | self._linked[key]))

    def _moved(self, old: Entry, project: str | None) -> Entry:
        """The later of two moves stands. A whole project's clock runs slow, so it undoes no move of one record."""
        last, now = old.lineage.clock_of(parts.PROJECT), times.to_nanoseconds(self._uow.now)
        return old.moved_to(project, last + (now - last) // 10**6 if self._uow.moves_whole_project else now)


def _with_mentions(old: Lineage, entity_ids: set[str]) -> Lineage:
    """A new mention counts more than any removed one, so that it stands if a peer merges those two entities."""
    new = old.mentioning(entity_ids)
    least = 1 + max((count for count in new.mentions.values() if count % 2 == 0), default=0)
    raised = {key: least for key in entity_ids - old.mentioned if new.mentions[key] < least}
    return evolve(new, mentions={**new.mentions, **raised}) if raised else new


def _edited(old: Entry, item: Item, now: str) -> Entry:
    assert old.item is not None
    if isinstance(item, Record) and isinstance(old.item, Record) and descriptors.is_redescribed(old.item, item):
        changes = parts.differing(parts.marks_of(item), parts.marks_of(old.item))
        return Entry(old.id, item, old.lineage.described(item, changes, times.to_nanoseconds(now)))
    if item.updated_at == old.item.updated_at:
        entry = old.changed_to(item, "repair")
    else:
        entry = old.changed_to(item, "edit", times.to_nanoseconds(item.updated_at))
    if isinstance(item, Adr) and isinstance(old.item, Adr) and item.number != old.item.number:
        return evolve(entry, lineage=evolve(entry.lineage, renumbered=entry.lineage.renumbered + 1))
    return entry


def _is_implied(entry: Entry) -> bool:
    return entry.item is not None and entry.lineage == Lineage.root(entry.item).mentioning(entry.lineage.mentioned)
