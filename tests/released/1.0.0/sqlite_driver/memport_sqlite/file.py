"""One SQLite file. Its exceptions stop here."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import aiosqlite

from memport.ports import Misconfigured, Unavailable

_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS record (id TEXT PRIMARY KEY, kind TEXT, row TEXT);
CREATE INDEX IF NOT EXISTS record_by_kind ON record (kind, id);
CREATE TABLE IF NOT EXISTS embedding (id TEXT PRIMARY KEY, model TEXT, width INTEGER, vectors BLOB);
CREATE TABLE IF NOT EXISTS mention (record_id TEXT, entity_id TEXT, PRIMARY KEY (record_id, entity_id));
CREATE TABLE IF NOT EXISTS log (revision INTEGER PRIMARY KEY, token TEXT, ids TEXT);
CREATE TABLE IF NOT EXISTS library (id TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS head AS SELECT 0 AS revision, '' AS token, 0 AS last_adr_number;
PRAGMA user_version = {_VERSION};
COMMIT;
"""


class File:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: aiosqlite.Connection | None = None
        # Readers share the writer's connection, and must not see into its transaction.
        self._turn = asyncio.Lock()

    async def prepare(self) -> None:
        ((version,),) = await self.read("PRAGMA user_version")
        if version > _VERSION:
            raise Misconfigured(f"{self._path} is from a newer release. Upgrade memport-sqlite.")
        if version < _VERSION:
            async with self._use() as connection:
                await connection.executescript(_SCHEMA)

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
