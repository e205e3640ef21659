"""Reads a library as it stood at one revision, while others go on writing to it.

A first reading is torn by the commits made meanwhile. The log names what they changed, and that is read again, until a
round ends in which nothing that it read has changed. Each round is shorter than the last, and holds nobody up.
"""

from memport.domain.model.errors import Conflict, Unavailable
from memport.domain.model.records import entities_by_record
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.reading.commit_log import changed_after
from memport.domain.services.reading.snapshots import read_whole
from memport.domain.services.reading.tables import lineages_of, of_kind
from memport.ports import RECORD_TYPES, Entity, Head, LibraryStore, LineageRow, Mention, Relation, kind_of
from memport.ports.progress import Progress, no_progress
from memport.ports.retrying import retry_conflicts

# Only a library that is overwritten without a pause could use these up.
_READINGS = 30
_ROUNDS = 3_000
_BUSY = "This library kept being overwritten while it was read. Try again."


async def read_consistent(
    store: LibraryStore,
    library_id: str,
    now: str,
    *,
    vectors: bool = True,
    lineages: bool = False,
    progress: Progress = no_progress,
) -> tuple[Snapshot, Head]:
    async def attempt() -> tuple[Snapshot, Head]:
        head = await store.bulk.head()
        snapshot = await read_whole(store, library_id, now, vectors=vectors, lineages=lineages, progress=progress)
        if await store.bulk.head() == head:
            return snapshot, head
        if reached := await _Mirror(store, snapshot, vectors, lineages).catch_up(head):
            return snapshot, reached
        raise Conflict

    return await retry_conflicts(attempt, Unavailable(_BUSY, code="busy"), _READINGS)


class _Mirror:
    def __init__(self, store: LibraryStore, snapshot: Snapshot, vectors: bool, lineages: bool) -> None:
        self._store = store
        self._snapshot = snapshot
        self._vectors = vectors
        self._records = {record.id: record for record in snapshot.records}
        self._relations = {relation.id: relation for relation in snapshot.relations}
        self._lineage_table = lineages_of(store) if lineages else None
        self._lineages = {row.subject_id: row for row in snapshot.lineages}
        self._mentions = entities_by_record(snapshot.mentions)

    async def catch_up(self, head: Head) -> Head | None:
        """Brings the snapshot to one revision, and returns that. None if the log does not name every change."""

        async def one_round() -> Head | None:
            nonlocal head
            changed, head = await changed_after(self._store, head)
            if changed is None:
                return None
            await self._read_again(changed)
            later, _ = await changed_after(self._store, head)
            if later is None or not later.isdisjoint(changed) or await self._lost_an_entity(later):
                raise Conflict
            self._write_back(head)
            return head

        return await retry_conflicts(one_round, Unavailable(_BUSY, code="busy"), _ROUNDS)

    async def _lost_an_entity(self, ids: set[str]) -> bool:
        """A deleted entity takes along edges that the log does not name, and that this round may have read."""
        held = [one for one in ids if kind_of(one) == Entity.kind and one in self._records]
        return len(await self._store.entities.get(held)) < len(held)

    async def _read_again(self, ids: set[str]) -> None:
        for record_id in ids:
            for held in (self._records, self._relations, self._mentions, self._lineages, self._snapshot.embeddings):
                held.pop(record_id, None)
        for kind in RECORD_TYPES:
            if own := of_kind(ids, kind):
                table = self._store.records(kind)
                self._records |= {record.id: record for record in await table.get(own)}
                self._snapshot.embeddings |= await table.embeddings(own) if self._vectors else {}
        relations = self._store.graph.relations
        self._relations |= {one.id: one for one in await relations.get(of_kind(ids, Relation.kind))}
        if self._lineage_table:
            rows = await self._lineage_table.get([LineageRow.id_for(one) for one in sorted(ids)])
            self._lineages |= {row.subject_id: row for row in rows}
        entity_ids = of_kind(ids, Entity.kind)
        if others := [one for one in ids if kind_of(one) not in (Entity.kind, Relation.kind)]:
            self._mentions |= entities_by_record(await self._store.graph.mentions(others))
        self._drop_edges_of({one for one in entity_ids if one not in self._records})

    def _drop_edges_of(self, gone: set[str]) -> None:
        if gone:
            self._relations = {
                key: one for key, one in self._relations.items() if gone.isdisjoint((one.from_id, one.to_id))
            }
            for entity_ids in self._mentions.values():
                entity_ids -= gone

    def _write_back(self, head: Head) -> None:
        order = {kind: place for place, kind in enumerate(RECORD_TYPES)}
        self._snapshot.records = sorted(self._records.values(), key=lambda record: (order[record.kind], record.id))
        self._snapshot.relations = [self._relations[key] for key in sorted(self._relations)]
        self._snapshot.mentions = sorted(Mention(key, one) for key, own in self._mentions.items() for one in own)
        self._snapshot.lineages = [self._lineages[key] for key in sorted(self._lineages)]
        self._snapshot.last_adr_number = head.last_adr_number
