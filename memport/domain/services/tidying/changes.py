"""Whether a statement takes the place of an earlier one. In doubt both are true."""

from memport.domain.services.tidying import english
from memport.domain.services.tidying.comparison import Comparison, Run
from memport.domain.services.tidying.pairs import HALF_THE_WORDS, MOST_WORDS, Pair, Subjects

# The `CosineScale.likeness` that two texts need to be about the same, by how their subjects compare.
_ABOUT_THE_SAME: dict[Subjects, float] = {"same": 0.35, "close": 0.55, "unknown": 0.68, "other": 0.8}
# Words of change, or a new name, lower that by this much.
_TOLD = 0.15
# This is enough where the later one names what it gives up, or what it moves to.
ABOUT_WHAT_IS_GONE = 0.4
LEAST_LIKENESS = 0.25
# With more words of their own than this, a negation may be about any of those.
_FEW_WORDS = 4


def why_outdated(pair: Pair) -> str | None:
    """What the later one does to the earlier, if it takes its place."""
    words, is_same = pair.words, pair.subjects == "same"
    if pair.subjects == "apart" or words.differ_in_scope or (words.is_one_narrower and not is_same):
        return None
    if pair.gives_up and (is_same or pair.likeness >= ABOUT_WHAT_IS_GONE):
        return "gives up something that the earlier one names"
    if pair.tells_of_change and pair.subjects != "other" and pair.likeness >= ABOUT_WHAT_IS_GONE and _is_move(words):
        return "tells of a change"
    is_eased = pair.tells_of_change or pair.is_done or _turns_on_a_name(pair)
    if pair.likeness < _ABOUT_THE_SAME[pair.subjects] - _TOLD * is_eased:
        return None
    if pair.is_done and (is_same or words.old.covered >= HALF_THE_WORDS):
        return "says that it is done"
    conflict = _conflict(pair)
    if pair.tells_of_change and (conflict or is_same or _is_restated(pair)):
        return "tells of a change"
    return conflict


def _is_move(words: Comparison) -> bool:
    """Whether the later one has a verb such as "switched", and a name where the earlier has another."""
    old, new = words.sides
    if (
        english.MOVES.isdisjoint(new.texts)
        or words.have_rival_figures
        or not (old.own_of("name") and new.own_of("name"))
    ):
        return False
    # The earlier one's name must be what it says of a thing, and not the thing.
    is_of_a_name = any(one.opens and one.has_name for one in old.runs)
    return not (is_of_a_name or (old.has_own_verb and not words.swaps)) and len(words.swaps) <= 1


def _turns_on_a_name(pair: Pair) -> bool:
    """A name weighs so much in a vector that two such statements seem less alike than they are."""
    sides = pair.words.sides
    is_all = all(side.own == side.own_of("name") and side.covered >= MOST_WORDS for side in sides)
    return all(side.own_of("name") for side in sides) and (is_all or pair.subjects == "same")


def _is_restated(pair: Pair) -> bool:
    """Whether the later one goes over the same ground, and denies it or has a new value."""
    words, (old, new) = pair.words, pair.words.sides
    if words.swaps or not english.ADDING.isdisjoint(new.texts):
        return False
    if words.have_rival_figures:
        return pair.likeness >= _ABOUT_THE_SAME["unknown" if "now" in new.texts else "close"]
    is_whole = old.covered >= MOST_WORDS and not old.own_of("name") and not old.own_of("figure")
    return is_whole and (words.differ_in_negation or bool(new.own_of("name") and old.has_name))


def _conflict(pair: Pair) -> str | None:
    """One difference is a new value. With a second, as in "Berlin on the 3rd" and "Oslo on the 5th", both hold."""
    words, (old, new), is_same = pair.words, pair.words.sides, pair.subjects == "same"
    least, most = sorted((old.covered, new.covered))
    is_lenient = is_same or (pair.tells_of_change and pair.subjects == "close")
    if not (is_lenient or most >= MOST_WORDS or (most if pair.tells_of_change else least) >= HALF_THE_WORDS):
        return None
    if words.have_rival_figures:
        return "gives another figure or date" if _is_new_figure(pair) else None
    if least >= HALF_THE_WORDS and _is_opposite(words):
        return "says the opposite"
    return "names something else" if _is_new_name(pair) else None


def _is_new_figure(pair: Pair) -> bool:
    words, (old, new) = pair.words, pair.words.sides
    if old.is_numbered and new.is_numbered:
        return False
    if pair.subjects == "same":
        return not _are_twins(pair)
    if words.swaps or words.have_opposites:
        return False
    return pair.tells_of_change or pair.subjects == "close" or not (old.is_qualified or new.is_qualified)


def _are_twins(pair: Pair) -> bool:
    """Whether one pattern is filled in for two things, which a broad subject can cover both."""
    words = pair.words
    is_of_two = any(one.opens and other.opens for one, other in words.swaps) or words.have_opposites
    return is_of_two and not (words.is_reworded or pair.tells_of_change)


def _is_opposite(words: Comparison) -> bool:
    """A negation and an opposite word together say the same."""
    old, new = words.sides
    is_denied = words.differ_in_negation and bool((old.denied ^ new.denied) - {""})
    if words.have_opposites and len(old.own) == len(new.own) == 1:
        return not is_denied
    if len(old.own) + len(new.own) > _FEW_WORDS:
        return False
    return not (words.swaps or old.is_qualified or new.is_qualified) and words.have_opposites != is_denied


def _is_new_name(pair: Pair) -> bool:
    words, (old, new), is_same = pair.words, pair.words.sides, pair.subjects == "same"
    if not english.ADDING.isdisjoint(old.texts | new.texts) or (words.differ_in_negation and not is_same):
        return False
    names, swaps = [side.own_of("name") for side in words.sides], words.swaps
    is_free = pair.tells_of_change or words.is_reworded or not swaps
    if all(names) and is_free and is_same:
        return True
    is_otherwise = old.has_own_verb or (new.has_own_verb and not pair.tells_of_change)
    if is_otherwise and pair.subjects not in ("same", "close"):
        return False
    if all(names) and pair.tells_of_change and len(swaps) <= 1:
        return pair.subjects == "close" or old.covered >= HALF_THE_WORDS
    if min(old.covered, new.covered) < HALF_THE_WORDS and not is_same:
        return False
    if not swaps:
        # However it is put, a thing has one path or address.
        return all(len(own) == 1 and "/" in own[0].text for own in names) and len(old.own + new.own) < _FEW_WORDS
    return len(swaps) == 1 and _is_value(pair, *swaps[0])


def _is_value(pair: Pair, one: Run, other: Run) -> bool:
    """Whether the words are what is said of a thing, and not the thing itself."""
    old, new = pair.words.sides
    is_all = len(old.own) == len(one.words) and len(new.own) == len(other.words)
    if one.opens or other.opens:
        return is_all and not english.SOLE.isdisjoint(old.texts & new.texts)
    if one.has_name and other.has_name:
        return not (one.is_modifier and other.is_modifier)
    # Many tools are written in lower case.
    return is_all and pair.subjects == "same" and one.lead == other.lead and one.lead in english.BEFORE_A_NAME
