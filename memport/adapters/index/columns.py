"""Arrays that only grow at their end, so that a view of one stays true for good."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from memport.ports.index import Mask, Rows

Array = NDArray[Any]
# Arrays by name, as a segment's file holds them.
Arrays = dict[str, Array]

_MOMENT = np.dtype([("second", "<i8"), ("nanosecond", "<i4")])
_NOT_DIGITS = str.maketrans("", "", "-T:")


class Column:
    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self._array: Array = np.empty((0, *row_shape), dtype)
        self.values = self._array

    def start_with(self, values: Array) -> None:
        """They may be read-only: they are copied when the column first grows."""
        self._array = self.values = values

    def extend(self, rows: ArrayLike) -> None:
        is_text = self._array.dtype.kind == "S"
        added = np.asarray(rows, "S" if is_text else self._array.dtype)
        if not len(added):
            return
        old, length = len(self.values), len(self.values) + len(added)
        if length > len(self._array) or added.itemsize > self._array.itemsize:
            dtype = added.dtype if added.itemsize > self._array.itemsize else self._array.dtype
            self._array = np.empty((length + length // 2, *self._array.shape[1:]), dtype)
            self._array[:old] = self.values
        self._array[old:length] = added
        self.values = self._array[:length]


class Times(Column):
    """Timestamps as two numbers that order as their text does. An unset one is zero."""

    def __init__(self) -> None:
        super().__init__(_MOMENT)

    def add(self, timestamps: Sequence[str | None]) -> None:
        self.extend([_numbers(timestamp) if timestamp else (0, 0) for timestamp in timestamps])

    def between(self, since: str | None, until: str | None, rows: Rows | slice = slice(None)) -> Mask:
        values = self.values[rows]
        seconds, nanoseconds = values["second"], values["nanosecond"]
        first, last = _numbers(since) if since else (1, 0), _numbers(until) if until else (10**14, 0)
        inside: Mask = (seconds >= first[0]) & (seconds <= last[0])
        for (second, nanosecond), is_outside in ((first, np.less), (last, np.greater)):
            edge = np.flatnonzero(seconds == second)
            inside[edge[is_outside(nanoseconds[edge], nanosecond)]] = False
        return inside


def _numbers(timestamp: str) -> tuple[int, int]:
    return int(timestamp[:19].translate(_NOT_DIGITS)), int(timestamp[20:29])


def spans(starts: Array, ends: Array) -> Rows:
    """Every position from each start up to its end."""
    lengths = (ends - starts).astype(np.intp)
    positions: Rows = np.repeat(starts - (lengths.cumsum() - lengths), lengths) + np.arange(lengths.sum())
    return positions
