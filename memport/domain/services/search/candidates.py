"""Picks the records worth ranking: the best by meaning, by words and by identifier, and their neighbours."""

from collections.abc import Sequence

import numpy as np
from attrs import define, frozen

from memport.domain.services.search.scoring import best_rows, identifier_scores, word_scores
from memport.ports import Filter, LibraryStore, Vector
from memport.ports.filters import LIVE
from memport.ports.index import Mask, Scores, SearchIndex, Segment, Selection
from memport.ports.models import ModelId

# How many memories on either side, within an episode, count as a memory's context.
_CONTEXT_REACH = 2
# So large that words only break ties among the holders of an identifier.
_IDENTIFIER_OVER_WORDS = 1_000


@frozen
class Scope:
    """One kind of record in one library, under a filter."""

    library_id: str
    kind: str
    store: LibraryStore
    where: Filter
    selection: Selection


@frozen
class Query:
    text: str
    # The query's own vector. A result's `score` and `min_score` are cosines to it.
    plain_vector: Vector
    # The vector that ranks by meaning: the plain one, or one with rare words weighted up.
    vector: Vector
    # How many candidates to take by meaning, and again by words.
    pool: int
    # Rank by the main text's vector alone, and not by words.
    semantic: bool = False
    min_score: float | None = None


@define
class Candidate:
    """Its numbers depend on the libraries' content alone, never on the order of past writes."""

    library_id: str
    id: str
    # The approximate cosine to the query's `vector`.
    cosine: float
    # The same to its `plain_vector`. It is computed only for a query with a `min_score`.
    plain_cosine: float
    # BM25.
    words: float
    # From 0 to 1: how much of the query's identifiers it holds exactly, the rare ones counting most.
    identifiers: float
    # Memories saved next to it under the same episode.
    neighbours: tuple[str, ...]
    # The ADRs that it superseded, directly or not.
    predecessors: tuple[str, ...]
    is_bare_name: bool


async def candidates(index: SearchIndex, model: ModelId, scopes: Sequence[Scope], query: Query) -> list[Candidate]:
    # A segment over the memory budget has no vectors, so its store ranks by meaning.
    nearest = [
        None
        if scope.selection.segment.has_vectors
        else await scope.store.records(scope.kind).nearest(model.name, query.vector, [LIVE, *scope.where], query.pool)
        for scope in scopes
    ]
    segments, text = [scope.selection.segment for scope in scopes], "" if query.semantic else query.text
    words = word_scores(segments, index.analyzer.terms(text))
    identifiers = identifier_scores(segments, index.analyzer.identifiers(text))
    # No await comes between the scores and their use, so the rows still match them.
    pools = [_pool(query, *each) for each in zip(scopes, nearest, words, identifiers, strict=True)]
    found: list[Candidate] = []
    for scope, pool in zip(scopes, pools, strict=True):
        found += pool if scope.selection.segment.has_vectors else await _with_stored_cosines(index, scope, query, pool)
    return found


def _pool(query: Query, scope: Scope, nearest: list[str] | None, words: Scores, identifiers: Scores) -> list[Candidate]:
    segment, allowed = scope.selection.segment, scope.selection.mask()
    if segment.has_vectors:
        cosines = plain = segment.cosines(query.vector, first_only=query.semantic)
        if _needs_plain_cosines(query):
            plain = segment.cosines(query.plain_vector, first_only=False)
        rows = set(_best(segment, cosines, allowed, query.pool))
    else:
        cosines = plain = np.zeros(len(segment.ids), np.float32)
        rows = {row for record_id in nearest or () if (row := segment.row_of(record_id)) is not None}
    neighbours: dict[int, list[int]] = {}
    if not query.semantic:
        rows.update(_best(segment, words, allowed & (words > 0), query.pool))
        if identifiers.any():
            by_identifier = identifiers * _IDENTIFIER_OVER_WORDS + words
            rows.update(_best(segment, by_identifier, allowed & (identifiers > 0), query.pool))
        if segment.has_contexts:
            rows.update([near for row in rows for near in segment.neighbours(row, _CONTEXT_REACH) if allowed[near]])
            neighbours = {row: segment.neighbours(row, _CONTEXT_REACH) for row in rows}
    chosen, ids, bare_names = list(rows), segment.ids, segment.bare_names
    numbers = zip(chosen, *(own[chosen].tolist() for own in (cosines, plain, words, identifiers)), strict=True)
    return [
        Candidate(
            scope.library_id,
            ids[row],
            cosine,
            plain_cosine,
            word_score,
            identifier_score,
            tuple(ids[near] for near in neighbours[row]) if neighbours else (),
            _predecessors(segment, ids[row]) if segment.predecessor_id(ids[row]) else (),
            row in bare_names,
        )
        for row, cosine, plain_cosine, word_score, identifier_score in numbers
    ]


def _needs_plain_cosines(query: Query) -> bool:
    return query.min_score is not None and query.vector is not query.plain_vector


def _best(segment: Segment, scores: Scores, allowed: Mask, count: int) -> list[int]:
    rows = np.flatnonzero(allowed)
    return best_rows(segment, rows, scores[rows], count)


def _predecessors(segment: Segment, record_id: str) -> tuple[str, ...]:
    chain: dict[str, None] = {}
    while (older := segment.predecessor_id(record_id)) and older not in chain:
        chain[record_id := older] = None
    return tuple(chain)


async def _with_stored_cosines(
    index: SearchIndex, scope: Scope, query: Query, pool: list[Candidate]
) -> list[Candidate]:
    """Fills in the cosines that a segment with vectors would have given, so that the budget changes no answer."""
    stored = await scope.store.records(scope.kind).embeddings([candidate.id for candidate in pool])
    pool = [one for one in pool if one.id in stored and stored[one.id].width == len(query.vector)]
    embeddings = [stored[candidate.id] for candidate in pool]
    cosines = plain = index.cosines(embeddings, query.vector, first_only=query.semantic)
    if _needs_plain_cosines(query):
        plain = index.cosines(embeddings, query.plain_vector, first_only=False)
    for candidate, both in zip(pool, zip(cosines.tolist(), plain.tolist(), strict=True), strict=True):
        candidate.cosine, candidate.plain_cosine = both
    return pool
