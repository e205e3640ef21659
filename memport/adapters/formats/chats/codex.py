"""Reads the lines of a Codex rollout."""

import re
from collections.abc import Iterable

from memport.adapters.formats.chats.draft import Draft
from memport.adapters.formats.chats.parts import Json, blocks_in, string

_NOT_TYPED = ("# AGENTS.md instructions", "<skill>", "<image", "</image>", "Another language model started to solve")
_MAY_BE_TYPED = ("user.", "unknown")
# The editor extension puts the open files and the selection before this heading.
_REQUEST = "## My request for Codex:"
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


def read(lines: Iterable[Json], draft: Draft) -> None:
    # Earlier releases do not report what changed, so there the patches that were sent stand in.
    patched: list[str] = []
    reports_changes = False
    for line in lines:
        match line.get("type"), line.get("payload"):
            case "session_meta", {"source": {"subagent": _}}:
                return
            case "session_meta", dict(meta):
                # A fork goes on with its parent's lines, so the first id is its own.
                draft.id = draft.id or string(meta.get("id"))
                draft.project = draft.project or string(meta.get("cwd")) or None
            case "response_item", {"type": "message", "role": "user"} as message:
                draft.ask(_typed(message), line.get("timestamp"))
            case "response_item", {"type": "message", "role": "assistant"} as message:
                if message.get("phase") != "commentary":
                    draft.say("\n".join(_texts(message)), line.get("timestamp"))
            case "response_item", {"type": str(kind)} as call if kind.endswith("_call"):
                draft.call_tool()
                patched += _PATCHED.findall(string(call.get("input")))
            case "event_msg", {"item": {"type": "FileChange", "changes": dict()} as edit} | (
                {"type": "patch_apply_end", "changes": dict()} as edit
            ):
                reports_changes = True
                if edit.get("status") == "completed" or edit.get("success"):
                    draft.touched += edit["changes"]
            case str(), dict():
                pass
            case _:
                draft.unread_lines += 1
    if not reports_changes:
        draft.touched += patched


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
