"""A library that nobody has written to: it reads as empty, and its first commit creates it."""

from collections.abc import Sequence
from typing import Any

from memport.ports import Batch, Commit, Embedding, Filter, Head, LibraryStore, Mention, StoreProvider, Vector


class _NoRecords:
    async def get(self, ids: Sequence[str]) -> list[Any]:
        return []

    async def find(
        self, where: Filter = (), *, newest: str | None = None, limit: int | None = None, offset: int = 0
    ) -> list[Any]:
        return []

    async def count(self, where: Filter = ()) -> int:
        return 0

    async def page(self, after: str | None, limit: int) -> list[Any]:
        return []

    async def embeddings(self, ids: Sequence[str]) -> dict[str, Embedding]:
        return {}

    async def nearest(self, model: str, vector: Vector, where: Filter, limit: int) -> list[str]:
        return []


class _NoGraph:
    relations = _NoRecords()

    async def mentions(self, ids: Sequence[str] | None = None) -> list[Mention]:
        return []


class _FirstCommit:
    def __init__(self, provider: StoreProvider, library_id: str) -> None:
        self._provider = provider
        self._library_id = library_id

    async def head(self) -> Head:
        return Head()

    async def log(self, first_revision: int, limit: int) -> list[Commit]:
        store = await self._provider.open(self._library_id)
        return await store.bulk.log(first_revision, limit) if store else []

    async def commit(self, batch: Batch) -> None:
        await (await self._provider.create(self._library_id)).bulk.commit(batch)


class EmptyLibrary(LibraryStore):
    def __init__(self, provider: StoreProvider, library_id: str) -> None:
        self.entities = self.episodes = self.memories = self.skills = self.adrs = _NoRecords()
        self.graph = _NoGraph()
        self.bulk = _FirstCommit(provider, library_id)
