"""Finds entities whose names look like two spellings of one. Names meet in buckets, so the work is linear."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from memport.domain.model.records import UNTYPED
from memport.domain.services.tidying import english
from memport.domain.services.tidying.findings import Finding
from memport.ports import Entity

_WORD = re.compile(r"[^\W_]+[+#]*")
# What the name of a product or a company is often given with and without.
_ENDING = re.compile(r"(?<=\w{3})(?:js|db|ql|sql|lang|inc|ltd|llc|gmbh|corp|com|io)$")
_MAKERS = {"apache", "amazon", "aws", "google", "microsoft", "hashicorp", "atlassian"}
_SORTS = {"css", "framework", "library", "database", "language", "orm"}
_SHORT_FORMS = english.SAME | {"golang": "go"}
# Spellings of one sound.
_SOUNDS = {"ph": "f", "ight": "ite", "ck": "k", "c": "k", "y": "i", "z": "s"}
_SOUND = re.compile("|".join(_SOUNDS))
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_SMALL_WORDS = {"the", "of", "and", "for"}
# A shorter name is one letter from too many real ones.
_SHORTEST_MISSPELT, _LONGEST_MISSPELT = 7, 40
_SHORTEST_SOUNDED = 5
# More in one bucket are a series.
_LARGEST_BUCKET = 4

_SPELLING = "The names differ only in case, spacing, signs or order."
_FORM = "The names differ only in their endings."
_ABRIDGED = "One name is a usual short form of the other."
_TYPO = "The names are one letter apart, or sound the same."
_INITIALS = "One name is the other's initials."
_SHORT = "One name is a part of the other, and of no third."


def find(entities: Sequence[Entity], looked_at: Collection[str]) -> list[Finding]:
    """Pairs, the surest first, of which the one that comes first in `entities` is among `looked_at`."""
    buckets: dict[tuple[str, str], dict[int, bool]] = defaultdict(dict)
    for place, entity in enumerate(entities):
        for name in (entity.name, *entity.aliases):
            for reason, key, is_whole in _keys(name, entity.entity_type):
                buckets[reason, key][place] = is_whole or buckets[reason, key].get(place, False)
    order = [_SPELLING, _FORM, _ABRIDGED, _TYPO, _INITIALS, _SHORT]
    pairs = sorted(
        (order.index(reason), one, other)
        for (reason, _), members in buckets.items()
        if 1 < len(members) <= (2 if reason in (_INITIALS, _SHORT) else _LARGEST_BUCKET)
        for one, other in combinations(sorted(members), 2)
        if _meet(reason, members[one], members[other])
    )
    found: dict[tuple[int, int], Finding] = {}
    for rank, one, other in pairs:
        types = {entities[one].entity_type.casefold(), entities[other].entity_type.casefold()} - {UNTYPED}
        if entities[one].id in looked_at and len(types) < 2:
            found.setdefault((one, other), Finding("look-alike", [entities[one], entities[other]], order[rank]))
    return list(found.values())


def _meet(reason: str, is_whole: bool, is_other_whole: bool) -> bool:
    """Two names that share their initials, or a first name, are not alike. One must be just that."""
    return is_whole != is_other_whole if reason in (_INITIALS, _SHORT) else is_whole or is_other_whole


def _keys(name: str, entity_type: str) -> Iterator[tuple[str, str, bool]]:
    """Each bucket that the name falls in, and whether its key is the whole name."""
    bare = "".join(one for one in unicodedata.normalize("NFKD", name) if not "\u0300" <= one <= "\u036f")
    words = _WORD.findall(bare.casefold())
    words = [word for word in words if word not in _SMALL_WORDS] or words
    if not words:
        return
    # Numbers are kept apart, since 1.10 is not 11.0.
    figures = " " + ".".join(re.findall(r"\d+", bare))
    joined = "".join(words)
    yield _SPELLING, joined + figures, True
    yield _SPELLING, "".join(sorted(words)) + figures, True
    # The S of HTTPS is no plural.
    singulars = (
        {re.sub(r"(?<=\w{3})e?s$", "", joined), re.sub(r"(?<=\w{3})s$", "", joined), re.sub("ies$", "y", joined)}
        if name[-1:] == "s"
        else set()
    )
    for form in {joined, _ENDING.sub("", joined), joined.removesuffix("ql"), *singulars}:
        yield _FORM, form + figures, True
    core = [word for at, word in enumerate(words) if word not in (_SORTS if at else _MAKERS)] or words
    core = [_SHORT_FORMS.get(word, word) for word in core]
    yield _ABRIDGED, "".join(core) + ".".join(re.findall(r"\d+", " ".join(core))), True
    humps = [word for word in _WORD.findall(_HUMP.sub(" ", bare).casefold()) if word not in _SMALL_WORDS]
    for parts in (words, humps):
        if len(parts) > 2:
            yield _ABRIDGED, "".join(word[0] for word in parts[:-1]) + parts[-1] + figures.strip(), True
    for key in _misspellings(words) if len(joined) <= _LONGEST_MISSPELT else ():
        yield _TYPO, key + figures, True
    if len(joined) > _SHORTEST_MISSPELT and joined.isalpha():
        # As "i18n" is.
        yield _ABRIDGED, f"{joined[0]}{len(joined) - 2}{joined[-1]}{len(joined) - 2}", False
    if len(humps) == 2 and len(humps[1]) > _SHORTEST_SOUNDED:
        # As "OTel" is.
        yield _ABRIDGED, humps[0][0] + humps[1][:3], False
    if len(words) > 1 and len(humps) > 2:
        for parts in (words, humps):
            if len(parts) > 2:
                yield _INITIALS, "".join(word[0] for word in parts), False
    elif len(words) == 1 and name.isupper():
        yield _INITIALS, joined, True
    if len(words) == 1:
        yield _SHORT, joined, True
    elif entity_type.casefold() == "person":
        yield _SHORT, words[0], False


def _misspellings(words: Sequence[str]) -> Iterator[str]:
    """Only a long word can be misspelt: "cart service" is not "card service"."""
    joined = "".join(words)
    if len(joined) >= _SHORTEST_SOUNDED:
        yield "~" + re.sub(r"([a-z])\1", r"\1", _SOUND.sub(lambda found: _SOUNDS[found[0]], joined))
    for at, word in enumerate(words):
        forms = {word} if len(word) >= _SHORTEST_MISSPELT - 1 else set()
        if len(word) >= _SHORTEST_MISSPELT:
            forms |= {word[:cut] + word[cut + 1 :] for cut in range(1, len(word))}
        elif len(word) >= _SHORTEST_SOUNDED:
            # Two letters in each other's place.
            forms |= {f"{word[:cut]}{sorted(word[cut : cut + 2])}{word[cut + 2 :]}" for cut in range(1, len(word) - 1)}
        yield from ("".join([*words[:at], form, *words[at + 1 :]]) for form in forms)
