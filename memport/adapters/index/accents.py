"""The forms of a text with and without its accents."""

import re
import unicodedata

_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_UNDECOMPOSED = str.maketrans("øØłŁđĐı’‐‑", "oOlLdDi'--")
_PUNCTUATION = str.maketrans("’‐‑", "'--")


def unaccented(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text).translate(_UNDECOMPOSED)
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))


def composed(text: str) -> str:
    """Accented letters stay. Marks that make no letter go, such as those of stress and of Arabic vowels."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKC", text).translate(_PUNCTUATION))
