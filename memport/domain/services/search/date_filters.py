"""Which records belong to a period: by their own date or, for a memory, by its episode's too."""

from collections.abc import Sequence
from datetime import UTC, datetime, time, tzinfo

from memport.domain.model import times
from memport.domain.model.time_words.periods import BEGINNING, Period
from memport.domain.services.library.library import Library
from memport.domain.services.search import listing
from memport.ports import RECORD_TYPES, Between, Filter, OneOf

# A first and a last timestamp, at least one of them set.
Bounds = tuple[str | None, str | None]


async def dated_within(library: Library, kind: str, ranges: Sequence[Bounds], now: str) -> list[Filter]:
    """Filters, of which such a record meets at least one."""
    record_type = RECORD_TYPES[kind]
    filters = _between(kind, ranges)
    # A turn has its own time, whenever its conversation began.
    if record_type.context_field and not record_type.whole_field:
        context = record_type.links[record_type.context_field]
        if ids := await (await listing.matches(library, context, _between(context, ranges), now)).ids():
            filters.append([OneOf(record_type.context_field, ids)])
    return filters


def _between(kind: str, ranges: Sequence[Bounds]) -> list[Filter]:
    return [[Between(RECORD_TYPES[kind].date_field, since, until)] for since, until in ranges]


def both(one: Sequence[Filter], other: Sequence[Filter]) -> list[Filter]:
    """The filters of which a record meets one if it meets one of each list."""
    return [[*first, *second] for first in one for second in other]


def ranges(period: Period, zone: tzinfo) -> list[Bounds]:
    """The period, with a bare date counted as that day here. It is stored as midnight UTC, which is the evening before
    for anyone west of Greenwich."""
    start, end = (datetime.fromisoformat(f"{moment[:19]}Z") for moment in (period.since, period.until))
    if (
        period.since == BEGINNING
        or (local := start.astimezone(zone)).time() != time()
        or local <= local.replace(tzinfo=UTC)
    ):
        return [(period.since, period.until)]
    first, following = times.parse(str(local.date())), times.parse(str(end.date()))
    if not period.since < following <= period.until:
        return [(period.since, period.until)]
    return [
        (first, first),
        (period.since, times.later(following, nanoseconds=-1)),
        (times.later(following, nanoseconds=1), period.until),
    ]
