"""Whether what was found is closer to the query than chance would bring."""

from collections.abc import Sequence

from memport.domain.services.search.candidates import Candidate
from memport.domain.services.search.ranking import CHANCE_SHARE
from memport.ports.models import CosineScale

# The bar rises with the number of passages searched, until it would reach too many real answers.
_FEWEST_PASSAGES, _MOST_PASSAGES = 30, 550
# What holding all of the query's words adds.
_WORDS_WEIGHT = 0.4
_SURE_IDENTIFIER = 0.25
# A word or two in common, as with "yes, continue", say little. This many rare ones count in full.
_TELLING_WORDS = 2
_CONFIDENCE_OF_WORDS, _TIMELY, _CERTAIN = 0.7, 0.25, 3


def any_close(candidates: Sequence[Candidate], scale: CosineScale, attainable: float, passages: int) -> bool:
    bar = scale.by_chance(min(max(passages, _FEWEST_PASSAGES), _MOST_PASSAGES))

    def is_close(one: Candidate) -> bool:
        share = min(one.words / (attainable or 1), 1)
        if one.is_named or one.timeliness == 1 or one.identifiers >= _SURE_IDENTIFIER or share > 0.99:
            return True
        return scale.closeness(one.plain_cosine) + _WORDS_WEIGHT * share * share >= bar

    return any(map(is_close, candidates))


def confidence(one: Candidate, scale: CosineScale, attainable: float) -> float:
    """How plainly it is about a text that may be no question at all. Chance in a large library reaches about 1."""
    if one.is_named:
        return _CERTAIN
    share = min(one.words / max(attainable, _TELLING_WORDS), 1)
    meaning = scale.closeness(one.cosine) - CHANCE_SHARE * scale.by_chance(one.passages)
    meaning /= max(scale.by_chance(_MOST_PASSAGES), 0.01)
    return meaning + _CONFIDENCE_OF_WORDS * (share * share + one.identifiers) + _TIMELY * one.timeliness
