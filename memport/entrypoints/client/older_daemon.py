"""Reaches a 1.0.0 daemon, which has no /client route, through its tools. A team does not upgrade all at once."""

import json
import re
from typing import Any

import httpx2

from memport.domain.model import limits
from memport.domain.model.errors import MemportError
from memport.entrypoints.client.interface import Arguments

_HEADERS = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
_LISTED_ID = re.compile(r"^- (memory:\w+):", re.MULTILINE)


async def ask(client: httpx2.AsyncClient, method: str, arguments: Arguments, tool: str = "") -> Any:
    """What /client would answer. Errors have a message, and no code or field."""
    if method == "save":
        saved, *notes = await _call(client, "save_memory", arguments)
        near_ids = _LISTED_ID.findall("\n".join(notes))
        near = {key: (await ask(client, "call_tool", {"id": key}, "get_record"))["content"] for key in near_ids}
        return {"id": saved.split()[2].rstrip(","), "near_duplicates": near, "may_replace": near}
    if method == "recall":
        rows, *notes = await _call(client, "recall", arguments | {"max_chars": limits.TEXT_CHARS})
        return {"rows": json.loads(rows), "notes": notes}
    text, *_ = await _call(client, tool, arguments)
    return json.loads(text) if text.startswith(("[", "{")) else text


async def _call(client: httpx2.AsyncClient, tool: str, arguments: Arguments) -> list[str]:
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    answer = (await client.post("/mcp", content=json.dumps(request), headers=_HEADERS)).raise_for_status().json()
    if "error" in answer:
        raise MemportError(answer["error"]["message"])
    texts = [block["text"] for block in answer["result"]["content"]]
    if answer["result"].get("isError"):
        raise MemportError(texts[0])
    return texts
