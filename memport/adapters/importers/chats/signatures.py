"""Tells from the start of a file which program wrote it."""

import json
import re
from contextlib import suppress
from pathlib import Path

from memport.adapters.system.files import as_text

_HEAD_CHARS = 2**18
# A transcript's first message may hold a pasted image.
_TRANSCRIPT_HEAD_CHARS = 2**24
_HEAD_LINES = 50
_LIST = re.compile(r"\s*\[\s*\{")
_EXPORT_KEY = re.compile(
    r'"(?:chat_messages"\s*:\s*\[|(?:conversations_memory|project_memories|memory_files)"\s*:'
    r'|mapping"\s*:\s*\{\s*"[^"]{1,100}"\s*:\s*\{\s*"(?:id|message|parent|children)")'
)
_GEMINI_OBJECT = re.compile(r'\s*\{\s*"sessionId"\s*:\s*"[^"]*"\s*,\s*"projectHash"')


def is_export_file(path: Path) -> bool:
    with path.open("rb") as file, as_text(file) as text:
        head = text.read(_HEAD_CHARS)
    return bool(_LIST.match(head) and _EXPORT_KEY.search(head))


def client_of(path: Path) -> str | None:
    """The client whose transcript this is."""
    room = _TRANSCRIPT_HEAD_CHARS if path.suffix.lower() == ".jsonl" else _HEAD_CHARS
    with path.open("rb") as file, as_text(file) as text:
        if _GEMINI_OBJECT.match(text.read(1_000)):
            return "gemini"
        text.seek(0)
        for _ in range(_HEAD_LINES):
            line = text.readline(room)
            room -= len(line)
            with suppress(ValueError, RecursionError):
                if client := _writer_of(json.loads(line)):
                    return client
    return None


def _writer_of(line: object) -> str | None:
    match line:
        case {"sessionId": str(), "parentUuid": _} | {"sessionId": str(), "type": "queue-operation"}:
            return "claude-code"
        case {"sessionId": str(), "type": "user" | "assistant", "message": dict()}:
            return "claude-code"
        case {"type": "session_meta" | "response_item", "payload": dict()}:
            return "codex"
        case {"sessionId": str(), "projectHash": str()}:
            return "gemini"
        case {"role": "user", "message": {"content": list()}}:
            return "cursor"
        case {"type": "session.start", "data": {"sessionId": str(), "producer": str()}}:
            return "vscode"
    return None
