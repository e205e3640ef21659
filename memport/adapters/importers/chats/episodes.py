"""A conversation as the fields of its episode and turns. A hook loads this, so its imports stay light."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from memport.adapters.importers.chats.conversation import Conversation, Turn
from memport.adapters.secrets import mask
from memport.domain.model import times, turns

# A longer message is a pasted file or log, whose middle would take the model seconds and answer no question.
MESSAGE_CHARS = 50_000
_TURN_CHARS = 500_000
_TITLE_CHARS = 100
_TOUCHED_CHARS = 800
_SENTENCE_END = re.compile(r"""(?<!\be\.g)(?<!\bi\.e)(?<!\s\d)[.!?]["')*`]*(?= )|[。！？]""")
_CODE_BLOCK = re.compile(r"^ {0,8}```.*?(?:^ {0,8}```|\Z)", re.MULTILINE | re.DOTALL)


def episode_fields(conversation: Conversation) -> dict[str, str]:
    """The same conversation gives the same ids, whether it is captured or imported.

    If its first turn was not read, there is no `content`, and a `title` only if the client has given one.
    """
    first = None if conversation.turns_before else conversation.turns[0]
    title = conversation.title or (first and first.question)
    return {
        "id": episode_id(conversation.client, conversation.id),
        **({"title": _cut(mask(_on_one_line(title)), _TITLE_CHARS)} if title else {}),
        **({"content": _text(first, conversation.project)} if first else {}),
        "source": f"conversation:{conversation.client}",
        "occurred_at": conversation.started_at,
    }


def later_turns(conversation: Conversation) -> Iterator[dict[str, Any]]:
    """One that takes the place of a rewound turn has another id."""
    at = conversation.started_at
    for number, turn in enumerate(conversation.turns, conversation.turns_before + 1):
        at = turn.at or times.later(at, 0.001)
        if number > 1:
            key = stable_id("episode", conversation.client, conversation.id, str(number), turn.at or turn.question)
            yield {"id": key, "turn": number, "content": _text(turn, conversation.project), "occurred_at": at}


def episode_id(client: str, conversation_id: str) -> str:
    return stable_id("episode", client, conversation_id)


def stable_id(kind: str, *names: str) -> str:
    digest = hashlib.sha256("\n".join(names).encode(errors="replace")).hexdigest()
    return f"{kind}:{digest[:20]}"


def _text(turn: Turn, project: str | None) -> str:
    said = [(turns.ASKED, turn.question)]
    for remark in turn.remarks:
        label = turns.ANSWERED if remark.prompted_by else turns.ASKED
        said += [(turns.WAS_ASKED, remark.prompted_by), (label, remark.words)]
    said += [(turns.CONCLUDED, turn.answer), (turns.TOUCHED, _touched(turn, project))]
    # Masked again, since joining messages can bring a value next to its name.
    return mask(_ends(turns.written((label, _within_limit(text)) for label, text in said), _TURN_CHARS))


def _within_limit(text: str) -> str:
    """The sentences around code say more than it does."""
    return text if len(text) <= MESSAGE_CHARS else _ends(_CODE_BLOCK.sub("[code]", text), MESSAGE_CHARS)


def _ends(text: str, chars: int) -> str:
    if len(text) <= chars:
        return text
    half = chars // 2 - 50
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[-half:]}"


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


def _touched(turn: Turn, project: str | None) -> str:
    paths = list(dict.fromkeys(_on_one_line(_relative(path, project)) for path in turn.touched))
    shown, length = [], 0
    for path in paths:
        length += len(path) + 2
        if length > _TOUCHED_CHARS:
            break
        shown.append(path)
    more = [f"and {len(paths) - len(shown)} more"] if len(shown) < len(paths) else []
    return ", ".join(shown + more)


def _relative(path: str, project: str | None) -> str:
    # A transcript may come from another system than the one that reads it.
    flavour = PureWindowsPath if PureWindowsPath(project or path).drive else PurePosixPath
    file = flavour(path)
    return (file.relative_to(project) if project and file.is_relative_to(project) else file).as_posix()
