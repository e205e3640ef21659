"""Keeps segments in step with their stores, within a memory budget, and their files close behind."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Collection
from contextlib import suppress
from contextvars import Context
from functools import partial
from weakref import WeakValueDictionary

from memport.adapters.index.segment import ArraySegment
from memport.adapters.index.segment_folder import Key, SegmentFolder
from memport.adapters.index.segment_reader import SegmentReader
from memport.domain.model.errors import MemportError
from memport.ports import LOG_LENGTH, RECORD_TYPES, Batch, Head, LibraryStore, kind_of
from memport.ports.index import OnRead, no_report
from memport.ports.models import ModelId

log = logging.getLogger("memport")

# A smaller segment is built about as fast as its file would be read.
_LEAST_STORED_PASSAGES = 200
# A file is written anew before catching it up would delay a start, and well before the log loses sight of it.
_LEAST_CHANGES, _ROWS_PER_CHANGE = 1_000, 250
_MOST_COMMITS = LOG_LENGTH // 3
# However small a segment, it sheds its dead passages once they outnumber the live ones by so many.
_SPARE_DEAD_PASSAGES = 10
# So that a burst of deletions costs one writing.
_PAUSE_SECONDS = 2
# A commit of this many records may be too large for the log to list.
_LARGE_COMMIT = 5_000


class SegmentCache:
    def __init__(self, budget_bytes: int, reader: SegmentReader, folder: SegmentFolder) -> None:
        self._budget = budget_bytes
        self._reader = reader
        self._folder = folder
        # The least recently used comes first.
        self._segments: OrderedDict[Key, ArraySegment] = OrderedDict()
        self._locks: WeakValueDictionary[Key, asyncio.Lock] = WeakValueDictionary()
        # Each with the event that cuts its pause short.
        self._compactions: dict[Key, tuple[asyncio.Task[None], asyncio.Event]] = {}

    @property
    def size_bytes(self) -> int:
        return sum(segment.size_bytes for segment in self._segments.values())

    def loaded(self, library_id: str, kind: str) -> ArraySegment | None:
        return self._segments.get((library_id, kind))

    def is_at_hand(self, key: Key) -> bool:
        return key in self._segments or self._folder.has(key)

    async def current(
        self, key: Key, store: LibraryStore, model: ModelId, head: Head | None = None, on_read: OnRead = no_report
    ) -> ArraySegment:
        """The segment at `head` or later. With no head, any loaded segment will do."""
        segment = self._segments.get(key)
        if segment is None:
            # A build goes on if its caller leaves, or callers with less patience than it takes would never be served.
            building = self._caught_up(key, store, model, on_read)
            return await asyncio.shield(asyncio.create_task(building, context=Context()))
        if head and (head != segment.head or segment.stale):
            return await self._caught_up(key, store, model, on_read)
        self._segments.move_to_end(key)
        return segment

    async def _caught_up(self, key: Key, store: LibraryStore, model: ModelId, on_read: OnRead) -> ArraySegment:
        async with self._lock(key):
            segment = self._segments.get(key) or await self._load(key)
            if not (segment and segment.model == model and await self._follow(key, segment, store, on_read)):
                self._discard(key)
                segment = await self._reader.build(key[1], store, model, on_read)
            # An empty one is not kept, or searching unknown libraries would fill memory.
            if segment.head.revision:
                self._segments[key] = segment
                self._segments.move_to_end(key)
                self._evict(sparing=key[0])
                self._compact_if_due(key, store)
            return segment

    async def observe(self, library_id: str, store: LibraryStore, batch: Batch, new_ids: Collection[str]) -> None:
        with_deletions = set(map(kind_of, batch.deleted))
        keys = [(library_id, kind) for kind in RECORD_TYPES]
        if batch.clear:
            for key in keys:
                self._discard(key)
            return
        try:
            # Where a file is about to go, or to fall out of the log's reach, what it holds is saved in memory.
            for key in keys:
                if key[1] in with_deletions or len(batch.records) >= _LARGE_COMMIT:
                    await self._bring_to(key, store, batch.base)
        finally:
            for key in keys:
                segment = self._segments.get(key)
                if segment and segment.head == batch.base and not self._is_busy(key):
                    self._reader.apply(segment, batch, new_ids)
                if key[1] in with_deletions:
                    self._purge(key, segment)
                self._compact_if_due(key, store)
            self._evict(sparing=library_id)

    async def flush(self, library_id: str | None) -> None:
        due = [both for key, both in self._compactions.items() if library_id in (None, key[0])]
        for _, hurry in due:
            hurry.set()
        if due:
            await asyncio.wait([task for task, _ in due])

    def _lock(self, key: Key) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    def _is_busy(self, key: Key) -> bool:
        return (lock := self._locks.get(key)) is not None and lock.locked()

    async def _load(self, key: Key) -> ArraySegment | None:
        segment = await asyncio.to_thread(self._folder.load, key) if self._folder.has(key) else None
        if segment:
            self._reader.keep_to_budget(segment)
        return segment

    async def _follow(self, key: Key, segment: ArraySegment, store: LibraryStore, on_read: OnRead = no_report) -> bool:
        """Catches the segment up, or says that it must be built again."""
        # With no vectors it is never compacted, so this is how it sheds its dead rows.
        is_spent = not segment.has_vectors and segment.size > 2 * segment.live_count + _LEAST_CHANGES
        if is_spent or not await self._reader.follow_log(segment, store, await store.bulk.head()):
            return False
        await self._reader.refresh(segment, store, partial(self._purge, key, segment), on_read)
        return True

    async def _bring_to(self, key: Key, store: LibraryStore, head: Head) -> None:
        if not self._is_busy(key):
            # The commit has been made, and must not seem to fail.
            with suppress(MemportError):
                async with self._lock(key):
                    segment = self._segments.get(key) or await self._load(key)
                    if segment and await self._reader.follow_log(segment, store, head):
                        self._segments[key] = segment

    def _purge(self, key: Key, segment: ArraySegment | None) -> None:
        """After a deletion. Even for an earlier version, since the file may hold its words under the record's id."""
        self._folder.remove(key)
        if segment:
            segment.compacted_at = None

    def _discard(self, key: Key) -> None:
        self._segments.pop(key, None)
        self._folder.remove(key)

    def _evict(self, sparing: str) -> None:
        excess = self.size_bytes - self._budget
        for key in [key for key in self._segments if key[0] != sparing]:
            if excess <= 0:
                return
            excess -= self._segments.pop(key).size_bytes

    def _is_due(self, key: Key) -> bool:
        segment = self._segments.get(key)
        if segment is None or not segment.has_vectors:
            return False
        if len(segment.owners) > 2 * segment.live_passages + _SPARE_DEAD_PASSAGES:
            return True
        return len(segment.owners) >= _LEAST_STORED_PASSAGES and (
            segment.compacted_at is None
            or segment.changes >= max(_LEAST_CHANGES, segment.size // _ROWS_PER_CHANGE)
            or segment.head.revision - segment.compacted_at.revision >= _MOST_COMMITS
        )

    def _compact_if_due(self, key: Key, store: LibraryStore) -> None:
        async def run() -> None:
            try:
                while self._is_due(key):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(hurry.wait(), _PAUSE_SECONDS)
                    await self._compact(key, store)
            except MemportError as error:
                log.info("The index of library %r is not stored: %s", key[0], error)
            finally:
                del self._compactions[key]

        if key not in self._compactions and self._is_due(key):
            hurry = asyncio.Event()
            # It is no part of the call that set it off.
            self._compactions[key] = asyncio.create_task(run(), context=Context()), hurry

    async def _compact(self, key: Key, store: LibraryStore) -> None:
        """Puts the segment's live rows in one piece and in a file, while searches go on."""
        async with self._lock(key):
            segment = self._segments.get(key)
            if segment and not await self._follow(key, segment, store):
                self._discard(key)
            if segment is None or not self._is_due(key):
                return
            compact = segment.compaction()
        is_sound = False
        try:
            fresh = await asyncio.to_thread(lambda: self._folder.save(key, *compact()))
            async with self._lock(key):
                fresh.held = segment.held
                # This also takes the file away again if something in it was deleted meanwhile.
                is_sound = await self._follow(key, fresh, store)
                if self._segments.get(key) is segment:
                    segment.compacted_at = None
                    self._segments[key] = fresh if is_sound else segment
        finally:
            if not is_sound:
                self._folder.remove(key)
