"""The libraries that this process has open."""

import asyncio
from collections import OrderedDict

from attrs import evolve

from memport.domain.model.names import library_key
from memport.domain.services.indexing.indexer import Indexer
from memport.domain.services.indexing.spellings import Spellings
from memport.domain.services.indexing.visibility import Visibility
from memport.domain.services.library.lazy_store import LazyStore
from memport.domain.services.library.library import Library
from memport.domain.services.library.screening import Screening
from memport.domain.services.library.writer import Writer
from memport.ports.dependencies import Ports


class LibraryRegistry:
    """Callers of one library share its writer and indexer. Past `most_open`, the least recently used is dropped.

    That is safe even while it is in use, since every commit checks the revision.
    """

    def __init__(self, ports: Ports, most_open: int) -> None:
        self.ports = ports
        self._most_open = most_open
        self._open: OrderedDict[str, Library] = OrderedDict()

    def open(self, library_id: str, author: str | None = None, screening: Screening | None = None) -> Library:
        key = library_key(library_id)
        library = self._open[key] = self._open.pop(key) if key in self._open else self._new(key)
        if len(self._open) > self._most_open:
            # One that is being embedded stays, or its next use would start the same work beside it.
            del self._open[
                next(own for own, one in self._open.items() if own == key or not one.indexer.backlog.is_busy)
            ]
        return evolve(library, author=author, screening=screening or Screening())

    async def aclose(self) -> None:
        await asyncio.gather(*(library.chores.stop() for library in self._open.values()))
        await asyncio.gather(*(library.indexer.stop() for library in self._open.values()))
        await self.ports.index.flush()

    def forget_all(self) -> None:
        """For when another store has taken this one's place."""
        self._open.clear()

    def _new(self, library_id: str) -> Library:
        store = LazyStore(self.ports, library_id)
        writer = Writer(self.ports, library_id, store)
        indexer = Indexer(self.ports, library_id, store.get, writer.commit_vectors)
        visibility = Visibility(self.ports, library_id, store.get)
        return Library(library_id, None, self.ports, store, writer, indexer, visibility, Spellings(store.get))
