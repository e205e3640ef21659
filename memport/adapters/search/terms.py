"""Turns text into the terms that word search matches.

A plain word becomes its stem. An identifier, such as `ERR_4021`, `v2.18.3`, a path or a camelCase name,
also gives `=whole` for itself, `~piece` for each of its longer pieces, and the stems of its parts.
"""

import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

from memport.adapters.search.english import BASE_FORMS, STOP_WORDS
from memport.ports.index import Identifier

WHOLE = "="
PIECE = "~"

# Han, kana, Hangul, Thai, Lao, Myanmar and Khmer: words there are not, or not reliably, set off by spaces.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\U00020000-\U0003134f"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
# Indic vowel signs are part of a word, though `\w` leaves them out.
_LETTER = r"[\w\u0900-\u0963\u0966-\u0dff]"
_TOKEN = re.compile(rf"{_LETTER}{{1,200}}(?:(?:[-./\\@:']|::){_LETTER}{{1,200}}){{0,30}}")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_UNDECOMPOSED = str.maketrans("øØłŁđĐı’‐‑", "oOlLdDi'--")
_PART_BREAK = re.compile(r"[-./\\@:_']+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=\D)|(?<=\D)(?=\d)")
_PIECE_BREAK = re.compile(r"[/\\@:]+")
_MEMBER_BREAK = re.compile(r"(?<=\D)\.|\.(?=\D)")
_CONTRACTION = re.compile(r"'(?:s|t|d|m|re|ve|ll)$", re.IGNORECASE)
_CODE_NUMBER = re.compile(r"(?!(?:19|20)\d\d$)\d{3,}")
_PROSE = re.compile(r"[A-Z]+|[A-Za-z][^\W\d_A-Z]*(?:[A-Z][a-z]*)?|[^\W\d_]+[-/'][^\W\d_]+|\d+[a-z]{0,3}|(?:\w\.)+[a-z]")
_LONGEST_PATH_PIECE = 4

_thread = threading.local()


def terms(text: str) -> list[str]:
    """The text's terms in order, with repeats."""
    found: list[str] = []
    if not text.isascii():
        text = _unaccented(text)
        for run in _UNSPACED_RUN.findall(text):
            found += run
            found += (run[start : start + 2] for start in range(len(run) - 1))
        text = _UNSPACED_RUN.sub(" ", text)
    for token in _TOKEN.findall(text):
        found += _token_terms(token)
    return found


class EnglishAnalyzer:
    def terms(self, text: str) -> list[str]:
        return sorted(set(terms(text)))

    def identifiers(self, text: str) -> list[Identifier]:
        tokens = [_CONTRACTION.sub("", token) for token in _TOKEN.findall(_UNSPACED_RUN.sub(" ", _unaccented(text)))]
        return [
            Identifier(
                WHOLE + _whole(token), PIECE + _whole(token), bool(_PROSE.fullmatch(token)), _whole(token).isalpha()
            )
            for token in tokens
            if _token_terms(token)
        ]


def _unaccented(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text).translate(_UNDECOMPOSED)
    return unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))


def _whole(token: str) -> str:
    return token.casefold().replace("\\", "/")


@lru_cache(maxsize=50_000)
def _token_terms(token: str) -> tuple[str, ...]:
    token = _CONTRACTION.sub("", token)
    parts = [part.casefold() for part in _PART_BREAK.split(token) if part]
    whole = _whole(token)
    if parts == [whole]:
        return (*_stems(parts), WHOLE + whole) if _CODE_NUMBER.fullmatch(whole) else _stems(parts)
    joined = ["".join(parts)] if whole.isalnum() else []
    pieces = _pieces(whole) | {part for part in parts if _CODE_NUMBER.fullmatch(part)}
    return (WHOLE + whole, *(PIECE + piece for piece in sorted(pieces - {whole})), *_stems(parts + joined))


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


def _stems(words: list[str]) -> tuple[str, ...]:
    # A stemmer keeps state, so each thread has its own.
    if not hasattr(_thread, "stemmer"):
        _thread.stemmer = Stemmer.Stemmer("english", 0)
    return tuple(_thread.stemmer.stemWords([BASE_FORMS.get(word, word) for word in words if word not in STOP_WORDS]))
