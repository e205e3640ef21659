"""Reads the lines of a Cursor agent transcript, which name no id, time or project."""

from collections.abc import Iterable

from memport.adapters.importers.chats.draft import Draft
from memport.adapters.importers.chats.loose_json import Json, blocks_in, string, text_in

_EDITORS = ("Write", "StrReplace", "Edit", "MultiEdit", "Delete")
# Cursor sends these as the user's when work in the background ends.
_AFTER_A_TASK = ("Briefly inform the user about the task result", "Perform any necessary follow-up actions")


def read(lines: Iterable[Json], draft: Draft) -> None:
    for line in lines:
        match line:
            case {"role": "user", "message": {"content": content}}:
                text = text_in(content)
                # What stands outside these tags is context that Cursor added.
                query = text.partition("<user_query>")[2].rpartition("</user_query>")[0] or text
                draft.ask("" if query.lstrip().startswith(_AFTER_A_TASK) else query)
            case {"role": "assistant", "message": {"content": content}}:
                for block in blocks_in(content):
                    _read_block(block, draft)
            case {"type": str()}:
                pass
            case _:
                draft.unread_lines += 1


def _read_block(block: Json, draft: Draft) -> None:
    match block:
        case {"type": "text", "text": str(text)}:
            # This marks where thinking was.
            draft.say(text.rstrip().removesuffix("[REDACTED]"))
        case {"type": "tool_use"}:
            draft.call_tool()
            if block.get("name") in _EDITORS and isinstance(arguments := block.get("input"), dict):
                draft.touch(string(arguments.get("path") or arguments.get("file_path")))
