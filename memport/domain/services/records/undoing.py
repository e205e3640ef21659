"""Undoes an action whole, unless something has built on it since."""

from collections.abc import Collection, Mapping, Sequence

from memport.domain.model.errors import InvalidInput
from memport.domain.model.lineages.lineage import Item
from memport.domain.model.records import links_to
from memport.domain.services.library.etags import etag_of
from memport.domain.services.library.journal import Reversal
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects import markers
from memport.domain.services.reading.tables import items_by_id, relations_of
from memport.ports import RECORD_TYPES, Adr, Entity, OneOf, Record, Relation, kind_of
from memport.ports.rows import from_row, to_row


async def undo(library: Library, reversal: Reversal) -> None:
    """Records get back their fields, dates, authors and mentions. What the action added goes, with no version."""

    async def work(uow: UnitOfWork) -> None:
        current = await items_by_id(uow.store, reversal.etags)
        for key, etag in reversal.etags.items():
            if etag != (etag_of(current[key]) if key in current else None):
                raise _too_late(key, "changed" if key in current else "deleted")
        former = [_former(key, current.get(key), row) for key, row in reversal.rows.items() if row is not None]
        await _require_ends(uow, former, reversal)
        await _require_projects(uow, former, current, reversal)
        for item in former:
            await _put_back(uow, current.get(item.id), item, reversal.rows)
        await _withdraw(uow, [current[key] for key, row in reversal.rows.items() if row is None], reversal)
        uow.batch.unlinked.update(reversal.linked)
        uow.batch.linked.update(reversal.unlinked)
        earlier, later = reversal.adr_numbers
        last = uow.batch.last_adr_number
        uow.batch.last_adr_number = earlier if last == later else max(last, earlier)

    await library.write(work)


def _too_late(key: str, what: str) -> InvalidInput:
    return InvalidInput(f"{key} has been {what} since.", code="stale", id=key)


def _former(key: str, current: Item | None, row: Mapping[str, object]) -> Item:
    item_type: type[Item] = RECORD_TYPES.get(kind_of(key), Relation)
    return from_row(item_type, (to_row(current) if current else {}) | dict(row))


async def _require_ends(uow: UnitOfWork, former: Sequence[Item], reversal: Reversal) -> None:
    """An edge that came back to a merged duplicate would be seen by nobody."""
    ids = {one.entity_id for one in reversal.unlinked}
    ids.update(end for one in former if isinstance(one, Relation) for end in (one.from_id, one.to_id))
    await uow.load(ids := ids - reversal.rows.keys())
    for key in sorted(ids):
        if key not in uow.stored or uow.stored[key].version_of:
            raise _too_late(key, "merged" if key in uow.stored else "deleted")


async def _require_projects(
    uow: UnitOfWork, former: Sequence[Item], current: Mapping[str, Item], reversal: Reversal
) -> None:
    """No checkout reads a name that its project has given up."""
    arriving = (one for one in former if one.id not in current or current[one.id].project != one.project)
    names = {one.project for one in arriving if one.project and markers.id_of(one.project) not in reversal.rows}
    for name in await markers.renamings(uow.store, names) if names else ():
        raise _too_late(name, "renamed")


async def _put_back(uow: UnitOfWork, current: Item | None, former: Item, changed_ids: Collection[str]) -> None:
    if isinstance(former, Relation):
        ends = [OneOf("from_id", [former.from_id]), OneOf("to_id", [former.to_id])]
        for other in await uow.store.graph.relations.find(ends):
            if other.identity == former.identity and other.id not in changed_ids:
                raise _too_late(other.id, "added")
        if isinstance(current, Relation) and (current.from_id, current.to_id) != (former.from_id, former.to_id):
            uow.batch.delete(former.id)
        uow.batch.put(former)
        return
    if isinstance(former, Adr) and not former.version_of and _place(former) != _place(current):
        numbered = [OneOf("number", [former.number]), OneOf("project", [former.project]), OneOf("version_of", [None])]
        for adr in await uow.store.adrs.find(numbered):
            if adr.id not in changed_ids:
                raise _too_late(adr.id, f"given the number {former.number}")
    if isinstance(current, Record):
        uow.replace(uow.note(current), former)
    else:
        uow.add(former)


def _place(item: Item | None) -> tuple[str | None, int] | None:
    return (item.project, item.number) if isinstance(item, Adr) else None


async def _withdraw(uow: UnitOfWork, added: list[Item], reversal: Reversal) -> None:
    for item in added:
        if not (isinstance(item, Record) and await _is_in_use(uow, item, reversal)):
            uow.withdrawn.add(item.id)
        # A name that only came along stays for whoever has used it since.
        elif not (item.is_bare_name and len(added) + len(reversal.linked) > 1):
            raise _too_late(item.id, "linked to")
    uow.batch.delete(*uow.withdrawn)


async def _is_in_use(uow: UnitOfWork, record: Record, reversal: Reversal) -> bool:
    """Whether anything but the action itself has linked it."""
    store = uow.store
    users: list[Item] = [*await relations_of(store, [record.id])] if isinstance(record, Entity) else []
    for kind, field in [(record.kind, "version_of"), *links_to(record.kind)]:
        users += await store.records(kind).find([OneOf(field, [record.id])])
    mentions = set(await store.graph.mentions([record.id])) - set(reversal.linked)
    return bool(mentions) or any(one.id not in reversal.rows for one in users)
