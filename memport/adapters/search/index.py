"""The in-process search index."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from memport.adapters.search.scoring import Scores, best_rows, identifier_scores, rarest, word_scores
from memport.adapters.search.segment import Segment
from memport.adapters.search.segment_cache import SegmentCache
from memport.adapters.search.terms import identifier_worths, query_terms
from memport.adapters.search.vectors import VectorTable
from memport.ports import Batch, Embedding, Filter, LibraryStore, Mentions, OneOf, Record
from memport.ports.filters import LIVE
from memport.ports.index import Candidate, Query
from memport.ports.models import ModelId

# A look-alike is sought through this many of a text's rarest terms, so its cost barely grows with a library.
_RAREST_TERMS = 6


@frozen
class _Source:
    library_id: str
    kind: str
    store: LibraryStore
    segment: Segment
    where: Filter
    # Set when the segment holds no vectors.
    nearest: list[str] | None


class InProcessIndex:
    def __init__(self, budget_bytes: int) -> None:
        self._segments = SegmentCache(budget_bytes)

    @property
    def size_bytes(self) -> int:
        return self._segments.size_bytes

    async def catch_up(self, library_id: str, store: LibraryStore, model: ModelId, kinds: Sequence[str]) -> list[str]:
        head = await store.bulk.head()
        segments = [await self._segments.current(library_id, kind, store, model, head) for kind in kinds]
        return sorted(record_id for segment in segments for record_id in segment.unembedded)

    async def rarities(
        self,
        stores: Mapping[str, LibraryStore],
        model: ModelId,
        searched: Iterable[tuple[str, str]],
        words: Iterable[str],
    ) -> dict[str, float]:
        segments = [await self._segments.current(key, kind, stores[key], model) for key, kind in searched]
        return {word: rarest(segments, query_terms(word)) for word in words}

    async def candidates(self, stores: Mapping[str, LibraryStore], model: ModelId, query: Query) -> list[Candidate]:
        sources = [
            await self._source(library_id, kind, stores[library_id], model, query) for library_id, kind in query.where
        ]
        segments = [source.segment for source in sources]
        terms, exact = ([], {}) if query.semantic else (query_terms(query.text), identifier_worths(query.text))
        scores = zip(sources, word_scores(segments, terms), identifier_scores(segments, exact), strict=True)
        # Every segment is read before the next await, while its rows still match the scores.
        pools = [_pool(source, query, words, identifiers) for source, words, identifiers in scores]
        for source, pool in zip(sources, pools, strict=True):
            if source.nearest is not None:
                await _fill_cosines(source, query, pool)
        return [candidate for pool in pools for candidate in pool]

    async def memories_worded_like(
        self, library_id: str, store: LibraryStore, model: ModelId, text: str, limit: int
    ) -> list[str]:
        segment = await self._segments.current(library_id, "memory", store, model)
        terms = query_terms(text)
        counted = sorted((segment.words.count(term, segment.survivors), term) for term in terms)
        sought = [term for holders, term in counted if holders][:_RAREST_TERMS]
        shared = np.zeros(len(segment.ids), np.int8)
        for term in sought:
            shared[segment.words.find(term, segment.survivors)[0]] += 1
        rows = np.flatnonzero(shared > len(sought) // 2)
        closeness = shared[rows] + 1 / (2 + np.abs(segment.lengths.values[rows] - len(terms)))
        return sorted(segment.ids[row] for row in best_rows(segment, rows, closeness.astype(np.float32), limit))

    def held(self, library_id: str, kind: str, ids: Sequence[str]) -> dict[str, tuple[Record, Embedding]]:
        segment = self._segments.loaded(library_id, kind)
        return {record_id: segment.held[record_id] for record_id in ids if record_id in segment.held} if segment else {}

    def observe(self, library_id: str, batch: Batch) -> None:
        self._segments.observe(library_id, batch)

    def word_overlap(self, query: str, texts: Sequence[str]) -> list[int]:
        wanted = set(query_terms(query))
        return [len(wanted.intersection(query_terms(text))) for text in texts]

    async def _source(self, library_id: str, kind: str, store: LibraryStore, model: ModelId, query: Query) -> _Source:
        segment = await self._segments.current(library_id, kind, store, model)
        where = [
            OneOf("id", [mention.record_id for mention in await store.graph.mentions([condition.entity_id])])
            if isinstance(condition, Mentions)
            else condition
            for condition in query.where[library_id, kind]
        ]
        nearest = None
        if segment.vectors is None:
            nearest = await store.records(kind).nearest(
                model.name, query.vector, [LIVE, *query.where[library_id, kind]], query.pool
            )
        return _Source(library_id, kind, store, segment, where, nearest)


def _best(segment: Segment, scores: Scores, allowed: NDArray[np.bool_], count: int) -> list[int]:
    rows = np.flatnonzero(allowed)
    return best_rows(segment, rows, scores[rows], count)


def _cosines(table: VectorTable, query: Query) -> tuple[Scores, Scores]:
    """To the vector that ranks, and to the plain one."""
    cosines = table.cosines(query.vector, first_only=query.semantic)
    return cosines, cosines if query.plain_vector is None else table.cosines(query.plain_vector, first_only=False)


def _pool(source: _Source, query: Query, words: Scores, identifiers: Scores) -> list[Candidate]:
    segment = source.segment
    allowed = segment.alive.values
    for condition in source.where:
        allowed = allowed & segment.meeting(condition)
    if segment.vectors and source.nearest is None:
        cosines, plain = _cosines(segment.vectors, query)
        rows = set(_best(segment, cosines, allowed, query.pool))
    else:
        cosines = plain = np.zeros(len(segment.ids), np.float32)
        rows = {segment.rows[record_id] for record_id in source.nearest or () if record_id in segment.rows}
    neighbours: dict[int, list[int]] = {}
    if not query.semantic:
        rows.update(_best(segment, words, allowed & (words > 0), query.pool))
        if identifiers.any():
            rows.update(_best(segment, identifiers * 1000 + words, allowed & (identifiers > 0), query.pool))
    if segment.has_episodes and not query.semantic:
        rows.update([near for row in rows for near in segment.neighbours(row) if allowed[near]])
        neighbours = {row: segment.neighbours(row) for row in rows}
    chosen = list(rows)
    numbers = zip(chosen, *(own[chosen].tolist() for own in (cosines, plain, words, identifiers)), strict=True)
    return [
        Candidate(
            source.library_id,
            segment.ids[row],
            cosine,
            word_score,
            identifier_score,
            tuple(segment.ids[near] for near in neighbours[row]) if neighbours else (),
            segment.predecessors(segment.ids[row]) if source.kind == "adr" else (),
            row in segment.bare_names,
            plain_cosine,
        )
        for row, cosine, plain_cosine, word_score, identifier_score in numbers
    ]


async def _fill_cosines(source: _Source, query: Query, pool: list[Candidate]) -> None:
    """From stored vectors, through the same arithmetic as a segment that holds them."""
    stored = await source.store.records(source.kind).embeddings([candidate.id for candidate in pool])
    pool[:] = [one for one in pool if one.id in stored and stored[one.id].width == len(query.vector)]
    table = VectorTable(len(query.vector))
    table.extend([stored[candidate.id].vectors for candidate in pool])
    cosines, plain = _cosines(table, query)
    for candidate, both in zip(pool, zip(cosines.tolist(), plain.tolist(), strict=True), strict=True):
        candidate.cosine, candidate.plain_cosine = both
