"""Reads the lines of the transcript that VS Code's Copilot writes for hooks."""

import re
from collections.abc import Iterable

from memport.adapters.importers.chats.draft import Draft
from memport.adapters.importers.chats.loose_json import Json, objects_in, string

_EDITORS = ("create_file", "replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file")
_NOTIFICATION = re.compile(r"\[Terminal \S+ notification:")


def read(lines: Iterable[Json], draft: Draft) -> None:
    for line in lines:
        match line.get("type"), line.get("data"):
            case "session.start", dict(start):
                draft.id = string(start.get("sessionId"))
                if isinstance(context := start.get("context"), dict):
                    draft.project = string(context.get("cwd")) or None
            case "user.message", {"content": str(text)}:
                draft.ask("" if _NOTIFICATION.match(text) else text, line.get("timestamp"))
            case "assistant.message", dict(message):
                draft.say(string(message.get("content")), line.get("timestamp"))
                if message.get("toolRequests"):
                    draft.call_tool()
            case "tool.execution_start", {"toolName": name, "arguments": dict(arguments)} if name in _EDITORS:
                edits = objects_in(arguments.get("replacements")) or [arguments]
                draft.touch(*(string(edit.get("filePath")) for edit in edits))
            case str(), dict():
                pass
            case _:
                draft.unread_lines += 1
