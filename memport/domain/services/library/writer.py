"""The one way in which a library is written: run a unit of work, check it, and commit it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Generic, TypeVar

from attrs import Factory, define, frozen

from memport.domain.model.errors import Conflict, InvalidInput, Unavailable
from memport.domain.model.projects import ALL_PROJECTS, ProjectScope
from memport.domain.services.indexing.vectors import (
    VECTORS_PER_COMMIT,
    KnownVectors,
    embed_records,
    is_long,
    is_much,
    known_embeddings,
    reuse_stored,
    rough_size,
)
from memport.domain.services.library import cancellation, integrity, lineage_stamps
from memport.domain.services.library.etags import require_fresh
from memport.domain.services.library.journal import Effect, Journal, effect_of
from memport.domain.services.library.lazy_store import LazyStore
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.ports import Batch, Embedding, Entity, LibraryStore, LineageRow, Record, Rollback
from memport.ports.batch import OF_VECTORS
from memport.ports.dependencies import Ports
from memport.ports.progress import Progress, no_progress
from memport.ports.retrying import retry_conflicts

T = TypeVar("T")
Work = Callable[[UnitOfWork], Awaitable[T]]


@frozen
class Write(Generic[T]):
    """A service's work, which may run more than once: it must decide afresh each time."""

    work: Work[T]
    author: str | None = None
    known_vectors: KnownVectors = Factory(dict)
    progress: Progress = no_progress
    # Whether a long text may commit with its first vector alone.
    may_defer: bool = False
    # Whether the records may commit without vectors, if those would take long.
    may_leave_much: bool = False
    expected: Mapping[str, str] = Factory(dict)
    # Finds what an earlier sending of the same write left.
    done: Work[T | None] | None = None
    scope: ProjectScope = ALL_PROJECTS
    journal: Journal | None = None


@frozen
class Written(Generic[T]):
    result: T
    # None if nothing was committed.
    batch: Batch | None = None
    # The vectors that did not fit in the commit.
    left_over: Sequence[tuple[Record, Embedding]] = ()
    # The long records that have their first vector alone, each with about how many it lacks.
    long_texts: Mapping[str, int] = Factory(dict)
    # Whether it left the embedding for later, as too much.
    is_unfinished: bool = False
    new_ids: Collection[str] = ()
    # None if no text was deleted for good or revived.
    tombstones: Sequence[LineageRow] | None = None
    # For the write's journal.
    effect: Effect | None = None


@define
class _Turn:
    """A write's place in the queue. Once it has the lock it keeps it, so that it cannot lose to a later write."""

    commits_before: int
    held: AsyncExitStack
    has_lock: bool = False


def _may_change_triggers(batch: Batch) -> bool:
    """An archived entity may note a project's new name."""
    changed = (one.applies_to or (isinstance(one, Entity) and one.archived) for one in batch.records.values())
    return batch.clear or bool(batch.deleted) or any(changed)


class Writer:
    def __init__(self, ports: Ports, library_id: str, store: LazyStore) -> None:
        self._ports = ports
        self._library_id = library_id
        self._store = store
        # Queues this process's commits. Other replicas are kept out by the revision check.
        self._lock = asyncio.Lock()
        self._commits = 0

    async def run(self, write: Write[T]) -> Written[T]:
        """Runs the work and commits it. If a rival commits first, the work runs again on what the rival left."""
        busy = Unavailable("Other replicas keep writing to this library. Nothing was saved; try again.", code="busy")
        async with AsyncExitStack() as held:
            return await retry_conflicts(partial(self._commit, write, _Turn(self._commits, held)), busy)

    async def commit_vectors(self, vectors: Callable[[LibraryStore], Awaitable[Mapping[str, Embedding]]]) -> None:
        async def work(uow: UnitOfWork) -> None:
            uow.batch.embeddings.update(await vectors(uow.store))
            uow.batch.token = OF_VECTORS + uow.batch.token

        await self.run(Write(work))

    @asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        """Holds back this process's commits, for work on the whole library that would otherwise keep losing to them."""
        async with self._lock:
            yield

    async def _commit(self, write: Write[T], turn: _Turn) -> Written[T]:
        store = await self._store.get()
        with cancellation.attempt():
            written = await store.transaction(partial(self._fill, write, turn, store))
        if written.batch:
            self._commits += 1
            if write.journal:
                write.journal.effects.append(written.effect)
            if written.tombstones is not None or _may_change_triggers(written.batch):
                self._ports.on_new_triggers()
            if written.tombstones is not None:
                await self._ports.deletions.note(self._library_id, written.tombstones)
            await self._ports.index.observe(self._library_id, store, written.batch, written.new_ids)
        return written

    async def _fill(self, write: Write[T], turn: _Turn, store: LibraryStore, batch: Batch) -> Written[T]:
        """Fills the batch. The work and the embedding are slow, so they come before taking the lock."""
        uow = UnitOfWork(store, batch, self._ports.ids, self._ports.clock.now(), write.author, write.scope)
        # First, since what a retry expects is what its first sending has changed.
        if write.done and (earlier := await write.done(uow)) is not None:
            raise Rollback(Written(earlier))
        await require_fresh(uow, write.expected)
        result = await write.work(uow)
        await self._check(uow)
        if uow.is_dry_run:
            raise Rollback(Written(result))
        await lineage_stamps.stamp(uow, self._ports.masker)
        effect = await effect_of(uow) if write.journal else None
        embedder, records, known = self._ports.embedder, list(uow.to_embed.values()), write.known_vectors
        embedded = await reuse_stored(embedder, store, uow.redescribed, known)
        long = {
            one.id: rough_size(one) for one in records if write.may_defer and is_long(one) and one.id not in embedded
        }
        leaves = bool(write.may_leave_much and records and await asyncio.to_thread(is_much, records, known))
        if leaves:
            embeddings = await asyncio.to_thread(known_embeddings, await embedder.model(), records, known)
            # Before the commit, so that a daemon finds the work even after a crash.
            self._ports.index.note_unfinished(self._library_id)
        else:
            embeddings = await embed_records(embedder, records, known, write.progress, long)
        batch.embeddings.update(embeddings[:VECTORS_PER_COMMIT])
        tombstones = uow.tombstones if uow.tombstones or uow.erases_text else None
        if tombstones is not None and not batch.is_empty:
            # Before the commit too, or a crash right after it would leave the text in the store's files.
            await self._ports.deletions.note(self._library_id, ())
        await self._queue(turn)
        cancellation.begin_commit()
        left_over = [(uow.to_embed[key], embedding) for key, embedding in embeddings[VECTORS_PER_COMMIT:]]
        if batch.is_empty:
            return Written(result)
        write.progress("Writing records", 0, len(batch.records))
        return Written(result, batch, left_over, long, leaves, uow.new_ids, tombstones, effect)

    async def _check(self, uow: UnitOfWork) -> None:
        try:
            await integrity.enforce(uow)
        except InvalidInput:
            # A rival's commit between two of our reads can look like a broken invariant.
            if await uow.store.bulk.head() != uow.batch.base:
                raise Conflict from None
            raise

    async def _queue(self, turn: _Turn) -> None:
        if not turn.has_lock:
            await turn.held.enter_async_context(self._lock)
            turn.has_lock = True
            # Spares the store a commit that is sure to fail.
            if self._commits != turn.commits_before:
                raise Conflict
