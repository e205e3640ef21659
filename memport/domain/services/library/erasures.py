"""Notes what a commit deletes for good, so that no import, backup or stale peer brings it back."""

from collections.abc import Mapping

from memport.domain.model.lineages import parts, tombstones
from memport.domain.model.lineages.lineage import Entry, Lineage
from memport.domain.model.masking import Masker
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading.entries import read_entries
from memport.ports import OneOf, kind_of


async def note_erasures(
    uow: UnitOfWork, masker: Masker, before: Mapping[str, Entry], after: dict[str, Lineage]
) -> None:
    """A tombstone gets the marks of its text. A record gets those of its deleted versions' parts."""
    deleted = uow.batch.deleted
    families: dict[str, dict[str, Entry]] = {}
    for key in sorted((deleted & after.keys()) - uow.arrived.keys()):
        entry = before.get(key)
        if entry is None or entry.item is None or not after[key].is_deleted:
            continue
        if key in uow.with_project:
            after[key] = after[key].saying([tombstones.WITH_ITS_PROJECT])
            continue
        if key in uow.withdrawn:
            after[key] = after[key].saying([tombstones.of_withdrawn(entry.item)])
            continue
        owner_id = entry.version_of if entry.version_of not in deleted else None
        if owner_id and owner_id not in families:
            others = await uow.store.records(kind_of(key)).find([OneOf("version_of", [owner_id])])
            families[owner_id] = await read_entries(uow.store, {owner_id, *(one.id for one in others)} - deleted)
        family = families.get(owner_id or "", {})
        survivors = [one.item for one in family.values() if one.item]
        if tombstones.text_of(entry.item) not in map(tombstones.text_of, survivors):
            after[key] = after[key].saying(tombstones.of_deleted(entry.item, masker))
        still_said = {mark for one in survivors for mark in parts.text_marks_of(one).values()}
        gone = set(parts.text_marks_of(entry.item).values()) - still_said
        for owner in family.keys() & {owner_id, entry.lineage.origin} if gone else ():
            after[owner] = after.get(owner, family[owner].lineage).striking(gone)
    # A relation has no versions, so what it loses is struck at once.
    for key in uow.batch.relations.keys() & after.keys() if uow.erases_text else ():
        old, new = (parts.text_marks_of(one) for one in (before[key].item, uow.batch.relations[key]) if one)
        after[key] = after[key].striking(set(old.values()) - set(new.values()))
