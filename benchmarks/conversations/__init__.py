"""Whether what was settled in a long conversation reaches the next day's, and what capturing a turn costs.

The conversations are model-written and model-labelled: 100 turns each, with something settled at 25 that were drawn at
random. Each later prompt was written from its topic alone, by a model that had not seen the conversation.
"""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

HALVES = {"tuning": ("shop", "weather", "tools"), "held-out": ("parcels", "lessons", "backups", "clinic", "fleet")}


def read(name):
    return [json.loads(line) for line in Path(__file__).with_name(f"{name}.jsonl").read_text("utf-8").splitlines()]


def lines(name, number, turn, folder, tool_bytes=200):
    """One turn of yesterday, as Claude Code writes it."""
    at = datetime.now(UTC).replace(hour=8, minute=0) + timedelta(days=-1, minutes=number)
    call = {"type": "tool_use", "id": f"call{number}", "name": "Bash", "input": {"command": "make"}}
    result = {"type": "tool_result", "tool_use_id": call["id"], "content": "ok\n" * (tool_bytes // 3)}
    answer = {"type": "text", "text": turn["assistant"]}
    messages = [("user", turn["user"]), ("assistant", [call]), ("user", [result]), ("assistant", [answer])]
    for place, (role, content) in enumerate(messages, 4 * number):
        line = {"type": role, "uuid": f"{place}", "parentUuid": f"{place - 1}" if place else None, "sessionId": name}
        line |= {"cwd": str(folder), "timestamp": at.isoformat(), "message": {"role": role, "content": content}}
        yield json.dumps(line) + "\n"
