"""Of two close statements on one subject, puts the newer first."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from memport.domain.model.change_words import tells_of_change
from memport.domain.services.search.loading import Loader
from memport.domain.services.search.ranking import Ranked
from memport.ports import Memory
from memport.ports.index import Analyzer
from memport.ports.models import CosineScale

# Only these first results are checked, against each other and against the candidates most like them.
_TOP_RESULTS, _LOOKED_AT, _RIVALS = 3, 150, 2


@frozen
class _Needs:
    """What a newer statement needs to go first: a likeness to the older one, and a share of its relevance."""

    likeness: float
    share: float


_PLAIN, _TELLING_OF_CHANGE = _Needs(0.5, 0.7), _Needs(0.15, 0.25)
_SAME_WORDING = 0.7
_MANY, _USUAL_LIKENESS = 20, 0.15
# The least that a word adds to a score, unless it is common.
_A_WORD = 0.3


@frozen
class Rivalry:
    leader: Ranked
    rival: Ranked
    likeness: float

    def meets(self, needs: _Needs) -> bool:
        if self.leader.candidate.identifiers > self.rival.candidate.identifiers:
            return False
        return self.likeness >= needs.likeness and self.rival.relevance >= needs.share * self.leader.relevance


def rivalries(order: Sequence[Ranked], scale: CosineScale) -> list[Rivalry]:
    """The pairs that could be an older and a newer statement. Their records must be read to tell."""
    statements = [one for one in order[:_LOOKED_AT] if _is_statement(one)]
    top_count = sum(map(_is_statement, order[:_TOP_RESULTS]))
    if not top_count:
        return []
    found = []
    for place, likenesses in enumerate(_likenesses(statements, top_count, scale)):
        closest = [other for other in np.argsort(-likenesses, kind="stable")[: _RIVALS + 1].tolist() if other != place]
        for other in dict.fromkeys([*closest[:_RIVALS], *range(top_count)]):
            if other > place:
                found.append(Rivalry(statements[place], statements[other], float(likenesses[other])))
    return [one for one in found if one.meets(_TELLING_OF_CHANGE)]


def _likenesses(statements: Sequence[Ranked], top_count: int, scale: CosineScale) -> NDArray[np.float64]:
    """Of each of the first to each statement."""
    # Sums of products of bytes are exact, so no processor gives another order.
    codes = np.array([one.candidate.code for one in statements]).astype(np.float64)
    lengths = np.sqrt(np.maximum(np.einsum("ij,ij->i", codes, codes), 1))
    likenesses: NDArray[np.float64] = scale.likeness(codes[:top_count] @ codes.T / lengths / lengths[:top_count, None])
    if len(statements) < _MANY:
        return likenesses
    # In a library of much the same talk, such as transcripts, it takes more to be on one subject.
    usual = np.sort(likenesses)[:, len(statements) // 2, None]
    excess = np.clip(2 * (usual - _USUAL_LIKENESS), 0, 0.9)
    adjusted: NDArray[np.float64] = (likenesses - excess) / (1 - excess)
    return adjusted


def _is_statement(one: Ranked) -> bool:
    return one.candidate.passages == 1 and one.candidate.id.startswith(Memory.kind)


async def newer_first(order: Sequence[Ranked], pairs: Sequence[Rivalry], loader: Loader) -> list[Ranked]:
    result = list(order)
    for pair in pairs:
        if await _is_overtaken(pair, loader):
            leader, rival = (
                next(at for at, one in enumerate(result) if one is own) for own in (pair.leader, pair.rival)
            )
            if rival > leader:
                result.insert(leader, result.pop(rival))
    return result


async def _is_overtaken(pair: Rivalry, loader: Loader) -> bool:
    older, newer = loader.get(pair.leader.candidate), loader.get(pair.rival.candidate)
    if not (older and newer and isinstance(older[0], Memory) and isinstance(newer[0], Memory)):
        return False
    if not (pair.meets(_PLAIN) or tells_of_change(newer[0].content)):
        return False
    if _is_told_apart(
        pair, older[0], newer[0], loader.libraries[pair.leader.candidate.library_id].ports.index.analyzer
    ):
        return False
    older_at = await _stated_at(older[0], pair.leader.candidate.library_id, loader)
    return await _stated_at(newer[0], pair.rival.candidate.library_id, loader) > older_at


def _is_told_apart(pair: Rivalry, older: Memory, newer: Memory, analyzer: Analyzer) -> bool:
    """Two that read alike, where the query has a word of one alone, are on two subjects: staging and production."""
    if pair.leader.candidate.words - pair.rival.candidate.words < _A_WORD:
        return False
    terms = set(analyzer.terms(older.content))
    return pair.likeness >= _SAME_WORDING or 2 * len(terms.intersection(analyzer.terms(newer.content))) >= len(terms)


async def _stated_at(memory: Memory, library_id: str, loader: Loader) -> tuple[str, str]:
    """A memory of an episode was stated then, however late it was saved, unless it has been changed since."""
    if memory.source_episode_id and memory.updated_at == memory.created_at:
        episodes = await loader.libraries[library_id].indexer.with_vectors("episode", [memory.source_episode_id])
        for episode, _ in episodes.values():
            return episode.date, memory.created_at
    return memory.updated_at, memory.updated_at
