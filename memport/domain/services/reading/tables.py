"""Ways to read a store's tables that services share."""

from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from typing import Any, TypeVar

from memport.domain.model.merges.notes import is_trace
from memport.ports import (
    RECORD_TYPES,
    Embedding,
    Filter,
    LibraryStore,
    LineageRow,
    OneOf,
    Record,
    Relation,
    Table,
    Vector,
    kind_of,
)

R = TypeVar("R")

_PAGE = 1_000


async def pages(table: Table[R]) -> AsyncIterator[Sequence[R]]:
    after = None
    while page := await table.page(after, _PAGE):
        yield page
        after = page[-1].id  # type: ignore[attr-defined]


async def all_rows(table: Table[R]) -> list[R]:
    return [row async for page in pages(table) for row in page]


def of_kind(ids: Iterable[str], kind: str) -> list[str]:
    return sorted(key for key in ids if kind_of(key) == kind)


async def records_by_id(store: LibraryStore, ids: Collection[str]) -> list[Record]:
    """Those that exist, of any kind."""
    return [one for kind in RECORD_TYPES if (own := of_kind(ids, kind)) for one in await store.records(kind).get(own)]


async def items_by_id(store: LibraryStore, ids: Collection[str]) -> dict[str, Record | Relation]:
    """The records and relations among them that exist."""
    tables = [(table, own) for kind, table in item_tables(store).items() if (own := of_kind(ids, kind))]
    return {one.id: one for table, own in tables for one in await table.get(own)}


async def count_records(store: LibraryStore | None) -> int:
    """Archived ones and versions too."""
    return sum([await store.records(kind).count() for kind in RECORD_TYPES]) if store else 0


def item_tables(store: LibraryStore) -> dict[str, Table[Record | Relation]]:
    """By kind, the tables of records and of relations."""
    return {kind: store.records(kind) for kind in RECORD_TYPES} | {Relation.kind: store.graph.relations}


def lineages_of(store: LibraryStore) -> Table[LineageRow]:
    """Empty for a library that is read before the upgrade which adds the table."""
    return NoRows() if store.bulk.lineages is None else store.bulk.lineages


async def mentioned_ids(store: LibraryStore, *record_ids: str) -> list[str]:
    return [mention.entity_id for mention in await store.graph.mentions(list(record_ids))]


async def relations_of(store: LibraryStore, entity_ids: Sequence[str], *, with_traces: bool = False) -> list[Relation]:
    """Relations in either direction, archived ones too, oldest first. The traces of merges relate nothing."""
    found = {
        relation.id: relation
        for end in ("from_id", "to_id")
        for relation in await store.graph.relations.find([OneOf(end, entity_ids)])
        if with_traces or not is_trace(relation)
    }
    return sorted(found.values(), key=lambda relation: (relation.created_at, relation.id))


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
