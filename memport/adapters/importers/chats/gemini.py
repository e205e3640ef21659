"""Reads the lines of a Gemini CLI transcript."""

import re
from collections.abc import Iterable, Iterator

from attrs import frozen

from memport.adapters.importers.chats.cleaning import without_injected
from memport.adapters.importers.chats.conversation import NO_WORDS, Remark
from memport.adapters.importers.chats.draft import Draft
from memport.adapters.importers.chats.loose_json import Json, blocks_in, object_in, objects_in, parsed, string

_EDITORS = ("write_file", "replace")
# The files named with @ follow this.
_ATTACHED = "--- Content from referenced "
_NOT_SAID = (
    "System: Potential loop detected",
    "System: Please continue",
    "I ran the following shell command:\n```",
    "Background execution update:\n<background_output>",
    "Got it. Thanks for the additional context!",
    "[The previous response was interrupted",
)
_HINT = re.compile(r"User steering update:\n<user_input>\n(.*)\n</user_input>")
_PLAN_FEEDBACK = re.compile(r"Plan rejected\. User feedback: (.*)\n\nThe plan is stored at", re.DOTALL)


@frozen
class _Message:
    is_users: bool
    # What was shown is what was typed, before commands and files were expanded and hooks added to it.
    shown: str
    sent: str
    at: object
    calls_tools: bool
    edited: list[str]
    remarks: list[Remark]


def read(lines: Iterable[Json], draft: Draft) -> None:
    # A message is written again whenever it changes, and its last line counts.
    messages: dict[str, _Message] = {}
    offsets: dict[str, int] = {}
    for line in lines:
        match line:
            case {"sessionId": str(), "kind": "subagent"}:
                return
            case {"sessionId": str(conversation_id)}:
                draft.id = draft.id or conversation_id
                # Earlier releases wrote one object, with the messages in it.
                messages |= {string(one.get("id")): _message(one) for one in objects_in(line.get("messages"))}
                draft.title = string(line.get("summary")) or draft.title
            case {"id": str(message_id), "type": str()}:
                if message_id in offsets and message_id not in messages:
                    # It was rewound.
                    continue
                offsets.setdefault(message_id, draft.offset)
                message = messages[message_id] = _message(line)
                if message.shown or draft.time_range:
                    draft.note_time(message.at)
            case {"$rewindTo": str(message_id)}:
                draft.looks_back |= message_id not in messages
                while message_id in messages:
                    messages.popitem()
                draft.looks_back |= not messages
            case {"$set": dict(changes)}:
                draft.title = string(changes.get("summary")) or draft.title
                # Later copies of the history hold what the model is sent, with summaries in place of turns.
                if "messages" in changes and not any(one.shown for one in messages.values()):
                    messages = {string(one.get("id")): _message(one) for one in objects_in(changes["messages"])}
                    offsets = dict.fromkeys(messages, draft.offset)
            case {"$patch": _}:
                pass
            case _:
                draft.unread_lines += 1
    question = ""
    for message_id, message in messages.items():
        draft.offset = offsets.get(message_id, 0)
        if not message.is_users:
            draft.say(message.shown, message.at)
        elif _goes_on(message, question):
            draft.after_hook()
        elif not message.calls_tools and draft.ask(message.shown, message.at):
            question = message.shown
        if message.calls_tools:
            draft.call_tool()
        draft.touch(*message.edited)
        for remark in message.remarks:
            draft.remark(remark.words, remark.prompted_by, message.at)


def _goes_on(message: _Message, question: str) -> bool:
    """What makes the model go on is sent as the user's, and shown as their question once more."""
    if not question or message.shown != question:
        return False
    # A command is not sent as it was typed, nor is a file's name, and either may be given twice.
    return not question.startswith("/") and question.partition("@")[0] not in message.sent


def _message(line: Json) -> _Message:
    sent = blocks_in(line.get("content"))
    shown = blocks_in(line.get("displayContent")) or sent
    calls, is_users = objects_in(line.get("toolCalls")), line.get("type") == "user"
    hints = [Remark(found[1]) for part in sent if is_users and (found := _HINT.match(string(part.get("text"))))]
    is_spoken = line.get("type") in ("user", "gemini") and not any("functionResponse" in part for part in shown)
    is_attachment = is_users and any("inlineData" in part or "fileData" in part for part in shown)
    return _Message(
        is_users=is_users,
        shown=(_text(shown) or (NO_WORDS if is_attachment else "")) if is_spoken and not hints else "",
        sent=_text(sent) or (NO_WORDS if is_attachment else ""),
        at=line.get("timestamp"),
        calls_tools=bool(calls) or any("functionCall" in part or "functionResponse" in part for part in shown),
        edited=[path for call in calls if (path := _edited(call))],
        remarks=hints + [remark for call in calls for remark in _remarks(call)],
    )


def _text(parts: list[Json]) -> str:
    text = "\n".join(string(part.get("text")) for part in parts if not part.get("thought"))
    text = without_injected(text.partition(_ATTACHED)[0]).strip()
    return "" if text.startswith(_NOT_SAID) else text


def _edited(call: Json) -> str | None:
    match call:
        case {"name": name, "status": "success", "args": {"file_path": str(path)}} if name in _EDITORS:
            return path
    return None


def _remarks(call: Json) -> Iterator[Remark]:
    for part in objects_in(call.get("result")):
        output = string(object_in(object_in(part.get("functionResponse")).get("response")).get("output"))
        if call.get("name") == "ask_user":
            # A hook may have added to it.
            answers = object_in(object_in(parsed(without_injected(output))).get("answers"))
            for position, question in enumerate(objects_in(object_in(call.get("args")).get("questions"))):
                yield Remark(string(answers.get(str(position))), string(question.get("question")))
        elif call.get("name") == "exit_plan_mode" and (found := _PLAN_FEEDBACK.match(output)):
            yield Remark(found[1])
