"""A library's store, opened at its first use. Reading an unknown library creates nothing."""

import asyncio
import logging
from collections.abc import Sequence

from memport.domain.services.library.safety_copies import safety_copy
from memport.domain.services.reading.consistent_reading import read_consistent
from memport.domain.services.reading.tables import NoRows
from memport.ports import BaseLibraryStore, Batch, Commit, Head, LibraryStore, Mention, StoreProvider, UsageRow
from memport.ports.dependencies import Ports

log = logging.getLogger("memport")


class LazyStore:
    def __init__(self, ports: Ports, library_id: str) -> None:
        self._ports = ports
        self._library_id = library_id
        self._store: LibraryStore | None = None
        self._opening = asyncio.Lock()

    async def get(self) -> LibraryStore:
        """The store or, if nobody has written to the library, an empty one whose first commit creates it."""
        provider = self._ports.provider
        if self._store is None:
            async with self._opening:
                self._store = self._store or await self._open()
        return self._store or BaseLibraryStore(lambda _: NoRows(), _NoEdges(), _FirstCommit(provider, self._library_id))

    async def exists(self) -> bool:
        if self._store is None:
            await self.get()
        return self._store is not None

    def close(self) -> None:
        self._store = None

    async def _open(self) -> LibraryStore | None:
        async def save_copy(older: LibraryStore) -> None:
            snapshot, _ = await read_consistent(older, self._library_id, self._ports.clock.now())
            await copy.save(snapshot, "upgrade")
            log.warning("Upgrading library %r. Its content before the upgrade is in %s", self._library_id, copy.place)

        with safety_copy(self._ports.safety_copies) as copy:
            return await self._ports.provider.open(self._library_id, save_copy)


class _NoEdges:
    relations = NoRows()

    async def mentions(self, ids: Sequence[str] | None = None) -> list[Mention]:
        return []


class _NoUsage(NoRows):
    async def write(self, put: Sequence[UsageRow] = (), delete: Sequence[str] = ()) -> None:
        """Being read does not create a library."""


class _FirstCommit:
    lineages = NoRows()
    usage = _NoUsage()

    def __init__(self, provider: StoreProvider, library_id: str) -> None:
        self._provider = provider
        self._library_id = library_id

    async def head(self) -> Head:
        return Head()

    async def log(self, first_revision: int, limit: int) -> list[Commit]:
        store = await self._provider.open(self._library_id)
        return await store.bulk.log(first_revision, limit) if store else []

    async def commit(self, batch: Batch) -> None:
        store = await self._provider.create(self._library_id)
        await store.bulk.commit(batch)
