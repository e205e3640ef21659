"""Whether a statement takes the place of an earlier one. In doubt both are true."""

from memport.domain.services.search.replaceable import STANDING_OUT
from memport.domain.services.tidying import english
from memport.domain.services.tidying.comparison import Comparison, Run
from memport.domain.services.tidying.pairs import HALF_THE_WORDS, MOST_WORDS, STANDING_ALONE, Pair, Subjects

# The `CosineScale.likeness` that two texts need to be about the same, by how their subjects compare.
_ABOUT_THE_SAME: dict[Subjects, float] = {"close": 0.5, "unknown": 0.68, "other": 0.8}
# Words of change, or a new name, lower that by this much.
_TOLD = 0.15
# This is enough where the later one names what it gives up, or what it moves to.
ABOUT_WHAT_IS_GONE = 0.4
LEAST_LIKENESS = 0.25
# The `Near.affinity` at which words of change are enough: with a name that gives way, and alone.
_NEARLY_THE_SAME = 0.48, 0.6
# With more words of their own than this, a negation may be about any of those.
_FEW_WORDS = 4

_GIVES_UP, _TELLS, _DONE = "gives up something that the earlier one names", "tells of a change", "says that it is done"
_FIGURE, _OPPOSITE, _NAME = "gives another figure or date", "says the opposite", "names something else"


def why_outdated(pair: Pair) -> str | None:
    """What the later one does to the earlier, if it takes its place."""
    if pair.subjects == "apart" or pair.words.differ_in_scope:
        return None
    return _on_one_subject(pair) if pair.subjects == "same" else _by_their_words(pair)


def _on_one_subject(pair: Pair) -> str | None:
    """They answer one question, so any other answer is a change, however it is put."""
    words, (old, new) = pair.words, pair.words.sides
    if pair.gives_up:
        return _GIVES_UP
    if pair.is_done:
        return _DONE
    if pair.tells_of_change:
        return _TELLS
    if words.have_rival_figures:
        # One pattern can be filled in for two things, which a broad subject covers both.
        is_twin = words.have_opposites or (words.swaps and not words.is_reworded)
        return None if is_twin or (old.is_numbered and new.is_numbered) else _FIGURE
    if _is_opposite(words) or _is_reversed(words):
        return _OPPOSITE
    # Figures that are no rivals measure two things.
    if _may_add(words) or all(any(word.measure for word in side.own) for side in words.sides):
        return None
    # Another noun in the same place makes them two facts, as in "Redis for sessions" and "Postgres for accounts".
    nouns = [
        one for one, other in words.swaps if (one.lead or one.is_modifier) and not (one.has_name or other.has_name)
    ]
    if _have_names(words) and (words.is_reworded or not nouns) and not _are_of_two_names(words):
        return _NAME
    if len(words.swaps) == 1 and _is_value(pair, *words.swaps[0]):
        return _NAME
    have_figures = any(word.sort == "figure" and word not in old.own for word in old.words)
    is_other = words.is_reworded and min(len(old.own), len(new.own)) > 1 and not have_figures
    return "gives another answer" if pair.asks_for_a_value and is_other else None


def _have_names(words: Comparison) -> bool:
    return all(side.own_of("name") or side.may_open_with_a_name for side in words.sides)


def _are_of_two_names(words: Comparison) -> bool:
    """As "Maria is on the team" and "Jonas is on the team" are. Only one can own or lead a thing."""
    is_sole = all(english.SOLE & side.texts for side in words.sides)
    return not (is_sole or words.is_reworded) and len(words.swaps) == 1 and all(run.opens for run in words.swaps[0])


def _is_reversed(words: Comparison) -> bool:
    """Whether they have opposite words, or one allows what the other limits, however they are worded."""
    if words.have_opposites:
        return not words.differ_in_negation and english.ORDERING.isdisjoint(words.old.texts ^ words.new.texts)
    if (
        (words.old.negations, words.new.negations) == (0, 1)
        and words.differ_in_negation
        and words.new.denies_the_other
        and not words.swaps
    ):
        return True
    allow = [bool(english.ALLOWING & side.texts) for side in words.sides]
    limit = [bool(side.negations or english.LIMITING & side.texts) for side in words.sides]
    is_of_the_same = not words.swaps and max(side.covered for side in words.sides) >= MOST_WORDS
    return is_of_the_same and limit[0] != limit[1] and allow[limit.index(False)]


def _by_their_words(pair: Pair) -> str | None:
    words, is_close = pair.words, pair.subjects == "close"
    # Names weigh so much in a vector that two texts with different ones can seem unrelated.
    if is_close and pair.near.has_a_like_subject and _give_two_names(words):
        return _NAME
    if words.is_one_narrower:
        return None
    if is_close and _is_renamed(words):
        return _NAME
    if pair.gives_up and pair.near.likeness >= ABOUT_WHAT_IS_GONE:
        return _GIVES_UP
    if is_close and pair.tells_of_change and _drops_a_value(pair):
        return _TELLS
    # Among a series, such as a fact for each depot, none corrects another.
    if pair.near.lead < STANDING_OUT:
        return None
    if (
        pair.tells_of_change
        and pair.subjects != "other"
        and pair.near.likeness >= ABOUT_WHAT_IS_GONE
        and _is_move(words)
    ):
        return _TELLS
    # A name weighs so much in a vector that two such statements seem less alike than they are.
    turns_on_a_name = all(
        side.own and side.own == side.own_of("name") and side.covered >= MOST_WORDS for side in words.sides
    )
    if pair.near.likeness < _ABOUT_THE_SAME[pair.subjects] - _TOLD * (
        pair.tells_of_change or pair.is_done or turns_on_a_name
    ):
        return None
    if pair.is_done and words.old.covered >= HALF_THE_WORDS:
        return _DONE
    conflict = _conflict(pair)
    return _TELLS if pair.tells_of_change and (conflict or _is_restated(pair)) else conflict


def _give_two_names(words: Comparison) -> bool:
    is_plain = not (_may_add(words) or words.differ_in_negation or words.new.is_qualified or words.differ_in_figures)
    return is_plain and words.is_reworded and len(words.swaps) <= 1 and _have_names(words)


def _drops_a_value(pair: Pair) -> bool:
    """Whether what has changed can only be what the earlier one says."""
    words = pair.words
    if _may_add(words) or pair.near.affinity < _NEARLY_THE_SAME[0]:
        return False
    is_named = words.old.own_of("name") or any(other.has_name for _, other in words.swaps)
    return pair.near.affinity >= _NEARLY_THE_SAME[1] or bool(is_named and not words.differ_in_figures)


def _is_renamed(words: Comparison) -> bool:
    """Whether the same words lead up to two names, as in "tracked in Jira" and "tracked in Linear"."""
    if len(words.swaps) != 1 or words.differ_in_negation or words.have_rival_figures or _may_add(words):
        return False
    one, other = words.swaps[0]
    ends_in_a_name = all(run.words[0].sort == "name" and not run.right for run in (one, other))
    is_led = one.lead == other.lead and one.lead in english.PREPOSITIONS - {"for"}
    return ends_in_a_name and is_led and one.left == other.left not in ("", "?")


def _may_add(words: Comparison) -> bool:
    return not english.ADDING.isdisjoint(words.old.texts | words.new.texts)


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


def _is_restated(pair: Pair) -> bool:
    """Whether the later one goes over the same ground, and denies it or has a new value."""
    words, (old, new) = pair.words, pair.words.sides
    if words.swaps or not english.ADDING.isdisjoint(new.texts):
        return False
    if words.have_rival_figures:
        return (
            not new.is_qualified and pair.near.likeness >= _ABOUT_THE_SAME["unknown" if "now" in new.texts else "close"]
        )
    is_whole = old.covered >= MOST_WORDS and not old.own_of("name") and not old.own_of("figure")
    is_denied = words.have_opposites and pair.subjects == "close"
    return is_denied or (is_whole and (words.differ_in_negation or bool(new.own_of("name") and old.has_name)))


def _conflict(pair: Pair) -> str | None:
    """One difference is a new value. With a second, as in "Berlin on the 3rd" and "Oslo on the 5th", both hold."""
    words, (old, new), is_close = pair.words, pair.words.sides, pair.subjects == "close"
    least, most = sorted((old.covered, new.covered))
    if not (is_close or most >= MOST_WORDS or (most if pair.tells_of_change else least) >= HALF_THE_WORDS):
        return None
    if words.have_rival_figures:
        # Close subjects would have named two tools, if the tools were what they are about.
        may_name = is_close and pair.near.lead >= STANDING_ALONE
        swaps = [
            one for one, other in words.swaps if not (may_name and one.has_name and other.has_name and not one.opens)
        ]
        is_of_two = (
            swaps
            or (_may_add(words) and new.own_of("name"))
            or words.have_opposites
            or (old.is_numbered and new.is_numbered)
        )
        is_qualified = new.is_qualified or (old.is_qualified and not (is_close or pair.tells_of_change))
        return None if is_of_two or is_qualified else _FIGURE
    if _is_opposite(words):
        return _OPPOSITE
    return _NAME if _is_new_name(pair) else None


def _is_opposite(words: Comparison) -> bool:
    """A negation and an opposite word together say the same."""
    old, new = words.sides
    if min(old.covered, new.covered) < HALF_THE_WORDS or max(len(old.own), len(new.own)) > _FEW_WORDS / 2:
        return False
    is_denied = words.differ_in_negation and bool(old.denied & new.affirmed or new.denied & old.affirmed)
    if words.have_opposites and len(old.own) == len(new.own) == 1:
        return not is_denied
    return not (words.swaps or old.is_qualified or new.is_qualified) and words.have_opposites != is_denied


def _is_new_name(pair: Pair) -> bool:
    words, (old, new), is_close = pair.words, pair.words.sides, pair.subjects == "close"
    if _may_add(words) or words.differ_in_negation:
        return False
    names, swaps = [side.own_of("name") for side in words.sides], words.swaps
    if not is_close and (old.has_own_verb or (new.has_own_verb and not pair.tells_of_change)):
        return False
    if all(names) and pair.tells_of_change and len(swaps) <= 1:
        return is_close or old.covered >= HALF_THE_WORDS
    if is_close and pair.asks_for_a_value and words.is_reworded and _have_names(words):
        return True
    if is_close and all(names) and not swaps and any(side.own == side.own_of("name") for side in words.sides):
        return True
    if min(old.covered, new.covered) < HALF_THE_WORDS:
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
        return not (one.is_modifier or other.is_modifier)
    if pair.subjects != "same":
        return False
    if one.has_name or other.has_name:
        return not (one.right or other.right)
    # Many tools are written in lower case.
    return is_all and one.lead == other.lead and one.lead in english.BEFORE_A_NAME
