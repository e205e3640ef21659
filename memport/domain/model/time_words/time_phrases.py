"""The English phrases that name a stretch of time, each with how to place it in the calendar."""

import re
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from functools import cache, partial

from attrs import evolve, frozen

from memport.domain.model.time_words import spans
from memport.domain.model.time_words.spans import DAY, WEEK, Span

Match = re.Match[str]
# Takes the match, and the present in the user's zone.
Placing = Callable[[Match, datetime], Span]


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + place * step for place, word in enumerate(words.split())}


_MONTHS = _numbered("january february march april may june july august september october november december", 1)
_MONTHS |= {name[:3]: number for name, number in _MONTHS.items()} | {"sept": 9}
_WEEKDAYS = _numbered("monday tuesday wednesday thursday friday saturday sunday", 0)
# The month in which each starts, north of the equator.
_SEASONS = _numbered("spring summer autumn winter", 3, 3) | {"fall": 9}
_HOURS = {"morning": (0, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 30)}
_ONES = _numbered("one two three four five six seven eight nine", 1)
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_TEENS = _numbered("ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 10)
_NUMBERS = _ONES | _TENS | _TEENS | {"a": 1, "an": 1}
_VAGUE = {"couple": (2, 3), "few": (2, 5), "several": (3, 7)}
_WEEKS = _numbered("first second third fourth", 0)
# Each part's first day of a month, its last, and the first and last of its months in a year.
_EARLY, _MID, _LATE = (1, 10, 1, 4), (11, 20, 5, 8), (21, 31, 9, 12)
_PARTS = {"early": _EARLY, "beginning": _EARLY, "start": _EARLY, "mid": _MID, "middle": _MID}
_PARTS |= {"late": _LATE, "end": _LATE}

_NUMBER = rf"(?:[0-9]{{1,4}}|(?:{'|'.join(_TENS)})(?:-| )(?:{'|'.join(_ONES)})|{'|'.join(_NUMBERS)})"
_YEAR = "(?:19|20)[0-9][0-9]"
_PIECES = {
    "COUNT": rf"(?P<count>(?:a )?(?:couple(?: of)?|few)|several|{_NUMBER}(?:(?: or | to |-){_NUMBER})?)",
    "UNIT": "(?P<unit>minute|hour|day|week|month|year)s?",
    "MONTH": f"(?P<month>{'|'.join(_MONTHS)})",
    "WEEKDAY": f"(?P<weekday>{'|'.join(_WEEKDAYS)})",
    "SEASON": f"(?P<season>{'|'.join(_SEASONS)})",
    "HOURS": f"(?P<hours>{'|'.join(_HOURS)})",
    "DATE": "(?P<day>[0-9]{1,2})(?:st|nd|rd|th)?",
    "OFYEAR": f"(?:,? (?:of |in )?(?P<year>{_YEAR}|(?:last|this) year))",
    "PART": "(?:the )?(?P<part>early|mid|late|(?:beginning|start|middle|end)(?= of))(?: of | in | |-)",
    "YEAR": f"(?P<year>{_YEAR})",
}
# No phrase is part of a path, a name in code, a version or a longer number.
_OPENS = r"\b(?<![\w/\\.:=@#$`~+-])(?<![0-9],)"
_CLOSES = r"(?![\w/\\=@(`%+-]|[.:]\w|,[0-9]{3}\b)"

_UNITS = [unit + ending for unit in ("minute", "hour", "day", "week", "month", "year") for ending in ("", "s")]
_OTHERS = ("today", "tonight", "yesterday", "weekend", "quarter")
# Every phrase holds one of these.
_KEYS = frozenset(
    word.encode()
    for words in (_UNITS, _OTHERS, _MONTHS, _WEEKDAYS, _SEASONS, _HOURS, range(1900, 2100))
    for word in map(str, words)
)
_PLAIN = bytes(ord(letter.lower() if letter.isascii() and letter.isalnum() else " ") for letter in map(chr, range(256)))
# How far a phrase can extend from the nearest of those.
_REACH = 40

_RULES: list[tuple[str, Placing, tuple[str, ...]]] = []


@frozen
class Phrase:
    match: Match
    _placing: Placing
    # In a sentence it names a time only after one of these, or after a word such as "since". Empty: anywhere.
    cues: tuple[str, ...]

    def span(self, now: datetime) -> Span:
        """Raises ValueError or OverflowError if there is no such time."""
        return self._placing(self.match, now)


def may_hold_any(text: str) -> bool:
    """A quick test that most texts fail."""
    return not _KEYS.isdisjoint(_plain(text).split())


def _plain(text: str) -> bytes:
    return text.encode("ascii", "replace").translate(_PLAIN)


def _around_keys(text: str) -> list[list[int]]:
    """The start and end of each stretch of the text in which a phrase could be. None cuts a word."""
    plain, stretches = _plain(text) + b" ", list[list[int]]()
    for word in re.finditer(rb"\w+", plain):
        if word[0] in _KEYS:
            start, end = max(word.start() - _REACH, 0), plain.index(b" ", min(word.end() + _REACH, len(text)))
            if stretches and start <= stretches[-1][1]:
                stretches[-1][1] = end
            else:
                stretches.append([start, end])
    return stretches


def phrases(lowered: str) -> Iterator[Phrase]:
    """Those of a text in lower case, in order. Of two that overlap, the earlier or else the longer counts."""
    found = [
        Phrase(match, placing, cues)
        for stretch in _around_keys(lowered)
        for rule, placing, cues in _compiled()
        for match in rule.finditer(lowered, *stretch)
    ]
    end = 0
    for phrase in sorted(found, key=lambda one: (one.match.start(), -one.match.end())):
        if phrase.match.start() >= end:
            end = phrase.match.end()
            yield phrase


@cache
def _compiled() -> list[tuple[re.Pattern[str], Placing, tuple[str, ...]]]:
    # No repetition is unbounded, which keeps the time linear.
    def spelled(pattern: str) -> str:
        return re.sub("[A-Z]{4,}", lambda name: _PIECES[name[0]], pattern).replace(" ", r"\s{1,4}")

    return [(re.compile(f"{_OPENS}(?:{spelled(rule)}){_CLOSES}"), placing, cues) for rule, placing, cues in _RULES]


def _rule(*patterns: str, cues: str = "") -> Callable[[Placing], Placing]:
    def register(placing: Placing) -> Placing:
        _RULES.extend((pattern, placing, tuple(cues.split())) for pattern in patterns)
        return placing

    return register


def _counts(match: Match) -> tuple[int, int]:
    """The fewest and the most that the count can mean."""
    words = re.findall(r"\w+", match.groupdict().get("count") or "one")
    if vague := _VAGUE.keys() & words:
        return _VAGUE[vague.pop()]
    counts: list[int] = []
    for previous, word in zip(["", *words], words, strict=False):
        if previous in _TENS and word in _ONES:
            counts[-1] += _ONES[word]
        elif word not in ("or", "to"):
            counts.append(_NUMBERS.get(word) or int(word))
    return min(counts), max(counts)


def _in_its_year(match: Match, now: datetime, in_year: Callable[[int], Span]) -> Span:
    year, which = match.groupdict().get("year"), match.groupdict().get("which")
    if year:
        return in_year(int(year) if year.isdigit() else now.year - year.startswith("last"))
    if which == "this":
        # A winter that began last year may still go on.
        begun = spans.latest(in_year, now.date())
        return evolve(begun, cycle=None) if begun.end.date() > now.date() else in_year(now.year)
    return spans.latest(in_year, now.date(), ended=bool(which))


def _day_or_hours(match: Match, day: date) -> Span:
    return spans.hours(day, *_HOURS[match["hours"]]) if match.groupdict().get("hours") else spans.days(day)


@_rule("today", "this (?P<hours>morning|afternoon|evening)", "to(?P<hours>night)")
def _today(match: Match, now: datetime) -> Span:
    return _day_or_hours(match, now.date())


@_rule("(?P<before>(?:the )?day before )?yesterday(?: HOURS)?", "(?P<before>)last (?P<hours>night)")
def _yesterday(match: Match, now: datetime) -> Span:
    return _day_or_hours(match, now.date() - (2 if match["before"] else 1) * DAY)


@_rule("WEEKDAY(?: HOURS)?", cues="on")
def _weekday(match: Match, now: datetime) -> Span:
    return evolve(_last_weekday(match, now), cycle=WEEK)


@_rule("(?:last|this past) WEEKDAY(?: HOURS)?")
def _last_weekday(match: Match, now: datetime) -> Span:
    return _day_or_hours(match, spans.weekday_before(now.date(), _WEEKDAYS[match["weekday"]]))


@_rule("(?P<which>this) WEEKDAY(?: HOURS)?", "WEEKDAY (?:of )?(?P<which>last|this) week")
@_rule("(?P<which>last|this) week,? on WEEKDAY(?: HOURS)?")
def _weekday_of_a_week(match: Match, now: datetime) -> Span:
    monday = spans.monday_of(now.date()) - (match["which"] == "last") * WEEK
    return _day_or_hours(match, monday + _WEEKDAYS[match["weekday"]] * DAY)


@_rule("COUNT UNIT ago")
def _ago(match: Match, now: datetime) -> Span:
    (fewest, most), unit = _counts(match), match["unit"]
    if unit in ("minute", "hour"):
        step, moment = timedelta(**{f"{unit}s": 1}), now.astimezone(UTC)
        return Span(moment - (most + 0.5) * step, moment - (fewest - 0.5) * step)
    first, last = (spans.back(now.date(), unit, count) for count in (most, fewest))
    if unit == "week":
        # People round to the nearest week, whichever day the calendar's starts on.
        return spans.days(first - 3 * DAY, (last - first).days + 7)
    return Span(spans.holding(first, unit).start, spans.holding(last, unit).end)


@_rule("(?:the )?(?:last|past) COUNT UNIT", "(?:the last|(?:the |this )?past) (?P<unit>hour|week|month|year)")
def _lately(match: Match, now: datetime) -> Span:
    count, unit = _counts(match)[1], match["unit"]
    if unit in ("minute", "hour"):
        moment = now.astimezone(UTC)
        return Span(moment - timedelta(**{f"{unit}s": count}), moment + timedelta(seconds=1))
    return Span(spans.days(spans.back(now.date(), unit, count)).start, spans.days(now.date()).end)


@_rule("(?P<which>last|this) (?P<unit>week|month|quarter|year)")
@_rule("the (?P<unit>week|month|year) (?P<which>before) last(?! (?:\\w{3,6}day|week|month|year))")
def _calendar_unit(match: Match, now: datetime) -> Span:
    count = ("this", "last", "before").index(match["which"])
    return spans.holding(spans.back(now.date(), match["unit"], count), match["unit"])


@_rule("(?P<which>last|this|(?:this |the )?past|over the) weekend")
def _weekend(match: Match, now: datetime) -> Span:
    is_this = match["which"] == "this" or (match["which"].startswith("over") and now.weekday() >= 5)
    return spans.days(spans.monday_of(now.date()) + (5 if is_this else -2) * DAY, 2)


@_rule("MONTH", cues="in during throughout")
@_rule("MONTH\\.?OFYEAR", "(?P<which>last|this past|this) MONTH(?! [0-9])")
def _month(match: Match, now: datetime) -> Span:
    return _in_its_year(match, now, partial(spans.months, month=_MONTHS[match["month"]]))


@_rule("PART(?:(?P<which>last|this) )?MONTH(?:OFYEAR)?")
@_rule("(?:the )?(?P<week>first|second|third|fourth|last) week (?:of|in) MONTH(?:OFYEAR)?")
def _part_of_a_month(match: Match, now: datetime) -> Span:
    def in_year(year: int) -> Span:
        month = spans.months(year, _MONTHS[match["month"]])
        if week := match.groupdict().get("week"):
            start = month.end - WEEK if week == "last" else month.start + _WEEKS[week] * WEEK
            return Span(start, start + WEEK)
        return _part(month, match["part"])

    return _in_its_year(match, now, in_year)


@_rule("PART(?P<which>last|this) (?P<unit>month)")
def _part_of_a_recent_month(match: Match, now: datetime) -> Span:
    return _part(_calendar_unit(match, now), match["part"])


def _part(month: Span, name: str) -> Span:
    first, last = _PARTS[name][:2]
    return Span(month.start + (first - 1) * DAY, min(month.start + last * DAY, month.end))


@_rule("YEAR", cues="in during throughout")
@_rule("PART(?P<year>(?:19|20)[0-9][0-9]|(?:last|this) year)", "q(?P<quarter>[1-4])OFYEAR")
def _year(match: Match, now: datetime) -> Span:
    first, last = _PARTS[match["part"]][2:] if "part" in match.groupdict() else (1, 12)
    if quarter := int(match.groupdict().get("quarter", 0)):
        first, last = 3 * quarter - 2, 3 * quarter
    return _in_its_year(match, now, partial(spans.months, month=first, count=last - first + 1))


@_rule("(?:the )?SEASON(?:OFYEAR)", "(?P<which>last|this past|this) SEASON")
def _season(match: Match, now: datetime) -> Span:
    return _in_its_year(match, now, partial(spans.months, month=_SEASONS[match["season"]], count=3))


@_rule("(?:WEEKDAY,? )?(?:the )?DATE (?:of )?MONTH(?:OFYEAR)?", "(?:WEEKDAY,? )?MONTH\\.? (?:the )?DATE(?:OFYEAR)?")
def _date(match: Match, now: datetime) -> Span:
    return _in_its_year(match, now, lambda year: spans.days(date(year, _MONTHS[match["month"]], int(match["day"]))))


@_rule("(?:between|from) (?P<first>[0-9]{1,2})(?:st|nd|rd|th)? (?:and|to) DATE MONTH(?:OFYEAR)?")
@_rule("(?P<first>[0-9]{1,2})[-–]DATE MONTH(?:OFYEAR)?", "MONTH (?P<first>[0-9]{1,2})[-–]DATE(?:OFYEAR)?")
def _dates(match: Match, now: datetime) -> Span:
    def in_year(year: int) -> Span:
        first, last = (date(year, _MONTHS[match["month"]], int(match[name])) for name in ("first", "day"))
        return spans.days(first, (last - first).days + 1)

    return _in_its_year(match, now, in_year)


@_rule("YEAR-(?P<number>[0-9][0-9])-(?P<day>[0-9][0-9])")
def _iso_date(match: Match, now: datetime) -> Span:
    # In UTC, as it is in every argument.
    start = datetime(int(match["year"]), int(match["number"]), int(match["day"]), tzinfo=UTC)
    return Span(start, start + DAY)
