"""Picks a segment's best rows. The pick depends on the rows' content alone, and never on their order."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from memport.ports.index import Mask, Rows, Segment

Values = NDArray[Any]

_SAMPLE = 4_096


def reaching(segment: Segment, values: Values, allowed: Mask, count: int) -> tuple[Rows, Values]:
    """The `count` allowed rows whose best passage has the highest value above zero, and all that tie with the last.

    They come in ascending order, with those values. A sample suggests a bar, so that few passages need a closer look.
    """
    step = max(1, len(values) // _SAMPLE)
    sample = np.sort(values[::step])
    place = 2 * count * segment.size // (step * max(1, int(np.count_nonzero(allowed)))) + 4
    while True:
        bar = sample[-place] if step > 1 and place <= len(sample) else 0
        passages = np.flatnonzero(values >= bar if bar > 0 else values > 0)
        rows, best = best_by_row(segment, passages, values[passages])
        rows, best = rows[own := allowed[rows]], best[own]
        if len(rows) >= count or bar <= 0:
            break
        place *= 8
    if len(rows) > count:
        own = best >= np.partition(best, -count)[-count]
        return rows[own], best[own]
    return rows, best


def best_by_row(segment: Segment, passages: Rows, values: Values) -> tuple[Rows, Values]:
    """The rows that own these ascending passages, and each one's highest value."""
    if segment.size == len(segment.owners) or not len(passages):
        return passages, values
    owners = segment.owners[passages]
    firsts = np.flatnonzero(np.concatenate([[True], owners[1:] != owners[:-1]]))
    return owners[firsts].astype(np.intp), np.maximum.reduceat(values, firsts)


def top(segment: Segment, rows: Rows, values: Values, count: int) -> Rows:
    """Exactly the best `count` of the rows, in no order. Ties at the cut are settled by content."""
    if len(rows) <= count:
        return rows
    cut = np.partition(values, -count)[-count]
    above, tied = rows[values > cut], rows[values == cut]
    room, fingerprints = count - len(above), segment.fingerprints[tied]
    last = np.partition(fingerprints, room - 1)[room - 1]
    surely, copies = tied[fingerprints < last], tied[fingerprints == last]
    return np.concatenate([above, surely, segment.newest(copies, "updated_at", room - len(surely))])


def first_copies(segment: Segment, rows: Rows) -> Rows:
    """The positions of these rows, less those whose text a row changed later has too."""
    fingerprints = segment.fingerprints[rows]
    if len(np.unique(fingerprints)) == len(rows):
        return np.arange(len(rows))
    order = np.searchsorted(rows, segment.newest(rows, "updated_at", len(rows)))
    return np.sort(order[np.unique(fingerprints[order], return_index=True)[1]])
