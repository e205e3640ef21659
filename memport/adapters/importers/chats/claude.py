"""Reads Claude's export: its conversations, and what it remembers of the account, a memory for each section."""

import re
from collections.abc import Iterator, Mapping

from memport.adapters.importers.chats.cleaning import clean
from memport.adapters.importers.chats.conversation import NO_WORDS
from memport.adapters.importers.chats.draft import Draft
from memport.adapters.importers.chats.episodes import stable_id
from memport.adapters.importers.chats.loose_json import Json, blocks_in, branch_to, objects_in, string, text_in

# In a message's plain text, this stands where a tool was called.
_TOOL_CALL = "```\nThis block is not supported on your current device yet.\n```"
_THINKING = re.compile(r"<antThinking>.*?(?:</antThinking>|\Z)", re.DOTALL)
MEMORY_KEYS = frozenset({"conversations_memory", "project_memories", "memory_files"})
_HEADING = re.compile(r"#{1,6} (.{1,100})|\*{1,2}([^*\s][^*]{0,99})\*{1,2}:?")


def read(conversation: Json) -> Draft:
    draft = Draft("claude", string(conversation.get("uuid")), string(conversation.get("name")))
    draft.note_time(conversation.get("created_at"))
    for message in _shown(objects_in(conversation["chat_messages"])):
        content, at = message.get("content") or message.get("text"), message.get("created_at")
        if message.get("sender") == "human":
            is_attachment = message.get("attachments") or message.get("files")
            draft.ask(text_in(content).strip() or (NO_WORDS if is_attachment else ""), at)
        elif message.get("sender") == "assistant":
            _read_answer(blocks_in(content), at, draft)
    return draft


def _shown(messages: list[Json]) -> list[Json]:
    """Later exports hold every branch, and name each message's parent."""
    if not messages or not all(message.get("parent_message_uuid") for message in messages[1:]):
        return messages
    nodes = {string(message.get("uuid")): message for message in messages}
    return branch_to(messages[-1].get("uuid"), nodes, "parent_message_uuid")


def _read_answer(blocks: list[Json], at: object, draft: Draft) -> None:
    for block in blocks:
        if block.get("type") == "tool_use":
            draft.call_tool()
        elif block.get("type") == "text":
            draft.say(_THINKING.sub("", string(block.get("text")).rpartition(_TOOL_CALL)[2]), at)


def memories_in(account: Json, project_names: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each memory's id and content. Claude rewrites a section's text but keeps its heading, which so gives the id."""
    for scope, label, markdown in _texts(account, project_names):
        for heading, text in _sections(clean(markdown)).items():
            about = ", ".join(filter(None, (clean(label), heading)))
            memory_id = stable_id("memory", "claude", string(account.get("account_uuid")), scope, heading.casefold())
            yield memory_id, f"{about}: {text}" if about else text


def _texts(account: Json, project_names: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    yield "", "", string(account.get("conversations_memory"))
    if isinstance(projects := account.get("project_memories"), dict):
        for project, markdown in projects.items():
            yield project, f"Project {project_names.get(project) or project[:8]}", string(markdown)
    for file in objects_in(account.get("memory_files")):
        yield string(file.get("path")), string(file.get("path")), string(file.get("content"))


def _sections(markdown: str) -> dict[str, str]:
    lines: dict[str, list[str]] = {}
    heading = ""
    for line in markdown.splitlines():
        if found := _HEADING.fullmatch(line.strip()):
            heading = (found[1] or found[2]).strip(" :")
        elif line.strip() != "---":
            lines.setdefault(heading, []).append(line)
    return {heading: text for heading, section in lines.items() if (text := "\n".join(section).strip())}
