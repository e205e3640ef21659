"""A library and the accounts, with their commits."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from aiosqlite import Connection

from memport.ports import (
    LOG_LENGTH,
    AccountRecord,
    BaseLibraryStore,
    Batch,
    Commit,
    Conflict,
    Head,
    LineageRow,
    Ticket,
    UsageRow,
    to_row,
)
from memport_sqlite.file import File
from memport_sqlite.tables import IN_LIST, Graph, Rows

A = TypeVar("A", bound=AccountRecord)

# What goes with a deleted id.
_DELETES = (
    "record WHERE id",
    "record WHERE kind = 'relates_to' AND json_extract(row, '$.from_id')",
    "record WHERE kind = 'relates_to' AND json_extract(row, '$.to_id')",
    "embedding WHERE id",
    "mention WHERE record_id",
    "mention WHERE entity_id",
)


async def _advance(connection: Connection, revision: int) -> None:
    if not (
        await connection.execute("UPDATE head SET revision = revision + 1 WHERE revision = ?", [revision])
    ).rowcount:
        raise Conflict("Another writer committed first.")


async def _delete(connection: Connection, ids: Iterable[str], targets: Sequence[str] = _DELETES) -> None:
    for target in targets:
        await connection.execute(f"DELETE FROM {target} {IN_LIST}", [json.dumps(list(ids))])


async def _put(connection: Connection, items: Iterable[Any]) -> None:
    rows = [(item.id, item.kind, json.dumps(to_row(item), ensure_ascii=False)) for item in items]
    await connection.executemany("INSERT OR REPLACE INTO record VALUES (?, ?, ?)", rows)


class Usage(Rows[UsageRow]):
    async def write(self, put: Sequence[UsageRow] = (), delete: Sequence[str] = ()) -> None:
        async with self._file.transaction() as connection:
            await _delete(connection, delete, ["record WHERE id"])
            await _put(connection, put)


class Bulk:
    def __init__(self, file: File) -> None:
        self._file = file
        self.lineages = Rows(file, LineageRow.kind, LineageRow)
        self.usage = Usage(file, UsageRow.kind, UsageRow)

    async def head(self) -> Head:
        return Head(*(await self._file.read("SELECT * FROM head"))[0])

    async def log(self, first_revision: int, limit: int) -> list[Commit]:
        rows = await self._file.read("SELECT * FROM log WHERE revision >= ? ORDER BY 1 LIMIT ?", first_revision, limit)
        return [
            Commit(revision, token, None if ids == "null" else tuple(json.loads(ids))) for revision, token, ids in rows
        ]

    async def commit(self, batch: Batch) -> None:
        async with self._file.transaction() as connection:
            await _advance(connection, batch.base.revision)
            await connection.execute(
                "UPDATE head SET token = ?, last_adr_number = ?", [batch.token, batch.last_adr_number]
            )
            for rows in ("record WHERE kind != 'usage'", "embedding", "mention") if batch.clear else ():
                await connection.execute(f"DELETE FROM {rows}")
            await _delete(connection, batch.deleted)
            await connection.executemany(
                "DELETE FROM mention WHERE record_id = ? AND entity_id = ?",
                [(one.record_id, one.entity_id) for one in batch.unlinked],
            )
            await _put(connection, [*batch.records.values(), *batch.relations.values(), *batch.lineages.values()])
            await _delete(connection, batch.embeddings, ["embedding WHERE id"])
            await connection.executemany(
                "INSERT INTO embedding VALUES (?, ?, ?, ?)",
                [(key, one.model, one.width, one.to_bytes()) for key, one in batch.embeddings.items() if one],
            )
            await connection.executemany(
                "INSERT OR IGNORE INTO mention VALUES (?, ?)", [(one.record_id, one.entity_id) for one in batch.linked]
            )
            entry = batch.log_entry
            await connection.execute(
                "INSERT INTO log VALUES (?, ?, ?)", [entry.revision, entry.token, json.dumps(entry.ids)]
            )
            await connection.execute("DELETE FROM log WHERE revision <= ?", [entry.revision - LOG_LENGTH])


class Library(BaseLibraryStore):
    def __init__(self, file: File) -> None:
        super().__init__(lambda cls: Rows(file, cls.kind, cls), Graph(file), Bulk(file))


class Control:
    def __init__(self, file: File) -> None:
        self._file = file
        self.tickets = self.table(Ticket)

    def table(self, record_type: type[A]) -> Rows[A]:
        return Rows(self._file, record_type.kind, record_type)

    async def revision(self) -> int:
        return (await Bulk(self._file).head()).revision

    async def commit(self, revision: int, put: Sequence[AccountRecord] = (), delete: Sequence[str] = ()) -> None:
        async with self._file.transaction() as connection:
            await _advance(connection, revision)
            await _delete(connection, delete)
            await _put(connection, put)
