"""Stretches of the calendar. An impossible one raises ValueError or OverflowError."""

from calendar import monthrange
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from attrs import evolve, frozen

DAY = timedelta(days=1)
WEEK = 7 * DAY
_YEAR = 365 * DAY
# The longest wait for a 29 February.
_LEAP_YEARS = 8


@frozen
class Span:
    """Its end is left out. Times without a zone are those on the wall, so a day may last 23 or 25 hours."""

    start: datetime
    end: datetime
    # How soon it comes round again, if its words name no particular week or year.
    cycle: timedelta | None = None


def days(first: date, count: int = 1) -> Span:
    start = datetime.combine(first, time())
    return Span(start, start + count * DAY)


def hours(day: date, first: int, last: int) -> Span:
    start = days(day).start
    return Span(start + timedelta(hours=first), start + timedelta(hours=last))


def monday_of(day: date) -> date:
    return day - day.weekday() * DAY


def weekday_before(day: date, weekday: int) -> date:
    return day - ((day.weekday() - weekday - 1) % 7 + 1) * DAY


def months_later(day: date, count: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def months(year: int, month: int, count: int = 1) -> Span:
    first = date(year, month, 1)
    return days(first, (months_later(first, count) - first).days)


def back(day: date, unit: str, count: int) -> date:
    """The same day, so many days, weeks, months, quarters or years earlier."""
    if unit in ("day", "week"):
        return day - count * (DAY if unit == "day" else WEEK)
    return months_later(day, -count * {"month": 1, "quarter": 3, "year": 12}[unit])


def holding(day: date, unit: str) -> Span:
    """The calendar's week, month, quarter or year in which the day falls. A week starts on Monday."""
    if unit in ("day", "week"):
        return days(day) if unit == "day" else days(monday_of(day), 7)
    length = {"month": 1, "quarter": 3, "year": 12}[unit]
    return months(day.year, day.month - (day.month - 1) % length, length)


def latest(in_year: Callable[[int], Span], today: date, *, ended: bool = False) -> Span:
    """The latest of a yearly span that has begun, or that has ended."""
    for year in range(today.year, today.year - _LEAP_YEARS - 1, -1):
        with suppress(ValueError):
            span = in_year(year)
            if (span.end if ended else span.start).date() <= today:
                return span if ended else evolve(span, cycle=_YEAR)
    raise ValueError("no year has it")
