"""Embeds records after their words are committed. Each step commits, so a crash loses one step at most."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from contextvars import Context

import numpy as np

from memport.domain.model.errors import MemportError
from memport.domain.model.passages import passages
from memport.domain.services.indexing.vectors import VECTORS_PER_COMMIT, CommitVectors
from memport.domain.services.reading.tables import of_kind, records_by_id
from memport.ports import RECORD_TYPES, Embedding, LibraryStore, Record, Vector
from memport.ports.dependencies import Ports
from memport.ports.progress import Progress

log = logging.getLogger("memport")

# A backlog of up to so many passages, some 200 kB, is short enough for a search to wait for it.
_AWAITED_PASSAGES = 400
_PASSAGES_PER_COMMIT = 256
# A step ends sooner where the model is slow, so that progress shows. The first has no pace to go by.
_STEP_SECONDS, _FIRST_STEP_WORK = 3, 256
# The latest step's share in the pace.
_LATEST_SHARE = 0.4
# A long text's passages are full, and each takes about this many times as long as a record of one passage.
_FULL_PASSAGE_WORK = 6


def _work(passage_count: int) -> int:
    return passage_count * (_FULL_PASSAGE_WORK if passage_count > 1 else 1)


class Backlog:
    def __init__(
        self, ports: Ports, library_id: str, store: Callable[[], Awaitable[LibraryStore]], commit: CommitVectors
    ) -> None:
        self._ports = ports
        self._library_id = library_id
        self._store = store
        self._commit = commit
        # By record id, how many of its passages have no vector. The first is next.
        self._waiting: dict[str, int] = {}
        self._task: asyncio.Task[MemportError | None] | None = None
        self._stepping = asyncio.Lock()
        self._settled = asyncio.Event()
        self._watchers: list[Callable[[int], None]] = []
        # In seconds for each unit of `_work`.
        self._pace: float | None = None

    @property
    def is_busy(self) -> bool:
        return self._task is not None and not self._task.done()

    @property
    def seconds_left(self) -> float | None:
        """None until a step has shown the pace."""
        return self._pace * sum(map(_work, self._waiting.values())) if self.is_busy and self._pace else None

    def add(self, lacking: Mapping[str, int]) -> None:
        """They go before those that wait, the shortest first: a save matters more than the rest of an import."""
        if new := sorted((count, key) for key, count in lacking.items() if key not in self._waiting):
            self._waiting = {key: count for count, key in new} | self._waiting
        if self._waiting and not self.is_busy:
            self._settled.clear()
            # It is no part of the call that set it off, and outlives it.
            self._task = asyncio.create_task(self._run(), context=Context())
        if self._waiting and self.is_long(self._waiting):
            self._settled.set()

    def is_long(self, lacking: Mapping[str, int]) -> bool:
        """Once it is, it stays so until it has run out: no search waits for the end of a long import either."""
        if sum(lacking.values()) > _AWAITED_PASSAGES:
            self._ports.index.note_unfinished(self._library_id)
        return self._ports.index.is_unfinished(self._library_id)

    async def wait_if_short(self, seconds: float | None) -> bool:
        """Whether it has run out."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._settled.wait(), seconds)
        return not self._waiting

    async def finish(self, progress: Progress) -> None:
        """It goes on if the caller leaves."""
        done = 0

        def report(embedded: int) -> None:
            nonlocal done
            done += embedded
            progress("Embedding passages", done, done + sum(self._waiting.values()))

        if self._task and self.is_busy:
            report(0)
            self._watchers.append(report)
            try:
                if error := await asyncio.shield(self._task):
                    raise error
            finally:
                self._watchers.remove(report)

    async def store(self, embedded: Sequence[tuple[Record, Embedding]], progress: Progress) -> None:
        """Commits vectors that are known already. Steps pause meanwhile, or they would compute the same again."""
        async with self._stepping:
            for start in range(0, len(embedded), VECTORS_PER_COMMIT):
                await self._commit_unless_edited(embedded[start : start + VECTORS_PER_COMMIT])
                progress("Writing vectors", min(start + VECTORS_PER_COMMIT, len(embedded)), len(embedded))
            for record, embedding in embedded:
                self._note_left(record.id, self._waiting.get(record.id, 0) - len(embedding.vectors))

    async def close_if_done(self) -> None:
        """A search may have added the records of some kinds only."""
        index = self._ports.index
        if index.is_unfinished(self._library_id):
            store, model = await self._store(), await self._ports.embedder.model()
            if not await index.catch_up(self._library_id, store, model, list(RECORD_TYPES)):
                index.note_finished(self._library_id)

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self) -> MemportError | None:
        try:
            while self._waiting:
                async with self._stepping:
                    embedded = await self._step()
                for watcher in self._watchers:
                    watcher(embedded)
                if not self._waiting:
                    await self.close_if_done()
        except MemportError as error:
            log.warning("Library %r is not embedded whole yet, which is tried again: %s", self._library_id, error)
            return error
        finally:
            self._settled.set()
        return None

    async def _step(self) -> int:
        """Returns how many passages it embedded."""
        store, embedder, ids = await self._store(), self._ports.embedder, self._next_ids()
        model, started = await embedder.model(), time.monotonic()
        records = [record for record in await records_by_id(store, ids) if not record.archived]
        known = await _stored_vectors(store, records, model.name, model.width)
        lacking = await asyncio.to_thread(lambda: {one.id: passages(one)[len(known[one.id]) :] for one in records})
        texts = list(dict.fromkeys(text for own in lacking.values() for text in own[:_PASSAGES_PER_COMMIT]))
        new = dict(zip(texts, await embedder.embed_passages(texts, in_background=True), strict=True)) if texts else {}
        edited = await self._commit_unless_edited(
            [
                (one, Embedding(model.name, np.vstack([known[one.id], *map(new.__getitem__, own)])))
                for one in records
                if (own := lacking[one.id][:_PASSAGES_PER_COMMIT])
            ]
        )
        # Else the next search would have to read all that was embedded since the last.
        still = await self._ports.index.catch_up(self._library_id, store, model, sorted({one.kind for one in records}))
        for record_id in ids:
            # One that another replica's model took over is left to the next search, or the two would never end.
            goes_on = record_id in edited or len(lacking.get(record_id, ())) > _PASSAGES_PER_COMMIT
            self._note_left(record_id, still[record_id].passages if goes_on and record_id in still else 0)
        counts = [min(len(own), _PASSAGES_PER_COMMIT) for own in lacking.values()]
        if any(counts):
            pace = (time.monotonic() - started) / sum(map(_work, counts))
            self._pace = _LATEST_SHARE * pace + (1 - _LATEST_SHARE) * (self._pace or pace)
        return sum(counts)

    def _next_ids(self) -> list[str]:
        ids, room = list[str](), _PASSAGES_PER_COMMIT
        work = _STEP_SECONDS / self._pace if self._pace else _FIRST_STEP_WORK
        for record_id, count in self._waiting.items():
            room, work = room - count, work - _work(count)
            if ids and min(room, work) < 0:
                break
            ids.append(record_id)
        return ids

    def _note_left(self, record_id: str, count: int) -> None:
        """What is left of it goes last, so that a huge text does not hold up the others."""
        self._waiting.pop(record_id, None)
        if count > 0:
            self._waiting[record_id] = count

    async def _commit_unless_edited(self, embedded: Sequence[tuple[Record, Embedding]]) -> set[str]:
        """Returns the ids of those whose text has changed meanwhile."""
        edited: set[str] = set()

        async def fitting(store: LibraryStore) -> dict[str, Embedding]:
            texts = {one.id: one.searched_texts for one in await records_by_id(store, [one.id for one, _ in embedded])}
            edited.update(one.id for one, _ in embedded if texts.get(one.id) != one.searched_texts)
            return {one.id: embedding for one, embedding in embedded if one.id not in edited}

        await self._commit(fitting)
        return edited


async def _stored_vectors(store: LibraryStore, records: Iterable[Record], model: str, width: int) -> dict[str, Vector]:
    """For each record, the rows that it has of that model, which may be none."""
    kinds = {record.id: record.kind for record in records}
    found: dict[str, Vector] = dict.fromkeys(kinds, np.empty((0, width), np.float32))
    for kind in set(kinds.values()):
        stored = await store.records(kind).embeddings(of_kind(kinds, kind))
        found |= {key: one.vectors for key, one in stored.items() if (one.model, one.width) == (model, width)}
    return found
