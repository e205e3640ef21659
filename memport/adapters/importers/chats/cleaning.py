"""Takes out of a message what a program put in it, what is marked private, and secrets."""

import re

from memport.adapters.importers.chats.hiding import Hidden

_INJECTED = (
    "stored-memory",
    # Claude Code
    "system-reminder|local-command-(?:caveat|stdout|stderr)|command-(?:name|message|args|contents)",
    "bash-(?:input|stdout|stderr)|task-notification|user-prompt-submit-hook|ide_(?:opened_file|selection|diagnostics)",
    # Codex
    "environment_context|user_instructions|turn_aborted|user_shell_command|subagent_notification|hook_prompt",
    "oai-mem-citation",
    # Gemini CLI
    "hook_context|session_context|state_snapshot",
    # Cursor and VS Code
    "system_reminder|attached_files|additional_data|user_info|reminderInstructions",
)
_OPEN, _CLOSE = "(?:<|&lt;)", "(?:>|&gt;)"
_INJECTED_TAG = re.compile(rf"{_OPEN}(?P<end>/?)(?P<name>{'|'.join(_INJECTED)})(?:\s[^<>]{{0,500}}?)?{_CLOSE}")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean(text: str, hidden: Hidden | None = None) -> str:
    """What may be kept of a message. `hidden` remembers what was taken out."""
    return (hidden or Hidden()).take_from(_UNSTORABLE.sub("", without_injected(text))).strip()


def without_injected(text: str) -> str:
    """A tag that is never closed hides the rest if it starts a line. Within a sentence, it is only being named."""
    tags = list(_INJECTED_TAG.finditer(text))
    last_end = {tag["name"]: tag.start() for tag in tags if tag["end"]}
    kept, position, inside = [], 0, None
    for tag in tags:
        if inside:
            if tag["end"] and tag["name"] == inside:
                inside, position = None, tag.end()
        elif not tag["end"]:
            starts_line = tag.start() == position or text[tag.start() - 1] == "\n"
            if starts_line or last_end.get(tag["name"], 0) > tag.start():
                kept.append(text[position : tag.start()])
                inside = tag["name"]
    return "".join(kept) + ("" if inside else text[position:])
