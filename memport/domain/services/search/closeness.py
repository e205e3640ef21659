"""Whether what was found is closer to the query than chance would bring."""

import numpy as np
from attrs import evolve

from memport.domain.services.search import fusion
from memport.domain.services.search.pool import Numbers, Places, Pool
from memport.domain.services.search.probes import Probe
from memport.domain.services.search.weights import Weights
from memport.ports.models import CosineScale

# The bar rises with the number of passages searched, until it would reach too many real answers.
_FEWEST_PASSAGES, _MOST_PASSAGES = 30, 550
_JUDGED, _NEVER = 10, 99
_SURE_IDENTIFIER = 0.25
# A word or two in common, as with "yes, continue", say little. This many rare ones count in full.
_TELLING_WORDS = 2
_UNUSUAL_WORDS = 3
_CONFIDENCE_OF_WORDS, _TIMELY, _CERTAIN = 0.7, 0.25, 3


def any_close(pool: Pool, order: Places, probe: Probe, scale: CosineScale, passages: int, weights: Weights) -> bool:
    if not len(order):
        return False
    shares = fusion.word_shares(pool, probe.attainable)
    is_exact = pool.named | pool.timely | (pool.identifiers >= _SURE_IDENTIFIER) | (shares > 0.99)
    # Cues are questions, and so closer to any question. Where the nearest have them, so would an answer.
    cued = pool.cue_passages > 0
    usual = np.count_nonzero(cued[order[:_JUDGED]]) / _JUDGED
    bar = scale.by_chance(min(max(passages, _FEWEST_PASSAGES), _MOST_PASSAGES))
    bars = bar * (1 + weights.close_cues * np.maximum(cued, usual * usual) / max(scale.by_chance(_MOST_PASSAGES), 0.01))
    return bool(
        (is_exact | (scale.closeness(pool.plain_cosines) + weights.close_words * shares * shares >= bars)).any()
    )


def confidences(pool: Pool, probe: Probe, scale: CosineScale, weights: Weights) -> Numbers:
    """How plainly each is about a text that may be no question at all. Chance in a large library reaches about 1."""
    shares = fusion.word_shares(pool, max(probe.attainable, _TELLING_WORDS))
    # That a passage stands out in its text is too weak a sign to give it unasked.
    meaning = fusion.meaning(pool, scale, evolve(weights, aside=_NEVER)) / max(scale.by_chance(_MOST_PASSAGES), 0.01)
    exact = _CONFIDENCE_OF_WORDS * (shares * shares + pool.identifiers)
    # Every conversation has a close match for a routine prompt, such as "run the tests".
    telling = np.where(pool.conversations & (pool.identifiers < _SURE_IDENTIFIER), probe.attainable / _UNUSUAL_WORDS, 1)
    return np.where(pool.named, _CERTAIN, (meaning + exact + _TIMELY * pool.timely) * np.minimum(telling, 1))
