"""Which passage of a result to show."""

from collections.abc import Sequence
from itertools import chain, repeat

from memport.domain.model import turns
from memport.domain.model.passages import is_one_passage, text_passages
from memport.ports import Episode, Record

# In cosines, what a word that one record holds is worth.
_WORD = 0.06


def best_passage(record: Record, cosines: Sequence[float], words: Sequence[float] = ()) -> str:
    """The passage that holds most of the query's words and, among those, is the main one or the closest."""
    texts = text_passages(record)
    # Passages that have no vector yet go by their words.
    scored = list(zip(chain(words, repeat(0)), chain(cosines, repeat(-1)), texts, strict=False))
    if not is_one_passage(record.main_text):
        # A long text's first passage is the whole of it.
        return max(scored[1:] or scored)[2]
    return texts[0] if scored[0][0] == max(scored)[0] > 0 else max(scored)[2]


def of_turn(turn: Episode, cosines: Sequence[float], words: Sequence[float]) -> str:
    """A turn's words recur throughout it, so here they only add to meaning."""
    texts = text_passages(turn)
    scores = (one + _WORD * own for one, own in zip(chain(cosines, repeat(0)), chain(words, repeat(0)), strict=False))
    best = sorted(list(zip(scores, texts, strict=False))[1:], reverse=True)
    return turns.excerpt(turn.content, (text for _, text in best))
