"""Tells from a request's headers which copilot's conversation it is of."""

import re
import uuid
from typing import get_args
from urllib.parse import parse_qsl

from starlette.requests import Request

from memport.domain.model.usage import Listener, Occasion
from memport.entrypoints.client.protocol import LISTENER_HEADER

_CLIENT = re.compile(r"[\w .@-]{1,40}")
_OCCASIONS: dict[str, Occasion] = {one: one for one in get_args(Occasion)}


def listener_of(request: Request) -> Listener | None:
    """None for a person's own command. A header that makes no sense fails no call."""
    said = dict(parse_qsl(request.headers.get(LISTENER_HEADER, "")))
    if not (said or request.url.path.startswith("/mcp")):
        return None
    client = _CLIENT.match(said.get("client", "") if said else request.headers.get("user-agent", ""))
    occasion = _OCCASIONS.get(said.get("occasion", ""), "asked")
    # MCP over HTTP has no session, so each briefing stands for a conversation.
    conversation_id, answer_id = (said.get(name) or uuid.uuid4().hex for name in ("conversation", "answer"))
    return Listener(client[0] if client else "", conversation_id, occasion, answer_id, "subagent" in said)
