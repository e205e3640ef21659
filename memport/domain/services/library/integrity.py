"""Holds every write to the invariants, whether it comes from a save, an update, a restore or an import.

What follows from a write is done here, so no service does it: a superseded ADR gets its status, parts follow their
whole, and a deleted record takes its versions, its parts and the links to it along. What cannot be mended is refused.
Only what a write makes worse is refused, so a library that an earlier release left with two holders of a name can
still be edited.
"""

import asyncio
from collections.abc import Container, Iterable

from attrs import evolve

from memport.domain.model import invariants
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.invariants import Records
from memport.domain.model.records import links_to
from memport.domain.services.library import merge_erasures
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading.tables import of_kind
from memport.ports import RECORD_TYPES, Adr, Entity, OneOf, Record, kind_of

# Past this many records, the check would hold up other calls.
_INLINE_RECORDS = 500


async def enforce(uow: UnitOfWork) -> None:
    batch = uow.batch
    if not (batch.records or batch.deleted or batch.linked or batch.relations):
        return
    if entity_ids := of_kind(batch.deleted, Entity.kind):
        # The store would drop them unasked, but the log must name the records that lose a mention.
        batch.unlinked.update(await uow.store.graph.mentions(entity_ids))
    await merge_erasures.follow(uow)
    if not uow.knows_all:
        await _load_neighbours(uow)
    if len(uow.stored) + len(batch.records) > _INLINE_RECORDS:
        await asyncio.to_thread(_mend_and_check, uow)
    else:
        _mend_and_check(uow)


async def refuse_cycle(uow: UnitOfWork, adr: Adr) -> None:
    """Makes the check for a cycle now, for a service that should not go on if there is one."""
    await _load_link_targets(uow, [adr])
    _refuse_cycles([adr], uow.stored)


async def _load_neighbours(uow: UnitOfWork) -> None:
    """Read the part of the library that the write can affect."""
    batch, written = uow.batch, list(uow.batch.records.values())
    await uow.load(batch.records)
    for record_type in RECORD_TYPES.values():
        live = [one for one in written if isinstance(one, record_type) and not one.archived]
        if names := [name for record in live for name in record.unique_names]:
            await uow.holders(record_type, names)
    changed = [record for record in written if record.id in uow.stored]
    await _load_parts(uow, [*batch.deleted, *(one.id for one in changed if _takes_parts_along(uow, one))])
    await _load_linking(uow, [*batch.deleted, *(one.id for one in changed if one.version_of)], versions=True)
    gone = [*batch.deleted, *(one.id for one in uow.stored.values() if _goes_along(one, batch.deleted))]
    await _load_linking(uow, [*gone, *(one.id for one in changed if isinstance(one, Adr))], versions=False)
    wanted = {end for mention in batch.linked for end in (mention.record_id, mention.entity_id)}
    wanted |= {end for relation in batch.relations.values() for end in (relation.from_id, relation.to_id)}
    await uow.load(wanted)
    await _load_link_targets(uow, written)


def _takes_parts_along(uow: UnitOfWork, record: Record) -> bool:
    old = uow.stored[record.id]
    return not record.owner_id and (old.archived, old.project) != (record.archived, record.project)


def _goes_along(record: Record, deleted: Container[str | None]) -> bool:
    return record.version_of in deleted or record.whole_id in deleted


async def _load_parts(uow: UnitOfWork, ids: list[str]) -> None:
    for kind, record_type in RECORD_TYPES.items():
        if record_type.whole_field and (own := of_kind(ids, kind)):
            for part in await uow.store.records(kind).find([OneOf(record_type.whole_field, own)]):
                uow.note(part)


async def _load_link_targets(uow: UnitOfWork, records: list[Record]) -> None:
    """Read what these records and the stored ones link to, and so on to the end of each chain."""
    known = -1
    while known != (known := len(uow.stored)):
        await uow.load(_link_targets([*records, *uow.stored.values()]))


async def _load_linking(uow: UnitOfWork, ids: list[str], *, versions: bool) -> list[Record]:
    """The records that name one of these: their versions, or else those that link to them in another way."""
    found: list[Record] = []
    for target in RECORD_TYPES.keys() & map(kind_of, ids):
        for kind, field in [(target, "version_of")] if versions else links_to(target):
            found += map(uow.note, await uow.store.records(kind).find([OneOf(field, of_kind(ids, target))]))
    return found


def _link_targets(records: Iterable[Record]) -> set[str]:
    return {target for record in records for field in record.all_links() if (target := getattr(record, field))}


def _mend_and_check(uow: UnitOfWork) -> None:
    batch = uow.batch
    batch.delete(*(key for key, one in uow.stored.items() if _goes_along(batch.records.get(key, one), batch.deleted)))
    after = {key: record for key, record in uow.stored.items() if key not in batch.deleted} | batch.records
    _refuse_cycles(uow.relinked_adrs(), after)
    _refuse_new_clashes(uow, after)
    for record in list(after.values()):
        if (mended := _following(uow, invariants.with_links_mended(record, after), after)) is not record:
            batch.put(mended)
            after[record.id] = mended
    for adr in invariants.unmarked_predecessors(after):
        _mark_superseded(uow, adr)
    for edge in invariants.dangling_edges(after, batch.linked, batch.relations.values()):
        raise InvalidInput(f"{edge} names a record that is not in this library.", code="dangling_edge")


def _following(uow: UnitOfWork, record: Record, after: Records) -> Record:
    """A part as its whole now needs it. It comes back from the archive when that does."""
    if not (whole := after.get(record.whole_id or "")):
        return record
    was = uow.stored.get(whole.id, whole)
    is_restored = was.archived > whole.archived and not (record.version_of or record.id in uow.batch.records)
    part = invariants.with_its_whole(evolve(record, archived=False) if is_restored else record, after)
    if part.archived != record.archived:
        return evolve(part, updated_at=max(part.updated_at, whole.updated_at))
    return part


def _mark_superseded(uow: UnitOfWork, adr: Adr) -> None:
    marked = evolve(adr, status="superseded")
    if adr.id not in uow.batch.records:
        uow.mark(marked)
    elif marked == uow.stored.get(adr.id):
        # An import that would only undo the status changes nothing.
        del uow.batch.records[adr.id]
    else:
        uow.batch.put(marked)


def _refuse_cycles(adrs: list[Adr], records: Records) -> None:
    for adr in invariants.cycle_closers(adrs, records):
        older = records[str(adr.supersedes)]
        assert isinstance(older, Adr)
        raise InvalidInput(
            f"{adr.label} superseding {older.label} would make a cycle.", code="cycle", field="supersedes"
        )


def _refuse_new_clashes(uow: UnitOfWork, after: Records) -> None:
    clashes = invariants.name_clashes(after)
    before = invariants.name_clashes(uow.stored) if clashes else {}
    for (kind, name, namespace), holders in clashes.items():
        if len(holders) > len(before.get((kind, name, namespace), ())) and not (
            kind == Entity.kind and uow.keeps_namesakes
        ):
            holder = min(holders, key=lambda record: (not _held(uow.stored.get(record.id), name, namespace), record.id))
            raise InvalidInput(
                f"the {kind} {quoted(holder.heading)} ({holder.id}) already has that name, {quoted(name)}.",
                code=f"{kind}_name_taken",
                field=uow.name_argument,
                name=name,
                holder_id=holder.id,
            )


def _held(record: Record | None, name: str, namespace: str) -> bool:
    return record is not None and not record.archived and name in record.unique_names and record.namespace == namespace
