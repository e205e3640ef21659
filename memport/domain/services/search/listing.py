"""Lists and counts the current records that meet any of several filters.

The index answers at once whatever their number. Where it is not at hand, the store gives the same answer, so a list
waits for neither the model nor a build.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from attrs import frozen

from memport.domain.services.library.library import Library
from memport.domain.services.reading.conditions import no_parts, unexpired
from memport.ports import Filter, OneOf, Record, RecordStore
from memport.ports.filters import LIVE
from memport.ports.index import Selection


class Matches(Protocol):
    async def newest(self, field: str, limit: int, offset: int = 0) -> Sequence[Record]:
        """In the order of `Table.find`."""

    async def count(self) -> int: ...

    async def ids(self) -> list[str]: ...


async def matches(library: Library, kind: str, filters: Sequence[Filter], now: str) -> Matches:
    return await _live(library, kind, [[*where, *unexpired(kind, now), *no_parts(kind)] for where in filters])


async def parts_of(library: Library, whole: Record) -> Matches:
    return await _live(library, whole.kind, [[OneOf(str(whole.whole_field), [whole.id])]])


async def _live(library: Library, kind: str, filters: Sequence[Filter]) -> Matches:
    ports = library.ports
    if not (ports.embedder.is_ready and ports.index.is_at_hand(library.id, kind)):
        return await in_store(library, kind, [[*where, LIVE] for where in filters])
    await library.indexer.catch_up([kind])
    return _Indexed(library, kind, await library.select(kind, filters))


async def in_store(library: Library, kind: str, filters: Sequence[Filter]) -> Matches:
    """All in the library's scope that meet a filter, current or not."""
    return _Stored((await library.store()).records(kind), await library.in_scope(kind, filters))


async def read_live(library: Library, kind: str, ids: Sequence[str]) -> list[Record]:
    """Those that are still live, in the order given."""
    found = {record_id: record for record_id, (record, _) in (await library.indexer.with_vectors(kind, ids)).items()}
    if unembedded := [record_id for record_id in ids if record_id not in found]:
        table = (await library.store()).records(kind)
        found |= {record.id: record for record in await table.get(unembedded) if not record.archived}
    return [found[record_id] for record_id in ids if record_id in found]


@frozen
class _Stored:
    _table: RecordStore[Record]
    _filters: Sequence[Filter]

    async def newest(self, field: str, limit: int, offset: int = 0) -> Sequence[Record]:
        if len(self._filters) == 1:
            return await self._table.find(self._filters[0], newest=field, limit=limit, offset=offset)
        end = offset + limit
        found = {
            one.id: one for where in self._filters for one in await self._table.find(where, newest=field, limit=end)
        }
        return sorted(found.values(), key=lambda one: (getattr(one, field), one.id), reverse=True)[offset:end]

    async def count(self) -> int:
        return await self._table.count(self._filters[0]) if len(self._filters) == 1 else len(await self.ids())

    async def ids(self) -> list[str]:
        return list({record.id for where in self._filters for record in await self._table.find(where)})


@frozen
class _Indexed:
    _library: Library
    _kind: str
    _selection: Selection

    async def newest(self, field: str, limit: int, offset: int = 0) -> Sequence[Record]:
        segment = self._selection.segment
        ids = segment.ids(segment.newest(np.flatnonzero(self._selection.mask()), field, offset + limit)[offset:])
        return await read_live(self._library, self._kind, ids)

    async def count(self) -> int:
        return int(np.count_nonzero(self._selection.mask()))

    async def ids(self) -> list[str]:
        return self._selection.segment.ids(np.flatnonzero(self._selection.mask()))
