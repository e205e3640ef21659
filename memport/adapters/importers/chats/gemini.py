"""Reads the lines of a Gemini CLI transcript."""

from collections.abc import Iterable

from attrs import frozen

from memport.adapters.importers.chats.conversation import Draft
from memport.adapters.importers.chats.loose_json import Json, blocks_in, objects_in, string

_EDITORS = ("write_file", "replace")
# The files named with @ follow this.
_ATTACHED = "--- Content from referenced "


@frozen
class _Message:
    is_question: bool
    text: str
    at: object
    calls_tools: bool
    edited: list[str]


def read(lines: Iterable[Json], draft: Draft) -> None:
    # A message is written again whenever it changes, and its last line counts.
    messages: dict[str, _Message] = {}
    for line in lines:
        match line:
            case {"sessionId": str(), "kind": "subagent"}:
                return
            case {"sessionId": str(conversation_id)}:
                draft.id = draft.id or conversation_id
                # Earlier releases wrote one object, with the messages in it.
                messages |= {string(one.get("id")): _message(one) for one in objects_in(line.get("messages"))}
                draft.title = string(line.get("summary"))
            case {"id": str(message_id), "type": str()}:
                messages[message_id] = _message(line)
            case {"$rewindTo": str(message_id)}:
                while message_id in messages:
                    messages.popitem()
            case {"$set": {"summary": str(title)}}:
                draft.title = title
            case {"$set": _} | {"$patch": _}:
                pass
            case _:
                draft.unread_lines += 1
    for message in messages.values():
        (draft.ask if message.is_question else draft.say)(message.text, message.at)
        if message.calls_tools:
            draft.call_tool()
        draft.touch(*message.edited)


def _message(line: Json) -> _Message:
    # What was shown is what was typed, before commands and files were expanded.
    parts = blocks_in(line.get("displayContent") or line.get("content"))
    is_spoken = line.get("type") in ("user", "gemini") and not any("functionResponse" in part for part in parts)
    texts = (string(part.get("text")) for part in parts if is_spoken and not part.get("thought"))
    calls = objects_in(line.get("toolCalls"))
    return _Message(
        is_question=line.get("type") == "user",
        text="\n".join(texts).partition(_ATTACHED)[0],
        at=line.get("timestamp"),
        calls_tools=bool(calls) or any("functionCall" in part for part in parts),
        edited=[path for call in calls if (path := _edited(call))],
    )


def _edited(call: Json) -> str | None:
    match call:
        case {"name": name, "status": "success", "args": {"file_path": str(path)}} if name in _EDITORS:
            return path
    return None
