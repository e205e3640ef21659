"""A search. Each question of each query is ranked by itself, and then they take turns."""

import asyncio
import math
from collections.abc import AsyncGenerator, Sequence
from contextlib import AsyncExitStack, aclosing
from typing import NamedTuple

from attrs import Factory, define

from memport.domain.model.embedding import all_cosines
from memport.domain.model.passages import main_passages
from memport.domain.services.indexing.unembedded import Unembedded
from memport.domain.services.search import scoping
from memport.domain.services.search.hits import Answer, Found, Hit
from memport.domain.services.search.loading import Loader
from memport.domain.services.search.parsing import Question, parse
from memport.domain.services.search.ranking import Result, Setting, rank
from memport.domain.services.search.retrieval import Reach
from memport.domain.services.search.scoping import Where
from memport.domain.services.search.weights import WEIGHTS
from memport.domain.services.search.word_scores import Words
from memport.ports import Embedding, Entity, Record, Vector

POOL = 100


@define
class _Lane:
    """One question's results."""

    query: int
    share: float
    query_vector: Vector
    question_vector: Vector
    threads: AsyncGenerator[list[Result], None]
    given: int = 0


class _Taken(NamedTuple):
    result: Result
    lane: _Lane
    record: Record
    embedding: Embedding


async def search(
    where: Where,
    queries: Sequence[str],
    *,
    limit: int,
    offset: int = 0,
    min_score: float | None = None,
    distinct: bool = False,
) -> Found:
    """Search the given kinds of each library as one collection. If `distinct`, identical texts come once."""
    ports, wanted = next(iter(where)).ports, offset + limit
    now = ports.clock.now()
    parsed = [parse(query, now, ports.zone, WEIGHTS) for query in queries]
    questions = [one for own in parsed for one in own]
    texts = list(dict.fromkeys([*queries, *(one.meaning for one in questions)]))
    # The pool grows in steps, so that pages of one search are cut from the same order.
    reach = Reach(POOL * math.ceil(wanted / POOL), distinct)
    vectors, (setting, unembedded) = await asyncio.gather(
        ports.embedder.embed_queries(texts), _prepared(where, questions, reach, now)
    )
    embedded, lanes, answers, needed = dict(zip(texts, vectors, strict=True)), [], [], []
    async with AsyncExitStack() as stack:
        for place, (query, own) in enumerate(zip(queries, parsed, strict=True)):
            is_close = False
            for one in own if setting.scopes else ():
                ranking = await rank(setting, one, embedded[one.meaning], min_score if one.meaning == query else None)
                is_close |= ranking.is_close and one.share >= own[0].share
                needed += ranking.needed_for(math.ceil(wanted * one.share / len(queries)))
                threads = await stack.enter_async_context(aclosing(ranking.results()))
                lanes.append(_Lane(place, one.share, embedded[query].vector, embedded[one.meaning].vector, threads))
            answers.append(Answer(query, own[0].period, is_close))
        await setting.loader.load(needed)
        hits = await _Turns(lanes, setting.loader, min_score, distinct).first(wanted)
    for library, kinds in where.items():
        library.indexer.read_ahead(kinds)
    return Found(hits[offset:], answers, unembedded)


async def _prepared(
    where: Where, questions: Sequence[Question], reach: Reach, now: str
) -> tuple[Setting, Unembedded | None]:
    """All that needs no vector, and so is done while the model runs."""
    unembedded = [await library.indexer.searchable(list(kinds)) for library, kinds in where.items()]
    scopes = await scoping.scopes(where, now)
    words, analyzer = Words([scope.segment for scope in scopes]), next(iter(where)).ports.index.analyzer
    for question in questions:
        words.scores(analyzer.terms(question.wording))
        words.identifier_scores(analyzer.identifiers(question.wording))
    return Setting(scopes, words, Loader(where), reach, now, WEIGHTS), next(filter(None, unembedded), None)


@define
class _Turns:
    """The lane that is furthest behind its share gives its next thread."""

    _lanes: list[_Lane]
    _loader: Loader
    _min_score: float | None
    _distinct: bool
    _seen: set[object] = Factory(set)

    async def first(self, count: int) -> list[Hit]:
        hits: list[Hit] = []
        while self._lanes and len(hits) < count:
            # A score can put a result out, and so is needed at once. Else all are worked out in one step.
            taken = await self._next(1 if self._min_score is not None else count - len(hits))
            for hit, lane in zip(_scored(taken), (one.lane for one in taken), strict=True):
                if self._min_score is None or hit.score >= self._min_score:
                    hits.append(hit)
                else:
                    lane.given -= 1
                    self._seen.remove(self._mark(hit.library_id, hit.record))
        return hits[:count]

    async def _next(self, count: int) -> list[_Taken]:
        """At least so many, unless the lanes run out. Those that were given or have gone are left out."""
        taken: list[_Taken] = []
        while self._lanes and len(taken) < count:
            lane = min(self._lanes, key=lambda one: (one.given + 1) / one.share)
            if (thread := await anext(lane.threads, None)) is None:
                self._lanes = [one for one in self._lanes if one is not lane]
            for result in thread or ():
                both = self._loader.get(result.key)
                if both and (mark := self._mark(result.key[0], both[0])) not in self._seen:
                    self._seen.add(mark)
                    lane.given += 1
                    taken.append(_Taken(result, lane, *both))
        return taken

    def _mark(self, library_id: str, record: Record) -> object:
        if self._distinct and not isinstance(record, Entity):
            return record.main_text.strip(), record.extra_text.strip()
        return library_id, record.id


def _scored(taken: Sequence[_Taken]) -> list[Hit]:
    """Exactly, from their stored vectors. Where those are not there yet, the estimate stands in."""
    embeddings, lanes = [one.embedding for one in taken], [one.lane for one in taken]
    to_query = to_question = all_cosines(embeddings, [lane.query_vector for lane in lanes])
    if any(lane.question_vector is not lane.query_vector for lane in lanes):
        to_question = all_cosines(embeddings, [lane.question_vector for lane in lanes])
    hits = []
    for (result, lane, record, _), own, asked in zip(taken, to_query, to_question, strict=True):
        main = own[: len(main_passages(record))] if len(own) > 1 else own
        score = max(main if result.estimate is None else [*main, result.estimate])
        hits.append(
            Hit(result.key[0], record, score, asked, result.words, lane.query, result.confidence, result.stated_at)
        )
    return hits
