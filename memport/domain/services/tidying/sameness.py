"""Whether two short texts say the same. In doubt they do not."""

from itertools import dropwhile

from memport.domain.services.tidying import english, roles
from memport.domain.services.tidying.comparison import Comparison
from memport.domain.services.tidying.pairs import HALF_THE_WORDS, STANDING_ALONE, Near, Pair, Subjects

# The `CosineScale.likeness` that texts with much the same words need, by how their subjects compare.
_SAYING_THE_SAME: dict[Subjects, float] = {"same": 0.5, "close": 0.75, "unknown": 0.75, "other": 0.85}
# They have at most this many words of their own for each that they share.
_OWN_WORDS = 0.75
# Less will do for documents that share this much of their words, since a title weighs much in a vector.
_COPIED, _MOST_OF_A_DOCUMENT = 0.5, 0.55
# The likeness of the words that two such documents have in one place, or in their names.
REWORDED = 0.4
# A paraphrase needs this likeness, or else this much of `Near.affinity` plus half the likeness of the rest.
ALIKE, _PARAPHRASED, _LEAST_AFFINITY = 0.7, 0.55, 0.3
# By how many words they do not share, the likeness that those need. A word or two are as likely another value, and
# the model finds opposites alike too.
_ALIKE_IN_THE_REST = {2: 0.6, 3: 0.45, 4: 0.35, 5: 0.25}
# With more times as many words of its own, one adds a detail.
_LONGER = 3


def may_say_the_same(near: Near) -> bool:
    """Spares reading the words of most pairs."""
    return near.affinity >= _LEAST_AFFINITY or near.likeness >= (_COPIED if near.lead >= STANDING_ALONE else ALIKE)


def say_the_same(pair: Pair, *, are_documents: bool) -> bool:
    words = pair.words
    if pair.tells_of_change or pair.gives_up or pair.is_done or _differ_in_substance(words):
        return False
    # A title is seldom a sentence: "Label leak in the model" is "The model leaked its label".
    if roles.differ(_without_titles(words) if are_documents and words.is_reworded else words):
        return False
    is_copy = _share_their_steps(pair) if are_documents else _share_their_words(pair)
    return is_copy or _is_paraphrase(pair)


def _without_titles(words: Comparison) -> Comparison:
    return Comparison.of(*([*dropwhile(lambda word: word.text != ".", side.words)] for side in words.sides))


def _share_their_steps(pair: Pair) -> bool:
    words = pair.words
    if pair.near.likeness < _COPIED or min(words.old.covered, words.new.covered) < _MOST_OF_A_DOCUMENT:
        return False
    return words.is_reworded or all(pair.likeness_of(one.words, other.words) >= REWORDED for one, other in words.swaps)


def _share_their_words(pair: Pair) -> bool:
    words, (old, new), is_same = pair.words, pair.words.sides, pair.subjects == "same"
    if pair.near.likeness >= ALIKE and not (old.own or new.own):
        return True
    if pair.subjects == "apart" or pair.near.likeness < _SAYING_THE_SAME[pair.subjects]:
        return False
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
    words, near = pair.words, pair.near
    least, most = sorted(len(side.own) for side in words.sides)
    if not (0 < most <= _LONGER * least and (words.is_reworded or words.is_reordered)):
        return False
    # Paragraphs of one document are alike too, but have no lead.
    is_alike = near.likeness >= ALIKE and near.lead >= STANDING_ALONE
    if not (is_alike or near.affinity >= _LEAST_AFFINITY) or any(side.may_open_with_a_name for side in words.sides):
        return False
    rest = pair.likeness_of_the_rest
    needed = _ALIKE_IN_THE_REST[min(least + most, max(_ALIKE_IN_THE_REST))] - max(near.likeness - ALIKE, 0)
    return rest >= needed and (is_alike or near.affinity + rest / 2 >= _PARAPHRASED)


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
