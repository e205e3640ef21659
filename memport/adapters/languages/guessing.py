"""Guesses whether texts are mostly not English, from their scripts and their common words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import stop_words

from memport.adapters.languages.names import ENGLISH

# For texts in another script whose language is not known.
UNKNOWN = "unknown"

_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_EDGES = ".,;:!?¿¡()\"'«»“”„*"
# The English list has nearly every pair of letters, "de" and "la" among them.
_SHORT_ENGLISH = frozenset("a am an as at be by do go he i if in is it me my no of on or so to up us we".split())  # noqa: SIM905
_FEWEST_TEXTS = 3
# A note in English may hold "os" or "con", but notes do not hold many different such words.
_FEWEST_TELLING_WORDS = 5


def other_language(texts: Sequence[str]) -> str | None:
    """If most of the texts are not English, the commonest language among those."""
    proses = [unicodedata.normalize("NFC", _CODE.sub(" ", text)) for text in texts]
    clues = [_clues(prose) for prose in proses]
    pooled: defaultdict[str, list[str]] = defaultdict(list)
    for own in clues:
        for language, words in own.items():
            pooled[language] += words
    english = _common_words()[ENGLISH]
    present = {language for language, words in pooled.items() if len(set(words) - english) >= _FEWEST_TELLING_WORDS}
    others = sum(
        _is_in_another_script(prose) or not present.isdisjoint(own) for prose, own in zip(proses, clues, strict=True)
    )
    if others < _FEWEST_TEXTS or others * 2 <= len(texts):
        return None
    return max(sorted(present), key=lambda language: len(pooled[language]), default=UNKNOWN)


def _clues(prose: str) -> dict[str, list[str]]:
    """The text's common words in each language that has more of them than English."""
    tokens = (token.strip(_EDGES) for token in prose.split())
    # Acronyms, paths and names in code are in no language.
    words = [token.lower() for token in tokens if token.isalpha() and token[1:] == token[1:].lower()]
    found = {language: [word for word in words if word in common] for language, common in _common_words().items()}
    english = sum(len(word) > 2 or word in _SHORT_ENGLISH for word in found.pop(ENGLISH))
    return {language: own for language, own in found.items() if len(own) > english}


def _is_in_another_script(prose: str) -> bool:
    letters = [letter for letter in prose if letter.isalpha()]
    others = [letter for letter in letters if not (letter.isascii() or "LATIN" in unicodedata.name(letter, ""))]
    # A wide character, such as a Han one, says as much as several letters.
    weight = len(others) + sum(unicodedata.east_asian_width(letter) == "W" for letter in others)
    # Less than half, since technical terms stay in Latin letters.
    return weight * 3 > len(letters)


@cache
def _common_words() -> dict[str, frozenset[str]]:
    return {language: frozenset(stop_words.get_stop_words(language)) for language in stop_words.AVAILABLE_LANGUAGES}
