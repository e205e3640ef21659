"""Replies, kept within what a client will show."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec
from attrs import frozen

from memport.domain.model import limits

Row = dict[str, Any]

_LONG_FIELDS = ("content", "excerpt", "context", "decision", "consequences", "description", "title", "summary")
_SHORTEST_CUT = 80


@frozen
class Reply:
    text: str
    # Further text blocks.
    notes: Sequence[str] = ()
    # What `text` spells out, where that is JSON.
    data: Any = None
    is_error: bool = False
    saved_id: str | None = None


def _spelled(data: Any) -> str:
    # With an indent, json falls back to pure Python.
    return msgspec.json.format(json.dumps(data, ensure_ascii=False), indent=2)


def whole(data: Any, notes: Sequence[str] = ()) -> Reply:
    return Reply(_spelled(data), notes, data)


def clipped(row: Row, chars: int) -> Row:
    long = [field for field in _LONG_FIELDS if isinstance(row.get(field), str) and len(row[field]) > chars]
    return row | {field: row[field][: chars - 1] + "…" for field in long} | {"truncated": True} if long else row


def listing(rows: list[Row], *, offset: int = 0, most_chars: int = limits.REPLY_CHARS) -> Reply:
    """Over the budget, long texts are cut first, and then the last rows go."""
    chars = most_chars
    shown = [clipped(row, chars) for row in rows]
    while len(text := _spelled(shown)) > most_chars and chars > _SHORTEST_CUT:
        chars = max(_SHORTEST_CUT, chars * 2 // 3)
        shown = [clipped(row, chars) for row in rows]
    while len(text) > most_chars and len(shown) > 1:
        shown = shown[: max(1, min(len(shown) - 1, len(shown) * most_chars // len(text)))]
        text = _spelled(shown)
    notes = []
    if cut := sum("truncated" in row for row in shown):
        notes.append(
            f"The text of {cut} results was cut to {chars:,} characters. get_record(id) gives any of them whole."
        )
    if len(shown) < len(rows):
        notes.append(
            f"{len(rows) - len(shown)} more results did not fit. Call again with offset {offset + len(shown)}."
        )
    return Reply(text, [" ".join(notes)] if notes else [], shown)
