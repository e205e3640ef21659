"""A memory can belong to a period by its episode's date alone. It is then shown with that date, and listed by it."""

from collections.abc import Sequence
from contextlib import suppress

from attrs import frozen

from memport.domain.model import times
from memport.domain.services.library.library import Library
from memport.domain.services.search import listing
from memport.domain.services.search.date_filters import Bounds, both
from memport.domain.services.search.listing import Matches
from memport.ports import Between, Episode, Filter, Memory, OneOf, Record


async def matched(library: Library, records: Sequence[Record], ranges: Sequence[Bounds]) -> dict[str, str]:
    """By id, the episode's date of each memory that only this date puts in one of the ranges."""
    outside = [one for one in records if ranges and isinstance(one, Memory) and not _is_within(one.date, ranges)]
    if not (ids := sorted({one.source_episode_id for one in outside if one.source_episode_id})):
        return {}
    episodes = await (await library.store()).episodes.get(ids)
    dates = {one.id: one.date for one in episodes if not one.archived and _is_within(one.date, ranges)}
    return {one.id: dates[one.source_episode_id] for one in outside if one.source_episode_id in dates}


def _is_within(moment: str, ranges: Sequence[Bounds]) -> bool:
    return any((since or moment) <= moment <= (until or moment) for since, until in ranges)


async def split(library: Library, filters: Sequence[Filter], bounds: Bounds, now: str) -> list[Matches]:
    """The memories that meet filters with these bounds: those whose own date is within them, and the rest."""
    field, (since, until) = Memory.date_field, bounds
    outside: list[Filter] = []
    # No moment lies beyond the calendar's ends.
    with suppress(OverflowError):
        outside += [[Between(field, None, times.later(since, nanoseconds=-1))]] if since else []
    with suppress(OverflowError):
        outside += [[Between(field, times.later(until, nanoseconds=1), None)]] if until else []
    dated = await listing.matches(library, Memory.kind, both(filters, [[Between(field, since, until)]]), now)
    return [dated, _ByEpisode(library, both(filters, outside), bounds, now)] if outside else [dated]


@frozen
class _ByEpisode:
    """Memories in the order of their episodes' dates."""

    _library: Library
    _filters: Sequence[Filter]
    _bounds: Bounds
    _now: str

    async def newest(self, field: str, limit: int, offset: int = 0) -> Sequence[Record]:
        wanted, within = min(offset + limit, await self.count()), [[Between(Episode.date_field, *self._bounds)]]
        episodes = await listing.matches(self._library, Episode.kind, within, self._now)
        found: list[tuple[str, str, Record]] = []
        read, size = 0, limit
        while wanted and (page := await episodes.newest(Episode.date_field, size, read)):
            dates: dict[str | None, str] = {one.id: one.date for one in page}
            own = await self._matches(both(self._filters, [[OneOf("source_episode_id", list(dates))]]))
            found += [(dates[one.context_id], one.id, one) for one in await own.newest(field, await own.count() or 1)]
            found.sort(key=lambda one: one[:2], reverse=True)
            # Further episodes can share the last one's date, and ids order the memories of one date.
            if len(found) >= wanted and found[wanted - 1][0] > page[-1].date:
                break
            read, size = read + size, size * 2
        return [memory for *_, memory in found[offset : offset + limit]]

    async def count(self) -> int:
        return await (await self._matches(self._filters)).count()

    async def ids(self) -> list[str]:
        return await (await self._matches(self._filters)).ids()

    async def _matches(self, filters: Sequence[Filter]) -> Matches:
        return await listing.matches(self._library, Memory.kind, filters, self._now)
