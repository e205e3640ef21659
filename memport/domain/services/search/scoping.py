"""Turns a search's filters, and what its text names, into scopes over the index."""

from collections.abc import Mapping, Sequence

from memport.domain.model.periods import Period
from memport.domain.services.conditions import unexpired
from memport.domain.services.library import Library
from memport.domain.services.search import dating
from memport.domain.services.search.named import naming
from memport.domain.services.search.query import Part, Scope
from memport.ports import Filter

# For each library and kind, filters of which a record must meet one.
Where = Mapping[Library, Mapping[str, Sequence[Filter]]]

# What happened in a period is often recorded in the days after it.
_AFTERMATH_DAYS, _AFTERMATH_TIMELINESS = 7, 0.5


async def scopes(where: Where, text: str, period: Period | None, now: str) -> list[Scope]:
    return [
        await _scope(library, kind, dating.both(filters, [unexpired(kind, now)]), text, period, now)
        for library, kinds in where.items()
        for kind, filters in kinds.items()
    ]


async def _scope(
    library: Library, kind: str, filters: Sequence[Filter], text: str, period: Period | None, now: str
) -> Scope:
    store, model, index = await library.store(), await library.ports.embedder.model(), library.ports.index
    narrowings: list[tuple[Sequence[Filter], float]] = []
    if period:
        narrowings.append((await dating.dated_within(library, kind, dating.ranges(period, library.ports.zone), now), 1))
        if period.until < now:
            after = [dating.days_after(period, _AFTERMATH_DAYS)]
            narrowings.append((await dating.dated_within(library, kind, after, now), _AFTERMATH_TIMELINESS))
    allowed = Part(filters, await index.select(library.id, kind, store, model, filters))
    timely = [(_narrowed(allowed, own), timeliness) for own, timeliness in narrowings]
    names = naming(text, kind)
    return Scope(library.id, kind, store, allowed, timely, _narrowed(allowed, names).selection if names else None)


def _narrowed(part: Part, filters: Sequence[Filter]) -> Part:
    return Part(dating.both(part.filters, filters), part.selection.narrowed(filters))
