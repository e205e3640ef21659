"""One question over every kind of record, in one library or several."""

from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from memport.domain.model.errors import InvalidInput, NotFound
from memport.domain.services.conditions import current, dated, one_of
from memport.domain.services.library import Library
from memport.domain.services.records import entities
from memport.domain.services.search.searching import best_passage, search
from memport.ports import RECORD_TYPES, Condition, Entity, Memory, OneOf, Record

Order = Literal["date", "changed"]


@frozen
class Recalled:
    library_id: str
    record: Record
    excerpt: str
    score: float | None = None


@frozen
class RecallFilters:
    kinds: Sequence[str] = ()
    memory_types: Sequence[str] = ()
    entity: str | None = None
    since: str | None = None
    until: str | None = None
    author: str | None = None
    order: Order = "date"

    def date_field(self, kind: str) -> str:
        """The field that `since` and `until` bound, and that orders a list."""
        return "updated_at" if self.order == "changed" else RECORD_TYPES[kind].date_field


async def recall(
    libraries: Sequence[Library],
    query: str | None,
    filters: RecallFilters,
    *,
    limit: int,
    offset: int = 0,
    min_score: float | None = None,
) -> list[Recalled]:
    """The best matches or, with no query, the newest records. Those have no score, so `min_score` leaves them be."""
    where = await _filters(libraries, filters)
    if query is None:
        return (await _newest(where, filters, offset + limit))[offset:]
    hits = await search(where, query, limit=limit, offset=offset, min_score=min_score)
    return [
        Recalled(
            hit.library_id, hit.record, _untitled(hit.record, best_passage(libraries[0].ports, query, hit)), hit.score
        )
        for hit in hits
    ]


def _untitled(record: Record, passage: str) -> str:
    """The passage, less a first line that only repeats the record's heading."""
    first, _, rest = passage.partition("\n")
    return rest if rest and record.heading and record.heading.endswith(first) else passage


async def _filters(libraries: Sequence[Library], filters: RecallFilters) -> dict[Library, dict[str, list[Condition]]]:
    """The conditions for each library and kind. Libraries that do not know the entity drop out."""
    kinds = filters.kinds or (["memory"] if filters.memory_types else list(RECORD_TYPES))
    if filters.memory_types and "memory" not in kinds:
        raise InvalidInput("narrows memories, but kinds leaves them out. Add 'memory' to kinds.", field="memory_types")
    where: dict[Library, dict[str, list[Condition]]] = {}
    misses = []
    for library in libraries:
        store = await library.store()
        try:
            about = await entities.find(store, filters.entity, "entity") if filters.entity else []
        except NotFound as miss:
            misses.append(miss)
            continue
        mentioning = [await entities.mentioning(store, about)] if about else []
        itself = [OneOf("id", [entity.id for entity in about])] if about else []
        where[library] = {
            kind: [
                *dated(filters.date_field(kind), filters.since, filters.until),
                *one_of("author", filters.author),
                *(one_of("memory_type", *filters.memory_types) if kind == Memory.kind else []),
                *(itself if kind == Entity.kind else mentioning),
            ]
            for kind in kinds
        }
    if not where:
        raise misses[0]
    return where


async def _newest(
    where: dict[Library, dict[str, list[Condition]]], filters: RecallFilters, count: int
) -> list[Recalled]:
    found = []
    for library, kinds in where.items():
        store, now = await library.store(), library.ports.clock.now()
        for kind, conditions in kinds.items():
            newest = filters.date_field(kind)
            records = await store.records(kind).find([*conditions, *current(kind, now)], newest=newest, limit=count)
            found += [Recalled(library.id, record, _untitled(record, record.main_text)) for record in records]

    def place(one: Recalled) -> tuple[str, str, str]:
        return getattr(one.record, filters.date_field(one.record.kind)), one.record.id, one.library_id

    return sorted(found, key=place, reverse=True)[:count]
