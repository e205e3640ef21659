"""Questions over every kind of record, in one library or several."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from attrs import evolve, frozen

from memport.domain.model.errors import InvalidInput, NotFound
from memport.domain.model.folding import folded
from memport.domain.services.library.library import Library
from memport.domain.services.reading.conditions import dated, one_of
from memport.domain.services.reading.tables import records_by_id
from memport.domain.services.search import date_filters, entity_names, episode_dates, listing
from memport.domain.services.search.date_filters import Bounds
from memport.domain.services.search.excerpts import best_passage, of_turn
from memport.domain.services.search.hits import Found, Hit
from memport.domain.services.search.listing import Matches
from memport.domain.services.search.named import ids_in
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
    # Set for a memory that belongs to the period asked for by this date, and not by its own.
    episode_date: str | None = None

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

    @property
    def ranges(self) -> list[Bounds]:
        """The bounds on a record's date, if there are any."""
        return [(self.since, self.until)] if self.order == "date" and (self.since or self.until) else []

    def place(self, record: Record, episode_date: str | None) -> tuple[str, str]:
        """What orders a list."""
        return episode_date or getattr(record, self.date_field(record.kind)), record.id


@frozen
class Recollection:
    results: Sequence[Recalled]
    # How the search went, if there was a query.
    search: Found | None = None
    # The records that a query names by id, and that have left searches.
    retired: Sequence[Record] = ()
    # The entities that the filter stood for.
    entities: Sequence[Entity] = ()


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
    about = await entities_meant(libraries, filters)
    where, entities = await where_to_look(about, filters), [one for own in about.values() for one in own]
    if not queries or not any(where.values()):
        return Recollection((await _newest(where, filters, offset + limit))[offset:], entities=entities)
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

    ports = libraries[0].ports
    named = [bounds for one in found.answers if one.period for bounds in date_filters.ranges(one.period, ports.zone)]
    results = await _dated(libraries, [recalled(hit) for hit in found.hits], filters.ranges or named)
    by_id = await named_by_id(libraries, " ".join(queries))
    retired = [one for one in by_id if one.archived or one.is_expired(ports.clock.now())]
    return Recollection(results, found, retired, entities)


async def named_by_id(libraries: Sequence[Library], text: str) -> list[Record]:
    """The records whose ids are in the text, current or not, and whatever their project."""
    ids = ids_in(text)
    return [one for library in libraries if ids for one in await records_by_id(await library.store(), ids)]


async def _dated(libraries: Iterable[Library], results: Sequence[Recalled], ranges: Sequence[Bounds]) -> list[Recalled]:
    dates = {}
    for library in libraries:
        own = [one.record for one in results if one.library_id == library.id]
        dates[library.id] = await episode_dates.matched(library, own, ranges)
    return [
        evolve(one, episode_date=date) if (date := dates[one.library_id].get(one.record.id)) else one for one in results
    ]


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


async def entities_meant(libraries: Sequence[Library], filters: RecallFilters) -> dict[Library, list[Entity]]:
    """In each library, what the filter's entity stands for. Libraries that do not know it drop out."""
    about, misses = {}, []
    for library in libraries:
        try:
            about[library] = await entity_names.all_meant(library, filters.entity, "entity") if filters.entity else []
        except NotFound as miss:
            misses.append(miss)
    if not about:
        raise misses[0]
    return about


async def where_to_look(about: Mapping[Library, Sequence[Entity]], filters: RecallFilters) -> Where:
    """`about` is from `entities_meant`."""
    kinds = filters.kinds or (["memory"] if filters.memory_types else list(RECORD_TYPES))
    if filters.memory_types and "memory" not in kinds:
        raise InvalidInput("narrows memories, but kinds leaves them out. Add 'memory' to kinds.", field="memory_types")
    kinds = [kind for kind in kinds if not filters.subtype or RECORD_TYPES[kind].subtype_field]
    return {
        library: {kind: await _of_kind(library, kind, filters, entities) for kind in kinds}
        for library, entities in about.items()
    }


async def _of_kind(library: Library, kind: str, filters: RecallFilters, about: Sequence[Entity]) -> list[Filter]:
    types = one_of("memory_type", *filters.memory_types) if kind == Memory.kind else []
    subtype = one_of(str(RECORD_TYPES[kind].subtype_field), filters.subtype and folded(filters.subtype))
    own: list[Filter] = [await library.spellings.widened(kind, [*one_of("author", filters.author), *types, *subtype])]
    if about:
        ids = [entity.id for entity in about]
        own = date_filters.both(own, [[OneOf("id", ids)]] if kind == Entity.kind else [[Mentions(key)] for key in ids])
    if not filters.ranges:
        return date_filters.both(own, [dated("updated_at", filters.since, filters.until)])
    now = library.ports.clock.now()
    return date_filters.both(own, await date_filters.dated_within(library, kind, filters.ranges, now))


async def lists_of(
    library: Library, kind: str, own: Sequence[Filter], filters: RecallFilters, now: str
) -> list[Matches]:
    """The current records that meet `own`, in lists that are each in the order of `filters.place`."""
    # A second filter is that for episodes' dates, or for a second entity.
    if kind == Memory.kind and filters.ranges and len(own) > 1:
        return await episode_dates.split(library, own, filters.ranges[0], now)
    return [await listing.matches(library, kind, own, now)]


async def _newest(where: Where, filters: RecallFilters, count: int) -> list[Recalled]:
    found = []
    for library, kinds in where.items():
        now = library.ports.clock.now()
        for kind, own in kinds.items():
            for matches in await lists_of(library, kind, own, filters, now):
                records = await matches.newest(filters.date_field(kind), count)
                found += [Recalled(library.id, record, _untitled(record, record.main_text)) for record in records]
    found = await _dated(where, found, filters.ranges)
    found.sort(key=lambda one: (*filters.place(one.record, one.episode_date), one.library_id), reverse=True)
    return found[:count]
