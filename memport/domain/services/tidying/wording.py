"""Reads a text as words, and tells its figures, names and negations from the rest."""

import re
import unicodedata
from collections.abc import Container, Iterator
from typing import Literal

from attrs import frozen

from memport.domain.services.tidying import english
from memport.ports.index import Analyzer

Sort = Literal["figure", "name", "plain", "light", "negation", "small", "stop"]

# A word with the signs inside it, or one sign that is not mere punctuation, or the end of a clause.
_TOKEN = re.compile(
    r"[a-z]+(?:-[a-z]+){1,3}-\d\w*|\b\d[\d.]*e-\d+|(?<![\w.-])(?:--|[.#@])\w+(?:-\w+)+"
    r"|(?:(?<![\w-])(?:--?|[.@/~#]{1,4})(?=\w))?\w+(?:(?:[.:/@'+]+|(?<=\d),(?=\d{3}))\w+)*(?:\+\+|#)?"
    r"|(?<=\S )[*/](?![\w*])|[^\w\s\"'`*()\[\]\u201c\u201d\u2018\u2013\u2014/-]"
)
_STOPS = set(".,;:!?\u3002\uff0c")
_RESPELT = re.compile("|".join(f"({pattern})" for pattern in english.RESPELT), re.IGNORECASE)
_SPELLINGS = ["", *english.RESPELT.values()]
# With another letter at its end, as in "6a", it is a name.
_FIGURE = re.compile(r"v?(-?\d[\d.,:]*(?:e-?\d+)?)([a-z]{2,3}|[dgkmx]|)")
_CODE = re.compile(r"`[^`\n]+`")
_PLURAL_INITIALS = re.compile(r"[A-Z]{2,}s")
_COMPOUND = re.compile(r"\b\w+(?:-\w+)+")
_LISTED = re.compile(r"(?<!\S)\d{1,2}[.)](?=\s+\S)")
# Flags, operators, and units of bits or bytes.
_EXACT = re.compile(r"(?<![\w-])--?[A-Za-z][\w-]*|[=!<>]=+|&&|\|\||(?<=\d) ?[KMGTkmgt]i?[Bb](?:it|ps)?\b")
_IN_A_NAME = re.compile(r".[A-Z]|[\d_./:@+#~-]")


@frozen(cache_hash=True)
class Word:
    # In lower case, and in its usual spelling.
    text: str
    sort: Sort
    # Equal for two forms of one word.
    key: str
    # Of a figure, what it counts or measures.
    measure: str = ""

    @property
    def is_content(self) -> bool:
        return self.sort in ("figure", "name", "plain")

    @property
    def is_unit(self) -> bool:
        return self.text in english.UNITS or self.text.removesuffix("s") in english.UNITS

    @property
    def is_noun(self) -> bool:
        """As far as that matters after a figure."""
        return self.sort == "plain" and self.text not in english.ORDERING


def _normal(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("\u2019", "'")
    text = english.PREFERRING.sub(r"\1not", text)
    return _RESPELT.sub(lambda found: _SPELLINGS[found.lastindex or 0], text)


def spelling(text: str) -> list[str]:
    """Equal for texts that differ only in case, spacing and punctuation, in any language."""
    return [one for one in _TOKEN.findall(_normal(text).casefold()) if one not in _STOPS]


def exact_words(text: str) -> set[str]:
    """Those in which a capital or one more sign changes the meaning, as in -D, === and Mb."""
    return {word.strip() for word in _EXACT.findall(text)}


@frozen
class Reader:
    _analyzer: Analyzer
    # In lower case, the words that are known as names however they are written.
    _names: Container[str]

    def words(self, text: str) -> list[Word]:
        text = _normal(text)
        if [number[:-1] for number in _LISTED.findall(text)[:2]] == ["1", "2"]:
            text = _LISTED.sub(".", text)
        compounds = (one for one in _COMPOUND.finditer(text) if one[0].casefold() in self._names)
        code = {at for found in (*_CODE.finditer(text), *compounds) for at in range(*found.span())}
        tokens = list(_TOKEN.finditer(text))
        lowered = ["", *(one[0].casefold() for one in tokens), "", ""]
        return [
            word
            for at, token in enumerate(tokens)
            for word in self._read(token[0], lowered[at], lowered[at + 2], _opens(text, token), token.start() in code)
        ]

    def _read(self, token: str, before: str, after: str, opens: bool, is_code: bool) -> Iterator[Word]:
        text = english.SAME.get(token.casefold(), token.casefold())
        if token in _STOPS:
            yield Word(text, "stop", text)
        elif figure := _FIGURE.fullmatch(english.NUMBERS.get(text, text) if _is_counting(text, after) else text):
            value, unit = figure[1].replace(",", "").removesuffix(":00").lstrip("0") or "0", figure[2]
            unit = "" if unit in ("st", "nd", "rd", "th") else unit
            yield Word(text, "figure", value, _measure(figure[1], unit or after, before))
            yield from self._read(unit, text, after, opens=False, is_code=False) if unit else ()
        elif (day := text.removesuffix("s")) in english.WEEKDAYS:
            yield Word(text, "figure", day, "weekday")
        elif text in english.MONTHS and token.istitle() and not (opens and text == "may"):
            yield Word(text, "figure", text, "month")
        else:
            sort = self._sort(token, text, opens, is_code)
            # Of a name too, since a plural or a capital can make one of a plain word.
            base = text[:-1] if _PLURAL_INITIALS.fullmatch(token) else text
            stems = self._analyzer.terms(base) if text.isalpha() and sort not in ("small", "negation") else ()
            yield Word(text, sort, stems[0] if len(stems) == 1 else text)

    def _sort(self, token: str, text: str, opens: bool, is_code: bool) -> Sort:
        if text in english.NEGATIONS:
            return "negation"
        is_name = token in ("US", "IT") or (token == "A" and not opens) or (is_code and text in ("us", "a"))
        if (text in english.SMALL or text == "one") and not is_name:
            return "small"
        is_marked = _IN_A_NAME.search(token) or (token[0].isupper() and not opens) or not token[0].isalnum()
        if is_code or (is_marked and text not in english.NO_NAMES):
            return "name"
        return (
            "light"
            if text in english.LIGHT
            else "name"
            if text in self._names and text not in english.NO_NAMES
            else "plain"
        )


def _opens(text: str, token: re.Match[str]) -> bool:
    """Whether it starts a sentence, where a capital says nothing."""
    before = text[max(token.start() - 6, 0) : token.start()].rstrip(" \t\"'*(")
    return not before or before[-1] in ".!?:\n-"


def _is_counting(text: str, after: str) -> bool:
    """ "One" is often a pronoun."""
    return text != "one" or (after.isalpha() and after not in english.SMALL)


def _measure(figure: str, after: str, before: str) -> str:
    if ":" in figure:
        return "time"
    if after in english.MONTHS or before in english.MONTHS - {"may"}:
        return "date"
    if unit := english.UNITS.get(after) or english.UNITS.get(after.removesuffix("s")):
        return unit
    return "money" if english.UNITS.get(before) == "money" else ""
