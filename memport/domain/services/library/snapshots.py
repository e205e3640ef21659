"""Reads a library into a snapshot, and writes one back exactly as it is."""

from itertools import islice

from memport.domain.model.snapshot import Snapshot
from memport.domain.services.indexing.vectors import VECTORS_PER_COMMIT, Progress, no_progress
from memport.domain.services.library.tables import lineages_of, pages
from memport.ports import (
    RECORD_TYPES,
    Batch,
    Conflict,
    Head,
    LibraryStore,
    LineageRow,
    Mention,
    Record,
    Relation,
    StoreProvider,
)


async def open_as_it_is(provider: StoreProvider, library_id: str) -> LibraryStore | None:
    """The library, for reading. An older schema is not upgraded."""

    class Reached(Exception):
        pass

    async def stop_upgrade(store: LibraryStore) -> None:
        raise Reached(store)

    try:
        return await provider.open(library_id, stop_upgrade)
    except Reached as reached:
        store: LibraryStore = reached.args[0]
        return store


async def read_whole(
    store: LibraryStore,
    library_id: str,
    now: str,
    *,
    vectors: bool = True,
    lineages: bool = False,
    progress: Progress = no_progress,
) -> Snapshot:
    """Reads the library page by page. The result is consistent only if the head has not moved meanwhile."""
    snapshot = Snapshot(library_id, now, last_adr_number=(await store.bulk.head()).last_adr_number)
    total = 0 if progress is no_progress else sum([await store.records(kind).count() for kind in RECORD_TYPES])
    for kind in RECORD_TYPES:
        async for page in pages(store.records(kind)):
            snapshot.records += page
            if vectors:
                snapshot.embeddings |= await store.records(kind).embeddings([record.id for record in page])
            progress("Reading", len(snapshot.records), total)
    snapshot.relations = [relation async for page in pages(store.graph.relations) for relation in page]
    snapshot.mentions = await store.graph.mentions()
    if lineages:
        snapshot.lineages = await _read_lineages(store)
    return snapshot


async def _read_lineages(store: LibraryStore) -> list[LineageRow]:
    return [row async for page in pages(lineages_of(store)) for row in page]


async def carry_lineages(store: LibraryStore, batch: Batch, snapshot: Snapshot, *, keep_others: bool = True) -> None:
    """Adds the snapshot's lineages to a batch that replaces the library with it.

    The store's rows on subjects that the snapshot knows nothing of are kept too, so that tombstones survive.
    """
    if keep_others:
        held = {record.id for record in snapshot.records} | {relation.id for relation in snapshot.relations}
        batch.lineages |= {row.id: row for row in await _read_lineages(store) if row.subject_id not in held}
    batch.lineages |= {row.id: row for row in snapshot.lineages}


async def write_whole(
    store: LibraryStore,
    snapshot: Snapshot,
    progress: Progress = no_progress,
    *,
    base: Head | None = None,
    keep_other_lineages: bool = True,
) -> Head:
    """Replaces the library's content, if it is still at `base`. Records and edges commit at once; vectors follow.

    Returns the head of its last commit before any rival's.
    """
    embeddings = iter(snapshot.embeddings.items())

    async def content(batch: Batch) -> Batch:
        if base not in (None, batch.base):
            raise Conflict("Another writer committed first.")
        batch.clear = True
        batch.last_adr_number = max(batch.last_adr_number, snapshot.last_adr_number)
        batch.put(*snapshot.records, *snapshot.relations)
        batch.linked.update(snapshot.mentions)
        await carry_lineages(store, batch, snapshot, keep_others=keep_other_lineages)
        return await vectors(batch)

    async def vectors(batch: Batch) -> Batch:
        batch.embeddings.update(islice(embeddings, VECTORS_PER_COMMIT))
        return batch

    head = (await store.transaction(content)).head
    for done in range(VECTORS_PER_COMMIT, len(snapshot.embeddings), VECTORS_PER_COMMIT):
        progress("Writing", done, len(snapshot.embeddings))
        step = await store.transaction(vectors)
        head = step.head if step.base == head else head
    progress("Writing", len(snapshot.embeddings), len(snapshot.embeddings))
    return head


async def write_in_steps(store: LibraryStore, snapshot: Snapshot) -> None:
    """Fills a library that nobody uses yet. Unlike `write_whole`, it works at any size."""
    rows: list[Record | Relation | Mention | LineageRow] = [*snapshot.records, *snapshot.relations, *snapshot.mentions]
    rows += snapshot.lineages
    for start in range(0, max(len(rows), 1), VECTORS_PER_COMMIT):
        batch = Batch(await store.bulk.head(), snapshot.last_adr_number)
        for row in rows[start : start + VECTORS_PER_COMMIT]:
            if isinstance(row, Mention):
                batch.linked.add(row)
            elif isinstance(row, LineageRow):
                batch.lineages[row.id] = row
            else:
                batch.put(row)
                batch.embeddings |= {row.id: snapshot.embeddings[row.id]} if row.id in snapshot.embeddings else {}
        await store.bulk.commit(batch)
