"""Reads a library into a snapshot."""

from memport.domain.model.snapshot import Snapshot
from memport.domain.services.reading.tables import all_rows, count_records, lineages_of, pages
from memport.ports import RECORD_TYPES, LibraryStore, StoreProvider
from memport.ports.progress import Progress, no_progress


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
    total = 0 if progress is no_progress else await count_records(store)
    for kind in RECORD_TYPES:
        async for page in pages(store.records(kind)):
            snapshot.records += page
            if vectors:
                snapshot.embeddings |= await store.records(kind).embeddings([record.id for record in page])
            progress("Reading", len(snapshot.records), total)
    snapshot.relations = await all_rows(store.graph.relations)
    snapshot.mentions = await store.graph.mentions()
    if lineages:
        snapshot.lineages = await all_rows(lineages_of(store))
    return snapshot
