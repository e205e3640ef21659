"""Reads a library as entries."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import partial

from attrs import evolve

from memport.domain.model import invariants
from memport.domain.model.errors import Conflict, Damaged, Unavailable
from memport.domain.model.lineages.lineage import Entry, Item, Lineage
from memport.domain.model.records import MENTIONING_KINDS, LineageRow, entities_by_record
from memport.domain.services.reading.commit_log import changed_after
from memport.domain.services.reading.conditions import holding_names
from memport.domain.services.reading.tables import all_rows, item_tables, items_by_id, lineages_of, pages
from memport.ports import Entity, LibraryStore, Mention, Record, kind_of
from memport.ports.retrying import retry_conflicts

# Past this many, building the entries would hold up other calls.
_INLINE_ENTRIES = 500
_REREADINGS = 200


def _from_rows(rows: Iterable[LineageRow]) -> dict[str, Lineage]:
    found = {}
    for row in rows:
        try:
            found[row.subject_id] = Lineage.from_json(json.loads(row.text))
        except (KeyError, ValueError):
            raise Damaged(f"The lineage of {row.subject_id} cannot be read.", record_id=row.id) from None
    return found


async def read_lineages(store: LibraryStore, ids: Collection[str]) -> dict[str, Lineage]:
    table = lineages_of(store)
    # Most libraries that take a large import have no row at all.
    if not ids or (len(ids) > _INLINE_ENTRIES and not await table.page(None, 1)):
        return {}
    return _from_rows(await table.get([LineageRow.id_for(one) for one in sorted(ids)]))


async def is_deleted(store: LibraryStore, record_id: str) -> bool:
    """Whether it was deleted for good, here or on a peer."""
    return any(lineage.is_deleted for lineage in (await read_lineages(store, [record_id])).values())


async def read_entries(
    store: LibraryStore,
    ids: Collection[str],
    known: Mapping[str, Item] | None = None,
    lineages: Mapping[str, Lineage] | None = None,
) -> dict[str, Entry]:
    """Those that exist or are deleted. `known` and `lineages` spare reading what the caller has read."""
    items = {one: known[one] for one in ids if one in known} if known else {}
    items |= await items_by_id(store, [one for one in ids if one not in items])
    mentioning = [one for one in items if kind_of(one) in MENTIONING_KINDS]
    mentions = await store.graph.mentions(mentioning) if mentioning else []
    names = [key for one in items.values() if isinstance(one, Entity) and not one.archived for key in one.name_keys]
    namesakes = await store.entities.find(holding_names(Entity, names)) if names else []
    rows = await read_lineages(store, ids) if lineages is None else lineages
    return await _entries(items, rows, mentions, namesakes)


async def read_all(store: LibraryStore) -> dict[str, Entry]:
    items = {item.id: item for table in item_tables(store).values() async for page in pages(table) for item in page}
    lineages = _from_rows(await all_rows(lineages_of(store)))
    entities = [item for item in items.values() if isinstance(item, Entity)]
    return await _entries(items, lineages, await store.graph.mentions(), entities)


async def _entries(
    items: Mapping[str, Item], lineages: Mapping[str, Lineage], mentions: Iterable[Mention], entities: Iterable[Record]
) -> dict[str, Entry]:
    def build() -> dict[str, Entry]:
        mentioned = entities_by_record(mentions)
        namesakes: dict[str, set[str]] = defaultdict(set)
        for holders in invariants.name_clashes({entity.id: entity for entity in entities}).values():
            for holder in holders:
                namesakes[holder.id].update(other.id for other in holders if other is not holder)
        entries = {key: Entry(key, None, lineage) for key, lineage in lineages.items() if lineage.is_deleted}
        for key, item in items.items():
            lineage = lineages.get(key) or Lineage.root(item)
            if lineage.is_deleted:
                # A release without lineages has imported it again.
                lineage = evolve(Lineage.root(item), life=lineage.life + 1)
            if key in namesakes:
                lineage = evolve(lineage, apart=tuple(sorted(namesakes[key].union(lineage.apart))))
            entries[key] = Entry(key, item, lineage.mentioning(mentioned.get(key, ())))
        return entries

    return await asyncio.to_thread(build) if len(items) > _INLINE_ENTRIES else build()


async def read_settled(store: LibraryStore, ids: Collection[str] | None) -> dict[str, Entry]:
    """Entries that no commit tore while they were read. None asks for all."""
    read = partial(read_all, store) if ids is None else partial(read_entries, store, ids)
    head, entries = await store.bulk.head(), await read()

    async def one_round() -> dict[str, Entry]:
        nonlocal head, entries
        changed, head = await changed_after(store, head)
        if changed is None:
            entries = await read()
            raise Conflict
        if stale := changed if ids is None else changed.intersection(ids):
            for record_id in stale:
                entries.pop(record_id, None)
            entries |= await read_entries(store, stale)
            # What a later commit changes is that commit's news, and tears nothing that was read before it.
            later, _ = await changed_after(store, head)
            if later is None or not later.isdisjoint(stale):
                raise Conflict
        return entries

    busy = Unavailable("This library kept changing while it was read. Try again.", code="busy")
    return await retry_conflicts(one_round, busy, _REREADINGS)
