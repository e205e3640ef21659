"""Which rows hold which terms, and how often."""

from array import array
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

# An entry is a row and, in its low bits, a count. BM25 has levelled off well before the largest count.
_COUNT_BITS = 4
_LARGEST_COUNT = 2**_COUNT_BITS - 1
_BYTES_PER_TERM = 200


class Postings:
    def __init__(self) -> None:
        self._entries: dict[str, array[int]] = {}
        self._entry_count = 0

    @property
    def size_bytes(self) -> int:
        return 4 * self._entry_count + _BYTES_PER_TERM * len(self._entries)

    def add(self, row: int, counts: Mapping[str, int]) -> None:
        self._entry_count += len(counts)
        for term, count in counts.items():
            entries = self._entries.get(term)
            if entries is None:
                entries = self._entries[term] = array("I")
            entries.append(row << _COUNT_BITS | min(count, _LARGEST_COUNT))

    def count(self, term: str, alive: NDArray[np.bool_] | None) -> int:
        return len(self._entries.get(term, ())) if alive is None else len(self.find(term, alive)[0])

    def find(self, term: str, alive: NDArray[np.bool_] | None) -> tuple[NDArray[np.intp], NDArray[np.uint32]]:
        """The rows still alive, and the term's count in each. None says that all are alive."""
        entries = np.array(self._entries.get(term, ()), dtype=np.uint32)
        if alive is not None:
            entries = entries[alive[entries >> _COUNT_BITS]]
        return (entries >> _COUNT_BITS).astype(np.intp), entries & np.uint32(_LARGEST_COUNT)
