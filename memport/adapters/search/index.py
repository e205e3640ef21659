"""The in-process search index."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import frozen

from memport.adapters.search.scoring import Scores, best_rows, identifier_scores, word_scores
from memport.adapters.search.shelf import Shelf
from memport.adapters.search.shelves import Shelves
from memport.adapters.search.terms import query_terms
from memport.adapters.search.vectors import VectorTable
from memport.ports import Filter, LibraryStore, Mentions, OneOf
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
    shelf: Shelf
    where: Filter
    # Set when the shelf holds no vectors.
    nearest: list[str] | None


class InProcessIndex:
    def __init__(self, budget_bytes: int) -> None:
        self._shelves = Shelves(budget_bytes)

    @property
    def size_bytes(self) -> int:
        return self._shelves.size_bytes

    async def catch_up(self, library_id: str, store: LibraryStore, model: ModelId, kinds: Sequence[str]) -> list[str]:
        head = await store.bulk.head()
        shelves = [await self._shelves.current(library_id, kind, store, model, head) for kind in kinds]
        return sorted(record_id for shelf in shelves for record_id in shelf.unembedded)

    async def candidates(self, stores: Mapping[str, LibraryStore], model: ModelId, query: Query) -> list[Candidate]:
        sources = [
            await self._source(library_id, kind, stores[library_id], model, query) for library_id, kind in query.where
        ]
        shelves = [source.shelf for source in sources]
        terms = [] if query.semantic else query_terms(query.text)
        scores = zip(sources, word_scores(shelves, terms), identifier_scores(shelves, terms), strict=True)
        # Every shelf is read before the next await, while its rows still match the scores.
        pools = [_pool(source, query, words, identifiers) for source, words, identifiers in scores]
        for source, pool in zip(sources, pools, strict=True):
            if source.nearest is not None:
                await _fill_cosines(source, query, pool)
        return [candidate for pool in pools for candidate in pool]

    async def memories_worded_like(
        self, library_id: str, store: LibraryStore, model: ModelId, text: str, limit: int
    ) -> list[str]:
        shelf = await self._shelves.current(library_id, "memory", store, model)
        terms = query_terms(text)
        holders = [shelf.words.find(term, shelf.alive.values)[0] for term in terms]
        rarest = sorted((rows for rows in holders if len(rows)), key=len)[:_RAREST_TERMS]
        if not rarest:
            return []
        rows, shared = np.unique(np.concatenate(rarest), return_counts=True)
        scores = np.zeros(len(shelf.ids), np.float32)
        scores[rows] = shared + 1 / (2 + np.abs(shelf.lengths.values[rows] - len(terms)))
        best = best_rows(shelf, scores, scores > len(rarest) / 2, limit)
        return sorted(shelf.ids[row] for row in best)

    def word_overlap(self, query: str, texts: Sequence[str]) -> list[int]:
        wanted = set(query_terms(query))
        return [len(wanted.intersection(query_terms(text))) for text in texts]

    async def _source(self, library_id: str, kind: str, store: LibraryStore, model: ModelId, query: Query) -> _Source:
        shelf = await self._shelves.current(library_id, kind, store, model)
        where = [
            OneOf("id", [mention.record_id for mention in await store.graph.mentions([condition.entity_id])])
            if isinstance(condition, Mentions)
            else condition
            for condition in query.where[library_id, kind]
        ]
        nearest = None
        if shelf.vectors is None:
            nearest = await store.records(kind).nearest(
                model.name, query.vector, [LIVE, *query.where[library_id, kind]], query.pool
            )
        return _Source(library_id, kind, store, shelf, where, nearest)


def _pool(source: _Source, query: Query, words: Scores, identifiers: Scores) -> list[Candidate]:
    shelf = source.shelf
    allowed = shelf.alive.values
    for condition in source.where:
        allowed = allowed & shelf.meeting(condition)
    if shelf.vectors and source.nearest is None:
        cosines = shelf.vectors.cosines(query.vector, first_only=query.semantic)
        rows = set(best_rows(shelf, cosines, allowed, query.pool))
    else:
        cosines = np.zeros(len(shelf.ids), np.float32)
        rows = {shelf.rows[record_id] for record_id in source.nearest or () if record_id in shelf.rows}
    neighbours: dict[int, list[int]] = {}
    if not query.semantic:
        rows.update(best_rows(shelf, words, allowed & (words > 0), query.pool))
        rows.update(best_rows(shelf, identifiers * 1000 + words, allowed & (identifiers > 0), query.pool))
        rows.update([near for row in rows for near in shelf.neighbours(row) if allowed[near]])
        neighbours = {row: shelf.neighbours(row) for row in rows}
    chosen = list(rows)
    numbers = zip(chosen, cosines[chosen].tolist(), words[chosen].tolist(), identifiers[chosen].tolist(), strict=True)
    return [
        Candidate(
            source.library_id,
            shelf.ids[row],
            cosine,
            word_score,
            identifier_score,
            tuple(shelf.ids[near] for near in neighbours.get(row, ())),
            shelf.predecessors(shelf.ids[row]),
        )
        for row, cosine, word_score, identifier_score in numbers
    ]


async def _fill_cosines(source: _Source, query: Query, pool: list[Candidate]) -> None:
    """From stored vectors, through the same arithmetic as a shelf that holds them."""
    stored = await source.store.records(source.kind).embeddings([candidate.id for candidate in pool])
    pool[:] = [one for one in pool if one.id in stored and stored[one.id].width == len(query.vector)]
    table = VectorTable(len(query.vector))
    table.extend([stored[candidate.id].vectors for candidate in pool])
    for candidate, cosine in zip(pool, table.cosines(query.vector, first_only=query.semantic).tolist(), strict=True):
        candidate.cosine = cosine
