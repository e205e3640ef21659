"""Reads a conversation of ChatGPT's export."""

import re

from memport.adapters.importers.chats.conversation import NO_WORDS
from memport.adapters.importers.chats.draft import Draft
from memport.adapters.importers.chats.loose_json import Json, branch_to, string

# The web page turns these into a name, and into links to sources.
_NAME = re.compile('\ue200entity\ue202\\["[^"\ue200]*", ?"([^"\ue200]*)"[^\ue200\ue201]*\ue201')
_CITATION = re.compile("\ue200[^\ue200\ue201]*\ue201|[\ue203-\ue206]|【[^【】†]*†[^【】]*】")
# Thinking, calls, and what the app sends with each conversation.
_NOT_SAID = ("thoughts", "reasoning_recap", "code", "user_editable_context", "model_editable_context")


def read(conversation: Json) -> Draft:
    draft = Draft(
        "chatgpt",
        string(conversation.get("conversation_id") or conversation.get("id")),
        string(conversation.get("title")),
    )
    nodes = {key: node for key, node in conversation["mapping"].items() if isinstance(node, dict)}
    last = string(conversation.get("current_node"))
    draft.note_time(conversation.get("create_time"))
    for node in branch_to(last if last in nodes else _last_leaf(nodes), nodes, "parent"):
        if isinstance(message := node.get("message"), dict):
            _read_message(message, draft)
    return draft


def _last_leaf(nodes: dict[str, Json]) -> str | None:
    parents = {string(node.get("parent")) for node in nodes.values()}
    return next((key for key in reversed(nodes) if key not in parents), None)


def _read_message(message: Json, draft: Draft) -> None:
    match message:
        case {"metadata": {"is_visually_hidden_from_conversation": True}} | {"channel": "analysis"}:
            pass
        case {"author": {"role": "assistant"}, "recipient": str(recipient)} if recipient != "all":
            draft.call_tool()
        case {"author": {"role": "system" | "tool"}}:
            pass
        case {"content": {"content_type": str(kind)}} if kind in _NOT_SAID:
            pass
        case {
            "author": {"role": "user" | "assistant" as role},
            "content": {"content_type": "text" | "multimodal_text", "parts": list(parts)},
        }:
            # A spoken part is an object with its words. An image is one without.
            text = "\n".join(string(part.get("text") if isinstance(part, dict) else part) for part in parts)
            if role == "user":
                draft.ask(text.strip() or NO_WORDS, message.get("create_time"))
            elif message.get("channel") != "commentary":
                draft.say(_CITATION.sub("", _NAME.sub(r"\1", text)), message.get("create_time"))
        case _:
            draft.unread_lines += 1
