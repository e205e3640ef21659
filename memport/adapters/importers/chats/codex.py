"""Reads the lines of a Codex rollout."""

import re
from collections.abc import Iterable

from memport.adapters.importers.chats.conversation import Draft
from memport.adapters.importers.chats.loose_json import Json, blocks_in, string

_NOT_TYPED = ("# AGENTS.md instructions", "<skill>", "<image", "</image>", "Another language model started to solve")
_MAY_BE_TYPED = ("user.", "unknown")
# The editor extension puts the open files and the selection before this heading.
_REQUEST = "## My request for Codex:"
_APPLIED = "Success. Updated the following files"
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


def read(lines: Iterable[Json], draft: Draft) -> None:
    # By call. Earlier releases do not report what changed, so there a patch counts once its output says so.
    patched: dict[str, list[str]] = {}
    for line in lines:
        kind, payload, at = line.get("type"), line.get("payload"), line.get("timestamp")
        if not isinstance(payload, dict):
            draft.unread_lines += 1
            continue
        match kind, payload:
            case "session_meta", {"source": {"subagent": _}}:
                return
            case "session_meta", _:
                # A fork goes on with its parent's lines, so the first id is its own.
                draft.id = draft.id or string(payload.get("id"))
                draft.project = draft.project or string(payload.get("cwd")) or None
            case "response_item", {"type": "message", "role": "user"}:
                draft.ask(_typed(payload), at)
            case "response_item", {"type": "message", "role": "assistant"} if payload.get("phase") != "commentary":
                draft.say("\n".join(_texts(payload)), at)
            case "response_item", {"type": str(item)} if item.endswith("_call"):
                draft.call_tool()
                patched[string(payload.get("call_id"))] = _PATCHED.findall(string(payload.get("input")))
            case "response_item", {"type": "custom_tool_call_output", "output": output}:
                paths = patched.pop(string(payload.get("call_id")), [])
                draft.touch(*paths if _APPLIED in string(output) else ())
            case "event_msg", {"item": {"type": "FileChange", "changes": dict(changes), "status": status}}:
                patched.clear()
                draft.touch(*changes if status == "completed" else ())
            case "event_msg", {"type": "patch_apply_end", "changes": dict(changes)}:
                patched.clear()
                draft.touch(*changes if payload.get("success") else ())


def _texts(message: Json) -> list[str]:
    return [string(block.get("text")) for block in blocks_in(message.get("content"))]


def _typed(message: Json) -> str:
    texts = _texts(message)
    match message.get("internal_chat_message_metadata_passthrough"):
        # Later releases say where each block came from.
        case {"content_item_kinds": list(kinds)} if len(kinds) == len(texts):
            texts = [text for text, kind in zip(texts, kinds, strict=True) if string(kind).startswith(_MAY_BE_TYPED)]
    text = "\n".join(text for text in texts if not text.startswith(_NOT_TYPED))
    return text.partition(_REQUEST)[2] if text.lstrip().startswith("# Context from my IDE") else text
