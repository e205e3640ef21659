"""One question through the pipeline: retrieve, fuse, rerank, rules."""

from collections.abc import AsyncGenerator, Sequence

import numpy as np
from attrs import evolve, frozen

from memport.domain.model.time_words.periods import Period
from memport.domain.services.search import closeness, estimates, fusion, reranking, rules, scoping
from memport.domain.services.search.loading import Key, Loader
from memport.domain.services.search.parsing import Question
from memport.domain.services.search.pool import Numbers, Places, Pool
from memport.domain.services.search.probes import probe
from memport.domain.services.search.retrieval import Reach, retrieve
from memport.domain.services.search.scoping import Scope
from memport.domain.services.search.statements import Statements
from memport.domain.services.search.threads import Matches, Threads
from memport.domain.services.search.weights import Weights
from memport.domain.services.search.word_scores import Words
from memport.ports.index import COSINE_ERROR, Scores
from memport.ports.models import EmbeddedQuery


@frozen
class Setting:
    """What the questions of one search share."""

    scopes: Sequence[Scope]
    words: Words
    loader: Loader
    reach: Reach
    now: str
    weights: Weights


@frozen
class Result:
    key: Key
    # See `closeness.confidences`.
    confidence: float
    # Set where it comes with other statements on its subject.
    stated_at: str | None = None
    # The word score of each passage, where it has several.
    words: Sequence[float] = ()
    # Its cosine as its words suggest it, where it lacks vectors.
    estimate: float | None = None


@frozen
class Ranking:
    _scopes: Sequence[Scope]
    _pool: Pool
    _order: Places
    _confidences: Numbers
    # By scope, for each passage.
    _words: Sequence[Scores | None]
    _threads: Threads
    _period: Period | None
    # False if nothing is closer to the question than chance would bring.
    is_close: bool

    def needed_for(self, count: int) -> list[Key]:
        """The records that the first so many results will read."""
        return self._threads.needed_for(_keys(self._scopes, self._pool, self._order[:count]))

    async def results(self) -> AsyncGenerator[list[Result], None]:
        """In order, each alone or with its thread. A record can come again in another's thread."""
        pool = self._pool
        for place in self._order.tolist():
            (leader,), confidence = _keys(self._scopes, pool, [place]), float(self._confidences[place])
            words = _passage_words(self._scopes, pool, self._words, place)
            estimate = float(pool.plain_cosines[place]) if pool.estimated[place] else None
            if not (thread := await self._threads.of(leader)):
                yield [Result(leader, confidence, None, words, estimate)]
                continue
            at = [key for key, _ in thread].index(leader)
            # Whoever is given the leader unasked must be given what is newer, but not what is older.
            found = [Result(key, confidence * (own <= at), date) for own, (key, date) in enumerate(thread)]
            found[at] = evolve(found[at], words=words, estimate=estimate)
            is_of_its_time = pool.timely[place] and self._period and thread[0][1] > self._period.until
            yield [found.pop(at), *found] if pool.named[place] or is_of_its_time else found


async def rank(setting: Setting, question: Question, embedded: EmbeddedQuery, least_cosine: float | None) -> Ranking:
    weights, ports = setting.weights, setting.scopes[0].library.ports
    model, scale, analyzer = await ports.embedder.model(), await ports.embedder.scale(), ports.index.analyzer
    scopes = [await scoping.for_question(scope, question, setting.now) for scope in setting.scopes]
    words, segments = setting.words.refreshed(), [scope.segment for scope in scopes]

    asked = probe(question, embedded, words, analyzer, model, weights)
    pool = estimates.filled_in(await retrieve(scopes, asked, words, setting.reach), asked, scale)
    by_passage = words.refreshed().scores(asked.terms)

    def ordered(relevance: Numbers) -> Places:
        order = pool.in_order(relevance)
        return rules.without_copies(pool, relevance, order, segments) if setting.reach.distinct else order

    order = ordered(relevance := fusion.fuse(pool, asked, scale, weights))
    if ports.reranker:
        first, judged = order[: reranking.RERANKED], np.zeros(len(pool))
        keys = zip(_keys(scopes, pool, first), first.tolist(), strict=True)
        shown = {key: _passage_words(scopes, pool, by_passage, place) for key, place in keys}
        judged[first] = await reranking.judged(ports.reranker, question.wording, embedded.vector, shown, setting.loader)
        order = ordered(relevance := fusion.fuse(pool, asked, scale, weights, judged))

    relevance, order = rules.saved_first(pool, relevance, order, weights)
    order = rules.named_first(pool, rules.successors_first(pool, relevance, order, segments, weights))
    if least_cosine is not None:
        order = order[pool.plain_cosines[order] >= least_cosine - COSINE_ERROR]

    compared = order[pool.statements[order]][: setting.reach.count]
    exactness = (pool.named | pool.timely) + pool.identifiers + pool.rare_words * (" " not in question.wording.strip())
    # A rare word is often the old value, which its successor has no reason to hold.
    plain = fusion.fuse(pool, asked, scale, evolve(weights, rare_word=0)) if pool.rare_words.any() else relevance
    matches = Matches(plain[compared], pool.words[compared], exactness[compared])
    own = await Statements.of(scopes, pool.scopes[compared], pool.rows[compared])
    return Ranking(
        scopes,
        pool,
        order,
        closeness.confidences(pool, asked, scale, weights),
        by_passage,
        Threads(scopes, own, matches, setting.loader, (model, scale), weights),
        question.period,
        closeness.any_close(pool, order, asked, scale, sum(one.live_passages for one in segments), weights),
    )


def _keys(scopes: Sequence[Scope], pool: Pool, places: Places | list[int]) -> list[Key]:
    return [(scopes[pool.scopes[place]].library.id, pool.ids[place].decode()) for place in places]


def _passage_words(scopes: Sequence[Scope], pool: Pool, scores: Sequence[Scores | None], place: int) -> list[float]:
    scope = pool.scopes[place]
    if pool.passages[place] - pool.cue_passages[place] == 1 or (words := scores[scope]) is None:
        return []
    found: list[float] = words[scopes[scope].segment.passages_of(pool.rows[place : place + 1])].tolist()
    return found
