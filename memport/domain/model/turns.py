"""The text of a conversation's turns, and of the conversation as people read it: one episode."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from attrs import evolve

from memport.domain.model.records import Episode

# Only the first and the third are the person's words.
ASKED, WAS_ASKED, ANSWERED, TOUCHED, CONCLUDED = "Asked", "Was asked", "Answered", "Touched", "Concluded"
_LABEL = re.compile(rf"^({ASKED}|{WAS_ASKED}|{ANSWERED}|{TOUCHED}|{CONCLUDED}): ", re.MULTILINE)
_HEADING = re.compile(r"^Turn(?: \d+,|s left out:) .*", re.MULTILINE)
_OURS = re.compile(f"(?={_LABEL.pattern}|{_HEADING.pattern})", re.MULTILINE)
_ABRIDGED_CHARS = 8_000
# A passage and its lead fit.
EXCERPT_CHARS, _LEAD_CHARS = 800, 150
_MOST_PASSAGES = 6

# A label, and its text.
Said = tuple[str, str]


def written(said: Iterable[Said]) -> str:
    """A line that starts as ours do is indented, so that no answer can put words in the person's mouth."""
    return "\n".join(f"{label}: {_OURS.sub(' ', text).lstrip()}" for label, text in said if text)


def read(content: str) -> list[Said]:
    """What comes before the first label, as after an edit by hand, has an empty one."""
    start, *rest = _LABEL.split(_HEADING.sub("", content))
    return [(label, text.strip()) for label, text in zip(["", *rest[::2]], [start, *rest[1::2]], strict=True) if text]


def part_of(conversation: Episode, fields: Mapping[str, Any]) -> Episode:
    shared = {"conversation_id": conversation.id, "source": conversation.source, "project": conversation.project}
    return numbered(Episode(**{**fields, **shared}, title=""), fields["turn"])


def numbered(part: Episode, number: int) -> Episode:
    return evolve(part, turn=number, title=f"Turn {number}")


def excerpt(content: str, passages: Iterable[str]) -> str:
    """A short turn whole. Of a long one, how it begins and as many of the passages as fit, with who said them."""
    if len(content) <= EXCERPT_CHARS:
        return content
    second = _LABEL.search(content, 1)
    spans = [(0, min(second.start() - 1 if second else _LEAD_CHARS, _LEAD_CHARS))]
    shown = ""
    for passage in islice(passages, _MOST_PASSAGES):
        start = max(content.find(passage), 0)
        more = _pieced(content, wider := [*spans, (start, start + len(passage))])
        if len(more) <= EXCERPT_CHARS or not shown:
            spans, shown = wider, more
    return _clipped(shown or content, EXCERPT_CHARS)


def _pieced(content: str, spans: Iterable[tuple[int, int]]) -> str:
    text, position = "", 0
    for start, end in sorted(spans):
        if content[position:start].strip():
            labels = [] if _LABEL.match(content, start) else _LABEL.findall(content, position, start)
            text += "".join([*(f"\n{label}:" for label in labels[-1:]), " … "])
            position = start
        text += content[position:end]
        position = max(position, end)
    return text + " …" * (position < len(content))


def _clipped(text: str, chars: int) -> str:
    return text if len(text) <= chars else f"{text[: chars - 1]}…"


def in_order(turns: Iterable[Episode]) -> list[Episode]:
    return sorted(turns, key=lambda one: (one.turn or 1, one.occurred_at, one.id))


def joined(turns: Iterable[Episode]) -> str:
    """Each but the first under its number and time."""
    return "\n\n".join(_headed(one) if one.turn else one.content for one in in_order(turns))


def abridged(first: Episode, latest: Sequence[Episode], count: int) -> str:
    """The first turn and as many of the latest as fit a list's row. `count` is that of all later turns."""
    room, shown = _ABRIDGED_CHARS - len(first.content), list[Episode]()
    for turn in reversed(in_order(latest)):
        if (room := room - len(turn.content)) < 0 and shown:
            break
        shown.append(turn)
    gap = [f"Turns left out: {count - len(shown)}. The full record has all."] if count > len(shown) else []
    return "\n\n".join(filter(None, [first.content, *gap, joined(shown)]))


def _headed(turn: Episode) -> str:
    return f"Turn {turn.turn}, {turn.occurred_at[:19]}Z\n{turn.content}"
