"""Turns text into the terms that word search matches.

A plain word becomes its stem. An identifier, such as `ERR_4021`, `v2.18.3`, a path or a camelCase name,
also gives `=whole` for itself, `~piece` for each of its longer pieces, and the stems of its parts.
"""

import re
import unicodedata
from functools import lru_cache

from memport.adapters.index.stemming import stemming_for
from memport.adapters.languages.names import ENGLISH, language_name
from memport.domain.model.folding import composed, unaccented
from memport.ports.index import Identifier

WHOLE = "="
PIECE = "~"
# Enough for the common words. Ids and rare words seldom come again, and each costs some 600 bytes to keep.
CACHED_WORDS = 2**13

# Han, kana, Hangul, Thai, Lao, Myanmar and Khmer: words there are not, or not reliably, set off by spaces.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\U00020000-\U0003134f"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
# Indic vowel signs are part of a word, though `\w` leaves them out.
_LETTER = r"[\w\u0900-\u0963\u0966-\u0dff]"
_TOKEN = re.compile(rf"{_LETTER}{{1,200}}(?:(?:[-./\\@:']|::){_LETTER}{{1,200}}){{0,30}}")
_PART_BREAK = re.compile(r"[-./\\@:_']+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=\D)|(?<=\D)(?=\d)")
_PIECE_BREAK = re.compile(r"[/\\@:]+")
_MEMBER_BREAK = re.compile(r"(?<=\D)\.|\.(?=\D)")
_CODE_NUMBER = re.compile(r"(?!(?:19|20)\d\d$)\d{3,}")
_PROSE = re.compile(r"[A-Z]+|[A-Za-z][^\W\d_A-Z]*(?:[A-Z][a-z]*)?|[^\W\d_]+[-/'][^\W\d_]+|\d+[a-z]{0,3}|(?:\w\.)+[a-z]")
_LONGEST_PATH_PIECE = 4
# Raise it with any change, here or in a word list, that could give a text other terms.
_REVISION = 2


class StemmingAnalyzer:
    def __init__(self, language: str = ENGLISH) -> None:
        language = language_name(language)
        self._stemming = stemming_for(language)
        # Other languages' stemmers need the accents to tell an ending.
        self._normal = unaccented if language == ENGLISH else composed
        self._token_terms = lru_cache(maxsize=CACHED_WORDS)(self._read_token)
        # It changes whenever the terms could.
        self.name = f"{self._stemming.name}-unicode{unicodedata.unidata_version}-r{_REVISION}"

    def all_terms(self, text: str) -> list[str]:
        """The text's terms in order, with repeats."""
        found: list[str] = []
        if not text.isascii():
            text = self._normal(text)
            for run in _UNSPACED_RUN.findall(text):
                found += run
                found += (run[start : start + 2] for start in range(len(run) - 1))
            text = _UNSPACED_RUN.sub(" ", text)
        token_terms = self._token_terms
        for token in _TOKEN.findall(text):
            found += token_terms(token)
        return found

    def terms(self, text: str) -> list[str]:
        return sorted(set(self.all_terms(text)))

    def identifiers(self, text: str) -> list[Identifier]:
        tokens = map(self._stemming.without_clitics, _TOKEN.findall(_UNSPACED_RUN.sub(" ", self._normal(text))))
        return [_identifier(self._stemming.folded(token)) for token in tokens if self._token_terms(token)]

    def _read_token(self, token: str) -> tuple[str, ...]:
        token, stems = self._stemming.without_clitics(token), self._stemming.stems
        parts = [part for part in _PART_BREAK.split(token) if part]
        whole = _whole(self._stemming.folded(token))
        if parts == [token]:
            return (*stems(parts), WHOLE + whole) if _CODE_NUMBER.fullmatch(whole) else stems(parts)
        joined = ["".join(parts)] if whole.isalnum() else []
        pieces = _pieces(whole) | {part for part in parts if _CODE_NUMBER.fullmatch(part)}
        return (WHOLE + whole, *(PIECE + piece for piece in sorted(pieces - {whole})), *stems(parts + joined))


def _identifier(token: str) -> Identifier:
    whole = _whole(token)
    return Identifier(WHOLE + whole, PIECE + whole, bool(_PROSE.fullmatch(token)), whole.isalpha())


def _whole(token: str) -> str:
    return token.casefold().replace("\\", "/")


def _pieces(whole: str) -> set[str]:
    """Runs of a path's segments, a dotted name's members, and a version without its `v`."""
    segments = _PIECE_BREAK.split(whole)
    runs = {
        "/".join(segments[start : start + length])
        for start in range(len(segments))
        for length in range(1, _LONGEST_PATH_PIECE + 1)
    }
    runs |= {member for segment in segments for member in _MEMBER_BREAK.split(segment)}
    return runs | {run[1:] for run in runs if re.match(r"v\d+\.", run)}
