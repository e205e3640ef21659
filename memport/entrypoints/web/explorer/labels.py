"""Fits names into the graph's labels, so that long ones stay readable and similar ones can be told apart."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from memport.entrypoints.presenters.differences import shared_start

_MOST_LINES = 3
# The most that is kept before the place where two names part.
_LEAD_CHARS = 8


def labels(names: Sequence[str], line_chars: int) -> list[list[str]]:
    """The lines of each name's label. No two labels are the same."""
    plain = [" ".join(name.split()) for name in names]
    seen: Counter[tuple[str, ...]] = Counter()
    fitted = []
    for name in plain:
        shared = max((shared_start(name, other) for other in plain if other != name), default=0)
        lines = _fitted(name, shared, line_chars)
        seen[key := tuple(lines)] += 1
        fitted.append(lines if seen[key] == 1 else [*lines, f"({seen[key]})"])
    return fitted


def shortened(text: str, line_chars: int) -> str:
    """On one line."""
    plain = " ".join(text.split())
    return plain if _width(plain) <= line_chars else _wrapped(plain, line_chars - 1, anywhere=True)[0] + "…"


def _fitted(name: str, shared: int, line_chars: int) -> list[str]:
    """`shared` is how many of its first characters another name has too."""
    lines = _wrapped(name, line_chars)
    if len(lines) <= _MOST_LINES:
        return lines
    head = lines[: _MOST_LINES - 1]
    if len(" ".join(head)) <= shared < len(name):
        start = max(0, shared - _LEAD_CHARS)
        start = max(start, name.rfind(" ", start, shared) + 1)
        last, *rest = _wrapped("…" + name[start:], line_chars - 1, anywhere=True)
        return [*head, last + "…" * bool(rest)]
    return [*head, "…" + _wrapped(name[::-1], line_chars - 1, anywhere=True)[0][::-1]]


def _wrapped(text: str, line_chars: int, *, anywhere: bool = False) -> list[str]:
    lines = [""]
    for word in text if anywhere else re.findall(r"[^ /_.-]*[ /_.-]?", text):
        for piece in [word] if _width(word.rstrip()) <= line_chars else word:
            if _width(lines[-1] + piece.rstrip()) > line_chars:
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]


def _width(text: str) -> float:
    """Roughly, in lower-case letters."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF" or letter in "MW@%ÆŒЖШЩЮЉЊФЫ":
        return 1.8
    return 1.3 if letter.isupper() or letter in "mwæœжшщюљњфым" else 1
