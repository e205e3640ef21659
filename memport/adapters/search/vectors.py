"""Vectors as bytes: a quarter of the memory, and integer sums that no row's position can change."""

from collections.abc import Sequence

import numpy as np
import simsimd
from numpy.typing import NDArray

from memport.adapters.search.columns import Column
from memport.ports import Vector


def _quantise(vectors: Vector) -> tuple[NDArray[np.int8], Vector]:
    """Rows scaled to fill a byte's range, and the factor that takes each to unit length."""
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), np.float32(1e-30))
    codes = np.rint(vectors / peaks * np.float32(127)).astype(np.int8)
    squares = np.einsum("ij,ij->i", codes, codes, dtype=np.int32)
    return codes, (1 / np.sqrt(np.maximum(squares, 1))).astype(np.float32)


class VectorTable:
    """Each row of the table owns one vector per passage."""

    def __init__(self, width: int) -> None:
        self._codes = Column(np.int8, width)
        self._scales = Column(np.float32)
        self._starts = Column(np.int64)

    @property
    def size_bytes(self) -> int:
        return self._codes.values.nbytes

    def extend(self, rows: Sequence[Vector]) -> None:
        if rows:
            counts = np.array([len(vectors) for vectors in rows])
            self._starts.extend(len(self._codes.values) + counts.cumsum() - counts)
            codes, scales = _quantise(np.concatenate(rows))
            self._codes.extend(codes)
            self._scales.extend(scales)

    def cosines(self, query: Vector, *, first_only: bool) -> Vector:
        """For each row, the cosine of its best vector, or of its first."""
        codes, starts = self._codes.values, self._starts.values
        if not len(starts):
            return np.empty(0, np.float32)
        query_code, query_scale = _quantise(query[np.newaxis])
        dots = np.asarray(simsimd.cdist(codes, query_code, "dot", out_dtype="float32")).ravel()
        cosines: Vector = dots * self._scales.values * query_scale[0]
        if len(starts) == len(codes):
            return cosines
        return cosines[starts] if first_only else np.maximum.reduceat(cosines, starts)
