"""Whether two statements with the same words differ in who does what to whom."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from memport.domain.services.tidying import english
from memport.domain.services.tidying.comparison import Comparison
from memport.domain.services.tidying.sides import Side
from memport.domain.services.tidying.wording import Word

# Stands for any words that the other statement lacks.
_OWN = "?"
_KEPT = english.PREPOSITIONS | english.BE | english.JOINERS | english.ORDERING
_DIRECTIONS = {"from": "from", "to": "to", "into": "to", "onto": "to"}


def differ(words: Comparison) -> bool:
    things = {word.key for side in words.sides for word in side.words if word.is_content and side.is_shared(word)}
    things -= english.ORDERING
    old, new = map(_outline, words.sides)
    bare = [[key for key in outline if key != _OWN] for outline in (old, new)]
    return (
        _change_places(old, new, things)
        or _change_places(bare[0], bare[1], things)
        or _change_sides(old, new, things)
        or _differ_in_direction(words)
        or _differ_in_persons(words)
        or _differ_in_agent(words.old.words, words.new.words)
        or _differ_in_agent(words.new.words, words.old.words)
    )


def _outline(side: Side) -> list[str]:
    own = set(side.own)
    keys = (
        word.text if word.text in _KEPT else _OWN if word in own else word.key
        for word in side.words
        if word.sort != "small" or word.text in _KEPT
    )
    return ["is" if key in english.BE else key for key, _ in groupby(keys)]


def _change_places(old: Sequence[str], new: Sequence[str], things: set[str]) -> bool:
    """Whether some words that both have in a row are flanked by the same two things, the other way round."""
    for start, other in ((a, b) for a in range(1, len(old)) for b in range(1, len(new)) if old[a] == new[b]):
        if old[start - 1] == new[other - 1] or not things >= {old[start - 1], new[other - 1]}:
            continue
        size = 1
        while start + size < len(old) and other + size < len(new) and old[start + size] == new[other + size]:
            size += 1
        after, other_after = old[start + size :], new[other + size :]
        is_list = size == 1 and old[start] in {*english.JOINERS, ",", ";", "."}
        if (
            not is_list
            and after
            and other_after
            and things >= {after[0], other_after[0]}
            and (old[start - 1] in other_after and after[0] in new[:other])
            and (new[other - 1] in after and other_after[0] in old[:start])
        ):
            return True
    return False


def _change_sides(old: Sequence[str], new: Sequence[str], things: set[str]) -> bool:
    """Around a word such as "before", however the rest is worded."""
    for word in english.ORDERING.intersection(old, new):
        at, other = old.index(word), new.index(word)
        left, right = things.intersection(old[:at]), things.intersection(old[at:])
        if (left - right).intersection(new[other:]).difference(new[:other]) and (right - left).intersection(
            new[:other]
        ).difference(new[other:]):
            return True
    return False


def _differ_in_direction(words: Comparison) -> bool:
    old, new = (
        {
            two.key: _DIRECTIONS[one.text]
            for one, two in pairwise(_without_articles(side.words))
            if one.text in _DIRECTIONS
        }
        for side in words.sides
    )
    return any(new.get(key, way) != way for key, way in old.items())


def _differ_in_persons(words: Comparison) -> bool:
    """As "I review their code" and "they review mine" do."""
    old, new = (
        [english.PERSONS[one.text] for one in side.words if one.text in english.PERSONS] for side in words.sides
    )
    return bool(old and new) and old[0] != new[0] and not words.is_reordered


def _differ_in_agent(passive: Sequence[Word], active: Sequence[Word]) -> bool:
    """As "is called by the worker" and "calls the worker" do."""
    words, others = _without_articles(passive), _without_articles(active)
    acts = {(one.key, two.key) for one, two in pairwise(others)}
    return any(
        by.text == "by" and verb.is_content and (verb.key, agent.key) in acts
        for verb, by, agent in zip(words, words[1:], words[2:], strict=False)
    )


def _without_articles(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if word.text not in english.ARTICLES]
