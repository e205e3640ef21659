"""Dates the ADRs of a tree. Where 01/06/2020 could be either, the other files show whether the day comes first."""

from collections import defaultdict
from contextlib import suppress

from attrs import evolve

from memport.adapters.formats.dates import AmbiguousDate, WrittenDate, find_date, read_date
from memport.adapters.importers.adr.reader import AdrFile
from memport.domain.model import times
from memport.domain.model.errors import quoted

# Whether the day comes first in the dates that show it, by folder and separator. None stands for any.
_Orders = dict[tuple[object, str | None], set[bool]]


def add_dates(files: list[AdrFile], *, is_lone_file: bool) -> None:
    orders: _Orders = defaultdict(set)
    for one in files:
        for _, text in (*one.dates, *one.other_dates):
            if (date := find_date(text)) and date.shows_day_first is not None:
                for key in _nearest_first(one, date):
                    orders[key].add(date.shows_day_first)
    for one in files:
        decided_at = _date(one, orders, is_lone_file)
        one.adr = evolve(one.adr, decided_at=decided_at, created_at=one.adr.created_at or decided_at)


def _nearest_first(one: AdrFile, date: WrittenDate) -> list[tuple[object, str | None]]:
    return [(one.folder, date.separator), (one.folder, None), (None, date.separator)]


def _date(one: AdrFile, orders: _Orders, is_lone_file: bool) -> str:
    written = list(dict.fromkeys(text for _, text in one.dates))
    for line, text in (*one.dates, *one.other_dates):
        date, day_first = find_date(text), None
        if date and date.is_ambiguous:
            day_first = _day_first(one, line, date, orders, is_lone_file)
        exact = None
        with suppress(ValueError):
            exact = read_date(text.strip(" .*_"), day_first) if text in written else None
        if not (exact or date):
            continue
        # What the date does not say in full stays as an attribute.
        if rest := [other for other in written if other != text or not exact or day_first is not None]:
            one.keep({"date": "\n".join(rest)})
        if exact or not date:
            return str(exact)
        moment = times.parse(date.year_first(day_first))
        if date.is_partial or (written and text not in written):
            one.file.note(line, f"took {quoted(date.text)} as its date, and read it as {moment[:10]}")
        return moment
    if written:
        one.keep({"date": "\n".join(written)})
    line = one.dates[0][0] if one.dates else 1
    one.file.note(line, "it has no date that can be read, so the file's own was used")
    return one.file.modified_at


def _day_first(one: AdrFile, line: int, date: WrittenDate, orders: _Orders, is_lone_file: bool) -> bool:
    shown = next((orders[key] for key in _nearest_first(one, date) if orders[key]), set())
    if len(shown) == 1:
        (day_first,) = shown
        order = "day" if day_first else "month"
        one.file.note(line, f"read the date {quoted(date.text)} {order} first, like the others here")
        return day_first
    try:
        date.year_first()
    except AmbiguousDate as problem:
        # One date is quickly rewritten, but it should not hold up a whole folder.
        if is_lone_file and one.dates:
            raise one.file.error(line, f"the date {problem}") from None
        one.file.note(line, f"the date {problem}. It was read day first")
    return True
