"""Whether a statement takes the place of an earlier one. In doubt both are true."""

from memport.domain.services.search.replaceable import STANDING_OUT
from memport.domain.services.tidying import english
from memport.domain.services.tidying.comparison import Comparison
from memport.domain.services.tidying.pairs import HALF_THE_WORDS, MOST_WORDS, Pair, Subjects
from memport.domain.services.tidying.sides import Run

# The `CosineScale.likeness` that two texts need to be about the same, by how their subjects compare.
_ABOUT_THE_SAME: dict[Subjects, float] = {"close": 0.5, "unknown": 0.68, "other": 0.8}
# Words of change, or a new name, lower that by this much.
_TOLD = 0.15
# This is enough where the later one names what it gives up, or what it moves to.
ABOUT_WHAT_IS_GONE = 0.4
LEAST_LIKENESS = 0.25
# The `Near.affinity` at which words of change are enough: where a name gives way, and alone.
_TOLD_OF_A_NAME, _TOLD_ALONE = 0.48, 0.6
# With more words of its own than this, a negation may be about any of those.
_FEW_WORDS = 2
_SHORT_ANSWER = 6

_GIVES_UP, _TELLS, _DONE = "gives up something that the earlier one names", "tells of a change", "says that it is done"
_FIGURE, _OPPOSITE, _NAME = "gives another figure or date", "says the opposite", "names something else"


def why_outdated(pair: Pair) -> str | None:
    """What the later one does to the earlier, if it takes its place."""
    if pair.subjects == "apart" or pair.words.differ_in_scope:
        return None
    if pair.subjects == "same":
        return _on_one_subject(pair)
    return (_on_close_subjects(pair) if pair.subjects == "close" else None) or _by_their_words(pair)


def _on_one_subject(pair: Pair) -> str | None:
    """They answer one question, so any other answer is a change, however it is put."""
    words, (old, new) = pair.words, pair.words.sides
    if pair.gives_up or pair.is_done or pair.tells_of_change:
        return _GIVES_UP if pair.gives_up else _DONE if pair.is_done else _TELLS
    # One pattern can be filled in for two things, which a broad subject covers both.
    swaps = [] if words.is_reworded else words.swaps
    if words.have_rival_figures:
        return None if swaps or words.have_opposites or (old.is_numbered and new.is_numbered) else _FIGURE
    if _is_opposite(words) or _is_reversed(words):
        return _OPPOSITE
    # Figures that are no rivals measure two things.
    if _may_add(words) or all(any(word.measure for word in side.own) for side in words.sides):
        return None
    if (_have_names(words) and not swaps) or (len(words.swaps) == 1 and _is_value(pair, *words.swaps[0])):
        return _NAME
    keeps_a_figure = any(word.sort == "figure" and word not in old.own for word in old.words)
    is_other = words.is_reworded and min(len(old.own), len(new.own)) > 1 and not keeps_a_figure
    return "gives another answer" if pair.asks_for_a_value and is_other else None


def _on_close_subjects(pair: Pair) -> str | None:
    """Names weigh so much in a vector that two texts with different ones can seem unrelated."""
    words, near = pair.words, pair.near
    if _may_add(words):
        return None
    is_named = words.old.own_of("name") or any(other.has_name for _, other in words.swaps)
    needed = _TOLD_OF_A_NAME if is_named and not words.differ_in_figures else _TOLD_ALONE
    if pair.tells_of_change and near.affinity >= needed:
        return _TELLS
    if words.differ_in_negation or words.differ_in_figures or len(words.swaps) > 1:
        return None
    if words.new.is_qualified and not words.swaps:
        return None
    is_one_question = near.has_a_like_subject or (pair.asks_for_a_value and len(words.new.own) <= _SHORT_ANSWER)
    return _NAME if is_one_question and words.is_reworded and _have_names(words) else None


def _by_their_words(pair: Pair) -> str | None:
    words, near, is_told = pair.words, pair.near, pair.tells_of_change
    if words.is_one_narrower or near.likeness < ABOUT_WHAT_IS_GONE:
        return None
    if pair.gives_up:
        return _GIVES_UP
    # Among a series, such as a fact for each depot, none corrects another.
    if near.lead < STANDING_OUT:
        return None
    if is_told and pair.subjects != "other" and _is_move(words):
        return _TELLS
    turns_on_a_name = all(
        one.own and one.own == one.own_of("name") and one.covered >= MOST_WORDS for one in words.sides
    )
    if near.likeness < _ABOUT_THE_SAME[pair.subjects] - _TOLD * (is_told or pair.is_done or turns_on_a_name):
        return None
    if pair.is_done and words.old.covered >= HALF_THE_WORDS:
        return _DONE
    conflict = _conflict(pair)
    return _TELLS if is_told and (conflict or _is_restated(pair)) else conflict


def _have_names(words: Comparison) -> bool:
    return all(side.own_of("name") or side.may_open_with_a_name for side in words.sides)


def _may_add(words: Comparison) -> bool:
    return not english.ADDING.isdisjoint(words.old.texts | words.new.texts)


def _is_move(words: Comparison) -> bool:
    """Whether the later one has a verb such as "switched", and a name where the earlier has another."""
    old, new = words.sides
    if english.MOVES.isdisjoint(new.texts) or words.have_rival_figures or len(words.swaps) > 1:
        return False
    # The earlier one's name must be what it says of a thing, and not the thing.
    is_of_a_name = any(one.opens and one.has_name for one in old.runs) or (old.has_own_verb and not words.swaps)
    return bool(old.own_of("name") and new.own_of("name")) and not is_of_a_name


def _is_restated(pair: Pair) -> bool:
    """Whether the later one goes over the same ground, and denies it or has a new value."""
    words, (old, new) = pair.words, pair.words.sides
    if words.swaps or new.is_qualified or not english.ADDING.isdisjoint(new.texts):
        return False
    if words.have_rival_figures:
        return pair.near.likeness >= _ABOUT_THE_SAME["unknown" if "now" in new.texts else "close"]
    is_whole = old.covered >= MOST_WORDS and not old.own_of("name") and not old.own_of("figure")
    return is_whole and (words.differ_in_negation or bool(new.own_of("name") and old.has_name))


def _conflict(pair: Pair) -> str | None:
    """One difference is a new value. With a second, as in "Berlin on the 3rd" and "Oslo on the 5th", both hold."""
    words, (old, new), is_close = pair.words, pair.words.sides, pair.subjects == "close"
    least, most = sorted((old.covered, new.covered))
    if not (is_close or most >= MOST_WORDS or (most if pair.tells_of_change else least) >= HALF_THE_WORDS):
        return None
    if not words.have_rival_figures:
        return _OPPOSITE if _is_opposite(words) else _NAME if _is_new_name(pair) else None
    if words.swaps or words.have_opposites or (old.is_numbered and new.is_numbered):
        return None
    is_another = new.is_qualified or (_may_add(words) and new.own_of("name"))
    return None if is_another or (old.is_qualified and not (is_close or pair.tells_of_change)) else _FIGURE


def _is_opposite(words: Comparison) -> bool:
    """A negation and an opposite word together say the same."""
    old, new = words.sides
    if min(old.covered, new.covered) < HALF_THE_WORDS or max(len(old.own), len(new.own)) > _FEW_WORDS:
        return False
    is_denied = words.differ_in_negation and bool(old.denied & new.affirmed or new.denied & old.affirmed)
    if words.have_opposites and len(old.own) == len(new.own) == 1:
        return not is_denied
    return not (words.swaps or old.is_qualified or new.is_qualified) and words.have_opposites != is_denied


def _is_reversed(words: Comparison) -> bool:
    """Whether they have opposite words, or one denies or limits what the other has, however they are worded."""
    old, new = words.sides
    if words.have_opposites:
        return not words.differ_in_negation and english.ORDERING.isdisjoint(old.texts ^ new.texts)
    if words.swaps:
        return False
    free = [side for side in words.sides if not (side.negations or english.LIMITING & side.texts)]
    is_limited = len(free) == 1 and english.ALLOWING & free[0].texts and max(old.covered, new.covered) >= MOST_WORDS
    return bool(is_limited) or ((old.negations, new.negations) == (0, 1) and new.denies_the_other)


def _is_new_name(pair: Pair) -> bool:
    words, (old, new) = pair.words, pair.words.sides
    if _may_add(words) or words.differ_in_negation or old.has_own_verb or len(words.swaps) > 1:
        return False
    names = [side.own_of("name") for side in words.sides]
    if all(names) and pair.tells_of_change:
        return old.covered >= HALF_THE_WORDS
    if min(old.covered, new.covered) < HALF_THE_WORDS or new.has_own_verb:
        return False
    if words.swaps:
        return _is_value(pair, *words.swaps[0])
    # However it is put, a thing has one path or address.
    return all(len(own) == 1 and "/" in own[0].text for own in names) and len(old.own + new.own) < 2 * _FEW_WORDS


def _is_value(pair: Pair, one: Run, other: Run) -> bool:
    """Whether the words are what is said of a thing, and not the thing itself."""
    old, new = pair.words.sides
    is_all = len(old.own) == len(one.words) and len(new.own) == len(other.words)
    if one.opens or other.opens:
        return is_all and not english.SOLE.isdisjoint(old.texts & new.texts)
    if one.has_name and other.has_name:
        return pair.subjects == "same" or not (one.is_modifier or other.is_modifier)
    # Many tools are written in lower case.
    is_a_tool = is_all and one.lead == other.lead and one.lead in english.BEFORE_A_NAME
    return pair.subjects == "same" and (is_a_tool or ((one.has_name or other.has_name) and not one.right + other.right))
