"""Dates as other programs and people write them in files."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache

from attrs import frozen

from memport.adapters.formats.folding import fold
from memport.domain.model import times
from memport.domain.model.errors import quoted

# English, Portuguese, Spanish, French, German, Italian, Dutch, Polish, Russian and Swedish.
_LOCALES = ("en", "pt", "es", "es_UY", "fr", "de", "de_AT", "it", "nl", "pl", "ru", "sv")
_DAY = r"\d\d?(?:st|nd|rd|th|er|o|°|:?[ae]|-?го)?"
_GAP = r"[-/., ]{1,3}(?:(?:of|del?) )?"
_NUMERIC = re.compile(r"(\d\d?)([-/.])(\d\d?)[-/.](\d+)")
_TWELVE_HOURS = re.compile(r"(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?([ap])m\b")
_EPOCH = re.compile(r"\d{9,13}(\.\d+)?", re.ASCII)
# As seconds this would be the year 5138, so a larger number is milliseconds.
_MILLISECONDS_FROM = 10**11


@cache
def _months() -> dict[str, int]:
    """Numbers by folded name. The names are loaded for the first date that is not ISO, so most processes never do."""
    from babel import Locale

    # As German is typed without umlauts, and as Windows shortens it.
    names = {"maerz": 3, "mrz": 3}
    for locale in map(Locale.parse, _LOCALES):
        for forms in locale.months.values():
            for number, name in (*forms["wide"].items(), *forms["abbreviated"].items()):
                names[fold(name).rstrip(".")] = number
    # A name may be cut to three letters or more. Only French "jui" could then be two months.
    return {name[:end]: names[name] for name in names for end in range(3, len(name) + 1) if name[:end] != "jui"}


@cache
def written_date() -> re.Pattern[str]:
    """Any way to write a day or a month, in folded text."""
    month = rf"(?=[^\W\d]{{3,12}}[-/., ]{{1,3}}(?:del? )?\d)(?:{'|'.join(_months())})\b"
    return re.compile(
        r"(?<![^\W_])(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)"
        rf"|\d{{4}}{_GAP}{month}{_GAP}{_DAY}|{_DAY}{_GAP}{month}(?:{_GAP}\d{{4}}|-\d\d)"
        rf"|{month}(?:{_GAP}{_DAY})?{_GAP}\d{{4}}|(?:19|20)\d\d(?:[01]\d[0-3]\d|-[01]\d(?!-)))(?!\d)"
    )


class AmbiguousDate(ValueError):
    pass


@frozen
class WrittenDate:
    """A date found in a text, folded."""

    text: str

    @property
    def separator(self) -> str | None:
        """What stands between its numbers, if it starts with a day and a month in digits."""
        numeric = _NUMERIC.fullmatch(self.text)
        return numeric[2] if numeric else None

    @property
    def shows_day_first(self) -> bool | None:
        """Whether the day comes first, if a number over 12 shows it."""
        numeric = _NUMERIC.fullmatch(self.text)
        return int(numeric[1]) > 12 if numeric and (int(numeric[1]) > 12) != (int(numeric[3]) > 12) else None

    @property
    def is_ambiguous(self) -> bool:
        numeric = _NUMERIC.fullmatch(self.text)
        return bool(numeric and int(numeric[1]) != int(numeric[3]) and max(int(numeric[1]), int(numeric[3])) <= 12)

    @property
    def is_partial(self) -> bool:
        """Whether it lacks the day or the century."""
        digits = re.findall(r"\d+", self.text)
        parts = len(digits) + (self._named_month is not None)
        return len(digits[0]) != 8 and (parts < 3 or all(len(number) < 4 for number in digits))

    @property
    def _named_month(self) -> int | None:
        return next(filter(None, map(_months().get, re.findall(r"[^\W\d]{3,}", self.text))), None)

    def year_first(self, day_first: bool | None = None) -> str:
        """The date as year-month-day. `day_first` is needed only if it is ambiguous."""
        digits = re.findall(r"\d+", self.text)
        if len(digits[0]) == 8:
            return f"{self.text[:4]}-{self.text[4:6]}-{self.text[6:]}"
        year = digits.pop(0 if len(digits[0]) == 4 else -1)
        if self.is_ambiguous and day_first is None:
            raise AmbiguousDate(f"{quoted(self.text)} could be day first or month first; write it as YYYY-MM-DD")
        if day_first if self.is_ambiguous else self.shows_day_first:
            digits.reverse()
        if self._named_month:
            digits.insert(0, str(self._named_month))
        month, day = [*digits, "1"][:2]
        return f"{year if len(year) == 4 else f'20{year}'}-{month}-{day}"


def find_date(text: str) -> WrittenDate | None:
    """The first date in the text that the calendar has."""
    for found in written_date().finditer(" ".join(fold(text).split())):
        with suppress(ValueError):
            times.parse(WrittenDate(found[0]).year_first(day_first=True))
            return WrittenDate(found[0])
    return None


def read_date(value: object, day_first: bool | None = None) -> str:
    """Reads a date in any form that files have. Raises ValueError with a phrase that can follow a field's name."""
    with suppress(ValueError):
        return times.parse(str(value))
    text = fold(" ".join(str(value).split())[:100])
    if _EPOCH.fullmatch(text):
        number = float(text)
        return times.from_nanoseconds(round(number * (1e3 if number >= _MILLISECONDS_FROM else 1e6)) * 1000)
    if (found := written_date().match(text)) and not WrittenDate(found[0]).is_partial:
        day = WrittenDate(found[0]).year_first(day_first)
        with suppress(ValueError):
            return times.parse(day + _TWELVE_HOURS.sub(_on_24_hours, text[found.end() :].removeprefix(",")))
    return times.parse(_mail_date(text) or str(value))


def _on_24_hours(time: re.Match[str]) -> str:
    return f"{int(time[1]) % 12 + (12 if time[3] == 'p' else 0)}{time[2]}"


def _mail_date(text: str) -> str | None:
    try:
        moment: datetime = parsedate_to_datetime(text)
    except (ValueError, OverflowError, IndexError):
        return None
    # That parser skips what it does not know, so it is trusted only with a weekday in front.
    return moment.replace(tzinfo=moment.tzinfo or UTC).isoformat() if re.match(r"[a-z]{3}, ", text) else None
