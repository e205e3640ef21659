"""The rows nearest to a vector. A large segment gets a cheap first pass, and only its best are compared in full."""

import math

import numpy as np

from memport.domain.services.search import top_rows
from memport.ports import Vector
from memport.ports.index import Mask, Rows, Scores, Segment

_FULL_SCAN_PASSAGES = 20_000
# The first pass keeps this many times the square root of the rows: 3% of 100,000, and 1% of a million.
_KEPT = 10
# Up to this share of a segment, picking rows out costs less than comparing them all.
_SPARSE = 0.5


def compared(
    segment: Segment, vector: Vector, allowed: Mask, count: int, *, exact: bool = False
) -> tuple[Rows, Scores]:
    """Ascending rows, among which are the nearest `count`, and their cosines. `exact` compares all, by main text."""
    total = int(np.count_nonzero(allowed))
    if not exact and _passages(segment, allowed, total) > _FULL_SCAN_PASSAGES:
        rows, _ = top_rows.reaching(segment, segment.agreements(vector), allowed, max(count, _KEPT * math.isqrt(total)))
    else:
        rows = np.flatnonzero(allowed)
    if len(rows) > _SPARSE * segment.size:
        return rows, segment.cosines(vector, None, first_only=exact)[rows]
    return rows, segment.cosines(vector, rows, first_only=exact)


def embedded(segment: Segment, allowed: Mask) -> Mask:
    """Those of the rows that have any vector. The others are near to nothing."""
    return allowed & (segment.lacking_sizes < segment.sizes) if segment.lacking_sizes.any() else allowed


def _passages(segment: Segment, allowed: Mask, total: int) -> int:
    """How many the allowed rows have, or at least enough to tell whether they are too many."""
    return total if total > _FULL_SCAN_PASSAGES else int(segment.sizes[allowed].sum())
