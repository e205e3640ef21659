"""A schema per library, and a system schema that lists them and holds the accounts."""

import psycopg

from memport.adapters.postgres import schema as migrations
from memport.adapters.postgres.pool import BULK_SECONDS, Pool, Session
from memport.adapters.postgres.store import PostgresControl, PostgresLibrary
from memport.adapters.postgres.tables import Schema
from memport.adapters.versions import refuse_newer
from memport.domain.model.names import SYSTEM_LIBRARY
from memport.ports import BeforeUpgrade, LibraryStore, Misconfigured, StoreConfig, StoreProvider, storage_name

_LOCK = "SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))"
_VECTOR_SCHEMA = "SELECT nspname FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace WHERE extname = 'vector'"


async def connect(config: StoreConfig) -> StoreProvider:
    pool = await Pool.open(config)
    try:
        provider = PostgresProvider(pool, config, await pool.transaction(_install_pgvector))
        await _migrate(provider.system, migrations.SYSTEM_MIGRATIONS)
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
        if not await self.system.rows("SELECT 1 FROM {s}.library WHERE schema_name = %s", schema.name):
            return None
        store = PostgresLibrary(schema)
        (row,) = await schema.rows("SELECT max(version) FROM {s}.schema_version")
        if row["max"] != len(migrations.LIBRARY_MIGRATIONS):
            if before_upgrade and row["max"] < len(migrations.LIBRARY_MIGRATIONS):
                await before_upgrade(store)
            await _migrate(schema, migrations.LIBRARY_MIGRATIONS)
        return store

    async def create(self, library_id: str) -> LibraryStore:
        schema = self._schema(library_id)
        await _migrate(schema, migrations.LIBRARY_MIGRATIONS)
        listing = self.system.query("INSERT INTO {s}.library VALUES (%s, %s) ON CONFLICT DO NOTHING")
        await self._pool.transaction(lambda session: session.execute(listing, [schema.name, library_id]))
        return PostgresLibrary(schema)

    async def library_ids(self) -> list[str]:
        return sorted(row["library_id"] for row in await self.system.rows("SELECT library_id FROM {s}.library"))

    async def close(self) -> None:
        await self._pool.close()

    def _schema(self, library_id: str) -> Schema:
        return Schema(self._pool, storage_name(library_id, self._prefix), self._vector_schema)


async def _install_pgvector(session: Session) -> str:
    """Returns the schema that holds the extension."""
    await session.execute(_LOCK, ["memport pgvector"])
    if await (await session.execute(_VECTOR_SCHEMA)).fetchone() is None:
        try:
            await session.execute("CREATE EXTENSION vector")
        except (psycopg.ProgrammingError, psycopg.NotSupportedError, psycopg.errors.UndefinedFile) as error:
            raise Misconfigured(
                f"This database lacks pgvector, and adding it failed ({error.diag.message_primary}). Install "
                "pgvector on the server, then run CREATE EXTENSION vector in this database as a superuser."
            ) from None
    (row,) = await (await session.execute(_VECTOR_SCHEMA)).fetchall()
    return str(row["nspname"])


async def _migrate(schema: Schema, steps: list[str]) -> None:
    async def apply(session: Session) -> None:
        # Replicas that start together take turns, and the later one finds the work done.
        await session.execute(_LOCK, [schema.name])
        if not await (await session.execute("SELECT 1 FROM pg_namespace WHERE nspname = %s", [schema.name])).fetchall():
            await session.execute(
                schema.query("CREATE SCHEMA {s}; CREATE TABLE {s}.schema_version (version integer PRIMARY KEY)")
            )
        applied = await (await session.execute(schema.query("SELECT * FROM {s}.schema_version"))).fetchall()
        refuse_newer(len(applied), len(steps))
        for version, step in enumerate(steps[len(applied) :], len(applied) + 1):
            await session.execute(
                schema.query(f"SET LOCAL search_path = {{s}}; {step}; INSERT INTO schema_version VALUES ({version})")
            )

    await schema.pool.transaction(apply, BULK_SECONDS)
