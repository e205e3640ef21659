"""An array that grows at its end."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray


class Column:
    def __init__(self, dtype: DTypeLike, *row_shape: int) -> None:
        self._array: NDArray[Any] = np.empty((16, *row_shape), dtype)
        self._length = 0

    @property
    def values(self) -> NDArray[Any]:
        return self._array[: self._length]

    def extend(self, rows: ArrayLike) -> None:
        added = np.asarray(rows, self._array.dtype)
        length = self._length + len(added)
        if length > len(self._array):
            grown = np.empty((length + length // 2, *self._array.shape[1:]), self._array.dtype)
            grown[: self._length] = self.values
            self._array = grown
        if len(added):
            self._array[self._length : length] = added
        self._length = length
