"""Finds memories that say nearly the same as a new one: first by their words, then by their vectors."""

from collections.abc import Mapping

import numpy as np

from memport.domain.services.library import Library
from memport.domain.services.search.scoring import best_rows
from memport.ports import Embedding, Memory, Record, Vector
from memport.ports.index import Segment

_NEAR_DUPLICATE_COSINE = 0.85
_LOOK_ALIKES = 5
# The start of a text is enough to tell whether it is there already.
_COMPARED_CHARS = 2_000
# A look-alike is sought through this many of a text's rarest terms, so its cost barely grows with a library.
_RAREST_TERMS = 6


async def look_alikes(library: Library, content: str) -> dict[str, tuple[Record, Embedding]]:
    """The few live memories that hold most of the text's rare words, with their vectors."""
    store, model, index = await library.store(), await library.ports.embedder.model(), library.ports.index
    await index.catch_up(library.id, store, model, [Memory.kind])
    segment = (await index.select(library.id, Memory.kind, store, model)).segment
    ids = _worded_like(segment, index.analyzer.terms(content[:_COMPARED_CHARS]))
    return await library.indexer.with_vectors(Memory.kind, ids)


def _worded_like(segment: Segment, terms: list[str]) -> list[str]:
    counted = sorted((segment.document_frequency(term), term) for term in terms)
    sought = [term for holders, term in counted if holders][:_RAREST_TERMS]
    shared = np.zeros(len(segment.ids), np.int8)
    for term in sought:
        shared[segment.postings(term)[0]] += 1
    rows = np.flatnonzero(shared > len(sought) // 2)
    # Among those that share as many terms, the nearest in length comes first.
    closeness = shared[rows] + 1 / (2 + np.abs(segment.lengths[rows] - len(terms)))
    return sorted(segment.ids[row] for row in best_rows(segment, rows, closeness.astype(np.float32), _LOOK_ALIKES))


def nearest(found: Mapping[str, tuple[Record, Embedding]], vector: Vector) -> list[Memory]:
    """Those that are near duplicates of the text with this vector, the closest first."""
    cosines = {key: float(embedding.cosines(vector)[0]) for key, (_, embedding) in found.items()}
    near = sorted(
        (key for key in found if cosines[key] >= _NEAR_DUPLICATE_COSINE), key=lambda key: (-cosines[key], key)
    )
    return [record for key in near if isinstance(record := found[key][0], Memory)]
