"""Sums a conversation up as an episode, with no language model. A hook loads this, so its imports stay light."""

import hashlib
import re
from pathlib import PurePosixPath, PureWindowsPath

from attrs import frozen

from memport.adapters.importers.chats.conversation import Conversation
from memport.adapters.secrets import mask

CONTENT_CHARS = 8_000
_TITLE_CHARS = 100
_TOUCHED_CHARS = 800
# A line of weight 1 is worth keeping only with this much room. Turns are dropped before lines get less.
_FEWEST_CHARS = 100
_FIRST_QUESTION_WEIGHT = 8
# From the last conclusion backwards. Earlier ones weigh 2, and other questions 1.
_LAST_ANSWER_WEIGHTS = (16, 8, 4)
_SENTENCE_END = re.compile(r"""(?<!\be\.g)(?<!\bi\.e)(?<!\s\d)[.!?]["')*`]*(?= )|[。！？]""")
_CODE_BLOCK = re.compile(r"^ {0,8}```.*?(?:^ {0,8}```|\Z)", re.MULTILINE | re.DOTALL)


@frozen
class _Line:
    label: str
    text: str
    weight: int

    @property
    def length(self) -> int:
        return len(self.label) + len(self.text) + 1

    def within(self, chars: int) -> str:
        room = chars - len(self.label) - 1
        text = _on_one_line(self.text)
        if len(text) > room:
            # The sentences around code say more than its first lines do.
            text = _cut(_on_one_line(_CODE_BLOCK.sub("[code]", self.text)), room)
        return self.label + text


def episode_fields(conversation: Conversation) -> dict[str, str]:
    """The same conversation gives the same id, whether it is captured or imported."""
    touched = _touched(conversation)
    lines = _shared(_kept_lines(conversation, CONTENT_CHARS - len(touched)), CONTENT_CHARS - len(touched))
    # Masked again, since joining lines can bring a value next to its name.
    return {
        "id": stable_id("episode", conversation.client, conversation.id),
        "title": _cut(mask(_on_one_line(conversation.title or conversation.turns[0].question)), _TITLE_CHARS),
        "content": mask("\n".join([*lines, touched]).rstrip()),
        "source": f"conversation:{conversation.client}",
        "occurred_at": conversation.started_at,
    }


def stable_id(kind: str, *names: str) -> str:
    digest = hashlib.sha256("\n".join(names).encode(errors="replace")).hexdigest()
    return f"{kind}:{digest[:20]}"


def _kept_lines(conversation: Conversation, room: int) -> list[_Line]:
    """The lines of the first turn, and of as many of the latest as have room."""
    weights = iter(_LAST_ANSWER_WEIGHTS)
    first, *others = conversation.turns
    room -= min(len(first.question), _FIRST_QUESTION_WEIGHT * _FEWEST_CHARS) + 2 * _FEWEST_CHARS
    latest: list[_Line] = []
    for turn in reversed(others):
        lines = [_Line("Asked: ", turn.question, 1)]
        if turn.answer:
            lines.append(_Line("Concluded: ", turn.answer, next(weights, 2)))
        room -= sum(min(line.length, line.weight * _FEWEST_CHARS) for line in lines)
        if room < 0:
            break
        latest[:0] = lines
    answer = [_Line("Concluded: ", first.answer, next(weights, 2))] if first.answer else []
    left_out = len(others) - sum(line.label == "Asked: " for line in latest)
    gap = [_Line("Turns left out: ", str(left_out), 1)] if left_out else []
    return [_Line("Asked: ", first.question, _FIRST_QUESTION_WEIGHT), *answer, *gap, *latest]


def _shared(lines: list[_Line], room: int) -> list[str]:
    """Each line gets a share by its weight, and what a short one leaves goes to the longer ones."""
    weight = sum(line.weight for line in lines)
    written = [""] * len(lines)
    for position, line in sorted(enumerate(lines), key=lambda one: one[1].length / one[1].weight):
        written[position] = line.within(room * line.weight // weight)
        room -= len(written[position]) + 1
        weight -= line.weight
    return written


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _cut(text: str, chars: int) -> str:
    """Ends at a sentence's end, or at a word's if that would waste most of the room."""
    if len(text) <= chars:
        return text
    start = text[: chars - 1]
    end = max((found.end() for found in _SENTENCE_END.finditer(start)), default=0)
    if end >= chars // 4:
        return f"{start[:end].rstrip()} …"[:chars]
    words = start.rpartition(" ")[0]
    return f"{words if len(words) >= chars // 2 else start}…"


def _touched(conversation: Conversation) -> str:
    touched = (path for turn in conversation.turns for path in turn.touched)
    paths = list(dict.fromkeys(_on_one_line(_relative(path, conversation.project)) for path in touched))
    shown, length = [], 0
    for path in paths:
        length += len(path) + 2
        if length > _TOUCHED_CHARS:
            break
        shown.append(path)
    more = [f"and {len(paths) - len(shown)} more"] if len(shown) < len(paths) else []
    return f"Touched: {', '.join(shown + more)}" if paths else ""


def _relative(path: str, project: str | None) -> str:
    # A transcript may come from another system than the one that reads it.
    flavour = PureWindowsPath if PureWindowsPath(project or path).drive else PurePosixPath
    file = flavour(path)
    return (file.relative_to(project) if project and file.is_relative_to(project) else file).as_posix()
