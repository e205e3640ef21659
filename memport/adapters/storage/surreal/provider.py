"""A database per library, and a system database that lists them and holds the accounts."""

import re
from contextlib import suppress
from typing import Any

from attrs import frozen

from memport.adapters.storage.surreal import schema
from memport.adapters.storage.surreal.database import MOVED, Connection, Database
from memport.adapters.storage.surreal.store import SurrealControl, library_in
from memport.adapters.storage.surreal.tables import SurrealTable
from memport.ports import (
    ACCOUNT_TYPES,
    RECORD_TYPES,
    SYSTEM_LIBRARY,
    BeforeUpgrade,
    Conflict,
    LibraryStore,
    Misconfigured,
    Relation,
    StoreConfig,
    checksum,
    upgrade,
)

# The tables that are older than checksums.
_LIBRARY_TABLES = (*RECORD_TYPES.values(), Relation)
_ACCOUNT_TABLES = tuple(ACCOUNT_TYPES.values())

LIBRARY_ROWS = "SELECT * OMIT id FROM"


async def is_unlisted(database: Database, row: dict[str, Any]) -> bool:
    """`row` is the library's in the system database."""
    return "unlisted_at" in row and await database.read_revision() == row["unlisted_at"]


class SurrealProvider:
    def __init__(self, connection: Connection, config: StoreConfig) -> None:
        self._connection = connection
        self._config = config
        self._system = self._database(SYSTEM_LIBRARY)
        self.control = SurrealControl(self._system)

    async def prepare(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9_-]+", self._config.namespace):
            raise Misconfigured("MEM_PORT_DB_NAMESPACE may hold only letters, digits, '_' and '-'.")
        await upgrade(_Schema(self._system, schema.SYSTEM_MIGRATIONS, _ACCOUNT_TABLES))

    async def open(self, library_id: str, before_upgrade: BeforeUpgrade | None = None) -> LibraryStore | None:
        database = self._database(library_id)
        # Asked of the list, since merely using a database creates it.
        rows = await self._system.read(f"{LIBRARY_ROWS} type::record('library', $name)", name=database.name)
        if not await self._listed(rows):
            return None
        return await _upgraded(database, before_upgrade)

    async def create(self, library_id: str) -> LibraryStore:
        database = self._database(library_id)
        store = await _upgraded(database)
        # A conflict means that a rival has just listed it.
        with suppress(Conflict):
            await self._system.write(
                ["UPSERT type::record('library', $name) SET library_id = $library_id, unlisted_at = NONE"],
                {"name": database.name, "library_id": library_id},
            )
        return store

    async def library_ids(self) -> list[str]:
        return await self._listed(await self._system.read(f"{LIBRARY_ROWS} library"))

    async def unlist(self, library_id: str, revision: int) -> None:
        # A conflict means that a rival is creating it again.
        with suppress(Conflict):
            await self._system.write(
                ["UPDATE type::record('library', $name) SET unlisted_at = $revision"],
                {"name": self._database(library_id).name, "revision": revision},
                "essential",
            )

    async def _listed(self, rows: list[dict[str, Any]]) -> list[str]:
        return sorted(
            [row["library_id"] for row in rows if not await is_unlisted(self._database(row["library_id"]), row)]
        )

    async def close(self) -> None:
        await self._connection.aclose()

    def _database(self, library_id: str) -> Database:
        return Database(self._connection, (self._config.namespace, self._config.prefix, library_id))


async def _upgraded(database: Database, before_upgrade: BeforeUpgrade | None = None) -> LibraryStore:
    store = library_in(database)
    await upgrade(_Schema(database, schema.LIBRARY_MIGRATIONS, _LIBRARY_TABLES), store, before_upgrade)
    return store


@frozen
class _Schema:
    _database: Database
    _migrations: list[list[str]]
    _row_types: tuple[type[Any], ...]

    @property
    def latest(self) -> int:
        return len(self._migrations)

    async def version(self) -> int:
        return await self._database.read_version()

    async def migrate(self, current: int, target: int) -> None:
        if 0 < current < schema.CHECKSUMS_VERSION <= target:
            await self._database.write([schema.FENCE], {}, "essential")
            for row_type in self._row_types:
                await self._add_checksums(row_type)
        guard = f"IF ($schema_version ?? 0) != {current} {{ THROW '{MOVED}' }}"
        steps = [statement for migration in self._migrations[current:target] for statement in migration]
        await self._database.write(
            [guard, *steps, f"DEFINE PARAM OVERWRITE $schema_version VALUE {target}"],
            {},
            "essential" if current else "write",
        )
        self._database.version = target

    async def _add_checksums(self, row_type: type[Any]) -> None:
        """In steps, since one transaction could not hold a large library. A rival's newer checksum stands."""
        table, after = SurrealTable(self._database, row_type), None
        update = f"UPDATE type::record('{row_type.kind}', $sum[0]) SET checksum = $sum[1] WHERE checksum = NONE"
        while page := await table.page(after, 500):
            sums = [[row.id.partition(":")[2], checksum(row)] for row in page]
            await self._database.write([f"FOR $sum IN $sums {{ {update} RETURN NONE }}"], {"sums": sums}, "essential")
            after = page[-1].id
