"""Of two close statements on one subject, puts the newer first."""

from collections.abc import Sequence

import numpy as np
from attrs import frozen

from memport.domain.model.changes import tells_of_change
from memport.domain.services.search.loading import Loader
from memport.domain.services.search.ranking import Ranked
from memport.ports import Memory, kind_of
from memport.ports.models import CosineScale

# Only these first results are checked, against each other and against the candidates most like them.
_LEADERS, _LOOKED_AT, _RIVALS = 3, 150, 2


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
        leader, rival = self.leader.candidate, self.rival.candidate
        # Where two read alike and the query has a word of one alone, they are on two subjects: staging and production.
        is_told_apart = self.likeness >= _SAME_WORDING and leader.words - rival.words >= _A_WORD
        if is_told_apart or leader.identifiers > rival.identifiers:
            return False
        return self.likeness >= needs.likeness and self.rival.relevance >= needs.share * self.leader.relevance


def rivalries(order: Sequence[Ranked], scale: CosineScale) -> list[Rivalry]:
    """The pairs that could be an older and a newer statement. Their records must be read to tell."""
    statements = [one for one in order[:_LOOKED_AT] if _is_statement(one)]
    leaders = sum(map(_is_statement, order[:_LEADERS]))
    if not leaders:
        return []
    # Sums of products of bytes are exact, so no processor gives another order.
    codes = np.array([one.candidate.code for one in statements], np.float64)
    lengths = np.sqrt(np.maximum(np.einsum("ij,ij->i", codes, codes), 1))
    found = []
    for place, leader in enumerate(statements[:leaders]):
        likenesses = scale.likeness(np.einsum("ij,j->i", codes, codes[place]) / lengths / lengths[place])
        if len(statements) >= _MANY:
            # In a library of much the same talk, such as transcripts, it takes more to be on one subject.
            excess = max(0.0, float(np.median(likenesses)) - _USUAL_LIKENESS)
            likenesses = (likenesses - 2 * excess) / max(1 - 2 * excess, 0.1)
        likenesses[place] = -np.inf
        for other in dict.fromkeys([*np.argsort(-likenesses, kind="stable")[:_RIVALS].tolist(), *range(leaders)]):
            found += [Rivalry(leader, statements[other], float(likenesses[other]))] if other > place else []
    return [one for one in found if one.meets(_TELLING_OF_CHANGE)]


def _is_statement(one: Ranked) -> bool:
    return one.candidate.passages == 1 and kind_of(one.candidate.id) == Memory.kind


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
    older_at = await _stated_at(older[0], pair.leader.candidate.library_id, loader)
    return await _stated_at(newer[0], pair.rival.candidate.library_id, loader) > older_at


async def _stated_at(memory: Memory, library_id: str, loader: Loader) -> tuple[str, str]:
    """A memory of an episode was stated then, however late it was saved, unless it has been changed since."""
    if memory.source_episode_id and memory.updated_at == memory.created_at:
        episodes = await loader.libraries[library_id].indexer.with_vectors("episode", [memory.source_episode_id])
        for episode, _ in episodes.values():
            return episode.date, memory.created_at
    return memory.updated_at, memory.updated_at
