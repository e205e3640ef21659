"""One library, or the accounts, in one SurrealDB database."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from memport.adapters.storage.surreal.database import Access, Database
from memport.adapters.storage.surreal.schema import LINEAGES_VERSION
from memport.adapters.storage.surreal.tables import SurrealGraph, SurrealRecords, SurrealTable, pairs
from memport.adapters.storage.surreal.writes import Writes, library_writes
from memport.ports import (
    AccountRecord,
    BaseLibraryStore,
    Batch,
    Commit,
    Head,
    LibraryStore,
    LineageRow,
    Ticket,
    UsageRow,
    from_row,
)

A = TypeVar("A", bound=AccountRecord)

_LARGE_BATCH = 100


def _only_removes(batch: Batch) -> bool:
    archived = [one.archived for one in batch.records.values()] + [one.archived for one in batch.relations.values()]
    return (bool(batch.deleted) or any(archived)) and not any(batch.embeddings.values())


class SurrealUsage(SurrealTable[UsageRow]):
    async def write(self, put: Sequence[UsageRow] = (), delete: Sequence[str] = ()) -> None:
        writes = Writes()
        writes.delete("deleted", pairs(delete))
        writes.put(put)
        await self._database.write(writes.statements, writes.values)


class SurrealBulk:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.usage = SurrealUsage(database, UsageRow)

    @property
    def lineages(self) -> SurrealTable[LineageRow] | None:
        has_table = self._database.version >= LINEAGES_VERSION
        return SurrealTable(self._database, LineageRow) if has_table else None

    async def head(self) -> Head:
        return from_row(Head, await self._database.read_often("SELECT * FROM ONLY head:current"))

    async def log(self, first_revision: int, limit: int) -> list[Commit]:
        rows = await self._database.read(f"SELECT * FROM commit_log:{first_revision:d}.. LIMIT {limit:d}")
        return [Commit(row["revision"], row["token"], tuple(row["ids"]) if "ids" in row else None) for row in rows]

    async def commit(self, batch: Batch) -> None:
        # Tombstones do not count, so that forgetting still works on a full disk.
        large = max(len(batch.records), len(batch.lineages) - len(batch.deleted)) > _LARGE_BATCH
        writes = await asyncio.to_thread(library_writes, batch) if large else library_writes(batch)
        access: Access = "essential" if not large and _only_removes(batch) else "write"
        await self._database.write(writes.statements, writes.values, access)
        self._database.connection.acknowledge(self._database.place, batch.head.revision)


def library_in(database: Database) -> LibraryStore:
    return BaseLibraryStore(partial(SurrealRecords, database), SurrealGraph(database), SurrealBulk(database))


class SurrealControl:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.tickets = self.table(Ticket)

    def table(self, record_type: type[A]) -> SurrealTable[A]:
        return SurrealTable(self._database, record_type)

    async def revision(self) -> int:
        return int(await self._database.read_often("SELECT VALUE revision FROM ONLY head:current"))

    async def commit(self, revision: int, put: Sequence[AccountRecord] = (), delete: Sequence[str] = ()) -> None:
        writes = Writes()
        writes.advance(revision)
        writes.delete("deleted", pairs(delete))
        writes.put(put)
        await self._database.write(
            writes.statements, writes.values, "essential" if len(put) < _LARGE_BATCH else "write"
        )
        self._database.connection.acknowledge(self._database.place, revision + 1)
