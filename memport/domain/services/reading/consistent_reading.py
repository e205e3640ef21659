"""Reads a library as it stood at one revision, while others go on writing to it.

A first reading is torn by the commits made meanwhile. The log names what they changed, and that is read again, until a
round ends in which nothing that it read has changed. Each round is shorter than the last, and holds nobody up.
"""

import asyncio
import random
from collections import defaultdict
from collections.abc import Sequence

from memport.domain.model.errors import Unavailable
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.reading.snapshots import read_whole
from memport.domain.services.reading.tables import lineages_of
from memport.ports import RECORD_TYPES, Entity, Head, LibraryStore, LineageRow, Relation, kind_of
from memport.ports.progress import Progress, no_progress

# Only a library that is overwritten without a pause could use these up.
_READINGS = 30
_ROUNDS = 3_000


async def read_consistent(
    store: LibraryStore,
    library_id: str,
    now: str,
    *,
    vectors: bool = True,
    lineages: bool = False,
    progress: Progress = no_progress,
) -> tuple[Snapshot, Head]:
    for _ in range(_READINGS):
        head = await store.bulk.head()
        snapshot = await read_whole(store, library_id, now, vectors=vectors, lineages=lineages, progress=progress)
        if (latest := await store.bulk.head()) == head:
            return snapshot, head
        if reached := await _Mirror(store, snapshot, vectors, lineages).catch_up(head, latest):
            return snapshot, reached
    raise Unavailable("This library kept being overwritten while it was read. Try again.", code="busy")


class _Mirror:
    def __init__(self, store: LibraryStore, snapshot: Snapshot, vectors: bool, lineages: bool) -> None:
        self._store = store
        self._snapshot = snapshot
        self._vectors = vectors
        self._records = {record.id: record for record in snapshot.records}
        self._relations = {relation.id: relation for relation in snapshot.relations}
        self._lineage_table = lineages_of(store) if lineages else None
        self._lineages = {row.subject_id: row for row in snapshot.lineages}
        self._mentions = defaultdict(list)
        for mention in snapshot.mentions:
            self._mentions[mention.record_id].append(mention)

    async def catch_up(self, start: Head, head: Head) -> Head | None:
        """Brings the snapshot to one revision, and returns that. None if the log does not name every change."""
        changed = await self._changed(start, head)
        for tried in range(_ROUNDS):
            if changed is None:
                break
            await self._read_again(changed)
            latest = await self._store.bulk.head()
            later = await self._changed(head, latest)
            if later is not None and later.isdisjoint(changed) and not await self._lost_an_entity(later):
                self._write_back(head)
                return head
            changed, head = later, latest
            # Keeps these rounds from falling into step with a writer that edits one record over and over.
            await asyncio.sleep(random.random() * min(tried, 10) / 1000)
        return None

    async def _changed(self, start: Head, end: Head) -> set[str] | None:
        count = end.revision - start.revision
        log = await self._store.bulk.log(start.revision + 1, count) if count > 0 else []
        if len(log) != count or (log and log[-1].token != end.token) or any(commit.ids is None for commit in log):
            return None
        return {record_id for commit in log for record_id in commit.ids or ()}

    async def _lost_an_entity(self, ids: set[str]) -> bool:
        """A deleted entity takes along edges that the log does not name, and that this round may have read."""
        held = [one for one in ids if kind_of(one) == Entity.kind and one in self._records]
        return len(await self._store.entities.get(held)) < len(held)

    async def _read_again(self, ids: set[str]) -> None:
        for record_id in ids:
            for held in (self._records, self._relations, self._mentions, self._lineages, self._snapshot.embeddings):
                held.pop(record_id, None)
        for kind in RECORD_TYPES:
            if own := _of_kind(ids, kind):
                table = self._store.records(kind)
                self._records |= {record.id: record for record in await table.get(own)}
                self._snapshot.embeddings |= await table.embeddings(own) if self._vectors else {}
        relations = self._store.graph.relations
        self._relations |= {one.id: one for one in await relations.get(_of_kind(ids, Relation.kind))}
        if self._lineage_table is not None:
            rows = await self._lineage_table.get([LineageRow.id_for(one) for one in sorted(ids)])
            self._lineages |= {row.subject_id: row for row in rows}
        entity_ids = _of_kind(ids, Entity.kind)
        if others := [one for one in ids if kind_of(one) not in (Entity.kind, Relation.kind)]:
            for mention in await self._store.graph.mentions(others):
                self._mentions[mention.record_id].append(mention)
        self._drop_edges_of({one for one in entity_ids if one not in self._records})

    def _drop_edges_of(self, gone: set[str]) -> None:
        if gone:
            self._relations = {
                key: one for key, one in self._relations.items() if gone.isdisjoint((one.from_id, one.to_id))
            }
            for mentions in self._mentions.values():
                mentions[:] = [mention for mention in mentions if mention.entity_id not in gone]

    def _write_back(self, head: Head) -> None:
        order = {kind: place for place, kind in enumerate(RECORD_TYPES)}
        self._snapshot.records = sorted(self._records.values(), key=lambda record: (order[record.kind], record.id))
        self._snapshot.relations = [self._relations[key] for key in sorted(self._relations)]
        self._snapshot.mentions = sorted(mention for mentions in self._mentions.values() for mention in mentions)
        self._snapshot.lineages = [self._lineages[key] for key in sorted(self._lineages)]
        self._snapshot.last_adr_number = head.last_adr_number


def _of_kind(ids: set[str], kind: str) -> Sequence[str]:
    return sorted(record_id for record_id in ids if kind_of(record_id) == kind)
