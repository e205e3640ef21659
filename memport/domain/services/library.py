"""One library, as one author uses it. Every service takes this."""

from contextlib import suppress
from typing import TypeVar

from attrs import frozen

from memport.domain.model.errors import Unavailable
from memport.domain.services.dependencies import Ports
from memport.domain.services.indexer import Indexer
from memport.domain.services.lazy_store import LazyStore
from memport.domain.services.vectors import KnownVectors, Progress, no_progress
from memport.domain.services.writer import Work, Write, Writer
from memport.ports import LibraryStore

T = TypeVar("T")


@frozen(eq=False)
class Library:
    id: str
    author: str | None
    ports: Ports
    _store: LazyStore
    writer: Writer
    indexer: Indexer

    async def store(self) -> LibraryStore:
        """The store, for reading. Writes go through `write`."""
        return await self._store.get()

    async def write(self, work: Work[T], known: KnownVectors | None = None, progress: Progress = no_progress) -> T:
        """Run `work` in a unit of work, and return its result once what it changed is durable."""
        write = Write(work, self.author, {} if known is None else known, progress)
        written = await self.writer.run(write)
        if written.unembedded_ids:
            # The records are safe by now, and the next search embeds what this leaves.
            with suppress(Unavailable):
                await self.indexer.embed(written.unembedded_ids, write.known_vectors, progress)
        return written.result
