"""A library as the other end of someone's sync."""

import asyncio
from collections.abc import Mapping, Sequence

from memport.domain.model.lineages.lineage import Entry
from memport.domain.services.library.library import Library
from memport.domain.services.reading.commit_log import changed_since, cursor_at
from memport.domain.services.reading.entries import read_settled
from memport.domain.services.sync.merging import Arrival, absorb
from memport.ports import RECORD_TYPES, Embedding, Entity, LibraryStore, kind_of
from memport.ports.progress import Progress, no_progress
from memport.ports.sync import Changeset, Cursor, Differences, Taken


async def pack(store: LibraryStore, entries: Sequence[Entry], last_adr_number: int, *, vectors: bool) -> Changeset:
    if not vectors:
        named = sorted({key for one in entries for key in one.needs if kind_of(key) == Entity.kind})
        return Changeset(entries, {}, {one.id: one.name for one in await store.entities.get(named)}, last_adr_number)
    embeddings: dict[str, Embedding] = {}
    for kind in RECORD_TYPES:
        if ids := [one.id for one in entries if one.item and one.item.kind == kind and not one.item.archived]:
            embeddings |= await store.records(kind).embeddings(ids)
    return Changeset(entries, embeddings, {}, last_adr_number)


async def differences(
    library: Library, cursor: Cursor | None, marks: Mapping[str, str], *, is_whole: bool
) -> tuple[Differences, Cursor] | None:
    """As `Peer.differences`, with the cursor to ask from next time."""
    store = await library.store()
    head = await store.bulk.head()
    changed = None if is_whole else await changed_since(store, cursor, head)
    if changed is None and not is_whole:
        return None
    entries = await read_settled(store, None if changed is None else changed | marks.keys())
    differing = await asyncio.to_thread(lambda: [one for one in entries.values() if one.mark != marks.get(one.id)])
    wanted = frozenset(key for key, mark in marks.items() if mark and key not in entries)
    return Differences(await pack(store, differing, head.last_adr_number, vectors=True), wanted), cursor_at(head)


async def take(library: Library, changeset: Changeset, member: str | None, progress: Progress = no_progress) -> Taken:
    absorbed = await absorb(library, Arrival(changeset, member=member), progress=progress)
    return Taken(
        frozenset(absorbed.changed), frozenset(absorbed.waiting).union(*absorbed.waiting.values()), absorbed.notes
    )
