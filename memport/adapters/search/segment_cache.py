"""Keeps segments in step with their stores, within a memory budget."""

import asyncio
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from weakref import WeakValueDictionary

from memport.adapters.search.segment import ArraySegment, Entry
from memport.ports import RECORD_TYPES, Batch, Commit, Embedding, Head, LibraryStore, Record, kind_of
from memport.ports.models import ModelId

# Small enough that loading one page does not hold up other calls for long.
_PAGE = 250
_INLINE_CHARS = 5_000


class SegmentCache:
    def __init__(self, budget_bytes: int) -> None:
        self._budget = budget_bytes
        # The least recently used comes first.
        self._segments: OrderedDict[tuple[str, str], ArraySegment] = OrderedDict()
        self._locks: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    @property
    def size_bytes(self) -> int:
        return sum(segment.size_bytes for segment in self._segments.values())

    async def current(
        self, library_id: str, kind: str, store: LibraryStore, model: ModelId, head: Head | None = None
    ) -> ArraySegment:
        """The segment at `head` or later. With no head, any loaded segment will do."""
        key = (library_id, kind)
        async with self._locks.setdefault(key, asyncio.Lock()):
            segment = self._segments.get(key)
            if segment is None or head not in (None, segment.head):
                if segment is None or segment.is_mostly_dead or not await self._follow_log(segment, kind, store):
                    self._segments.pop(key, None)
                    segment = await self._build(kind, store, model)
                if not segment.head.revision:
                    # Not kept, or searching unknown libraries would fill memory.
                    return segment
                self._segments[key] = segment
                self._evict(sparing=library_id)
            self._segments.move_to_end(key)
            return segment

    def loaded(self, library_id: str, kind: str) -> ArraySegment | None:
        return self._segments.get((library_id, kind))

    def observe(self, library_id: str, batch: Batch) -> None:
        """Applies a small commit of this process, so that the next search need not read it back from the log."""
        added = [record for record in batch.records.values() if not record.archived]
        complete = {record.id for record in added} == {key for key, value in batch.embeddings.items() if value}
        if batch.clear or not complete or len(batch.records) > _PAGE or _chars(added) > _INLINE_CHARS:
            return
        for kind in RECORD_TYPES:
            segment, lock = self._segments.get((library_id, kind)), self._locks.get((library_id, kind))
            if segment and segment.head == batch.base and not segment.is_mostly_dead and not (lock and lock.locked()):
                entries = [Entry.of(record) for record in added if record.kind == kind]
                self._apply(segment, [*batch.deleted, *batch.records], entries, batch.embeddings)
                segment.head = batch.head
        self._evict(sparing=library_id)

    async def _build(self, kind: str, store: LibraryStore, model: ModelId) -> ArraySegment:
        # Writes that land during the scan are read again from the log, which starts at this head.
        segment = ArraySegment(model, await store.bulk.head())
        table = store.records(kind)
        records = await table.page(None, _PAGE)
        while records:
            following = table.page(records[-1].id, _PAGE)
            records, _ = await asyncio.gather(following, self._replace(segment, kind, store, [], records))
        return segment

    async def _follow_log(self, segment: ArraySegment, kind: str, store: LibraryStore) -> bool:
        """Catches the segment up. Returns False if the log does not lead from its head to the store's."""
        head = await store.bulk.head()
        if head.revision <= segment.head.revision:
            return head == segment.head
        log = await store.bulk.log(segment.head.revision, head.revision - segment.head.revision + 1)
        if not _continues(log, segment.head):
            return False
        ids = sorted({key for commit in log[1:] for key in commit.ids or () if kind_of(key) == kind})
        for start in range(0, len(ids), _PAGE):
            page = ids[start : start + _PAGE]
            await self._replace(segment, kind, store, page, await store.records(kind).get(page))
        segment.head = head
        return True

    async def _replace(
        self, segment: ArraySegment, kind: str, store: LibraryStore, old_ids: Sequence[str], records: Sequence[Record]
    ) -> None:
        live = [record for record in records if not record.archived]
        embeddings = await store.records(kind).embeddings([record.id for record in live]) if live else {}
        if _chars(live) > _INLINE_CHARS:
            entries = await asyncio.to_thread(list, map(Entry.of, live))
        else:
            entries = [Entry.of(record) for record in live]
        self._apply(segment, old_ids, entries, embeddings)

    def _apply(
        self,
        segment: ArraySegment,
        old_ids: Sequence[str],
        entries: Sequence[Entry],
        embeddings: Mapping[str, Embedding | None],
    ) -> None:
        """Swaps old rows for new with no await between, so that a search sees one or the other."""
        for record_id in old_ids:
            segment.remove(record_id)
        segment.add(entries, embeddings)
        if segment.vectors and segment.vectors.size_bytes > self._budget:
            segment.drop_vectors()

    def _evict(self, sparing: str) -> None:
        excess = self.size_bytes - self._budget
        for key in [key for key in self._segments if key[0] != sparing]:
            if excess <= 0:
                return
            excess -= self._segments.pop(key).size_bytes


def _chars(records: Sequence[Record]) -> int:
    return sum(len(record.main_text) + len(record.extra_text) for record in records)


def _continues(log: Sequence[Commit], head: Head) -> bool:
    """Whether the log starts at that head and names every record changed since.

    The token tells this history from that of a store restored to the same revision.
    """
    starts_at_head = bool(log) and (log[0].revision, log[0].token) == (head.revision, head.token)
    return starts_at_head and all(commit.ids is not None for commit in log[1:])
