"""A database per library, and a system database that lists them and holds the accounts."""

import re
from contextlib import suppress
from typing import Self

from attrs import frozen

from memport.adapters.surreal import schema
from memport.adapters.surreal.database import MOVED, Connection, Database
from memport.adapters.surreal.store import SurrealControl, SurrealLibrary
from memport.ports import (
    SYSTEM_LIBRARY,
    BeforeUpgrade,
    Conflict,
    LibraryStore,
    Misconfigured,
    StoreConfig,
    storage_name,
    upgrade,
)


class SurrealProvider:
    def __init__(self, connection: Connection, config: StoreConfig) -> None:
        self._connection = connection
        self._config = config
        self._system = self._database(SYSTEM_LIBRARY)
        self.control = SurrealControl(self._system)

    @classmethod
    async def start(cls, connection: Connection, config: StoreConfig) -> Self:
        try:
            if not re.fullmatch(r"[A-Za-z0-9_-]+", config.namespace):
                raise Misconfigured("MEM_PORT_DB_NAMESPACE may hold only letters, digits, '_' and '-'.")
            provider = cls(connection, config)
            await upgrade(_Schema(provider._system, schema.SYSTEM_MIGRATIONS))
        except BaseException:
            await connection.close()
            raise
        return provider

    async def open(self, library_id: str, before_upgrade: BeforeUpgrade | None = None) -> LibraryStore | None:
        database = self._database(library_id)
        # Asked of the list, since merely using a database creates it.
        if not await self._system.read("record::exists(type::record('library', $name))", name=database.name):
            return None
        store = SurrealLibrary(database)
        await upgrade(_Schema(database, schema.LIBRARY_MIGRATIONS), store, before_upgrade)
        return store

    async def create(self, library_id: str) -> LibraryStore:
        database = self._database(library_id)
        await upgrade(_Schema(database, schema.LIBRARY_MIGRATIONS))
        # A conflict means that a rival has just listed it.
        with suppress(Conflict):
            await self._system.write(
                ["UPSERT type::record('library', $name) SET library_id = $library_id"],
                {"name": database.name, "library_id": library_id},
            )
        return SurrealLibrary(database)

    async def library_ids(self) -> list[str]:
        return sorted(await self._system.read("SELECT VALUE library_id FROM library"))

    async def close(self) -> None:
        await self._connection.close()

    def _database(self, library_id: str) -> Database:
        return Database(self._connection, self._config.namespace, storage_name(library_id, self._config.prefix))


@frozen
class _Schema:
    _database: Database
    _migrations: list[list[str]]

    @property
    def latest(self) -> int:
        return len(self._migrations)

    async def version(self) -> int:
        return int(await self._database.read("$schema_version ?? 0"))

    async def migrate(self, current: int, target: int) -> None:
        guard = f"IF ($schema_version ?? 0) != {current} {{ THROW '{MOVED}' }}"
        steps = [statement for migration in self._migrations[current:target] for statement in migration]
        await self._database.write([guard, *steps, f"DEFINE PARAM OVERWRITE $schema_version VALUE {target}"], {})
