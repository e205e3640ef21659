"""Reads the date in a note's name."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from memport.adapters.formats.dates import find_date, read_date
from memport.adapters.formats.folding import fold

_WORD = r"[^\W\d_]+\.?"
# Moment.js's, in which Obsidian's settings give a format.
_TOKENS = {
    "YYYY": r"(?P<year>\d{4})",
    "YY": r"(?P<year>\d\d)",
    **dict.fromkeys(("MMMM", "MMM"), rf"(?P<month>{_WORD})"),
    "MM": r"(?P<month>\d\d)",
    "M": r"(?P<month>\d\d?)",
    "DD": r"(?P<day>\d\d)",
    "Do": r"(?P<day>\d\d?)\D{0,3}",
    "D": r"(?P<day>\d\d?)",
    **dict.fromkeys(("dddd", "ddd", "dd", "A", "a"), rf"{_WORD}(?:-{_WORD})?"),
    **dict.fromkeys(("gggg", "GGGG"), r"\d{4}"),
    **dict.fromkeys(("HH", "H", "hh", "h", "mm", "ss", "ww", "WW", "w", "W", "Q", "d", "E"), r"\d\d?"),
}
_TOKEN = re.compile(rf"\[[^]]*\]|{'|'.join(_TOKENS)}|.", re.DOTALL)
_LONGEST_FORMAT = 100
# As Logseq, a tree of years and months, a Zettelkasten and East Asian languages write it.
_TWO_DIGITS = r"(\d\d|(?<=\D)\d(?=\D))"
_YEAR_FIRST = re.compile(
    rf"(?:^|/)((?:19|20)\d\d)(?:[_/年]|년 ?)?{_TWO_DIGITS}(?:[_/月]|월 ?)?{_TWO_DIGITS}(?:[日일]|\d{{4}}|\d{{6}})?\Z"
)


def day_of(name: str, formats: Sequence[str] = ()) -> str | None:
    """Of a daily note, whose name says no more. `name` is its path. Raises ValueError if it is ambiguous."""
    path = PurePosixPath(name).with_suffix("")
    for pattern in filter(None, map(_pattern, formats)):
        if found := pattern.search(path.as_posix()):
            year, month, day = found["year"].rjust(4, "_").replace("__", "20"), found["month"], found["day"]
            with suppress(ValueError):
                return read_date(f"{year}-{month}-{day}" if month.isdigit() else f"{day} {month} {year}")
    if found := _YEAR_FIRST.search(path.as_posix()):
        with suppress(ValueError):
            return read_date("-".join(found.groups()))
    date, before, after = _date_in(path.name)
    return None if before or after else date


def date_beside_title(name: str) -> str | None:
    """As in `2024-03-09 Standup`. Raises ValueError if it is ambiguous."""
    date, before, after = _date_in(PurePosixPath(name).stem)
    return None if before and after else date


def _date_in(stem: str) -> tuple[str | None, str, str]:
    """With the text on each side of it. A version such as 1.10.12 is none."""
    text = " ".join(fold(stem).replace("_", "-").split())
    if re.search(r"(?:19|20)\d\d", text) and (found := find_date(text)) and not found.is_partial:
        before, _, after = text.partition(found.text)
        return read_date(found.text), before.strip("(["), after.strip(")]")
    return None, "", ""


def _pattern(date_format: str) -> re.Pattern[str] | None:
    """None if it gives no day. People move their notes, so its folders count only if the name alone is too little."""
    for part in (date_format.rpartition("/")[2], date_format):
        pattern = ""
        for token in _TOKEN.findall(part[:_LONGEST_FORMAT]):
            piece = _TOKENS.get(token) or re.escape(token[1:-1] if len(token) > 1 else token)
            # Of two ways to write the month, the first will do.
            group = re.match(r"\(\?P<\w+>", piece)
            pattern += piece.replace(group[0], "(?:") if group and group[0] in pattern else piece
        if len((compiled := re.compile(rf"(?:^|/){pattern}\Z")).groupindex) == 3:
            return compiled
    return None
