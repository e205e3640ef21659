"""A schema per library, and a system schema that lists them and holds the accounts."""

from collections.abc import Mapping, Sequence
from typing import Any

import psycopg
from attrs import frozen

from memport.adapters.storage.postgres import schema as migrations
from memport.adapters.storage.postgres.pool import BULK_SECONDS, Pool, Session
from memport.adapters.storage.postgres.store import PostgresControl, library_in
from memport.adapters.storage.postgres.tables import Schema, record_in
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
    StoreProvider,
    checksum,
    storage_name,
    upgrade,
)

_LOCK = "SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))"
_SCHEMA_EXISTS = "SELECT 1 FROM pg_namespace WHERE nspname = %s"
_LIBRARIES = "SELECT * FROM {s}.library"
_STANDS_AT = "SELECT 1 FROM {s}.head WHERE revision = %s"
_VERSION = "SELECT coalesce(max(version), 0) AS version FROM {s}.schema_version"
_VECTOR_SCHEMA = "SELECT nspname FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace WHERE extname = 'vector'"
# The rows that are older than checksums.
_LIBRARY_ROWS = (*RECORD_TYPES.values(), Relation)
_ACCOUNT_ROWS = tuple(ACCOUNT_TYPES.values())


async def connect(config: StoreConfig) -> StoreProvider:
    pool = await Pool.open(config)
    try:
        provider = PostgresProvider(pool, config, await pool.transaction(_install_pgvector))
        await upgrade(_Migrations(provider.system, migrations.SYSTEM_MIGRATIONS, _ACCOUNT_ROWS))
    except BaseException:
        await pool.close()
        raise
    return provider


class PostgresProvider:
    def __init__(self, pool: Pool, config: StoreConfig, vector_schema: str) -> None:
        self._pool = pool
        self._prefix = f"{config.namespace}.{config.prefix}"
        self._vector_schema = vector_schema
        self.system = self._schema(SYSTEM_LIBRARY)
        self.control = PostgresControl(self.system)

    async def open(self, library_id: str, before_upgrade: BeforeUpgrade | None = None) -> LibraryStore | None:
        schema = self._schema(library_id)
        if not await self._listed(await self.system.rows(f"{_LIBRARIES} WHERE schema_name = %s", schema.name)):
            return None
        return await _upgraded(schema, before_upgrade)

    async def create(self, library_id: str) -> LibraryStore:
        schema = self._schema(library_id)
        store = await _upgraded(schema)
        listing = self.system.query(
            "INSERT INTO {s}.library VALUES (%s, %s) ON CONFLICT (schema_name) DO UPDATE SET unlisted_at = NULL"
        )
        await self._pool.transaction(lambda session: session.execute(listing, [schema.name, library_id]))
        return store

    async def library_ids(self) -> list[str]:
        return await self._listed(await self.system.rows(_LIBRARIES))

    async def unlist(self, library_id: str, revision: int) -> None:
        update = self.system.query("UPDATE {s}.library SET unlisted_at = %s WHERE schema_name = %s")
        await self._pool.transaction(lambda session: session.execute(update, [revision, self._schema(library_id).name]))

    async def _listed(self, rows: Sequence[Mapping[str, Any]]) -> list[str]:
        async def is_listed(row: Mapping[str, Any]) -> bool:
            if (revision := row.get("unlisted_at")) is None:
                return True
            return not await self._schema(row["library_id"]).rows(_STANDS_AT, revision)

        return sorted([row["library_id"] for row in rows if await is_listed(row)])

    async def close(self) -> None:
        await self._pool.close()

    def _schema(self, library_id: str) -> Schema:
        return Schema(self._pool, storage_name(library_id, self._prefix), self._vector_schema)


async def _upgraded(schema: Schema, before_upgrade: BeforeUpgrade | None = None) -> LibraryStore:
    store = library_in(schema)
    await upgrade(_Migrations(schema, migrations.LIBRARY_MIGRATIONS, _LIBRARY_ROWS), store, before_upgrade)
    return store


async def _install_pgvector(session: Session) -> str:
    """Returns the schema that holds the extension."""
    await session.execute(_LOCK, ["memport pgvector"])
    if not (await session.execute(_VECTOR_SCHEMA)).rowcount:
        try:
            await session.execute("CREATE EXTENSION vector")
        except (psycopg.ProgrammingError, psycopg.NotSupportedError, psycopg.errors.UndefinedFile) as error:
            raise Misconfigured(
                f"This database lacks pgvector, and adding it failed ({error.diag.message_primary}). Install "
                "pgvector on the server, then run CREATE EXTENSION vector in this database as a superuser."
            ) from None
    (row,) = await (await session.execute(_VECTOR_SCHEMA)).fetchall()
    return str(row["nspname"])


@frozen
class _Migrations:
    _schema: Schema
    _steps: list[str]
    _row_types: Sequence[type[Any]]

    @property
    def latest(self) -> int:
        return len(self._steps)

    async def version(self) -> int:
        exists = await self._schema.rows(_SCHEMA_EXISTS, self._schema.name)
        self._schema.version = (await self._schema.rows(_VERSION))[0]["version"] if exists else 0
        return self._schema.version

    async def migrate(self, current: int, target: int) -> None:
        query = self._schema.query

        async def apply(session: Session) -> None:
            # Replicas that start together take turns, and the later one finds the work done.
            await session.execute(_LOCK, [self._schema.name])
            if not (await session.execute(_SCHEMA_EXISTS, [self._schema.name])).rowcount:
                await session.execute(
                    query("CREATE SCHEMA {s}; CREATE TABLE {s}.schema_version (version integer PRIMARY KEY)")
                )
            if (await (await session.execute(query(_VERSION))).fetchall())[0]["version"] != current:
                raise Conflict("Another replica migrated first.")
            stamps = [f"INSERT INTO schema_version VALUES ({version + 1})" for version in range(current, target)]
            await session.execute(
                query(";".join(["SET LOCAL search_path = {s}", *self._steps[current:target], *stamps]))
            )
            if 0 < current < migrations.CHECKSUMS_VERSION <= target:
                for row_type in self._row_types:
                    await self._add_checksums(session, row_type)

        await self._schema.pool.transaction(apply, BULK_SECONDS)
        self._schema.version = target

    async def _add_checksums(self, session: Session, row_type: type[Any]) -> None:
        table, after = f'{{s}}."{row_type.kind}"', ""
        page = self._schema.query(f"SELECT * FROM {table} WHERE id > %s ORDER BY id LIMIT 1000")
        update = self._schema.query(
            f"UPDATE {table} r SET checksum = crc FROM unnest(%s::text[], %s::bigint[]) AS new (id, crc) "
            "WHERE r.id = new.id"
        )
        while rows := await (await session.execute(page, [after], binary=True)).fetchall():
            sums = [checksum(record_in(row_type, row)) for row in rows]
            await session.execute(update, [[row["id"] for row in rows], sums])
            after = rows[-1]["id"]
