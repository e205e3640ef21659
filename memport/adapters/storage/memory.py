"""`memory://NAME`: a store in this process's memory, gone when the process ends.

It is the smallest whole driver, and docs/adding-an-engine.md walks through it. No method awaits anything, so each is
atomic without a lock.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, Generic, TypeVar

from attrs import Factory, define, frozen

from memport.ports import (
    LOG_LENGTH,
    AccountRecord,
    BaseLibraryStore,
    Batch,
    BeforeUpgrade,
    Commit,
    Conflict,
    Embedding,
    Filter,
    Head,
    LibraryStore,
    LineageRow,
    Mention,
    Relation,
    StoreConfig,
    StoreProvider,
    Ticket,
    UsageRow,
    Vector,
    from_row,
    kind_of,
    meets,
    rank_by_cosine,
    to_row,
    upgrade,
)

R = TypeVar("R")
A = TypeVar("A", bound=AccountRecord)
Row = dict[str, Any]


@define
class Database:
    """What another engine keeps in a database, schema or file: one library, or the accounts."""

    version: int = 0
    head: Head = Factory(Head)
    # By kind, then by id.
    rows: defaultdict[str, dict[str, Row]] = Factory(lambda: defaultdict(dict))
    embeddings: dict[str, Embedding] = Factory(dict)
    mentions: set[Mention] = Factory(set)
    log: dict[int, Commit] = Factory(dict)

    def require_revision(self, revision: int) -> None:
        if self.head.revision != revision:
            raise Conflict("Another writer committed first.")

    def delete(self, ids: Iterable[str]) -> None:
        for record_id in ids:
            self.rows[kind_of(record_id)].pop(record_id, None)

    def put(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self.rows[kind_of(row["id"])][row["id"]] = row


def _storable_rows(items: Iterable[Any]) -> list[Row]:
    """Raises for a lone surrogate. There is no rollback here, so all that can fail comes before the first change."""
    rows = [to_row(item) for item in items]
    for value in (value for row in rows for value in row.values()):
        ("".join(value) if isinstance(value, list) else str(value)).encode()
    return rows


@frozen
class Table(Generic[R]):
    """Serves the five record stores, relations, lineages, usage and the account tables alike."""

    _database: Database
    _kind: str
    _type: type[R]

    async def get(self, ids: Sequence[str]) -> list[R]:
        rows = self._database.rows[self._kind]
        return [from_row(self._type, rows[key]) for key in ids if key in rows]

    async def find(
        self, where: Filter = (), *, newest: str | None = None, limit: int | None = None, offset: int = 0
    ) -> list[R]:
        rows = sorted(self._matching(where), key=lambda row: (row[newest or "id"], row["id"]), reverse=bool(newest))
        return [from_row(self._type, row) for row in rows[offset:][:limit]]

    async def count(self, where: Filter = ()) -> int:
        return len(self._matching(where))

    async def page(self, after: str | None, limit: int) -> list[R]:
        """A real engine reads this from an index on the id."""
        return await self.get(sorted(key for key in self._database.rows[self._kind] if key > (after or ""))[:limit])

    async def embeddings(self, ids: Sequence[str]) -> dict[str, Embedding]:
        return {key: self._database.embeddings[key] for key in ids if key in self._database.embeddings}

    async def nearest(self, model: str, vector: Vector, where: Filter, limit: int) -> list[str]:
        embeddings = await self.embeddings([row["id"] for row in self._matching(where)])
        return rank_by_cosine(embeddings, model, vector)[:limit]

    def _matching(self, where: Filter) -> list[Row]:
        rows = self._database.rows[self._kind].values()
        return [row for row in rows if all(meets(row, condition, self._database.mentions) for condition in where)]


class Usage(Table[UsageRow]):
    async def write(self, put: Sequence[UsageRow] = (), delete: Sequence[str] = ()) -> None:
        rows = _storable_rows(put)
        self._database.delete(delete)
        self._database.put(rows)


class Graph:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.relations = Table(database, Relation.kind, Relation)

    async def mentions(self, ids: Sequence[str] | None = None) -> list[Mention]:
        found = self._database.mentions if ids is None else _touching(self._database.mentions, set(ids))
        return sorted(found, key=lambda mention: (mention.record_id, mention.entity_id))


def _touching(mentions: Iterable[Mention], ids: set[str]) -> set[Mention]:
    return {mention for mention in mentions if mention.record_id in ids or mention.entity_id in ids}


@frozen
class Bulk:
    _database: Database

    @property
    def lineages(self) -> Table[LineageRow]:
        return Table(self._database, LineageRow.kind, LineageRow)

    @property
    def usage(self) -> Usage:
        return Usage(self._database, UsageRow.kind, UsageRow)

    async def head(self) -> Head:
        return self._database.head

    async def log(self, first_revision: int, limit: int) -> list[Commit]:
        return [commit for commit in self._database.log.values() if commit.revision >= first_revision][:limit]

    async def commit(self, batch: Batch) -> None:
        database = self._database
        database.require_revision(batch.base.revision)
        rows = _storable_rows([*batch.records.values(), *batch.relations.values(), *batch.lineages.values()])
        if batch.clear:
            for kind in database.rows.keys() - {UsageRow.kind}:
                del database.rows[kind]
            database.embeddings.clear()
            database.mentions.clear()
        self._delete_with_edges(batch.deleted)
        database.mentions -= batch.unlinked
        database.put(rows)
        for record_id, embedding in batch.embeddings.items():
            database.embeddings.pop(record_id, None)
            if embedding is not None:
                # A copy, since the caller's array can change.
                database.embeddings[record_id] = Embedding.from_bytes(
                    embedding.model, embedding.width, embedding.to_bytes()
                )
        database.mentions |= batch.linked
        database.head = batch.head
        database.log[batch.head.revision] = batch.log_entry
        database.log.pop(batch.head.revision - LOG_LENGTH, None)

    def _delete_with_edges(self, ids: set[str]) -> None:
        database = self._database
        relations = database.rows[Relation.kind].values()
        database.delete([*ids, *(row["id"] for row in relations if row["from_id"] in ids or row["to_id"] in ids)])
        database.mentions -= _touching(database.mentions, ids)
        for record_id in ids:
            database.embeddings.pop(record_id, None)


class Library(BaseLibraryStore):
    def __init__(self, database: Database) -> None:
        super().__init__(lambda cls: Table(database, cls.kind, cls), Graph(database), Bulk(database))


@frozen
class Control:
    _database: Database

    def table(self, record_type: type[A]) -> Table[A]:
        return Table(self._database, record_type.kind, record_type)

    @property
    def tickets(self) -> Table[Ticket]:
        return self.table(Ticket)

    async def revision(self) -> int:
        return self._database.head.revision

    async def commit(self, revision: int, put: Sequence[AccountRecord] = (), delete: Sequence[str] = ()) -> None:
        self._database.require_revision(revision)
        rows = _storable_rows(put)
        self._database.delete(delete)
        self._database.put(rows)
        self._database.head = Head(revision + 1)


@frozen
class Schema:
    """Rows here have no fixed columns, so the one migration has nothing to do but count."""

    _database: Database
    latest: int = 1

    async def version(self) -> int:
        return self._database.version

    async def migrate(self, current: int, target: int) -> None:
        if self._database.version != current:
            raise Conflict("Another connection migrated first.")
        self._database.version = target


class Provider:
    def __init__(self) -> None:
        self.accounts = Database()
        self.control = Control(self.accounts)
        self._libraries: dict[str, Database] = {}
        # The revision at which each was unlisted.
        self._unlisted: dict[str, int] = {}

    async def open(self, library_id: str, before_upgrade: BeforeUpgrade | None = None) -> LibraryStore | None:
        if not self._is_listed(library_id):
            return None
        store = Library(self._libraries[library_id])
        await upgrade(Schema(self._libraries[library_id]), store, before_upgrade)
        return store

    async def create(self, library_id: str) -> LibraryStore:
        database = self._libraries.setdefault(library_id, Database())
        self._unlisted.pop(library_id, None)
        await upgrade(Schema(database))
        return Library(database)

    async def library_ids(self) -> list[str]:
        return sorted(filter(self._is_listed, self._libraries))

    async def unlist(self, library_id: str, revision: int) -> None:
        self._unlisted[library_id] = revision

    def _is_listed(self, library_id: str) -> bool:
        database = self._libraries.get(library_id)
        return database is not None and database.head.revision != self._unlisted.get(library_id)

    async def close(self) -> None:
        """There is nothing to let go of."""


# Connections to one installation share it, as they would share a server.
_installations: defaultdict[tuple[str, str, str], Provider] = defaultdict(Provider)


async def connect(config: StoreConfig) -> StoreProvider:
    provider = _installations[config.url, config.namespace, config.prefix]
    await upgrade(Schema(provider.accounts))
    return provider
