"""Embeds the rest of long texts after their saves are acknowledged. Each step commits, so a crash loses little."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextvars import Context

import numpy as np

from memport.domain.model.errors import MemportError
from memport.domain.model.passages import passages
from memport.domain.services.indexing.vectors import CommitVectors
from memport.ports import Embedding, LibraryStore, Record, kind_of
from memport.ports.models import Embedder

log = logging.getLogger("memport")

_PASSAGES_PER_COMMIT = 256


class LongTexts:
    def __init__(self, embedder: Embedder, store: Callable[[], Awaitable[LibraryStore]], commit: CommitVectors) -> None:
        self._embedder = embedder
        self._store = store
        self._commit = commit
        # They take turns step by step, so that a huge text does not hold up the others.
        self._waiting: dict[str, None] = {}
        self._task: asyncio.Task[None] | None = None

    @property
    def is_busy(self) -> bool:
        return self._task is not None and not self._task.done()

    def add(self, ids: Sequence[str]) -> None:
        self._waiting |= dict.fromkeys(ids)
        if self._waiting and not self.is_busy:
            # It is no part of the call that set it off, and outlives it.
            self._task = asyncio.create_task(self._run(), context=Context())

    async def wait(self, seconds: float | None) -> bool:
        """Whether it came to an end in that time."""
        if self._task:
            await asyncio.wait([self._task], timeout=seconds)
        return not self.is_busy

    async def stop(self) -> None:
        if self._task:
            self._task.cancel()
            await self.wait(None)

    async def _run(self) -> None:
        try:
            while self._waiting:
                del self._waiting[record_id := next(iter(self._waiting))]
                if await self._step(record_id):
                    self._waiting[record_id] = None
        except MemportError as error:
            log.warning("A long text is not embedded whole yet, and the next search tries again: %s", error)

    async def _step(self, record_id: str) -> bool:
        """Returns whether to look at the record again."""
        table, model = (await self._store()).records(kind_of(record_id)), await self._embedder.model()
        record: Record | None = next(iter(await table.get([record_id])), None)
        known = (await table.embeddings([record_id])).get(record_id)
        if record is None or record.archived or known is None or known.model != model.name:
            return False
        texts = (await asyncio.to_thread(passages, record))[len(known.vectors) :]
        if not texts:
            return False
        vectors = await self._embedder.embed_passages(texts[:_PASSAGES_PER_COMMIT])

        async def extended(store: LibraryStore) -> dict[str, Embedding]:
            own = store.records(record.kind)
            # An edit meanwhile has made these the vectors of another text.
            if list(await own.get([record_id])) != [record] or await own.embeddings([record_id]) != {record_id: known}:
                return {}
            return {record_id: Embedding(model.name, np.concatenate([known.vectors, vectors]))}

        await self._commit(extended)
        return True
