"""A search: pick candidates from the index, rank them, and score the finalists exactly from their stored vectors."""

import asyncio
from collections.abc import Sequence

from attrs import frozen

from memport.domain.model.embedding import all_cosines
from memport.domain.model.passages import main_passages
from memport.domain.model.time_words import periods
from memport.domain.model.time_words.periods import Period
from memport.domain.services.search import closeness, ranking, recency, scoping
from memport.domain.services.search.candidates import candidates
from memport.domain.services.search.excerpts import best_passage
from memport.domain.services.search.loading import Loader
from memport.domain.services.search.long_queries import Reading, readings
from memport.domain.services.search.query import Query, Scope
from memport.domain.services.search.ranking import Ranked
from memport.domain.services.search.scoping import Where
from memport.domain.services.search.word_scores import Words
from memport.ports import Record, Vector
from memport.ports.dependencies import Ports
from memport.ports.index import COSINE_ERROR
from memport.ports.models import EmbeddedQuery

_POOL = 100
_RERANKED = 30


@frozen
class Hit:
    library_id: str
    record: Record
    # The query's cosine to the record's main text, or to the best part of it if it is long.
    score: float
    # The cosine of each passage to the question.
    cosines: Sequence[float]
    # See `closeness.confidence`.
    confidence: float


@frozen
class Found:
    hits: Sequence[Hit]
    # The query or, if it is long, the question in it.
    question: str = ""
    # What its time words were read as.
    period: Period | None = None
    # False if nothing is closer to it than chance would bring.
    is_close: bool = True
    # Whether parts of a long text could be found by their words alone.
    is_partial: bool = False


async def search(
    where: Where,
    text: str,
    *,
    limit: int,
    offset: int = 0,
    min_score: float | None = None,
    semantic: bool = False,
    distinct: bool = False,
) -> Found:
    """Search the given kinds of each library as one collection. If `distinct`, identical texts come once."""
    ports, wanted = next(iter(where)).ports, offset + limit
    own, now = [Reading(text, 1)] if semantic else readings(text), ports.clock.now()
    question = own[0].text
    period = None if semantic else periods.find(question, now, ports.zone)
    # A model makes little of time words, and they blur the rest.
    subject = (period and " ".join(question.replace(period.words, "").split())) or question
    # A text that says "15 March" is about that day, but one that says "last week" is not about this last week.
    worded = subject if period and period.is_relative else question
    embedded, (scopes, words) = await asyncio.gather(
        _embedded(ports, [subject, *(one.text for one in own)]),
        _prepared(where, "" if semantic else worded, period, now),
    )
    # The pool grows in steps, so that pages of one search are cut from the same order.
    run = _Search(ports, scopes, words, Loader(where), _POOL * (1 + (wanted - 1) // _POOL), wanted, min_score)
    if semantic:
        return Found((await run.by_meaning(text, embedded[text].vector))[offset:])
    asked = [(worded, embedded[subject]), *((one.text, embedded[one.text]) for one in own[1:])]
    orders = [await run.ranked(*one, distinct=distinct, timeless=not period) for one in asked]
    order = ranking.interleaved([(ranked, one.weight) for (ranked, _), one in zip(orders, own, strict=True)])
    if len(orders) > 1 and distinct:
        order = ranking.without_copies(order)
    if min_score is not None and subject == text:
        order = [one for one in order if one.candidate.plain_cosine >= min_score - COSINE_ERROR]
    hits = await run.hits(ranking.named_first(order), embedded[text].vector, embedded[subject].vector)
    is_close = any(close for (_, close), one in zip(orders, own, strict=True) if one.weight > own[0].weight / 2)
    is_partial = any(library.indexer.is_finishing for library in where)
    return Found(hits[offset:], question, period, is_close and bool(hits), is_partial)


async def _embedded(ports: Ports, texts: Sequence[str]) -> dict[str, EmbeddedQuery]:
    return {text: await ports.embedder.embed_query(text) for text in dict.fromkeys(texts)}


async def _prepared(where: Where, text: str, period: Period | None, now: str) -> tuple[list[Scope], Words]:
    """All that needs no vector, and so is done while the model runs."""
    for library, kinds in where.items():
        await library.indexer.searchable(list(kinds))
    scopes = await scoping.scopes(where, text, period, now)
    words = Words([scope.allowed.selection.segment for scope in scopes])
    words.scores(next(iter(where)).ports.index.analyzer.terms(text))
    return scopes, words


@frozen
class _Search:
    _ports: Ports
    _scopes: Sequence[Scope]
    _words: Words
    _loader: Loader
    _pool: int
    _wanted: int
    _min_score: float | None

    async def ranked(
        self, text: str, embedded: EmbeddedQuery, *, distinct: bool, timeless: bool
    ) -> tuple[list[Ranked], bool]:
        """The candidates in order, and whether any is close."""
        index, embedder = self._ports.index, self._ports.embedder
        model, scale = await embedder.model(), await embedder.scale()
        words, terms = self._words.refreshed(), index.analyzer.terms(text)
        idfs = {word: max(map(words.idf, index.analyzer.terms(word)), default=0) for word, _ in embedded.tokens}
        vector = ranking.focused(embedded, idfs, max(map(words.share, terms), default=0))
        attainable = sum(map(words.idf, terms))
        query = Query(text, embedded.vector, vector, self._pool, distinct=distinct)
        found = await candidates(index, model, self._scopes, query, words)
        passages = sum(scope.allowed.selection.segment.live_passages for scope in self._scopes)

        def fused() -> list[Ranked]:
            ranked = ranking.fuse(found, scale, attainable)
            return ranking.in_order(ranking.without_copies(ranked) if distinct else ranked)

        order = fused()
        if self._ports.reranker:
            await self._judge(query, order[:_RERANKED])
            order = fused()
        order = ranking.successors_first(ranking.saved_first(order))
        if timeless and (pairs := recency.rivalries(order, scale)):
            # One reading serves the pairs and the results.
            ones = (*order[: self._wanted], *(one for pair in pairs for one in (pair.leader, pair.rival)))
            await self._loader.load(one.candidate for one in ones)
            order = await recency.newer_first(order, pairs, self._loader)
        for one in order[: self._wanted]:
            one.candidate.confidence = closeness.confidence(one.candidate, scale, attainable)
        return order, closeness.any_close(found, scale, attainable, passages)

    async def _judge(self, query: Query, order: Sequence[Ranked]) -> None:
        assert self._ports.reranker is not None
        await self._loader.load(one.candidate for one in order)
        loaded = [(one, *both) for one in order if (both := self._loader.get(one.candidate))]
        texts = [
            best_passage(self._ports.index.analyzer, query.text, record, embedding.cosines(query.plain_vector).tolist())
            for _, record, embedding in loaded
        ]
        judged = await self._ports.reranker.relevance(query.text, texts)
        ranking.note_second_opinion([one.candidate for one, *_ in loaded], judged)

    async def hits(self, order: Sequence[Ranked], vector: Vector, question: Vector) -> list[Hit]:
        """The first that are still there and reach the lowest score."""
        hits: list[Hit] = []
        while order and (room := self._wanted - len(hits)):
            await self._loader.load(one.candidate for one in order[:room])
            loaded = [(one, *both) for one in order[:room] if (both := self._loader.get(one.candidate))]
            embeddings = [embedding for *_, embedding in loaded]
            cosines = all_cosines(embeddings, vector)
            asked = cosines if vector is question else all_cosines(embeddings, question)
            for (one, record, _), own, to_question in zip(loaded, cosines, asked, strict=True):
                score = max(own[: len(main_passages(record))]) if len(own) > 1 else own[0]
                hits += self._admitted(one, record, score, to_question)
            order = order[room:]
        return hits

    async def by_meaning(self, text: str, vector: Vector) -> list[Hit]:
        """Scores candidates exactly, best first, until no other could be among the wanted."""
        query = Query(text, vector, vector, self._pool, semantic=True)
        model = await self._ports.embedder.model()
        order = ranking.by_meaning(await candidates(self._ports.index, model, self._scopes, query, self._words))
        if self._min_score is not None:
            order = [one for one in order if one.relevance >= self._min_score - COSINE_ERROR]
        hits: list[Hit] = []
        while order and len(hits) < self._wanted:
            bar = order[: self._wanted - len(hits)][-1].relevance - 2 * COSINE_ERROR
            taken = [one for one in order if one.relevance >= bar]
            await self._loader.load(one.candidate for one in taken)
            for one in taken:
                if both := self._loader.get(one.candidate):
                    cosines = both[1].cosines(vector).tolist()
                    hits += self._admitted(one, both[0], cosines[0], cosines)
            order = order[len(taken) :]
        return sorted(hits, key=lambda hit: (-hit.score, hit.record.id, hit.library_id))[: self._wanted]

    def _admitted(self, one: Ranked, record: Record, score: float, cosines: Sequence[float]) -> list[Hit]:
        is_enough = self._min_score is None or score >= self._min_score
        return [Hit(one.candidate.library_id, record, score, cosines, one.candidate.confidence)] if is_enough else []
