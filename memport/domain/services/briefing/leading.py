"""Picks the records that most deserve a place in a briefing, without reading the others."""

from collections.abc import Callable

import numpy as np
from attrs import frozen

from memport.domain.services.library.library import Library
from memport.domain.services.reading.conditions import no_parts, unexpired
from memport.ports import Filter, Memory, Record
from memport.ports.index import Mask, Rows, Segment


@frozen
class Source:
    kind: str
    where: Filter = ()
    narrowing: Callable[[Segment], Mask] | None = None
    # Among equally prominent ones, the latest by this field come first.
    field: str = "updated_at"

    async def rows(self, library: Library) -> tuple[Segment, Rows]:
        where = [*self.where, *unexpired(self.kind, library.ports.clock.now()), *no_parts(self.kind)]
        selection = await library.select(self.kind, [where])
        segment, mask = selection.segment, selection.mask()
        return segment, np.flatnonzero(mask & self.narrowing(segment) if self.narrowing else mask)

    def leading(self, segment: Segment, rows: Rows, count: int) -> Rows:
        """In no order."""
        if len(rows) <= count:
            return rows
        prominences = segment.prominences[rows]
        cut = np.partition(prominences, -count)[-count]
        above = rows[prominences > cut]
        return np.concatenate([above, segment.newest(rows[prominences == cut], self.field, count - len(above))])


def last_said(record: Record) -> str:
    """When it was last said, or else its own date."""
    return record.updated_at if isinstance(record, Memory) or record.is_conversation else record.date
