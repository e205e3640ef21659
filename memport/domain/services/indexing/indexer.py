"""Keeps a library searchable: its index caught up with the store, and every live record embedded."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from contextvars import Context

from memport.domain.model.errors import MemportError, Unavailable
from memport.domain.services.indexing.backlog import Backlog
from memport.domain.services.indexing.unembedded import Unembedded
from memport.domain.services.indexing.vectors import CommitVectors
from memport.ports import RECORD_TYPES, Embedding, Filter, LibraryStore, Record
from memport.ports.dependencies import Ports
from memport.ports.index import Lacking, OnRead, Selection, Subset, no_report
from memport.ports.progress import Progress, no_progress

# Few enough that no call waits noticeably behind them.
_READ_AT_ONCE = 50
# A search waits this long for a short backlog, which is less than a client waits for the search.
_PATIENCE_SECONDS = 25
# Bounded, since a replica on another model would undo every round.
_ROUNDS = 4


class Indexer:
    def __init__(
        self, ports: Ports, library_id: str, store: Callable[[], Awaitable[LibraryStore]], commit: CommitVectors
    ) -> None:
        self._ports = ports
        self._library_id = library_id
        self._store = store
        self.backlog = Backlog(ports, library_id, store, commit)
        self._readings: dict[str, asyncio.Task[None]] = {}

    async def searchable(self, kinds: Sequence[str]) -> Unembedded | None:
        """Catches the index up, and waits for missing vectors only if they are few. Returns what still lacks any."""
        lacking = await self.catch_up(kinds)
        for _ in range(_ROUNDS):
            if not (lacking and self._take_on(lacking)):
                break
            if not await self.backlog.wait_if_short(_PATIENCE_SECONDS if self._ports.embeds_later else None):
                break
            lacking = await self.catch_up(kinds)
        return await self.unembedded() if lacking else None

    async def require_vectors(self, kinds: Sequence[str]) -> None:
        """For work that compares records with each other, and so needs the first vector of each."""
        unembedded = await self.searchable(kinds)
        if unembedded and await self.lacks_first_vectors(kinds):
            raise Unavailable(
                f"This needs the library to be embedded. {unembedded.state}",
                code="embedding",
                done=unembedded.done,
                total=unembedded.total,
            )

    async def lacks_first_vectors(self, kinds: Sequence[str]) -> bool:
        return not all(own.has_any for own in (await self.catch_up(kinds)).values())

    async def unembedded(self) -> Unembedded | None:
        if not (lacking := await self.catch_up(RECORD_TYPES)):
            return None
        total = sum([(await self.select(kind, [[]])).segment.live_passages for kind in RECORD_TYPES])
        done = total - sum(own.passages for own in lacking.values())
        return Unembedded(len(lacking), done, total, self.backlog.is_busy, self.backlog.seconds_left)

    async def known_unembedded(self) -> Unembedded | None:
        """The same, but only after a long embedding has begun. Else it costs nothing."""
        with suppress(Unavailable):
            if self._ports.index.is_unfinished(self._library_id):
                return await self.unembedded()
        return None

    async def embed_later(self) -> None:
        """Starts on all that lacks vectors, if this process lives long enough."""
        self._ports.index.note_unfinished(self._library_id)
        self._take_on(await self.catch_up(RECORD_TYPES))

    def _take_on(self, lacking: dict[str, Lacking]) -> bool:
        counts = {record_id: own.passages for record_id, own in lacking.items()}
        if self._ports.is_brief and self.backlog.is_long(counts):
            return False
        self.backlog.add(counts)
        return True

    async def catch_up(self, kinds: Iterable[str], on_read: OnRead = no_report) -> dict[str, Lacking]:
        """As `SearchIndex.catch_up`. It waits for no embedding."""
        store, model = await self._store(), await self._ports.embedder.model()
        return await self._ports.index.catch_up(self._library_id, store, model, list(kinds), on_read)

    async def select(self, kind: str, filters: Sequence[Filter], subset: Subset | None = None) -> Selection:
        store, model = await self._store(), await self._ports.embedder.model()
        return await self._ports.index.select(self._library_id, kind, store, model, filters, subset)

    async def with_vectors(self, kind: str, ids: Sequence[str]) -> dict[str, tuple[Record, Embedding]]:
        """The live records, each with the vectors that it has so far, which may be none."""
        store, model = await self._store(), await self._ports.embedder.model()
        return await self._ports.index.read(self._library_id, kind, store, model, ids)

    def read_ahead(self, kinds: Iterable[str]) -> None:
        """Has a daemon read a small library once, in the background, so that later searches need not ask the store."""

        async def read(kind: str) -> None:
            with suppress(MemportError):
                ids = self._ports.index.unread(self._library_id, kind)
                for start in range(0, len(ids), _READ_AT_ONCE):
                    await self.with_vectors(kind, ids[start : start + _READ_AT_ONCE])

        for kind in kinds if self._ports.embeds_later else ():
            if kind not in self._readings:
                self._readings[kind] = asyncio.create_task(read(kind), context=Context())

    async def reindex(self, progress: Progress = no_progress) -> int:
        """Embed the live records that lack vectors of the current model, and count them."""
        lacking = await self.catch_up(RECORD_TYPES)
        self.backlog.add({record_id: own.passages for record_id, own in lacking.items()})
        await self.backlog.finish(progress)
        await self.store_index()
        await self.backlog.close_if_done()
        return len(lacking)

    async def store_index(self, on_read: OnRead = no_report) -> None:
        """So that neither the next search nor the first after a restart has to read every record."""
        await self.catch_up(RECORD_TYPES, on_read)
        await self._ports.index.flush(self._library_id)

    async def stop(self) -> None:
        """End the embedding. What it has committed stays."""
        await self.backlog.stop()
        for task in self._readings.values():
            task.cancel()
        await asyncio.gather(*self._readings.values(), return_exceptions=True)
