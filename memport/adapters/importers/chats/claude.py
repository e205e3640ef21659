"""Reads a conversation of Claude's export."""

import re

from memport.adapters.importers.chats.draft import NO_WORDS, Draft
from memport.adapters.importers.chats.parts import Json, blocks_in, branch_to, objects_in, string, text_in

# In a message's plain text, this stands where a tool was called.
_TOOL_CALL = "```\nThis block is not supported on your current device yet.\n```"
_THINKING = re.compile(r"<antThinking>.*?(?:</antThinking>|\Z)", re.DOTALL)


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
