"""Finds the question in a long query. A model reads only a text's start, and many words drown the few that ask."""

import re

from attrs import frozen

# A query up to this long is taken as one question.
_LONG_CHARS = 400
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_ASKS = re.compile(r"[?？؟]\W{0,5}$")
# Such as "Why?" or "Thanks!", which say nothing without the sentence before.
_SHORT_CHARS = 12


@frozen
class Reading:
    """A text to search for, and how its results count against those of the query's other readings."""

    text: str
    weight: float


def readings(text: str) -> list[Reading]:
    """The likeliest first. A long text is read whole too, since it may be a pasted error or paragraph."""
    sentences = [own for sentence in _SENTENCE_BREAK.split(text) if (own := sentence.strip())]
    if len(text) <= _LONG_CHARS or not sentences:
        return [Reading(text, 1)]
    last = _sentence(sentences, len(sentences) - 1)
    asking = [place for place, sentence in enumerate(sentences) if _ASKS.search(sentence[-6:])]
    if not asking:
        return [Reading(text, 1), Reading(last, 0.9)]
    question = _sentence(sentences, asking[-1])
    return [Reading(question, 1), Reading(text, 0.4), *([] if last == question else [Reading(last, 0.4)])]


def _sentence(sentences: list[str], place: int) -> str:
    first = max(0, place - 1) if len(sentences[place]) < _SHORT_CHARS else place
    return " ".join(sentences[first : place + 1])[-_LONG_CHARS // 2 :]
