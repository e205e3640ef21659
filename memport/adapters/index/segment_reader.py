"""Brings a segment to where its store stands: from nothing, or along the log."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from memport.adapters.index.entry import Entry
from memport.adapters.index.segment import ArraySegment, Stamp
from memport.adapters.index.terms import StemmingAnalyzer
from memport.ports import RECORD_TYPES, Batch, Commit, Embedding, Head, LibraryStore, Mention, Record, kind_of
from memport.ports.index import OnRead
from memport.ports.models import ModelId

# Small enough that loading one page does not hold up other calls for long.
_PAGE = 250
_INLINE_CHARS = 5_000


class SegmentReader:
    def __init__(self, analyzer: StemmingAnalyzer, budget_bytes: int) -> None:
        self._analyzer = analyzer
        self._budget = budget_bytes

    async def build(self, kind: str, store: LibraryStore, model: ModelId, on_read: OnRead) -> ArraySegment:
        # Writes that land during the scan are read again from the log, which starts at this head.
        segment = ArraySegment(RECORD_TYPES[kind], Stamp(model, await store.bulk.head()))
        table = store.records(kind)
        records = await table.page(None, _PAGE)
        while records:
            records, entries = await asyncio.gather(
                table.page(records[-1].id, _PAGE), self._read_entries(segment, store, records)
            )
            self._add(segment, entries)
            on_read(len(entries))
        return segment

    async def follow_log(self, segment: ArraySegment, store: LibraryStore, head: Head) -> bool:
        """Marks what has changed up to that head as stale. Returns False if the log does not lead there."""
        if head.revision <= segment.head.revision:
            return head == segment.head
        log = await store.bulk.log(segment.head.revision, head.revision - segment.head.revision + 1)
        if not _continues(log, segment.head):
            return False
        self._mark_stale(segment, (key for commit in log[1:] for key in commit.ids or ()))
        segment.head = head
        return True

    async def refresh(
        self, segment: ArraySegment, store: LibraryStore, on_deletion: Callable[[], None], on_read: OnRead
    ) -> None:
        """Reads the stale records."""
        ids, table = sorted(segment.stale), store.records(segment.record_type.kind)
        for start in range(0, len(ids), _PAGE):
            page = ids[start : start + _PAGE]
            records = await table.get(page)
            entries = await self._read_entries(segment, store, records)
            # No await comes between the old rows' end and the new ones, so a search sees one or the other.
            segment.remove(page)
            self._add(segment, entries)
            segment.stale.difference_update(page)
            on_read(len(page))
            if len(records) < len(page):
                on_deletion()

    def apply(self, segment: ArraySegment, batch: Batch, new_ids: Collection[str]) -> None:
        """Takes in a commit at the segment's head. What the batch tells whole need not be read back."""
        kind = segment.record_type.kind
        own = [record for record in batch.records.values() if record.kind == kind]
        gone = [*(key for key in batch.deleted if kind_of(key) == kind), *(one.id for one in own if one.archived)]
        added = [one for one in own if one.id in new_ids and not one.archived and batch.embeddings.get(one.id)]
        if len(added) > _PAGE or _chars(added) > _INLINE_CHARS:
            added = []
        changed = {*batch.records, *batch.embeddings, *(one.record_id for one in (*batch.linked, *batch.unlinked))}
        segment.remove(gone)
        segment.stale.difference_update(gone)
        self._mark_stale(segment, changed.difference(gone, (record.id for record in added)))
        if added:
            self._add(segment, self._entries(segment.model, added, batch.embeddings, batch.linked))
        segment.head = batch.head

    def _mark_stale(self, segment: ArraySegment, ids: Iterable[str]) -> None:
        for record_id in ids:
            if kind_of(record_id) == segment.record_type.kind:
                segment.stale.add(record_id)
                segment.held.discard(record_id)

    async def _read_entries(self, segment: ArraySegment, store: LibraryStore, records: Sequence[Record]) -> list[Entry]:
        if not (live := [record for record in records if not record.archived]):
            return []
        ids, kind = [record.id for record in live], segment.record_type.kind
        embeddings, mentions = await asyncio.gather(
            store.records(kind).embeddings(ids), store.graph.mentions(ids if kind != "entity" else [])
        )
        if _chars(live) > _INLINE_CHARS:
            return await asyncio.to_thread(self._entries, segment.model, live, embeddings, mentions)
        return self._entries(segment.model, live, embeddings, mentions)

    def _entries(
        self,
        model: ModelId,
        records: Sequence[Record],
        embeddings: Mapping[str, Embedding | None],
        mentions: Iterable[Mention],
    ) -> list[Entry]:
        mentioned = defaultdict(list)
        for mention in mentions:
            mentioned[mention.record_id].append(mention.entity_id)
        return [Entry.of(one, embeddings.get(one.id), mentioned[one.id], self._analyzer, model) for one in records]

    def _add(self, segment: ArraySegment, entries: Sequence[Entry]) -> None:
        segment.add(entries)
        for entry in entries:
            if entry.embedding and segment.has_vectors:
                segment.held.put(entry.record, entry.embedding)
        self.keep_to_budget(segment)

    def keep_to_budget(self, segment: ArraySegment) -> None:
        if segment.vectors and segment.vectors.size_bytes > self._budget:
            segment.drop_vectors()


def _chars(records: Sequence[Record]) -> int:
    return sum(len(record.main_text) + len(record.extra_text) for record in records)


def _continues(log: Sequence[Commit], head: Head) -> bool:
    """Whether the log starts at that head and names every record changed since.

    The token tells this history from that of a store restored to the same revision.
    """
    starts_at_head = bool(log) and (log[0].revision, log[0].token) == (head.revision, head.token)
    return starts_at_head and all(commit.ids is not None for commit in log[1:])
