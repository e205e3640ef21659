"""One SQLite file. Its exceptions stop here."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import aiosqlite

from memport.ports import Conflict, Unavailable

# Each entry takes a file up one version. A released entry is never edited.
_MIGRATIONS = [
    [
        "CREATE TABLE record (id TEXT PRIMARY KEY, kind TEXT, row TEXT)",
        "CREATE INDEX record_by_kind ON record (kind, id)",
        "CREATE TABLE embedding (id TEXT PRIMARY KEY, model TEXT, width INTEGER, vectors BLOB)",
        "CREATE TABLE mention (record_id TEXT, entity_id TEXT, PRIMARY KEY (record_id, entity_id))",
        "CREATE TABLE log (revision INTEGER PRIMARY KEY, token TEXT, ids TEXT)",
        "CREATE TABLE library (id TEXT PRIMARY KEY)",
        "CREATE TABLE head AS SELECT 0 AS revision, '' AS token, 0 AS last_adr_number",
    ],
    ["ALTER TABLE library ADD unlisted_at_revision INTEGER"],
]


class File:
    """It is also its own `memport.ports.Schema`."""

    latest = len(_MIGRATIONS)

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: aiosqlite.Connection | None = None
        # Readers share the writer's connection, and must not see into its transaction.
        self._turn = asyncio.Lock()

    async def version(self) -> int:
        return int((await self.read("PRAGMA user_version"))[0][0])

    async def migrate(self, current: int, target: int) -> None:
        async with self.transaction() as connection:
            if [row[0] for row in await connection.execute_fetchall("PRAGMA user_version")] != [current]:
                raise Conflict("Another connection migrated first.")
            for statement in (statement for migration in _MIGRATIONS[current:target] for statement in migration):
                await connection.execute(statement)
            await connection.execute(f"PRAGMA user_version = {target}")

    async def read(self, query: str, *values: Any) -> list[Any]:
        async with self._use() as connection:
            return list(await connection.execute_fetchall(query, values))

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[aiosqlite.Connection]:
        async with self._use() as connection:
            try:
                await connection.execute("BEGIN IMMEDIATE")
                yield connection
                await connection.commit()
            finally:
                await connection.rollback()

    async def close(self) -> None:
        if self._connection:
            await self._connection.close()

    @asynccontextmanager
    async def _use(self) -> AsyncIterator[aiosqlite.Connection]:
        async with self._turn:
            try:
                self._connection = self._connection or await aiosqlite.connect(self._path, isolation_level=None)
                yield self._connection
            except sqlite3.Error as error:
                raise Unavailable(f"SQLite failed on {self._path}: {error}") from None
