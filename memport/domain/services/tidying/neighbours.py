"""For each of some records, the earlier ones of its kind that are most like it."""

import asyncio
import math
from collections.abc import Sequence

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from memport.domain.services.library.library import Library
from memport.domain.services.reading.conditions import unexpired
from memport.ports import OneOf, Record, Vector
from memport.ports.index import Codes

# Each is compared with at most this many, the latest changed.
MOST_COMPARED = 100_000
_NEIGHBOURS = 4
_BLOCK = 1_024


@frozen
class Neighbours:
    # By id: the ids of earlier records, each with its `CosineScale.likeness`, the closest first.
    nearest: dict[str, list[tuple[str, float]]]
    compared: int
    total: int


async def of(library: Library, records: Sequence[Record], now: str) -> Neighbours:
    """`records` are live, of one kind and one project, and the latest changed first."""
    ports, kind, wanted = library.ports, records[0].kind, {record.id for record in records}
    await library.indexer.require_vectors([kind])
    selection = await library.indexer.select(kind, [[OneOf("project", [records[0].project]), *unexpired(kind, now)]])
    segment, rows = selection.segment, np.flatnonzero(selection.mask())
    if segment.has_vectors:
        ordered = segment.newest(rows, "updated_at", len(rows))
        places = np.flatnonzero(np.isin(ordered, segment.rows_of(wanted)))
        ordered = ordered[places[0] :][:MOST_COMPARED] if len(places) else ordered[:0]
        # Those changed later have their turn in an earlier part.
        total = len(rows) - int(places[0]) if len(places) else 0
        ids, codes = segment.ids(ordered), segment.codes(ordered)
    else:
        held = await library.indexer.with_vectors(kind, [record.id for record in records])
        ids, total = (
            [record.id for record in records if record.id in held and len(held[record.id][1].vectors)],
            len(rows),
        )
        codes = (
            ports.index.codes(np.array([held[key][1].vectors[0] for key in ids])) if ids else np.empty((0, 0), np.int8)
        )
    asked = np.array([place for place, key in enumerate(ids) if key in wanted], np.intp)
    places, cosines = await asyncio.to_thread(_nearest_later, codes, asked)
    likenesses = (await ports.embedder.scale()).likeness(cosines)
    found = {
        ids[own]: [(ids[other], float(likenesses[row, at])) for at, other in enumerate(places[row]) if other >= 0]
        for row, own in enumerate(asked)
    }
    return Neighbours(found, len(ids), total)


def _nearest_later(codes: Codes, asked: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """For each asked row, the nearest rows after it and their cosines. Where there are too few, the row is -1."""
    return nearest(codes[asked], codes, _NEIGHBOURS, asked)


def nearest(
    sought: Codes, codes: Codes, count: int, after: NDArray[np.intp] | None = None
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """For each vector sought, the nearest rows and their cosines. Each looks only past its row in `after`."""
    queries, every = _unit(sought), np.arange(len(sought))
    places, cosines = np.full((len(sought), count), -1), np.full((len(sought), count), -2, np.float32)
    for start in range(0, len(codes), _BLOCK):
        block = queries @ _unit(codes[start : start + _BLOCK]).T
        if after is not None and len(after) and start <= after[-1]:
            block[start + np.arange(block.shape[1]) <= after[:, None]] = -2
        # Most rows find nothing in a block that beats what they have.
        rows = every
        for _ in range(count):
            best = block.argmax(axis=1)
            found, worst = block[np.arange(len(rows)), best], cosines[rows].argmin(axis=1)
            better = found > cosines[rows, worst]
            rows, block, best, worst = rows[better], block[better], best[better], worst[better]
            places[rows, worst], cosines[rows, worst] = start + best, found[better]
            block[np.arange(len(rows)), best] = -2
    order = np.lexsort((places, -cosines), axis=1)
    return np.take_along_axis(places, order, 1), np.take_along_axis(cosines, order, 1).astype(np.float64)


def cosine(one: Codes | Vector, other: Codes | Vector) -> float:
    a, b = one.astype(np.float64), other.astype(np.float64)
    return float(a @ b) / (math.sqrt((a @ a) * (b @ b)) or 1)


def _unit(codes: Codes) -> NDArray[np.float32]:
    vectors = codes.astype(np.float32)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1)
    return vectors
