"""Dates as other programs and people write them in files."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from memport.domain.model import times
from memport.domain.model.errors import quoted

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMERIC = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4})\b,?(.*)", re.ASCII)
_DAY_FIRST = re.compile(
    r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?P<month>[a-z]{3})[a-z]*\.?,?[ -](?P<year>\d{4}),?(?P<time>.*)"
)
_MONTH_FIRST = re.compile(
    r"(?P<month>[a-z]{3})[a-z]*\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4}),?(?P<time>.*)"
)
_TWELVE_HOURS = re.compile(r"(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?([ap])m\b")
_EPOCH = re.compile(r"\d{9,13}(\.\d+)?", re.ASCII)
# As seconds this would be the year 5138, so a larger number is milliseconds.
_MILLISECONDS_FROM = 10**11


class AmbiguousDate(ValueError):
    pass


def read_date(value: object) -> str:
    """Reads a date in any form that files have. Raises ValueError with a phrase that can follow a field's name."""
    text = " ".join(str(value).lower().split())[:100]
    if _EPOCH.fullmatch(text):
        number = float(text)
        return times.from_nanoseconds(round(number * (1e3 if number >= _MILLISECONDS_FROM else 1e6)) * 1000)
    try:
        return times.parse(_year_first(_TWELVE_HOURS.sub(_on_24_hours, text)))
    except AmbiguousDate:
        raise
    except ValueError:
        return times.parse(_mail_date(text) or str(value))


def _on_24_hours(time: re.Match[str]) -> str:
    return f"{int(time[1]) % 12 + (12 if time[3] == 'p' else 0)}{time[2]}"


def _year_first(text: str) -> str:
    if numeric := _NUMERIC.fullmatch(text):
        first, second = int(numeric[1]), int(numeric[3])
        if first != second and max(first, second) <= 12:
            raise AmbiguousDate(f"{quoted(text)} could be day first or month first; write it as YYYY-MM-DD")
        return f"{numeric[4]}-{min(first, second)}-{max(first, second)}{numeric[5]}"
    if (named := _DAY_FIRST.fullmatch(text) or _MONTH_FIRST.fullmatch(text)) and named["month"] in _MONTHS:
        return f"{named['year']}-{_MONTHS.index(named['month']) + 1}-{named['day']}{named['time']}"
    return text


def _mail_date(text: str) -> str | None:
    try:
        moment: datetime = parsedate_to_datetime(text)
    except (ValueError, OverflowError, IndexError):
        return None
    # That parser skips what it does not know, so it is trusted only with a weekday in front.
    return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat() if re.match(r"[a-z]{3}, ", text) else None
