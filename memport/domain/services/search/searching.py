"""A search: pick candidates from the index, rank them, and score the finalists exactly from their stored vectors."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence

from attrs import evolve, frozen

from memport.domain.model.passages import main_passages, passages
from memport.domain.services.conditions import unexpired
from memport.domain.services.dependencies import Ports
from memport.domain.services.library import Library
from memport.domain.services.search import ranking
from memport.domain.services.search.candidates import Query, Scope, candidates
from memport.domain.services.search.ranking import Ranked
from memport.domain.services.search.scoring import rarest
from memport.ports import Embedding, Filter, LibraryStore, Record, Vector, kind_of
from memport.ports.index import COSINE_ERROR, SearchIndex
from memport.ports.models import EmbeddedQuery

_POOL = 100
_RERANKED = 30


@frozen
class Hit:
    library_id: str
    record: Record
    # The cosine to the record's main text, or to the best part of it if it is long.
    score: float
    # The cosine of each passage.
    cosines: Sequence[float]


async def search(
    where: Mapping[Library, Mapping[str, Filter]],
    text: str,
    *,
    limit: int,
    offset: int = 0,
    min_score: float | None = None,
    semantic: bool = False,
) -> list[Hit]:
    """Search the given kinds of each library, under their filters, as one collection."""
    ports = next(iter(where)).ports
    embedded, stores = await asyncio.gather(ports.embedder.embed_query(text), _searchable(where))
    now, wanted = ports.clock.now(), offset + limit
    model, index = await ports.embedder.model(), ports.index
    scopes = []
    for library, kinds in where.items():
        for kind, conditions in kinds.items():
            store, current = stores[library.id], [*conditions, *unexpired(kind, now)]
            selection = await index.select(library.id, kind, store, model, current)
            scopes.append(Scope(library.id, kind, store, current, selection))
    vector = embedded.vector if semantic else _focused(index, scopes, embedded)
    # The pool grows in steps, so that pages of one search are cut from the same order.
    query = Query(text, embedded.vector, vector, _POOL * (1 + (wanted - 1) // _POOL), semantic, min_score)
    found = await candidates(index, model, scopes, query)
    ranked = ranking.by_meaning(found) if semantic else ranking.fuse(found)
    if min_score is not None:
        ranked = [one for one in ranked if one.candidate.plain_cosine >= min_score - COSINE_ERROR]
    reranking = ports.reranker is not None and not semantic
    needed = max(wanted, _RERANKED) if reranking else wanted
    finalists = await _finalists(where, query, ranked, needed)
    hits = {id(one): hit for one, hit in finalists}
    order = ranking.in_order([one for one, _ in finalists])
    if reranking:
        order[:_RERANKED] = await _rerank(ports, text, order[:_RERANKED], [hits[id(one)] for one in order[:_RERANKED]])
    return [hits[id(one)] for one in (order if semantic else ranking.successors_first(order))[offset:wanted]]


def best_passage(ports: Ports, text: str, hit: Hit) -> str:
    """The passage that holds most of the query's words and, among those, is the main one or the closest."""
    texts = passages(hit.record)
    # A long text's first passage is the whole of it.
    skipped = 1 if len(main_passages(hit.record)) > 1 else 0
    if len(texts) == 1:
        return texts[0]
    terms = ports.index.analyzer.terms
    wanted = set(terms(text))
    overlaps = [len(wanted.intersection(terms(passage))) for passage in texts[skipped:]]
    if not skipped and overlaps[0] == max(overlaps) > 0:
        return texts[0]
    scored = zip(overlaps, hit.cosines[skipped:], texts[skipped:], strict=False)
    return max(scored, default=(0, 0.0, texts[0]))[2]


async def _searchable(where: Mapping[Library, Mapping[str, Filter]]) -> dict[str, LibraryStore]:
    return {library.id: await library.indexer.searchable(list(kinds)) for library, kinds in where.items()}


def _focused(index: SearchIndex, scopes: Sequence[Scope], embedded: EmbeddedQuery) -> Vector:
    segments, words = [scope.selection.segment for scope in scopes], {word for word, _ in embedded.tokens}
    return ranking.focused(embedded, {word: rarest(segments, index.analyzer.terms(word)) for word in words})


async def _finalists(
    libraries: Iterable[Library], query: Query, ranked: list[Ranked], wanted: int
) -> list[tuple[Ranked, Hit]]:
    """Scores candidates exactly, best first, until no other could be among the wanted."""
    finalists: list[tuple[Ranked, Hit]] = []
    while ranked and len(finalists) < wanted:
        last = ranked[: wanted - len(finalists)][-1]
        bar = last.relevance - 2 * COSINE_ERROR * last.slope
        leaders = {one.candidate.id for one in ranked if one.relevance >= bar}
        # A successor may be moved up from anywhere.
        leaders |= {one.candidate.id for one in ranked if leaders.intersection(one.candidate.predecessors)}
        taken = [one for one in ranked if one.candidate.id in leaders]
        ranked = [one for one in ranked if one.candidate.id not in leaders]
        stored = await _load(libraries, taken)
        for one in taken:
            if found := stored.get((one.candidate.library_id, one.candidate.id)):
                exact, hit = _scored(one, *found, query)
                if query.min_score is None or hit.score >= query.min_score:
                    finalists.append((exact, hit))
    return finalists


async def _load(
    libraries: Iterable[Library], ranked: Sequence[Ranked]
) -> dict[tuple[str, str], tuple[Record, Embedding]]:
    loaded: dict[tuple[str, str], tuple[Record, Embedding]] = {}
    for library in libraries:
        ids = [one.candidate.id for one in ranked if one.candidate.library_id == library.id]
        for kind in set(map(kind_of, ids)):
            found = await library.indexer.with_vectors(
                kind, [record_id for record_id in ids if kind_of(record_id) == kind]
            )
            loaded |= {(library.id, record_id): both for record_id, both in found.items()}
    return loaded


def _scored(one: Ranked, record: Record, embedding: Embedding, query: Query) -> tuple[Ranked, Hit]:
    cosines = embedding.cosines(query.plain_vector).tolist()
    if query.semantic:
        return evolve(one, relevance=cosines[0]), Hit(one.candidate.library_id, record, cosines[0], cosines)
    score = max(cosines[: len(main_passages(record))])
    correction = max(embedding.cosines(query.vector).tolist()) - one.candidate.cosine
    exact = evolve(one, relevance=one.relevance + one.slope * correction)
    return exact, Hit(one.candidate.library_id, record, score, cosines)


async def _rerank(ports: Ports, text: str, order: Sequence[Ranked], hits: Sequence[Hit]) -> list[Ranked]:
    assert ports.reranker is not None
    judged = await ports.reranker.relevance(text, [best_passage(ports, text, hit) for hit in hits])
    return ranking.with_second_opinion(order, judged)
