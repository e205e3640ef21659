"""Reads a conversation of Claude's export."""

import re
from itertools import pairwise

from memport.adapters.importers.chats.conversation import NO_WORDS
from memport.adapters.importers.chats.draft import Draft
from memport.adapters.importers.chats.loose_json import Json, blocks_in, branch_to, objects_in, string, text_in

# In a message's plain text, this stands where a tool was called.
_TOOL_CALL = "```\nThis block is not supported on your current device yet.\n```"
_THINKING = re.compile(r"<antThinking>.*?(?:</antThinking>|\Z)", re.DOTALL)
_PARENT = "parent_message_uuid"


def read(conversation: Json) -> Draft:
    draft = Draft("claude", string(conversation.get("uuid")), string(conversation.get("name")))
    draft.note_time(conversation.get("created_at"))
    for message in _shown(objects_in(conversation["chat_messages"]), conversation.get("current_leaf_message_uuid")):
        content, at = message.get("content") or message.get("text"), message.get("created_at")
        unknown = (one.get("text") and one.get("type") != "text" for one in blocks_in(content))
        draft.unread_lines += message.get("sender") not in ("human", "assistant") or any(unknown)
        if message.get("sender") == "human":
            is_attachment = message.get("attachments") or message.get("files")
            draft.ask(text_in(content).strip() or (NO_WORDS if is_attachment else ""), at)
        elif message.get("sender") == "assistant":
            _read_answer(blocks_in(content), at, draft)
    return draft


def _shown(messages: list[Json], leaf: object) -> list[Json]:
    """An export holds every branch. Unless it names the one that is shown, that is the one written to last."""
    nodes = {string(message.get("uuid")): message for message in messages}
    if not any(message.get(_PARENT) and string(message[_PARENT]) in nodes for message in messages):
        return _without_retried(messages)
    if all(message.get("created_at") for message in messages):
        messages = sorted(messages, key=lambda message: string(message["created_at"]))
    for before, message in pairwise(messages):
        parent = string(message.get(_PARENT))
        is_first_edited = message.get("sender") == "human" and parent == string(messages[0].get(_PARENT))
        # A parent that the export lacks must not cut off all that came before.
        if parent not in nodes and not is_first_edited:
            nodes[string(message.get("uuid"))] = message | {_PARENT: before.get("uuid")}
    return branch_to(leaf if leaf and string(leaf) in nodes else messages[-1].get("uuid"), nodes, _PARENT)


def _without_retried(messages: list[Json]) -> list[Json]:
    """Early exports name no parents. There, an answer that another follows was given again."""
    return [
        message
        for message, following in pairwise([*messages, {}])
        if not message.get("sender") == following.get("sender") == "assistant"
        or not text_in(following.get("content") or following.get("text")).strip()
    ]


def _read_answer(blocks: list[Json], at: object, draft: Draft) -> None:
    for block in blocks:
        if block.get("type") == "tool_use":
            draft.call_tool()
        elif block.get("type") == "text":
            draft.say(_THINKING.sub("", string(block.get("text")).rpartition(_TOOL_CALL)[2]), at)
