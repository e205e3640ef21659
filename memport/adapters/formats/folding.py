"""Compares words whatever their letter case and accents."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f]")
_WORD = re.compile(r"[^\W\d_]+")


def fold(text: str) -> str:
    # One character at a time, because normalising a long run of accents takes quadratic time.
    plain = text if text.isascii() else "".join(unicodedata.normalize("NFKD", character) for character in text)
    return _ACCENTS.sub("", plain.casefold()).replace("ł", "l")


def words_of(text: str) -> list[str]:
    """The text's words, folded. Digits, punctuation and emoji are left out."""
    return _WORD.findall(fold(text))


def phrases(listed: str) -> frozenset[str]:
    """The folded phrases of a list with commas between. `aceit(o/a)` stands for both `aceito` and `aceita`."""
    found = set()
    for entry in listed.split(","):
        stem, _, endings = entry.strip().removesuffix(")").partition("(")
        found |= {" ".join(words_of(stem + ending)) for ending in endings.split("/")}
    return frozenset(found - {""})
