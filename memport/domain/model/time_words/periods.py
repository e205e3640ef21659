"""Reads time words, such as "last Tuesday" or "between March and May", as periods in the user's time zone."""

import re
import string
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta, tzinfo

from attrs import field, frozen

from memport.domain.model.time_words import spans, time_context, time_phrases
from memport.domain.model.time_words.spans import DAY, Span
from memport.domain.model.time_words.time_phrases import Phrase

# The `since` of a period that has only an end.
BEGINNING = "0001-01-01T00:00:00.000000000Z"

# Unlike `str.lower`, it keeps every character in its place.
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_LEAD = re.compile(
    r"\b(?:(?:the\s+)?(?P<unit>day|week|month)\s+(?=before|after))?"
    r"(?P<word>in|on|during|throughout|since|before|after|until|till|between|from)\s+$"
)
_LEAD_CHARS = 30
_RELATIVE = re.compile(r"\b(?:ago|last|past|this|today|tonight|yesterday)\b", re.IGNORECASE)
_JOINS = {"between": ("and",), "from": ("to", "until", "till", "through")}
_OPEN_ENDED = ("since", "before", "after", "until", "till")
_LONGEST_ARGUMENT = 200


@frozen
class Period:
    """Both bounds are timestamps, and both are included."""

    since: str
    until: str
    # As written in the text.
    words: str
    # The period for people, such as "2026-12-22 (Europe/Paris)".
    reading: str = field(default="", eq=False)

    @property
    def is_relative(self) -> bool:
        """Whether the words count back from today, and name no date."""
        return _RELATIVE.search(self.words) is not None

    @property
    def note(self) -> str:
        return f'"{" ".join(self.words.split())}" was read as {self.reading}.'


def find(text: str, now: str, zone: tzinfo) -> Period | None:
    """The period that a query names. Of several it is the last, since a question follows its preamble."""
    if not time_phrases.may_hold_any(text):
        return None
    return next(reversed(list(_periods(text, _local(now, zone), in_sentence=True))), None)


def read(text: str, now: str, zone: tzinfo) -> Period | None:
    """The period of a text that is nothing but time words, so that "March" or "Tuesday" is enough."""
    words = " ".join(text.split())
    if words.lower() == "now":
        return Period(now, now, words, f"{_local(now, zone):%Y-%m-%d %H:%M} ({zone})")
    if len(words) > _LONGEST_ARGUMENT:
        return None
    return next((one for one in _periods(words, _local(now, zone), in_sentence=False) if one.words == words), None)


def _local(timestamp: str, zone: tzinfo) -> datetime:
    return datetime.fromisoformat(timestamp[:19] + "Z").astimezone(zone)


def _periods(text: str, now: datetime, *, in_sentence: bool) -> Iterator[Period]:
    lowered = text.translate(_LOWER)
    waiting = list(time_phrases.phrases(lowered))[::-1]
    while waiting:
        phrase = waiting.pop()
        start, end = phrase.match.span()
        lead = _LEAD.search(lowered, max(start - _LEAD_CHARS, 0), start)
        word = lead["word"] if lead else ""
        is_range = bool(waiting) and lowered[end : waiting[-1].match.start()].strip() in _JOINS.get(word, ())
        other = waiting.pop() if is_range else None
        is_cued = not phrase.cues or is_range or word in (*phrase.cues, *_OPEN_ENDED)
        own = [phrase, other] if other else [phrase]
        if in_sentence and not (is_cued and all(time_context.names_a_time(one, text, now) for one in own)):
            continue
        words = text[lead.start() if lead else start : own[-1].match.end()]
        # There is no such day, or it is outside the calendar.
        with suppress(ValueError, OverflowError):
            if other:
                yield _period(*_range(phrase, other, now), words, now)
            else:
                yield _period(*_bounds(phrase.span(now), word, lead["unit"] if lead else None, now), words, now)


def _range(first: Phrase, last: Phrase, now: datetime) -> tuple[datetime, datetime]:
    """An end that names no year or week takes it from the other."""

    def as_of(day: datetime) -> datetime:
        return datetime.combine(day.date(), time(12), now.tzinfo)

    start, end = first.span(now), last.span(now)
    if end.cycle:
        end = last.span(as_of(start.start + end.cycle - (DAY if end.cycle > spans.WEEK else timedelta())))
    elif start.cycle:
        start = first.span(as_of(end.end - DAY))
    return start.start, end.end


def _bounds(span: Span, word: str, unit: str | None, now: datetime) -> tuple[datetime | None, datetime]:
    """What the word before a span makes of it."""
    if unit:
        length = {"day": 1, "week": 7, "month": 31}[unit] * DAY
        return (span.start - length, span.start) if word == "before" else (span.end, span.end + length)
    if word in ("since", "after"):
        return span.start if word == "since" else span.end, spans.days(now.date()).end
    if word in _OPEN_ENDED:
        return None, span.start if word == "before" else span.end
    return span.start, span.end


def _period(start: datetime | None, end: datetime, words: str, now: datetime) -> Period:
    def in_utc(moment: datetime) -> datetime:
        return (moment if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)).astimezone(UTC).replace(tzinfo=None)

    since = f"{in_utc(start).isoformat()}.000000000Z" if start else BEGINNING
    until = f"{(in_utc(end) - timedelta(seconds=1)).isoformat()}.999999999Z"
    if since > until:
        raise ValueError("it ends before it starts")
    return Period(since, until, words, _reading(start, end, now.tzinfo))


def _reading(start: datetime | None, end: datetime, zone: tzinfo | None) -> str:
    bounds = [start, end] if start else [end]
    if all(moment.time() == time() for moment in bounds):
        shown = [str(moment.date()) for moment in (*bounds[:-1], end - DAY)]
        zone = bounds[0].tzinfo or zone
    else:
        shown = [f"{moment.astimezone(zone) if moment.tzinfo else moment:%Y-%m-%d %H:%M}" for moment in bounds]
    return f"{'' if start else 'up to '}{' to '.join(dict.fromkeys(shown))} ({zone})"
