"""One library, or the accounts, in one Postgres schema."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from typing import Any, TypeVar

import pgvector

from memport.adapters.storage.postgres.pool import BULK_SECONDS, Session
from memport.adapters.storage.postgres.schema import LINEAGES_VERSION
from memport.adapters.storage.postgres.tables import PostgresGraph, PostgresRecords, PostgresTable, Schema
from memport.adapters.storage.postgres.values import stored
from memport.ports import (
    LOG_LENGTH,
    RECORD_TYPES,
    AccountRecord,
    BaseLibraryStore,
    Batch,
    Commit,
    Conflict,
    Embedding,
    Head,
    LibraryStore,
    LineageRow,
    Mention,
    Ticket,
    UsageRow,
    checksum,
    columns,
    from_row,
    kind_of,
    to_row,
)

A = TypeVar("A", bound=AccountRecord)

_CONTENT_TABLES = ("mentions", "relates_to", "embedding", "lineage", *RECORD_TYPES)
_ROWS_BETWEEN_PAUSES = 100
_BULK_ROWS = 1_000


class _Writer:
    """The statements of one transaction. A row is replaced by deleting it and copying it in."""

    def __init__(self, schema: Schema, session: Session) -> None:
        self._schema = schema
        self._session = session

    async def run(self, text: str, *values: Any) -> int:
        return (await self._session.execute(self._schema.query(text), stored(list(values)))).rowcount

    async def advance(self, revision: int, **head: Any) -> None:
        """Checks and advances the revision. It must come first, because its row lock queues rival writers."""
        changes = "".join(f", {name} = %s" for name in head)
        update = f"UPDATE {{s}}.head SET revision = revision + 1{changes} WHERE revision = %s"
        if not await self.run(update, *head.values(), revision):
            raise Conflict("Another writer committed first.")

    async def delete(self, ids: Iterable[str]) -> None:
        by_kind = defaultdict(list)
        for record_id in ids:
            by_kind[kind_of(record_id)].append(record_id)
        for kind, own in by_kind.items():
            await self.delete_where(kind, "id", own)

    async def delete_where(self, table: str, column: str, ids: Collection[str]) -> None:
        await self.run(f'DELETE FROM {{s}}."{table}" WHERE {column} = ANY(%s)', list(ids))

    async def put(self, items: Collection[Any]) -> None:
        await self.delete(item.id for item in items)
        for record_type in {type(item) for item in items}:
            names = ", ".join(f'"{name}"' for name in columns(record_type))
            rows = (stored([*to_row(item).values(), checksum(item)]) for item in items if type(item) is record_type)
            await self._copy(f'"{record_type.kind}" ({names}, checksum) FROM STDIN', rows)

    async def put_embeddings(self, embeddings: dict[str, Embedding | None]) -> None:
        await self.delete_where("embedding", "record_id", embeddings)
        rows = (
            (record_id, passage, stored(embedding.model), pgvector.Vector(vector).to_binary())
            for record_id, embedding in embeddings.items()
            if embedding is not None
            for passage, vector in enumerate(embedding.vectors)
        )
        # As bytes, pgvector's binary form needs no type look-up, and so works whatever schema holds the extension.
        await self._copy("embedding FROM STDIN (FORMAT BINARY)", rows, ["text", "int4", "text", "bytea"])

    async def with_mentions(self, text: str, mentions: Collection[Mention]) -> None:
        if mentions:
            ends = [mention.record_id for mention in mentions], [mention.entity_id for mention in mentions]
            await self.run(text.replace("{pairs}", "SELECT * FROM unnest(%s::text[], %s::text[])"), *ends)

    async def _copy(self, target: str, rows: Iterable[Sequence[Any]], types: Sequence[str] = ()) -> None:
        async with self._session.cursor().copy(self._schema.query(f"COPY {{s}}.{target}")) as copy:
            if types:
                copy.set_types(types)
            for count, row in enumerate(rows, 1):
                await copy.write_row(row)
                if count % _ROWS_BETWEEN_PAUSES == 0:
                    await asyncio.sleep(0)


class PostgresUsage(PostgresTable[UsageRow]):
    async def write(self, put: Sequence[UsageRow] = (), delete: Sequence[str] = ()) -> None:
        async def apply(session: Session) -> None:
            writer = _Writer(self._schema, session)
            # No revision queues rival writers here. This mode lets readers in.
            await writer.run("LOCK TABLE {s}.usage IN SHARE ROW EXCLUSIVE MODE")
            await writer.delete(delete)
            await writer.put(put)

        await self._schema.pool.transaction(apply)


class PostgresBulk:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.usage = PostgresUsage(schema, UsageRow)

    @property
    def lineages(self) -> PostgresTable[LineageRow] | None:
        has_table = self._schema.version >= LINEAGES_VERSION
        return PostgresTable(self._schema, LineageRow) if has_table else None

    async def head(self) -> Head:
        (row,) = await self._schema.rows("SELECT revision, token, last_adr_number FROM {s}.head")
        return from_row(Head, row)

    async def log(self, first_revision: int, limit: int) -> list[Commit]:
        rows = await self._schema.rows(
            "SELECT * FROM {s}.commit_log WHERE revision >= %s ORDER BY revision LIMIT %s", first_revision, limit
        )
        return [
            Commit(row["revision"], row["token"], row["ids"] if row["ids"] is None else tuple(row["ids"]))
            for row in rows
        ]

    async def commit(self, batch: Batch) -> None:
        rows = len(batch.records) + len(batch.embeddings) + len(batch.linked) + len(batch.relations)
        seconds = BULK_SECONDS if batch.clear or rows + len(batch.lineages) > _BULK_ROWS else None
        await self._schema.pool.transaction(lambda session: _apply(batch, _Writer(self._schema, session)), seconds)


async def _apply(batch: Batch, writer: _Writer) -> None:
    await writer.advance(batch.base.revision, token=batch.token, last_adr_number=batch.last_adr_number)
    if batch.clear:
        # Not TRUNCATE, which would block readers until the commit.
        for table in _CONTENT_TABLES:
            await writer.run(f"DELETE FROM {{s}}.{table}")
    if batch.deleted:
        await writer.delete(batch.deleted)
        for table, column in (
            ("embedding", "record_id"),
            ("mentions", "record_id"),
            ("mentions", "entity_id"),
            ("relates_to", "from_id"),
            ("relates_to", "to_id"),
        ):
            await writer.delete_where(table, column, batch.deleted)
    await writer.with_mentions("DELETE FROM {s}.mentions WHERE (record_id, entity_id) IN ({pairs})", batch.unlinked)
    await writer.put([*batch.records.values(), *batch.relations.values(), *batch.lineages.values()])
    if batch.embeddings:
        await writer.put_embeddings(batch.embeddings)
    await writer.with_mentions("INSERT INTO {s}.mentions {pairs} ON CONFLICT DO NOTHING", batch.linked)
    await writer.run(
        "WITH expired AS (DELETE FROM {s}.commit_log WHERE revision = %s) "
        "INSERT INTO {s}.commit_log VALUES (%s, %s, %s)",
        batch.head.revision - LOG_LENGTH,
        *to_row(batch.log_entry).values(),
    )


def library_in(schema: Schema) -> LibraryStore:
    return BaseLibraryStore(partial(PostgresRecords, schema), PostgresGraph(schema), PostgresBulk(schema))


class PostgresControl:
    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.tickets = self.table(Ticket)

    def table(self, record_type: type[A]) -> PostgresTable[A]:
        return PostgresTable(self._schema, record_type)

    async def revision(self) -> int:
        (row,) = await self._schema.rows("SELECT revision FROM {s}.head")
        return int(row["revision"])

    async def commit(self, revision: int, put: Sequence[AccountRecord] = (), delete: Sequence[str] = ()) -> None:
        async def apply(session: Session) -> None:
            writer = _Writer(self._schema, session)
            await writer.advance(revision)
            await writer.delete(delete)
            await writer.put(put)

        await self._schema.pool.transaction(apply)
