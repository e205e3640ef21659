"""Reads the lines of a Codex rollout."""

import re
from collections.abc import Iterable

from attrs import Factory, define

from memport.adapters.importers.chats.cleaning import without_injected
from memport.adapters.importers.chats.conversation import NO_WORDS
from memport.adapters.importers.chats.draft import Draft, Place
from memport.adapters.importers.chats.loose_json import Json, blocks_in, object_in, objects_in, parsed, string
from memport.domain.model.secrets import MARKER

_NOT_TYPED = (
    "# AGENTS.md instructions",
    "<skill>",
    "<image",
    "</image>",
    "<external_",
    "<user_action>",
    "Another language model started to solve",
    "Warning: The maximum number of unified exec processes",
    "Warning: apply_patch was requested via",
    "Warning: Your account was flagged",
)
_MAY_BE_TYPED = ("user.", "unknown")
_FROM_TASK = ("<subagent_notification>", "<goal_context>", "<codex_internal_context")
_FROM_PROGRAM = re.compile(r"<heartbeat>|<codex_delegation>|Automation: .*\nAutomation ID: ")
# The editor extension and the app put open files and the like before this heading.
_CONTEXT = ("# Context from my IDE", "# Files mentioned by the user", "# In app browser", "# Selected text", "<in-app-")
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.MULTILINE)
_REPLIES = re.compile(r"\s*<send_user_message_question_reply>(.*)</send_user_message_question_reply>\s*", re.DOTALL)
_FROM_AGENT = re.compile(r'\{"author":\s*"[^"]*",\s*"recipient":')
_APPLIED = "Success. Updated the following files"
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)


def read(lines: Iterable[Json], draft: Draft) -> None:
    reader, continues = _Reader(draft), False
    for line in lines:
        kind, payload, at = line.get("type"), line.get("payload"), line.get("timestamp")
        match kind, payload:
            case "session_meta", {"source": {"subagent": _}} if not draft.id:
                return
            case "session_meta", dict(meta):
                # A fork goes on with its parent's lines, so the first id is its own.
                draft.id = draft.id or string(meta.get("id"))
                draft.project = draft.project or string(meta.get("cwd")) or None
                if continues := continues or bool(meta.get("history_base")):
                    # So it spans the files that it replaces, even if nothing was asked since or all was rewound.
                    draft.note_time(at)
            case "response_item", dict(item):
                reader.read_item(item, at)
            case "event_msg", dict(event):
                reader.read_event(event)
            case _ if not isinstance(payload, dict):
                draft.unread_lines += 1


@define
class _Reader:
    draft: Draft
    # All that a rollback counts: the person's prompts, and as None those of programs and other agents.
    _prompts: list[Place | None] = Factory(list)
    _turn_id: str = ""
    # By call, until its output comes. Earlier releases do not report what changed, so there a patch tells.
    _patched: dict[str, list[str]] = Factory(dict)
    _questions: dict[str, list[Json]] = Factory(dict)

    def read_item(self, item: Json, at: object) -> None:
        call = string(item.get("call_id"))
        match item:
            case {"type": "message", "role": "user"}:
                self._read_user(item, at)
            case {"type": "message", "role": "assistant"} if not _FROM_AGENT.match(text := "\n".join(_texts(item))):
                self.draft.say("" if item.get("phase") == "commentary" else text, at)
            case {"type": "message", "role": "assistant"} | {"type": "agent_message"}:
                self._prompts.append(None)
                self.draft.after_task()
            case {"type": str(kind)} if kind.endswith("_call"):
                self.draft.call_tool()
                self._patched[call] = _PATCHED.findall(string(item.get("input")))
                if item.get("name") == "request_user_input":
                    self._questions[call] = objects_in(object_in(parsed(item.get("arguments"))).get("questions"))
            case {"type": str(kind), "output": output} if kind.endswith("_call_output"):
                self.draft.note_time(at)
                if (paths := self._patched.pop(call, [])) and _APPLIED in string(output):
                    self.draft.touch(*paths)
                if questions := self._questions.pop(call, []):
                    self._read_answers(questions, object_in(object_in(parsed(output)).get("answers")))

    def read_event(self, event: Json) -> None:
        match event:
            case {"item": {"type": "FileChange", "changes": dict(changes), "status": status}}:
                self._patched.clear()
                self.draft.touch(*changes if status == "completed" else ())
            case {"type": "patch_apply_end", "changes": dict(changes)}:
                self._patched.clear()
                self.draft.touch(*changes if event.get("success") else ())
            case {"type": "task_started" | "task_complete" | "turn_aborted"}:
                self.draft.stop()
                self._turn_id = ""
            case {"type": "thread_rolled_back", "num_turns": int(count)} if count > 0:
                self.draft.looks_back |= count > len(self._prompts)
                if first := next(filter(None, self._prompts[-count:]), None):
                    self.draft.rewind(first)
                del self._prompts[-count:]

    def _read_user(self, message: Json, at: object) -> None:
        start = "\n".join(_texts(message)).lstrip()
        if start.startswith("<hook_prompt"):
            self.draft.after_hook()
        elif start.startswith(_FROM_TASK):
            self.draft.after_task()
        elif start.startswith("<turn_aborted>"):
            self.draft.stop()
        elif _FROM_PROGRAM.match(start):
            self._prompts.append(None)
            self.draft.after_program()
        elif replies := _REPLIES.fullmatch(text := _typed(message)):
            self._prompts.append(self.draft.place())
            value = parsed(replies[1])
            for reply in objects_in(value) or [object_in(value)]:
                self.draft.remark(string(reply.get("answer")), string(reply.get("question")), at)
        else:
            self._read_prompt(text, string(_metadata(message).get("turn_id")), at)

    def _read_prompt(self, text: str, turn_id: str, at: object) -> None:
        add = self.draft.hear if not turn_id else self.draft.interject if turn_id == self._turn_id else self.draft.ask
        if place := add(text, at):
            self._prompts.append(place)
            self._turn_id = turn_id
            if not place.before:
                self._patched.clear()
                self._questions.clear()

    def _read_answers(self, questions: list[Json], answers: Json) -> None:
        for question in questions:
            given = object_in(answers.get(string(question.get("id")))).get("answers")
            lines = [string(one).removeprefix("user_note: ") for one in given] if isinstance(given, list) else []
            words = "\n".join(lines)
            if question.get("isSecret") and words:
                self.draft.hidden.add_secret(words)
                words = MARKER
            self.draft.remark(words, string(question.get("question")))


def _metadata(message: Json) -> Json:
    return object_in(message.get("internal_chat_message_metadata_passthrough"))


def _texts(message: Json) -> list[str]:
    return [string(block.get("text")) for block in blocks_in(message.get("content"))]


def _typed(message: Json) -> str:
    blocks = blocks_in(message.get("content"))
    match _metadata(message):
        # Later releases say where each block came from.
        case {"content_item_kinds": list(kinds)} if len(kinds) == len(blocks):
            blocks = [one for one, kind in zip(blocks, kinds, strict=True) if string(kind).startswith(_MAY_BE_TYPED)]
    texts = (string(block.get("text")) for block in blocks)
    text = "\n".join(text for text in texts if not text.startswith(_NOT_TYPED))
    if text.lstrip().startswith(_CONTEXT):
        text = _REQUEST.split(text, maxsplit=1)[-1]
    is_attachment = any(block.get("type") == "input_image" for block in blocks)
    return NO_WORDS if is_attachment and not without_injected(text).strip() else text
