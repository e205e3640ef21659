"""Whether two short statements say the same, or the later takes the earlier's place. In doubt it is neither."""

from typing import Literal

from attrs import frozen

from memport.domain.services.tidying import english, roles
from memport.domain.services.tidying.comparison import Comparison, Run

Subjects = Literal["same", "close", "other", "apart", "unknown"]

# These are in `CosineScale.likeness`: what two texts need to say the same, or to be about the same.
_SAYING_THE_SAME: dict[Subjects, float] = {"same": 0.7, "close": 0.75, "unknown": 0.75, "other": 0.85}
_ABOUT_THE_SAME: dict[Subjects, float] = {"same": 0.15, "close": 0.55, "unknown": 0.68, "other": 0.8}
# Words of change lower the second by this much.
_TOLD = 0.15
_ABOUT_WHAT_IS_GONE = 0.4
LEAST_LIKENESS = 0.25
# Shares of a statement's words that the other has too.
_MOST_WORDS, _HALF_THE_WORDS = 0.75, 0.5


@frozen
class Pair:
    words: Comparison
    likeness: float
    subjects: Subjects
    # Whether the later one alone has words of change, and whether it names something of the earlier's as given up.
    tells_of_change: bool = False
    gives_up: bool = False
    # Whether the earlier one is of something that is still to do.
    is_task: bool = False


def refined(subjects: Subjects, wordings: Comparison, texts: Comparison) -> Subjects:
    """Vectors take "first reminder" and "final reminder" for one subject, and "retry limit" and "retry cap" for two."""
    old, new = (
        [word for word in subject.own if word.text not in english.VAGUE and not text.is_shared(word)]
        for subject, text in zip(wordings.sides, texts.sides, strict=True)
    )
    aspects = [{english.ASPECTS.get(word.text) for word in own} for own in (old, new)]
    if wordings.differ_in_scope:
        return "apart"
    if not any(None in own for own in aspects):
        is_same = wordings.old.covered > 0 and not (all(aspects) and aspects[0] != aspects[1])
        return "same" if is_same else "other"
    # The words by which its subject and its text both differ from the other's.
    telling = [
        {word.key for word in own} & {word.key for word in text.own}
        for own, text in zip((old, new), texts.sides, strict=True)
    ]
    if any(
        all(own & {word.key for word in run.words} for own, run in zip(telling, swap, strict=True))
        for swap in (*wordings.swaps, *texts.swaps)
    ):
        return "apart"
    if all(own - {None} for own in aspects) and aspects[0] & aspects[1] <= {None}:
        return "other"
    if subjects == "other" or not any(telling):
        return subjects
    # Where only one says more, it may be the narrower.
    return "close" if all(None in own for own in aspects) else "unknown"


def say_the_same(pair: Pair, *, are_documents: bool) -> bool:
    words, (old, new), is_same = pair.words, pair.words.sides, pair.subjects == "same"
    subjects = "unknown" if are_documents and pair.subjects == "apart" else pair.subjects
    if subjects == "apart" or pair.likeness < _SAYING_THE_SAME[subjects] or differ_in_substance(words):
        return False
    if are_documents:
        return (words.is_reworded or not words.swaps) and min(old.covered, new.covered) >= _HALF_THE_WORDS
    # In sentences that are otherwise reworded, another word in the same place is likelier a synonym.
    if words.swaps and not (is_same and words.is_reworded):
        return False
    # Where each says something of its own, that must be the lesser part.
    shared = sum(word.is_content for word in old.words) - len(old.own)
    if old.own and new.own and len(old.own) + len(new.own) > shared:
        return False
    return max(old.covered, new.covered) >= _HALF_THE_WORDS and not (pair.tells_of_change or _is_done(pair))


def differ_in_substance(words: Comparison) -> bool:
    """In a negation, a figure, a name, their reach, or who does what to whom."""
    return (
        words.differ_in_figures
        or any(side.own_of("name") for side in words.sides)
        or words.differ_in_negation
        or words.have_opposites
        or words.differ_in_scope
        or words.is_one_narrower
        or roles.differ(words)
    )


def why_outdated(pair: Pair) -> str | None:
    """What the later one does to the earlier, if it takes its place."""
    words, is_same = pair.words, pair.subjects == "same"
    if pair.subjects == "apart" or words.differ_in_scope or (words.is_one_narrower and not is_same):
        return None
    if pair.gives_up and (is_same or pair.likeness >= _ABOUT_WHAT_IS_GONE):
        return "says that what the earlier one names was given up"
    is_done = _is_done(pair)
    if pair.likeness < _ABOUT_THE_SAME[pair.subjects] - _TOLD * (pair.tells_of_change or is_done):
        return None
    if is_done and (is_same or words.old.covered >= _HALF_THE_WORDS):
        return "says that it is done"
    conflict = _conflict(pair)
    if pair.tells_of_change and (conflict or is_same or _is_restated(pair)):
        return "tells of a change"
    return conflict


def _is_done(pair: Pair) -> bool:
    words = pair.words
    return pair.is_task and bool(english.DONE & words.new.texts - words.old.texts) and not words.swaps


def _is_restated(pair: Pair) -> bool:
    """Whether the later one goes over the same ground, and denies it or has a new value."""
    words, (old, new) = pair.words, pair.words.sides
    if words.swaps or not english.ADDING.isdisjoint(new.texts):
        return False
    if words.have_rival_figures:
        return pair.likeness >= _ABOUT_THE_SAME["unknown"]
    is_whole = old.covered >= _MOST_WORDS and not old.own_of("name") and not old.own_of("figure")
    return is_whole and (words.differ_in_negation or bool(new.own_of("name") and old.has_name))


def _conflict(pair: Pair) -> str | None:
    """One difference is a new value. With a second, as in "Berlin on the 3rd" and "Lisbon on the 5th", both can hold."""
    words, (old, new), is_same = pair.words, pair.words.sides, pair.subjects == "same"
    least, most = sorted((old.covered, new.covered))
    is_lenient = is_same or (pair.tells_of_change and pair.subjects == "close")
    if not (is_lenient or most >= _MOST_WORDS or (most if pair.tells_of_change else least) >= _HALF_THE_WORDS):
        return None
    if words.have_rival_figures:
        return "gives another figure or date" if _is_new_figure(pair) else None
    if least >= _HALF_THE_WORDS and _is_opposite(words):
        return "says the opposite"
    return "names something else" if _is_new_name(pair) else None


def _is_new_figure(pair: Pair) -> bool:
    words, (old, new) = pair.words, pair.words.sides
    if pair.subjects == "same":
        return True
    if words.swaps or words.have_opposites or (old.is_numbered and new.is_numbered):
        return False
    return pair.tells_of_change or pair.subjects == "close" or not (old.is_qualified or new.is_qualified)


def _is_opposite(words: Comparison) -> bool:
    """A negation and an opposite word together say the same."""
    old, new = words.sides
    is_denied = words.differ_in_negation and bool((old.denied ^ new.denied) - {""})
    if words.have_opposites and len(old.own) == len(new.own) == 1:
        return not is_denied
    return not (words.swaps or old.is_qualified or new.is_qualified) and words.have_opposites != is_denied


def _is_new_name(pair: Pair) -> bool:
    words, (old, new), is_same = pair.words, pair.words.sides, pair.subjects == "same"
    if not english.ADDING.isdisjoint(old.texts | new.texts) or (words.differ_in_negation and not is_same):
        return False
    names, swaps = [side.own_of("name") for side in words.sides], words.swaps
    if all(names) and (is_same or (pair.tells_of_change and len(swaps) <= 1)):
        return is_same or pair.subjects == "close" or old.covered >= _HALF_THE_WORDS
    if min(old.covered, new.covered) < _HALF_THE_WORDS:
        return False
    if not swaps:
        return all(len(own) == 1 and "/" in own[0].text for own in names) and len(old.own + new.own) <= 3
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
