"""How filters and searches ignore letter case and accents. What counts as one name in a save is `names.name_key`."""

import re
import unicodedata
from functools import cache

# Those of Latin, Greek and Cyrillic, and the optional vowels of Hebrew and Arabic. Indic and Japanese marks spell.
_MARKS = "[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]"
_PUNCTUATION = str.maketrans("’‐‑", "'--")
_LATIN_AND_GREEK = (range(0xC0, 0x250), range(0x386, 0x3D0), range(0x1E00, 0x2000))
# Only these are written either way. й and ї are letters of their own.
_CYRILLIC = "ёЁѐЀѝЍ"
_UNDECOMPOSED = dict(zip("øØłŁđĐħĦıæÆœŒ", [*"oOlLdDhHi", "ae", "Ae", "oe", "Oe"], strict=True))


@cache
def _bare_letters() -> dict[int, str]:
    """Made when first used, since a hook loads this module and needs none of it."""
    letters = [*(chr(code) for block in _LATIN_AND_GREEK for code in block), *_CYRILLIC]
    bases = {one: unicodedata.normalize("NFD", one)[0] for one in letters}
    return {ord(one): _UNDECOMPOSED.get(base, base) for one, base in bases.items()}


def composed(text: str) -> str:
    """Accented letters stay. Marks that make no letter go, such as those of stress and of Arabic vowels."""
    return re.sub(_MARKS, "", unicodedata.normalize("NFKC", text).translate(_PUNCTUATION))


def unaccented(text: str) -> str:
    return text if text.isascii() else composed(text).translate(_bare_letters())


def folded(text: str) -> str:
    """Equal for texts that differ only in case, accents, spacing or Unicode form."""
    return " ".join(unaccented(text).casefold().split())


def has_words(text: str, words: str) -> bool:
    """Whether each of the words is somewhere in the text."""
    within = folded(text)
    return all(word in within for word in folded(words).split())
