"""Ways to read a store's tables that services share."""

from collections.abc import AsyncIterator, Sequence
from typing import Any, TypeVar

from memport.ports import Embedding, Filter, LibraryStore, LineageRow, Table, Vector

R = TypeVar("R")

_PAGE = 1_000


async def pages(table: Table[R]) -> AsyncIterator[Sequence[R]]:
    after = None
    while page := await table.page(after, _PAGE):
        yield page
        after = page[-1].id  # type: ignore[attr-defined]


def lineages_of(store: LibraryStore) -> Table[LineageRow]:
    """Empty for a library that is read before the upgrade which adds the table."""
    return NoRows() if store.bulk.lineages is None else store.bulk.lineages


class NoRows:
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
