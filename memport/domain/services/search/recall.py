"""Questions over every kind of record, in one library or several."""

from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from memport.domain.model.errors import InvalidInput, NotFound
from memport.domain.services.library.library import Library
from memport.domain.services.reading import lookup
from memport.domain.services.reading.conditions import dated, one_of
from memport.domain.services.search import date_filters, listing
from memport.domain.services.search.excerpts import best_passage, of_turn
from memport.domain.services.search.hits import Found, Hit
from memport.domain.services.search.scoping import Where
from memport.domain.services.search.searching import search
from memport.ports import RECORD_TYPES, Entity, Episode, Filter, Memory, Mentions, OneOf, Record

Order = Literal["date", "changed"]


@frozen
class Recalled:
    library_id: str
    record: Record
    excerpt: str
    score: float | None = None
    confidence: float = 0.0
    # The query that found it, where there were several.
    query: str | None = None
    # Set where it comes with other statements on its subject.
    stated_at: str | None = None
    # For a turn, its conversation.
    whole: Record | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.library_id, self.record.id


@frozen
class RecallFilters:
    kinds: Sequence[str] = ()
    memory_types: Sequence[str] = ()
    entity: str | None = None
    since: str | None = None
    until: str | None = None
    author: str | None = None
    order: Order = "date"
    # A memory's type, an ADR's status or an entity's type. Kinds that have no such field drop out.
    subtype: str | None = None

    def date_field(self, kind: str) -> str:
        """The field that `since` and `until` bound, and that orders a list."""
        return "updated_at" if self.order == "changed" else RECORD_TYPES[kind].date_field


@frozen
class Recollection:
    results: Sequence[Recalled]
    # How the search went, if there was a query.
    search: Found | None = None


async def recall(
    libraries: Sequence[Library],
    queries: Sequence[str],
    filters: RecallFilters,
    *,
    limit: int,
    offset: int = 0,
    min_score: float | None = None,
) -> Recollection:
    """The best matches or, with no query, the newest records. Those have no score, so `min_score` leaves them be."""
    where = await where_to_look(libraries, filters)
    if not queries or not any(where.values()):
        return Recollection((await _newest(where, filters, offset + limit))[offset:])
    found = await search(where, queries, limit=limit, offset=offset, min_score=min_score, distinct=True)
    wholes = await _wholes(libraries, found.hits)

    def recalled(hit: Hit) -> Recalled:
        answer = found.answers[hit.query]
        if isinstance(hit.record, Episode) and hit.record.is_conversation:
            excerpt = of_turn(hit.record, hit.cosines, hit.words)
        else:
            excerpt = _untitled(hit.record, best_passage(hit.record, hit.cosines, hit.words))
        query = answer.query if len(queries) > 1 else None
        whole = wholes.get((hit.library_id, hit.record.whole_id))
        return Recalled(hit.library_id, hit.record, excerpt, hit.score, hit.confidence, query, hit.stated_at, whole)

    return Recollection([recalled(hit) for hit in found.hits], found)


async def _wholes(libraries: Sequence[Library], hits: Sequence[Hit]) -> dict[tuple[str, str | None], Record]:
    found: dict[tuple[str, str | None], Record] = {}
    for library in libraries:
        if ids := {one.record.whole_id for one in hits if one.record.whole_id and one.library_id == library.id}:
            found |= {(library.id, one.id): one for one in await listing.read_live(library, Episode.kind, sorted(ids))}
    return found


def _untitled(record: Record, passage: str) -> str:
    """The passage, less a first line that only repeats the record's heading."""
    first, _, rest = passage.partition("\n")
    return rest if rest and record.heading and record.heading.endswith(first) else passage


async def where_to_look(libraries: Sequence[Library], filters: RecallFilters) -> Where:
    """Libraries that do not know the entity drop out."""
    kinds = filters.kinds or (["memory"] if filters.memory_types else list(RECORD_TYPES))
    if filters.memory_types and "memory" not in kinds:
        raise InvalidInput("narrows memories, but kinds leaves them out. Add 'memory' to kinds.", field="memory_types")
    kinds = [kind for kind in kinds if not filters.subtype or RECORD_TYPES[kind].subtype_field]
    where = {}
    misses = []
    for library in libraries:
        try:
            about = (
                await lookup.find_entities(await library.store(), filters.entity, "entity", library.scope)
                if filters.entity
                else []
            )
        except NotFound as miss:
            misses.append(miss)
            continue
        where[library] = {kind: await _of_kind(library, kind, filters, about) for kind in kinds}
    if not where:
        raise misses[0]
    return where


async def _of_kind(library: Library, kind: str, filters: RecallFilters, about: Sequence[Entity]) -> list[Filter]:
    types = one_of("memory_type", *filters.memory_types) if kind == Memory.kind else []
    subtype = one_of(str(RECORD_TYPES[kind].subtype_field), filters.subtype)
    own: list[Filter] = [[*one_of("author", filters.author), *types, *subtype]]
    if about:
        ids = [entity.id for entity in about]
        own = date_filters.both(own, [[OneOf("id", ids)]] if kind == Entity.kind else [[Mentions(key)] for key in ids])
    if filters.order == "changed" or not (filters.since or filters.until):
        return date_filters.both(own, [dated("updated_at", filters.since, filters.until)])
    bounds = [(filters.since, filters.until)]
    return date_filters.both(own, await date_filters.dated_within(library, kind, bounds, library.ports.clock.now()))


async def _newest(where: Where, filters: RecallFilters, count: int) -> list[Recalled]:
    found = []
    for library, kinds in where.items():
        now = library.ports.clock.now()
        for kind, own in kinds.items():
            records = await (await listing.matches(library, kind, own, now)).newest(filters.date_field(kind), count)
            found += [Recalled(library.id, record, _untitled(record, record.main_text)) for record in records]

    def place(one: Recalled) -> tuple[str, str, str]:
        return getattr(one.record, filters.date_field(one.record.kind)), one.record.id, one.library_id

    return sorted(found, key=place, reverse=True)[:count]
