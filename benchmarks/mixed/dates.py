"""Dates relative to the day of the run. The arithmetic is our own, so that it checks the daemon's.

A `when` is one of {"days_ago": 9}, {"weekday": "Tuesday"} (the latest before today), {"last_week": "Wednesday"} and
{"months_ago": 4, "day": 19}. A question leaves out "day" to ask about the whole month.
"""

import calendar
from datetime import date, timedelta

WEEKDAYS = list(calendar.day_name)


def day(when, today):
    if "days_ago" in when:
        return today - timedelta(when["days_ago"])
    if "weekday" in when:
        return today - timedelta((today.weekday() - WEEKDAYS.index(when["weekday"])) % 7 or 7)
    if "last_week" in when:
        return today - timedelta(today.weekday() + 7 - WEEKDAYS.index(when["last_week"]))
    year, month = divmod(today.year * 12 + today.month - 1 - when["months_ago"], 12)
    return date(year, month + 1, when.get("day", 1))


def covers(when, other, today):
    """Whether the period that a question asks about holds the other date. Weeks start on Monday."""
    asked = day(when, today)
    if "last_week" in when:
        return asked.isocalendar()[:2] == other.isocalendar()[:2]
    if "months_ago" in when and "day" not in when:
        return asked == other.replace(day=1)
    return asked == other


def worded(query, when, today):
    """The query with {when} and {year} filled in. Words such as "yesterday" hold on any day and are written out."""
    asked = day(when, today)
    if "weekday" in when:
        words = f"last {when['weekday']}"
    else:
        words = f"{asked.day} {asked:%B %Y}" if "day" in when else f"{asked:%B}"
    return query.format(when=words, year=asked.year)
