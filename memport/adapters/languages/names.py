"""The languages that words can be stemmed in."""

import Stemmer

from memport.domain.model.errors import quoted

ENGLISH = "english"
NONE = "none"

_CODES = """
    ar arabic, ca catalan, cs czech, da danish, de german, el greek, en english, eo esperanto, es spanish,
    et estonian, eu basque, fa persian, fi finnish, fr french, ga irish, hi hindi, hu hungarian, hy armenian,
    id indonesian, it italian, lt lithuanian, nb norwegian, ne nepali, nl dutch, no norwegian, pl polish,
    pt portuguese, ro romanian, ru russian, sr serbian, st sesotho, sv swedish, ta tamil, tr turkish, yi yiddish
"""
_BY_CODE = dict(map(str.split, _CODES.split(",")))


def stemmed_languages() -> list[str]:
    # Porter's are older stemmers for languages that are listed anyway.
    return [name for name in Stemmer.algorithms() if not name.endswith("porter")]


def language_name(text: str) -> str:
    """The language of that name or ISO 639-1 code, or `none`. Raises ValueError."""
    name, choices = text.strip().lower(), stemmed_languages()
    name = _BY_CODE.get(name, name)
    if name != NONE and name not in choices:
        raise ValueError(f"must be {NONE}, or the name or ISO 639-1 code of {', '.join(choices)}; not {quoted(text)}")
    return name
