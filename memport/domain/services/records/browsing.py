"""Lists for people to page through, with their totals."""

import unicodedata
from collections.abc import Sequence

from attrs import frozen

from memport.domain.model.passages import cue_passages
from memport.domain.services.library.library import Library
from memport.domain.services.projects.markers import is_marker
from memport.domain.services.reading.conditions import current
from memport.domain.services.reading.scopes import in_scope
from memport.domain.services.search import date_filters, listing
from memport.domain.services.search.listing import Matches
from memport.domain.services.search.recall import RecallFilters, where_to_look
from memport.ports import RECORD_TYPES, Between, Filter, LibraryStore, OneOf, Record
from memport.ports.filters import LIVE


@frozen
class Listed:
    records: Sequence[Record]
    total: int


async def counts(library: Library, filters: RecallFilters) -> dict[str, int]:
    """How many current records of each kind meet the filters."""
    return {kind: await matches.count() for kind, matches in await _current(library, filters)}


async def current_records(library: Library, filters: RecallFilters, *, limit: int, offset: int = 0) -> Listed:
    """Newest first."""
    return await _page(await _current(library, filters), filters, limit, offset)


async def retired_records(
    library: Library, filters: RecallFilters, words: str = "", *, limit: int, offset: int = 0
) -> Listed:
    """The archived, superseded and expired records that hold all the words, newest first."""
    store, now = await library.store(), library.ports.clock.now()
    wanted = _folded(words).split()
    # The index holds none of these, and no filter can ask for a link that is unset, so both tests are made here.
    found = [
        record
        for kind, own in (await where_to_look([library], filters))[library].items()
        for record in await _not_current(store, kind, now, date_filters.both(own, [in_scope(library.scope)]))
        if record.owner_id is None and not is_marker(record) and (not wanted or _holds(record, wanted))
    ]
    return Listed(_newest_first(found, filters)[offset : offset + limit], len(found))


async def _not_current(store: LibraryStore, kind: str, now: str, filters: Sequence[Filter]) -> list[Record]:
    """Those that meet any of the filters, earlier versions included."""
    reasons: list[Filter] = [[OneOf("archived", (True,))]]
    if expiry := RECORD_TYPES[kind].expiry_field:
        reasons.append([Between(expiry, None, now), LIVE])
    table = store.records(kind)
    return list(
        {one.id: one for where in date_filters.both(reasons, filters) for one in await table.find(where)}.values()
    )


def _holds(record: Record, words: Sequence[str]) -> bool:
    texts = [record.id, record.heading or "", record.main_text, record.extra_text]
    text = _folded(" ".join([*texts, *cue_passages(record), *record.applies_to]))
    return all(word in text for word in words)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


async def _current(library: Library, filters: RecallFilters) -> list[tuple[str, Matches]]:
    now = library.ports.clock.now()
    groups = []
    for kind, own in (await where_to_look([library], filters))[library].items():
        if filters.author and len(own) == 1:
            # The index knows no authors, and would fetch all of one's records to learn their ids.
            groups.append((kind, await listing.in_store(library, kind, date_filters.both(own, [current(kind, now)]))))
        else:
            groups.append((kind, await listing.matches(library, kind, own, now)))
    return groups


async def _page(groups: Sequence[tuple[str, Matches]], filters: RecallFilters, limit: int, offset: int) -> Listed:
    sizes = [await matches.count() for _, matches in groups]
    total, skipped = sum(sizes), 0
    found: list[Record] = []
    for (kind, matches), size in zip(groups, sizes, strict=True):
        if size and offset < total:
            # Even if all the other groups came first, this many of its own would lie before the page.
            skip = max(0, offset - (total - size))
            found += await matches.newest(filters.date_field(kind), offset + limit - skip, skip)
            skipped += skip
    return Listed(_newest_first(found, filters)[offset - skipped :][:limit], total)


def _newest_first(records: Sequence[Record], filters: RecallFilters) -> list[Record]:
    return sorted(records, key=lambda one: (getattr(one, filters.date_field(one.kind)), one.id), reverse=True)
