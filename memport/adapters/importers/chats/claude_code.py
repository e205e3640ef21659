"""Reads the lines of a Claude Code transcript."""

import re
from collections.abc import Iterable

from memport.adapters.importers.chats.conversation import Draft
from memport.adapters.importers.chats.loose_json import Json, blocks_in, string, text_in

_NOT_THE_CONVERSATION = ("isSidechain", "isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage")
_NOT_TYPED = ("[Request interrupted by user", "This session is being continued from a previous conversation")
_EDITORS = ("Write", "Edit", "MultiEdit", "NotebookEdit")


def read(lines: Iterable[Json], draft: Draft) -> None:
    # By call, until its result says whether the edit was made.
    edits: dict[str, str] = {}
    seen: set[str] = set()
    for line in lines:
        uuid, at = string(line.get("uuid")), line.get("timestamp")
        if any(map(line.get, _NOT_THE_CONVERSATION)) or (uuid and uuid in seen):
            continue
        seen.add(uuid)
        match line:
            case {"type": "assistant", "message": {"model": "<synthetic>"}}:
                pass
            case {"type": "user" | "assistant" as role, "message": {"content": str() | list() as content}}:
                # A fork starts with its parent's lines, so the last id is its own.
                draft.id = string(line.get("sessionId")) or draft.id
                draft.project = draft.project or string(line.get("cwd")) or None
                (_read_user if role == "user" else _read_assistant)(content, at, draft, edits)
            case {"attachment": {"type": "queued_command", "commandMode": "prompt", "prompt": prompt}}:
                _read_user(prompt, at, draft, edits)
            case {"type": "custom-title", "customTitle": str(title)}:
                draft.title = title
            case {"type": "ai-title", "aiTitle": str(title)}:
                draft.title = draft.title or title
            case _ if line.get("type") in (None, "user", "assistant"):
                draft.unread_lines += 1


def _read_user(content: object, at: object, draft: Draft, edits: dict[str, str]) -> None:
    results = [block for block in blocks_in(content) if block.get("type") == "tool_result"]
    for result in results:
        if (path := edits.pop(string(result.get("tool_use_id")), "")) and not result.get("is_error"):
            draft.touch(path)
    text = text_in(content)
    if not results and not text.startswith(_NOT_TYPED):
        # Only a command that goes to the model starts so. One such as /clear starts with its name.
        draft.ask(_as_typed(text) if text.startswith("<command-message>") else text, at)


def _as_typed(command: str) -> str:
    parts = (command.partition(f"<command-{tag}>")[2].partition(f"</command-{tag}>")[0] for tag in ("name", "args"))
    return re.sub("^/?", "/", " ".join(parts))


def _read_assistant(content: object, at: object, draft: Draft, edits: dict[str, str]) -> None:
    for block in blocks_in(content):
        match block:
            case {"type": "text", "text": str(text)}:
                draft.say(text, at)
            case {"type": "tool_use", "name": name, "input": dict(arguments)}:
                draft.call_tool()
                if name in _EDITORS:
                    edits[string(block.get("id"))] = string(
                        arguments.get("file_path") or arguments.get("notebook_path")
                    )
