"""Open libraries, and the one way in which they are written."""

import asyncio
import logging
import random
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress
from typing import TypeVar

from attrs import Factory, define, frozen

from memport.domain.model.errors import Conflict, Unavailable
from memport.domain.model.names import library_key
from memport.domain.services.backlog import Backlog
from memport.domain.services.empty_library import EmptyLibrary
from memport.domain.services.snapshots import read_whole
from memport.domain.services.unit_of_work import UnitOfWork
from memport.domain.services.vectors import VECTORS_PER_COMMIT, KnownVectors, Progress, embed_records, no_progress
from memport.ports import RECORD_TYPES, Batch, Embedding, LibraryStore, Record, StoreProvider, kind_of
from memport.ports.index import SearchIndex
from memport.ports.models import Embedder, Reranker
from memport.ports.system import Clock, IdSource, SafetyCopies

T = TypeVar("T")

log = logging.getLogger("memport")

_TRIES = 60
_EMBEDDING_ROUNDS = 4


@frozen
class Ports:
    provider: StoreProvider
    embedder: Embedder
    index: SearchIndex
    clock: Clock
    ids: IdSource
    safety_copies: SafetyCopies
    reranker: Reranker | None = None


@define
class _Shared:
    """What all callers of one library have in common. Dropping it is safe: commits check the revision."""

    store: LibraryStore | None = None
    opening: asyncio.Lock = Factory(asyncio.Lock)
    writing: asyncio.Lock = Factory(asyncio.Lock)
    commits: int = 0
    backlog: Backlog = Factory(Backlog)


class Libraries:
    def __init__(self, ports: Ports, most_open: int) -> None:
        self.ports = ports
        self._most_open = most_open
        self._open: OrderedDict[str, _Shared] = OrderedDict()

    def open(self, library_id: str, author: str | None = None) -> "Library":
        key = library_key(library_id)
        shared = self._open[key] = self._open.pop(key) if key in self._open else _Shared()
        if len(self._open) > self._most_open:
            self._open.popitem(last=False)
        return Library(key, author, self.ports, shared)

    async def aclose(self) -> None:
        """End background embedding. What it has committed stays."""
        await asyncio.gather(*(shared.backlog.stop() for shared in self._open.values()))


@frozen(eq=False)
class Library:
    id: str
    author: str | None
    ports: Ports
    _shared: _Shared

    @property
    def writers_paused(self) -> asyncio.Lock:
        """Held, it keeps this process from committing."""
        return self._shared.writing

    async def store(self) -> LibraryStore:
        if self._shared.store is None:
            async with self._shared.opening:
                self._shared.store = self._shared.store or await self.ports.provider.open(self.id, self._copy)
        return self._shared.store or EmptyLibrary(self.ports.provider, self.id)

    async def _copy(self, store: LibraryStore) -> None:
        place = await self.ports.safety_copies.save(await read_whole(store, self.id, self.ports.clock.now()), "upgrade")
        log.warning("Upgrading library %r. Its content before the upgrade is in %s", self.id, place)

    async def write(
        self,
        work: Callable[[UnitOfWork], Awaitable[T]],
        known: KnownVectors | None = None,
        progress: Progress = no_progress,
    ) -> T:
        """Decide and embed with no lock held, then queue to commit. If a rival came first, decide again."""
        known = {} if known is None else known
        shared, commits_before = self._shared, self._shared.commits
        postponed: list[str] = []
        queued = False
        decided: Batch | None = None

        async def attempt(batch: Batch) -> T:
            nonlocal queued, decided
            uow = UnitOfWork(store, batch, self.ports.ids, self.ports.clock.now(), self.author)
            result = await work(uow)
            embeddings = await embed_records(self.ports.embedder, list(uow.to_embed.values()), known, progress)
            batch.embeddings.update(embeddings[:VECTORS_PER_COMMIT])
            postponed[:] = [record_id for record_id, _ in embeddings[VECTORS_PER_COMMIT:]]
            if not queued:
                await held.enter_async_context(shared.writing)
                queued = True
                if shared.commits != commits_before:
                    raise Conflict
            decided = batch
            return result

        async with AsyncExitStack() as held:
            for tried in range(_TRIES):
                store, decided = await self.store(), None
                try:
                    result = await store.transaction(attempt)
                    break
                except Conflict:
                    await asyncio.sleep(random.random() * min(tried, 10) / 500)
            else:
                raise Unavailable("Other replicas keep writing to this library. Nothing was saved; try again.")
            if decided and not decided.is_empty:
                shared.commits += 1
                self.ports.index.observe(self.id, decided)
        if postponed:
            with suppress(Unavailable):
                await self._shared.backlog.finish(self._embed_step, postponed, known, progress)
        return result

    async def searchable(self, kinds: Sequence[str]) -> LibraryStore:
        """The store, once the index has caught up with it and every live record has vectors."""
        store, model = await self.store(), await self.ports.embedder.model()
        backlog = self._shared.backlog
        # Bounded, since a replica on another model would undo every round.
        for _ in range(_EMBEDDING_ROUNDS):
            if not (missing := await self.ports.index.catch_up(self.id, store, model, kinds)):
                break
            if not backlog.is_running:
                backlog.start(self._embed_step, missing, {}, self._log)
            await backlog.wait()
        return store

    async def with_vectors(self, kind: str, ids: Sequence[str]) -> dict[str, tuple[Record, Embedding]]:
        """Records that the index proposed, less those that have been removed or changed beyond use since."""
        found = self.ports.index.held(self.id, kind, ids)
        if rest := [record_id for record_id in ids if record_id not in found]:
            table, model = (await self.store()).records(kind), await self.ports.embedder.model()
            records, embeddings = await asyncio.gather(table.get(rest), table.embeddings(rest))
            for record in records:
                if not record.archived and (embedding := embeddings.get(record.id)) and embedding.model == model.name:
                    found[record.id] = record, embedding
        return found

    async def reindex(self, progress: Progress) -> int:
        """Embed the live records that lack vectors of the current model, and count them."""
        model = await self.ports.embedder.model()
        missing = await self.ports.index.catch_up(self.id, await self.store(), model, list(RECORD_TYPES))
        await self._shared.backlog.finish(self._embed_step, missing, {}, progress)
        return len(missing)

    async def _embed_step(self, ids: Sequence[str], known: KnownVectors) -> None:
        async def work(uow: UnitOfWork) -> None:
            for kind in {kind_of(record_id) for record_id in ids}:
                records = await uow.store.records(kind).get([key for key in ids if kind_of(key) == kind])
                uow.to_embed.update((record.id, record) for record in records)

        await self.write(work, known)

    def _log(self, stage: str, done: int, total: int) -> None:
        log.info("%s library %r: %d of %d records", stage, self.id, done, total)
