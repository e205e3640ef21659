"""The records that retrieval found, as columns. Their numbers never depend on the order of past writes."""

from collections.abc import Sequence

import numpy as np
from attrs import fields, frozen
from numpy.typing import NDArray

from memport.ports.index import Mask, Rows

Numbers = NDArray[np.float64]
# Positions in a pool.
Places = NDArray[np.intp]


@frozen
class Pool:
    # Each one's place in the list of scopes, and its row there.
    scopes: Places
    rows: Rows
    ids: NDArray[np.bytes_]
    # The approximate cosines of its best passage to the probe's `vector` and `plain_vector`.
    cosines: Numbers
    plain_cosines: Numbers
    # The mean cosine of its other passages, if it has any.
    other_cosines: Numbers
    # Whether it lacks vectors, so that `estimates` stand in for its cosines.
    estimated: Mask
    # BM25 of its best passage.
    words: Numbers
    # From 0 to 1: how much it holds of the identifiers, and how much of the rare words it alone holds.
    identifiers: Numbers
    rare_words: Numbers
    # Whether it is of the period that the question names.
    timely: Mask
    passages: NDArray[np.int32]
    cue_passages: NDArray[np.uint8]
    fingerprints: NDArray[np.uint64]
    named: Mask
    # See `statements.among`.
    statements: Mask
    bare_names: Mask
    conversations: Mask
    # Pairs of a place and that of its context: a memory saved near it under the same episode, or an earlier turn.
    neighbours: Places

    def __len__(self) -> int:
        return len(self.rows)

    @classmethod
    def joined(cls, pools: Sequence["Pool"]) -> "Pool":
        if len(pools) == 1:
            return pools[0]
        columns = {one.name: np.concatenate([getattr(pool, one.name) for pool in pools]) for one in fields(cls)}
        starts = np.cumsum([0, *map(len, pools[:-1])])
        columns["neighbours"] += np.repeat(starts, [len(pool.neighbours) for pool in pools])[:, np.newaxis]
        return cls(**columns)

    def in_order(self, relevance: Numbers) -> Places:
        """The most relevant first. Ties go by id."""
        return np.lexsort((self.ids, -relevance))
