"""Edits JSON with comments in place, so that everything else in the file stays as its owner wrote it."""

import json
import re
from typing import Any, NamedTuple

# A string or comment that is never closed is matched to the end and kept, so that it is scanned only once.
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_COMMENT = re.compile(rf"//[^\n]*|/\*.*?\*/|({_STRING}|/\*.*)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[}}\]])", re.DOTALL)
_NEXT = re.compile(r"[\s,:]*")

# The way to a value: names in objects, and positions in lists.
Keys = tuple[str | int, ...]


class _Member(NamedTuple):
    """Positions in the text. In an object, a member starts at its name."""

    start: int
    value: int
    end: int


def _blanked(text: str, *patterns: re.Pattern[str]) -> str:
    """The text with spaces in place of the matches, so that positions stay the same."""
    for pattern in patterns:
        text = pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
    return text


def loads(text: str) -> Any:
    """Parses JSON that may have comments and trailing commas. Raises ValueError."""
    plain = _blanked(text, _COMMENT, _TRAILING_COMMA)
    return json.loads(plain) if plain.strip() else {}


def put(text: str, keys: Keys, value: Any) -> str:
    """Sets a value in a document that `loads` reads as an object. The position after a list's last appends to it."""
    text = text if _blanked(text, _COMMENT).strip() else f"{text.rstrip()}\n{{}}\n".lstrip()
    plain = _blanked(text, _COMMENT, _TRAILING_COMMA)
    opening, depth = plain.index("{"), 1
    members = _members(plain, opening)
    while depth < len(keys) and (member := members.get(keys[depth - 1])) and plain[member.value] in "{[":
        opening, depth = member.value, depth + 1
        members = _members(plain, opening)
    for key in reversed(keys[depth:]):
        value = [value] if isinstance(key, int) else {key: value}
    step, key = _indentation(plain), keys[depth - 1]
    line = "\n" + step * depth
    spelled = json.dumps(value, indent=step, ensure_ascii=False).replace("\n", line)
    if key in members:
        return text[: members[key].value] + spelled + text[members[key].end :]
    if members and isinstance(key, int):
        return _appended(text, plain, members[key - 1].end, line + spelled)
    # It goes first, where no comma or comment of another member is in the way.
    name = f"{json.dumps(key)}: " if isinstance(key, str) else ""
    after = "," if members else line.removesuffix(step)
    return text[: opening + 1] + line + name + spelled + after + text[opening + 1 :]


def _indentation(plain: str) -> str:
    """Of one level, going by the first indented name."""
    indented = re.search(r'^([ \t]+)"', plain, re.MULTILINE)
    if indented is None:
        return "  "
    above = re.sub(_STRING, "", plain[: indented.start()])
    depth = sum(map(above.count, "{[")) - sum(map(above.count, "}]"))
    return indented[1][: max(len(indented[1]) // depth, 1)]


def _appended(text: str, plain: str, last_end: int, item: str) -> str:
    closing = _skip(plain, last_end)
    place = len(text[:closing].rstrip())
    place += max(text[place:closing].find("\n"), 0)
    if "," in _blanked(text[last_end:place], _COMMENT):
        return f"{text[:place]}{item},{text[place:]}"
    return f"{text[:last_end]},{text[last_end:place]}{item}{text[place:]}"


def remove(text: str, keys: Keys) -> str:
    """Takes out a value that is there, with the comma and the line break that `put` gave it."""
    plain, with_commas = _blanked(text, _COMMENT, _TRAILING_COMMA), _blanked(text, _COMMENT)
    opening = _parent(plain, keys)
    members = _members(plain, opening)
    start, _, end = members[keys[-1]]
    before, after = text[:start], text[end:]
    if (comma := with_commas.find(",", end, _skip(plain, end))) >= 0:
        after = text[end:comma] + text[comma + 1 :]
    elif len(members) > 1:
        comma = with_commas.rindex(",", 0, start)
        before = text[:comma] + text[comma + 1 : start]
    joined = before.rstrip(" \t").removesuffix("\n")
    if len(members) == 1 and len(joined) == opening + 1:
        after = re.sub(r"\A\n[ \t]*(?=[\]}\n ])", "", after)
    # What follows must not become part of a comment on the line above.
    is_swallowed = not after.startswith("\n") and not _blanked(f"{joined}x", _COMMENT).endswith("x")
    return (before if is_swallowed else joined) + after


def has_comment(text: str, keys: Keys) -> bool:
    """Whether there is one within the value."""
    plain = _blanked(text, _COMMENT, _TRAILING_COMMA)
    member = _members(plain, _parent(plain, keys))[keys[-1]]
    spelled = text[member.start : member.end]
    return spelled != _blanked(spelled, _COMMENT)


def _parent(plain: str, keys: Keys) -> int:
    opening = plain.index("{")
    for key in keys[:-1]:
        opening = _members(plain, opening)[key].value
    return opening


def _members(plain: str, opening: int) -> dict[str | int, _Member]:
    """Of the object or list that opens there."""
    decoder, position = json.JSONDecoder(), opening + 1
    members: dict[str | int, _Member] = {}
    while plain[start := _skip(plain, position)] not in "}]":
        key, position = decoder.raw_decode(plain, start) if plain[opening] == "{" else (len(members), start)
        value = _skip(plain, position)
        position = decoder.raw_decode(plain, value)[1]
        members[key] = _Member(start, value, position)
    return members


def _skip(plain: str, position: int) -> int:
    gap = _NEXT.match(plain, position)
    return gap.end() if gap else position
