"""Lists for people to page through, with their totals."""

from collections import Counter
from collections.abc import Mapping, Sequence

from attrs import frozen

from memport.domain.model.folding import has_words
from memport.domain.model.passages import cue_passages
from memport.domain.services.library.library import Library
from memport.domain.services.projects.markers import is_marker
from memport.domain.services.reading.conditions import current
from memport.domain.services.reading.scopes import in_scope
from memport.domain.services.search import date_filters, episode_dates, listing
from memport.domain.services.search.listing import Matches
from memport.domain.services.search.recall import RecallFilters, entities_meant, lists_of, where_to_look
from memport.ports import RECORD_TYPES, Between, Filter, LibraryStore, OneOf, Record
from memport.ports.filters import LIVE


@frozen
class Listed:
    records: Sequence[Record]
    total: int
    # By id, the date that put a memory in the period asked for, where that is not its own.
    episode_dates: Mapping[str, str]


async def counts(library: Library, filters: RecallFilters) -> dict[str, int]:
    """How many current records of each kind meet the filters."""
    found: Counter[str] = Counter()
    for kind, matches in await _current(library, filters):
        found[kind] += await matches.count()
    return dict(found)


async def current_records(library: Library, filters: RecallFilters, *, limit: int, offset: int = 0) -> Listed:
    """Newest first."""
    return await _page(library, await _current(library, filters), filters, limit, offset)


async def retired_records(
    library: Library, filters: RecallFilters, words: str = "", *, limit: int, offset: int = 0
) -> Listed:
    """The archived, superseded and expired records that hold all the words, newest first."""
    store, now = await library.store(), library.ports.clock.now()
    # The index holds none of these, and no filter can ask for a link that is unset, so both tests are made here.
    found = [
        record
        for kind, own in (await _where(library, filters)).items()
        for record in await _not_current(store, kind, now, date_filters.both(own, [in_scope(library.scope)]))
        if record.owner_id is None and not is_marker(record) and (not words or has_words(_text(record), words))
    ]
    return await _cut(library, found, filters, slice(offset, offset + limit), len(found))


async def _where(library: Library, filters: RecallFilters) -> Mapping[str, Sequence[Filter]]:
    return (await where_to_look(await entities_meant([library], filters), filters))[library]


async def _not_current(store: LibraryStore, kind: str, now: str, filters: Sequence[Filter]) -> list[Record]:
    """Those that meet any of the filters, earlier versions included."""
    reasons: list[Filter] = [[OneOf("archived", (True,))]]
    if expiry := RECORD_TYPES[kind].expiry_field:
        reasons.append([Between(expiry, None, now), LIVE])
    table = store.records(kind)
    return list(
        {one.id: one for where in date_filters.both(reasons, filters) for one in await table.find(where)}.values()
    )


def _text(record: Record) -> str:
    texts = [record.id, record.heading or "", record.main_text, record.extra_text]
    return " ".join([*texts, *cue_passages(record), *record.applies_to])


async def _current(library: Library, filters: RecallFilters) -> list[tuple[str, Matches]]:
    now = library.ports.clock.now()
    groups = []
    for kind, own in (await _where(library, filters)).items():
        if filters.author and len(own) == 1:
            # The index knows no authors, and would fetch all of one's records to learn their ids.
            groups.append((kind, await listing.in_store(library, kind, date_filters.both(own, [current(kind, now)]))))
        else:
            groups += [(kind, matches) for matches in await lists_of(library, kind, own, filters, now)]
    return groups


async def _page(
    library: Library, groups: Sequence[tuple[str, Matches]], filters: RecallFilters, limit: int, offset: int
) -> Listed:
    sizes = [await matches.count() for _, matches in groups]
    total, skipped = sum(sizes), 0
    found: list[Record] = []
    for (kind, matches), size in zip(groups, sizes, strict=True):
        if size and offset < total:
            # Even if all the other groups came first, this many of its own would lie before the page.
            skip = max(0, offset - (total - size))
            found += await matches.newest(filters.date_field(kind), offset + limit - skip, skip)
            skipped += skip
    return await _cut(library, found, filters, slice(offset - skipped, offset - skipped + limit), total)


async def _cut(library: Library, records: Sequence[Record], filters: RecallFilters, page: slice, total: int) -> Listed:
    dates = await episode_dates.matched(library, records, filters.ranges)
    ordered = sorted(records, key=lambda one: filters.place(one, dates.get(one.id)), reverse=True)
    return Listed(ordered[page], total, dates)
