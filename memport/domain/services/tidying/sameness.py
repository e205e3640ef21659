"""Whether two short texts say the same. In doubt they do not."""

from memport.domain.services.tidying import english, roles
from memport.domain.services.tidying.comparison import Comparison
from memport.domain.services.tidying.pairs import HALF_THE_WORDS, Pair, Subjects

# The `CosineScale.likeness` that the texts need, by how their subjects compare.
_SAYING_THE_SAME: dict[Subjects, float] = {"same": 0.7, "close": 0.75, "unknown": 0.75, "other": 0.85}
LEAST_LIKENESS = min(_SAYING_THE_SAME.values())
# They have at most this many words of their own for each that they share.
_OWN_WORDS = 0.75


def say_the_same(pair: Pair, *, are_documents: bool) -> bool:
    words, (old, new), is_same = pair.words, pair.words.sides, pair.subjects == "same"
    subjects = "unknown" if are_documents and pair.subjects == "apart" else pair.subjects
    if subjects == "apart" or pair.likeness < _SAYING_THE_SAME[subjects] or _differ_in_substance(words):
        return False
    if are_documents:
        return (words.is_reworded or not words.swaps) and min(old.covered, new.covered) >= HALF_THE_WORDS
    # In sentences that are otherwise reworded, another word in the same place is likelier a synonym.
    if any(not is_same or (one.opens and other.opens) for one, other in words.swaps):
        return False
    if old.own and new.own and not (words.is_reworded or words.is_reordered):
        return False
    # Where each says something of its own, that must be the lesser part.
    shared = sum(word.is_content for word in old.words) - len(old.own)
    if len(old.own) + len(new.own) > (shared if is_same else _OWN_WORDS * shared):
        return False
    return max(old.covered, new.covered) >= HALF_THE_WORDS and not (pair.tells_of_change or pair.is_done)


def _differ_in_substance(words: Comparison) -> bool:
    """In a negation, a figure, a name, their reach, or who does what to whom."""
    return (
        words.differ_in_figures
        or any(side.own_of("name") for side in words.sides)
        or words.differ_in_negation
        or words.have_opposites
        or words.take_sides(english.UNLIKE)
        or any(word.text in english.UNDOING for side in words.sides for word in side.own)
        or words.differ_in_scope
        or words.is_one_narrower
        or roles.differ(words)
    )
