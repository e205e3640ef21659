"""Whether two short texts say the same. In doubt they do not."""

import math
from itertools import dropwhile

from memport.domain.services.tidying import english, roles
from memport.domain.services.tidying.comparison import Comparison
from memport.domain.services.tidying.pairs import HALF_THE_WORDS, STANDING_ALONE, Pair, Subjects

# The `CosineScale.likeness` that the texts need, by how their subjects compare.
_SAYING_THE_SAME: dict[Subjects, float] = {"same": 0.5, "close": 0.75, "unknown": 0.75, "other": 0.85}
# Less will do for statements with the same words of weight, and for documents that share this much of theirs.
_COPIED, _MOST_OF_A_DOCUMENT = 0.5, 0.55
# The likeness that a paraphrase needs.
_PARAPHRASED: dict[Subjects, float] = {"same": 0.3, "close": 0.4, "unknown": 0.7, "other": 0.6, "apart": 0.65}
# By how many words they do not share, the likeness that those need in a paraphrase. A word or two are as likely
# another value, and the model finds opposites alike too.
_ALIKE_IN_THE_REST = {2: 0.6, 3: 0.45, 4: 0.35, 5: 0.25}
LEAST_LIKENESS, LEAST_WITHOUT_SUBJECTS = _PARAPHRASED["same"], _PARAPHRASED["unknown"]
# They have at most this many words of their own for each that they share.
_OWN_WORDS = 0.75
# A paraphrase has at most this many times as many as the other.
_LONGER = 3


def say_the_same(pair: Pair, *, are_documents: bool) -> bool:
    if pair.tells_of_change or pair.gives_up or pair.is_done:
        return False
    words, is_alike = pair.words, pair.likeness >= _SAYING_THE_SAME.get(pair.subjects, math.inf)
    is_copy = _share_their_steps(words) if are_documents else not (words.old.own or words.new.own)
    is_copy = is_copy and pair.likeness >= _COPIED
    if not (is_copy or pair.likeness >= _PARAPHRASED[pair.subjects]) or _differ_in_substance(words):
        return False
    # A title is seldom a sentence: "Label leak in the model" is "The model leaked its label".
    if roles.differ(_without_titles(words) if are_documents and words.is_reworded else words):
        return False
    return is_copy or (is_alike and not are_documents and _share_their_words(pair)) or _is_paraphrase(pair)


def _without_titles(words: Comparison) -> Comparison:
    return Comparison.of(*([*dropwhile(lambda word: word.text != ".", side.words)] for side in words.sides))


def _share_their_steps(words: Comparison) -> bool:
    return (words.is_reworded or not words.swaps) and min(side.covered for side in words.sides) >= _MOST_OF_A_DOCUMENT


def _share_their_words(pair: Pair) -> bool:
    words, (old, new), is_same = pair.words, pair.words.sides, pair.subjects == "same"
    if not (is_same or words.is_reordered) and (old.is_qualified or new.is_qualified):
        return False
    # In sentences that are otherwise reworded, another word in the same place is likelier a synonym.
    if any(not is_same or (one.opens and other.opens) for one, other in words.swaps):
        return False
    # Two nouns are likelier two things than two verbs are two acts.
    if old.has_own_noun and new.has_own_noun:
        return False
    if old.own and new.own and not (words.is_reworded or words.is_reordered):
        return False
    # Where each says something of its own, that must be the lesser part.
    shared = sum(word.is_content for word in old.words) - len(old.own)
    if len(old.own) + len(new.own) > (shared if is_same else _OWN_WORDS * shared):
        return False
    return max(old.covered, new.covered) >= HALF_THE_WORDS


def _is_paraphrase(pair: Pair) -> bool:
    words = pair.words
    least, most = sorted(len(side.own) for side in words.sides)
    # Far more words on one side add a detail.
    if not 0 < most <= _LONGER * least or any(side.may_open_with_a_name for side in words.sides):
        return False
    # Paragraphs of one document are alike in the rest too.
    if pair.subjects not in ("same", "close") and pair.lead < STANDING_ALONE:
        return False
    needed = _ALIKE_IN_THE_REST[min(least + most, max(_ALIKE_IN_THE_REST))] - max(
        pair.likeness - LEAST_WITHOUT_SUBJECTS, 0
    )
    return (words.is_reworded or words.is_reordered) and pair.likeness_of_the_rest >= needed


def _differ_in_substance(words: Comparison) -> bool:
    """In a negation, a figure, a name or their reach."""
    return (
        any(side.own_of("name") for side in words.sides)
        or words.differ_in_figures
        or words.differ_in_negation
        or words.have_opposites
        or words.take_sides(english.UNLIKE)
        or words.differ_in_scope
        or words.is_one_narrower
    )
