"""Looks into JSON whose shape nobody promises."""

import json
from typing import Any

Json = dict[str, Any]


def parsed(text: object) -> object:
    """None if it is not JSON."""
    try:
        return json.loads(text) if isinstance(text, str) else None
    except (ValueError, RecursionError):
        return None


def object_in(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def objects_in(value: object) -> list[Json]:
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def blocks_in(content: object) -> list[Json]:
    """A message's content as blocks, whether it came so or as bare text."""
    return [{"type": "text", "text": content}] if isinstance(content, str) else objects_in(content)


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def text_in(content: object) -> str:
    """The text blocks of a message in Anthropic's shape, without its thinking, calls and results."""
    return "\n".join(string(block.get("text")) for block in blocks_in(content) if block.get("type") == "text")


def branch_to(last: object, nodes: dict[str, Json], parent_key: str) -> list[Json]:
    """The nodes from the root down to the last. Those on other branches were edited away or answered again."""
    branch: dict[str, Json] = {}
    key = string(last)
    while key in nodes and key not in branch:
        branch[key] = nodes[key]
        key = string(nodes[key].get(parent_key))
    return list(reversed(branch.values()))
