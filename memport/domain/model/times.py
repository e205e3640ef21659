"""Timestamps are fixed-width UTC strings with nanoseconds, so text order is time order on every engine."""

import re
from datetime import UTC, datetime, timedelta

from memport.domain.model.errors import quoted

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_WRITTEN = re.compile(
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)"
    r"(?:(?:T|\s+)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?)?"
    r"\s*(?:Z|UTC|GMT|(?P<sign>[+-])(?P<zone_hours>[01]\d|2[0-3]):?(?P<zone_minutes>[0-5]\d)?)?",
    re.IGNORECASE | re.ASCII,
)


def from_nanoseconds(nanoseconds: int) -> str:
    seconds, fraction = divmod(nanoseconds, 10**9)
    moment = (_EPOCH + timedelta(seconds=seconds)).replace(tzinfo=None)
    return f"{moment.isoformat()}.{fraction:09}Z"


def to_nanoseconds(timestamp: str) -> int:
    moment = datetime.fromisoformat(timestamp[:19] + "Z")
    return (moment - _EPOCH) // timedelta(seconds=1) * 10**9 + int(timestamp[20:29])


def later(timestamp: str, seconds: float = 0, *, nanoseconds: int = 0) -> str:
    return from_nanoseconds(to_nanoseconds(timestamp) + round(seconds * 10**9) + nanoseconds)


def seconds_between(since: str, until: str) -> float:
    return (to_nanoseconds(until) - to_nanoseconds(since)) / 10**9


def parse(text: str, *, end_of_day: bool = False) -> str:
    """Read a year-first date, with or without a time. No offset means UTC. Raises ValueError."""
    problem = ValueError(f"must be a date such as 2026-12-14 or 2026-12-14T09:30:00Z, not {quoted(text)}")
    written = _WRITTEN.fullmatch(text.strip())
    if written is None:
        raise problem
    part = {name: int(digits or 0) for name, digits in written.groupdict().items() if name != "sign"}
    fraction = (written["fraction"] or "").ljust(9, "0")[:9]
    if end_of_day and written["hour"] is None:
        part, fraction = part | {"hour": 23, "minute": 59, "second": 59}, "9" * 9
    offset = timedelta(hours=part["zone_hours"], minutes=part["zone_minutes"])
    try:
        local = datetime(
            part["year"], part["month"], part["day"], part["hour"], part["minute"], part["second"], tzinfo=UTC
        )
        moment = local + offset if written["sign"] == "-" else local - offset
    except (ValueError, OverflowError):
        raise problem from None
    return f"{moment.replace(tzinfo=None).isoformat()}.{fraction}Z"


def display(timestamp: str) -> str:
    """The wire form, as mem-port writes it: no trailing zeros, but `.000` for a whole second."""
    return f"{timestamp[:20]}{timestamp[20:29].rstrip('0') or '000'}Z"


def in_file_name(timestamp: str) -> str:
    return re.sub("[-:.]", "", timestamp)
