"""Two statements with all that is known of how they compare, and what their subjects add to that."""

from collections.abc import Callable, Sequence
from typing import Literal

from attrs import frozen

from memport.domain.services.tidying import english
from memport.domain.services.tidying.comparison import Comparison
from memport.domain.services.tidying.wording import Word
from memport.ports import Record

# "other" is only not known to be the same. With "apart", the texts are seen to be about two things.
Subjects = Literal["same", "close", "other", "apart", "unknown"]
# The model's `CosineScale.likeness` of two phrases.
Likeness = Callable[[Sequence[Word], Sequence[Word]], float]

# Shares of a statement's words that the other has too.
MOST_WORDS, HALF_THE_WORDS = 0.75, 0.5
# With this `Near.lead`, no third statement is nearly as like them. Beyond the second figure, more adds nothing.
STANDING_ALONE, _FULL_LEAD = 0.25, 0.35
# The `Near.affinity` from which two subjects are the same, and close.
_SAME, _CLOSE = 0.6, 0.53
# Subjects that are this alike are so too, however unlike their texts.
_SAME_WORDING, _LIKE_WORDING = 0.87, 0.75
# What they gain towards being close if they end alike, or else if their texts stand alone and give two sums, say.
_SAME_HEAD, _SAME_MEASURE = 0.13, 0.06
# What it costs if the earlier subject names something that the later record lacks, and the reverse. An exception
# is usually saved after its rule.
_NARROWER = 0.03, 0.15
# Words that are this alike may be synonyms. "Access" and "refresh", or "first" and "final", are far less so.
_SYNONYMS = 0.55


@frozen
class Near:
    """An earlier record that is like a later one. All figures are on the scale of `CosineScale.likeness`."""

    record: Record
    likeness: float
    # Of their subjects, if both have one.
    subjects: float | None = None
    # How much more alike they are than the later one and its next neighbours.
    lead: float = 1

    @property
    def affinity(self) -> float:
        """How surely they answer one question. A name that many records have raises both likenesses, but no lead."""
        return 0 if self.subjects is None else (2 * self.subjects + self.likeness + min(self.lead, _FULL_LEAD)) / 4

    @property
    def may_share_a_subject(self) -> bool:
        return self.affinity + _SAME_HEAD >= _CLOSE or (self.subjects or 0) >= _SAME

    @property
    def has_a_like_subject(self) -> bool:
        return (self.subjects or 0) >= _LIKE_WORDING


@frozen
class Pair:
    words: Comparison
    near: Near
    subjects: Subjects
    likeness_of: Likeness
    # Whether the later one alone has words of change, and whether it names something of the earlier's as given up.
    tells_of_change: bool = False
    gives_up: bool = False
    # Whether the earlier one is of something that is still to do, and the later says that it is done.
    is_done: bool = False
    # Whether both subjects ask for one value, such as a location or a limit.
    asks_for_a_value: bool = False

    @property
    def likeness_of_the_rest(self) -> float:
        """Of the words that they do not share: high in a rewording, and near 0 in two facts about one thing."""
        return self.likeness_of(self.words.old.own, self.words.new.own)


def subjects_of(near: Near, wordings: Comparison, texts: Comparison, likeness_of: Likeness) -> Subjects:
    """Vectors take "first reminder" and "final reminder" for one subject, and "retry limit" and "retry cap" for two."""
    if wordings.differ_in_scope:
        return "apart"
    if _is_heading(wordings, texts):
        return "unknown"
    # The words of each one's subject that the other record has nowhere.
    old, new = (
        [word for word in subject.own if word.text not in english.VAGUE and not text.other_has(word)]
        for subject, text in zip(wordings.sides, texts.sides, strict=True)
    )
    aspects = [{english.ASPECTS.get(word.text) for word in own} for own in (old, new)]
    if not any(None in own for own in aspects):
        is_same = wordings.old.covered > 0 and not (all(aspects) and aspects[0] != aspects[1])
        return "same" if is_same else "other"
    # Those that its own text has too.
    telling = [
        [word for word in own if word.text not in english.ASPECTS and word.key in {one.key for one in text.own}]
        for own, text in zip((old, new), texts.sides, strict=True)
    ]
    heads = {word.key for side in wordings.sides for word in side.words[-1:]}
    bonus = (
        _SAME_HEAD
        if len(heads) == 1 or ask_for_a_value(wordings)
        else _SAME_MEASURE * (near.lead >= STANDING_ALONE and texts.measure_the_same)
    )
    is_close = near.affinity + bonus >= _CLOSE or near.has_a_like_subject
    if all(telling) and _are_twins(telling, wordings, texts, likeness_of if is_close else lambda *_: 0):
        return "apart"
    if not is_close or (all(own - {None} for own in aspects) and aspects[0] & aspects[1] <= {None}):
        return "other"
    affinity = max(near.affinity, _SAME * ((near.subjects or 0) >= _SAME_WORDING))
    cost = max(cost * bool(own) for cost, own in zip(_NARROWER, telling, strict=True))
    # Where the earlier has another word in that place, the later is less likely an exception to it.
    if affinity - cost / (2 if None in aspects[0] else 1) >= _SAME:
        return "same"
    # A word before its last narrows a subject, as "worker" does in "portal worker replicas".
    is_narrower = any(word.key not in heads for word in telling[1]) and None not in aspects[0]
    return "apart" if is_narrower and texts.old.covered >= HALF_THE_WORDS and texts.have_rival_figures else "close"


def ask_for_a_value(wordings: Comparison) -> bool:
    old, new = (english.ASPECTS.get(side.words[-1].text) if side.words else None for side in wordings.sides)
    return old is not None and old == new


def _is_heading(wordings: Comparison, texts: Comparison) -> bool:
    """Whether the subject only names what both speak of, such as a service, and not what they say of it."""
    if wordings.old.own or wordings.new.own:
        return False
    subject, old, new = ([one for one in side.words if one.sort != "small"] for side in (wordings.old, *texts.sides))
    keys = [word.key for word in subject]
    # Where a value follows at once, as in "The learning rate is 0.1", it is no heading.
    return all(word.sort == "name" for word in subject) or all(
        [word.key for word in text[: len(keys)]] == keys
        and any(one.sort in ("plain", "light") for one in text[len(keys) :][:1])
        for text in (old, new)
    )


def _are_twins(telling: list[list[Word]], wordings: Comparison, texts: Comparison, likeness_of: Likeness) -> bool:
    """Whether one pattern is filled in for two things."""
    if any(word.sort == "figure" for own in telling for word in own):
        return True
    if not (wordings.are_swapped(*telling) or texts.are_swapped(*telling)):
        return False
    are_names = all(any(word.sort == "name" for word in own) for own in telling)
    return are_names or not (texts.is_reworded or texts.is_reordered) or likeness_of(*telling) < _SYNONYMS
