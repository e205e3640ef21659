"""Reads. Filters run in Python here; a driver for large libraries would turn them into SQL."""

import json
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from memport.ports import Embedding, Filter, Mention, Mentions, Relation, Vector, from_row, meets, rank_by_cosine
from memport_sqlite.file import File

R = TypeVar("R")

# One parameter however many ids, since SQLite takes at most 32,766.
IN_LIST = "IN (SELECT value FROM json_each(?))"


class Rows(Generic[R]):
    def __init__(self, file: File, kind: str, record_type: type[R]) -> None:
        self._file = file
        self._kind = kind
        self._type = record_type

    async def get(self, ids: Sequence[str]) -> list[R]:
        found = {row["id"]: row for row in await self._rows(f"AND id {IN_LIST}", json.dumps(list(ids)))}
        return [from_row(self._type, found[key]) for key in ids if key in found]

    async def find(
        self, where: Filter = (), *, newest: str | None = None, limit: int | None = None, offset: int = 0
    ) -> list[R]:
        rows = await self._matching(where)
        if newest:
            rows.sort(key=lambda row: (row[newest], row["id"]), reverse=True)
        return [from_row(self._type, row) for row in rows[offset:][:limit]]

    async def count(self, where: Filter = ()) -> int:
        return len(await self._matching(where))

    async def page(self, after: str | None, limit: int) -> list[R]:
        return [
            from_row(self._type, row) for row in await self._rows("AND id > ? ORDER BY id LIMIT ?", after or "", limit)
        ]

    async def embeddings(self, ids: Sequence[str]) -> dict[str, Embedding]:
        rows = await self._file.read(f"SELECT * FROM embedding WHERE id {IN_LIST}", json.dumps(list(ids)))
        return {key: Embedding.from_bytes(model, width, data) for key, model, width, data in rows}

    async def nearest(self, model: str, vector: Vector, where: Filter, limit: int) -> list[str]:
        stored = await self.embeddings([row["id"] for row in await self._matching(where)])
        return rank_by_cosine(stored, model, vector)[:limit]

    async def _matching(self, where: Filter) -> list[dict[str, Any]]:
        entity_ids = [condition.entity_id for condition in where if isinstance(condition, Mentions)]
        mentioning = "AND id IN (SELECT record_id FROM mention WHERE entity_id = ?) " * len(entity_ids)
        rows = await self._rows(f"{mentioning} ORDER BY id", *entity_ids)
        others = [condition for condition in where if not isinstance(condition, Mentions)]
        return [row for row in rows if all(meets(row, condition, ()) for condition in others)]

    async def _rows(self, rest: str, *values: Any) -> list[dict[str, Any]]:
        rows = await self._file.read(f"SELECT row FROM record WHERE kind = ? {rest}", self._kind, *values)
        return [json.loads(row) for (row,) in rows]


class Graph:
    def __init__(self, file: File) -> None:
        self._file = file
        self.relations = Rows(file, Relation.kind, Relation)

    async def mentions(self, ids: Sequence[str] | None = None) -> list[Mention]:
        either_end = "" if ids is None else f"WHERE record_id {IN_LIST} OR entity_id {IN_LIST}"
        values = [] if ids is None else [json.dumps(list(ids))] * 2
        return [
            Mention(*row) for row in await self._file.read(f"SELECT * FROM mention {either_end} ORDER BY 1, 2", *values)
        ]
