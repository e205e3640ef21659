"""Edits JSON with comments in place, so that everything else in the file stays as its owner wrote it."""

import json
import re
from typing import Any

# A string or comment that is never closed is matched to the end and kept, so that it is scanned only once.
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_COMMENT = re.compile(rf"//[^\n]*|/\*.*?\*/|({_STRING}|/\*.*)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[}}\]])", re.DOTALL)
_NEXT = re.compile(r"[\s,:]*")


def _blanked(text: str, *patterns: re.Pattern[str]) -> str:
    """The text with spaces in place of the matches, so that positions stay the same."""
    for pattern in patterns:
        text = pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
    return text


def loads(text: str) -> Any:
    """Parses JSON that may have comments and trailing commas. Raises ValueError."""
    plain = _blanked(text, _COMMENT, _TRAILING_COMMA)
    return json.loads(plain) if plain.strip() else {}


def put(text: str, outer: str, inner: str, value: Any) -> str:
    """Sets `outer.inner` in a document that `loads` reads as an object."""
    text = text if _blanked(text, _COMMENT).strip() else f"{text.rstrip()}\n{{}}\n".lstrip()
    plain = _blanked(text, _COMMENT, _TRAILING_COMMA)
    root = plain.index("{")
    servers = _members(plain, root).get(outer)
    if servers is None or plain[servers[0]] != "{":
        return _set(text, plain, root, outer, {inner: value}, 1)
    return _set(text, plain, servers[0], inner, value, 2)


def _members(plain: str, opening: int) -> dict[str, tuple[int, int]]:
    """Where each value of the object starts and ends."""
    decoder, members, position = json.JSONDecoder(), {}, opening + 1
    while plain[position := _skip(plain, position)] != "}":
        key, position = decoder.raw_decode(plain, position)
        start = _skip(plain, position)
        position = decoder.raw_decode(plain, start)[1]
        members[key] = start, position
    return members


def _skip(plain: str, position: int) -> int:
    gap = _NEXT.match(plain, position)
    return gap.end() if gap else position


def _set(text: str, plain: str, opening: int, key: str, value: Any, depth: int) -> str:
    indented = re.search(r'^([ \t]+)"', plain, re.MULTILINE)
    step = indented[1] if indented else "  "
    spelled = json.dumps(value, indent=step, ensure_ascii=False).replace("\n", "\n" + step * depth)
    members = _members(plain, opening)
    if key in members:
        start, end = members[key]
        return text[:start] + spelled + text[end:]
    # It goes first, where no comma or comment of another member is in the way.
    after = "," if members else "\n" + step * (depth - 1)
    return f"{text[: opening + 1]}\n{step * depth}{json.dumps(key)}: {spelled}{after}{text[opening + 1 :]}"
