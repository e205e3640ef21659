"""Writes a snapshot into a store exactly as it is."""

from itertools import islice

from memport.domain.model.snapshot import Snapshot
from memport.domain.services.indexing.vectors import VECTORS_PER_COMMIT
from memport.domain.services.reading.tables import all_rows, lineages_of
from memport.ports import Batch, Conflict, Head, LibraryStore, LineageRow, Mention, Record, Relation
from memport.ports.progress import Progress, no_progress


async def carry_lineages(store: LibraryStore, batch: Batch, snapshot: Snapshot, *, keep_others: bool = True) -> None:
    """Adds the snapshot's lineages to a batch that replaces the library with it.

    The store's rows on subjects that the snapshot knows nothing of are kept too, so that tombstones survive.
    """
    if keep_others:
        held = {record.id for record in snapshot.records} | {relation.id for relation in snapshot.relations}
        batch.lineages |= {row.id: row for row in await all_rows(lineages_of(store)) if row.subject_id not in held}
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
