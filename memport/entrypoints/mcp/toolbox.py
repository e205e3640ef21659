"""Calls a tool by name, whatever carried the request."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from attrs import evolve

from memport.domain.model.errors import InvalidInput, MemportError, Unavailable, quoted
from memport.entrypoints import arguments as tool_arguments
from memport.entrypoints.logs import log_crash
from memport.entrypoints.mcp.replies import Reply, paged, within
from memport.entrypoints.mcp.tool import Call, Caller, RecordTool, Tool
from memport.entrypoints.mcp.tools import TOOLS

log = logging.getLogger("memport.calls")

CRASHED = "memport failed unexpectedly. The daemon's log says where."

# Told of each call's tool, outcome and seconds.
Observer = Callable[[str, str, float], None]


def offered(caller: Caller) -> dict[str, type[Tool]]:
    return {name: tool for name, tool in TOOLS.items() if tool.reads_only} if caller.read_only else TOOLS


async def run_tool(call: Call, name: str, arguments: dict[str, Any]) -> Reply:
    """Raises what the tool raises."""
    tool = offered(call.caller).get(name)
    if tool is None:
        hint = " This connection is read-only." if call.caller.read_only else ""
        raise InvalidInput(f"Unknown tool {quoted(name)}.{hint}")
    parsed, notes = tool_arguments.parse_with_notes(tool, arguments)
    reply = await parsed.run(call)
    if isinstance(parsed, RecordTool):
        reply = paged(reply, call.caller.reply_chars, parsed.page)
    return evolve(reply, notes=[*reply.notes, *notes]) if notes else reply


@contextmanager
def observed(call: Call, name: str, observer: Observer | None) -> Iterator[None]:
    """Logs a call, without its content."""
    started, outcome = time.perf_counter(), "failed"
    try:
        yield
        outcome = "ok"
    except MemportError as error:
        outcome = "unavailable" if isinstance(error, Unavailable) else "refused"
        raise
    finally:
        seconds, tool = time.perf_counter() - started, name if name in TOOLS else "unknown"
        fields = {
            "tool": tool,
            "library": call.caller.library_id,
            "duration_ms": round(seconds * 1000, 1),
            "outcome": outcome,
        }
        log.info("call", extra={"fields": fields})
        if observer:
            observer(tool, outcome, seconds)


async def answer(call: Call, name: str, arguments: dict[str, Any], observer: Observer | None = None) -> Reply:
    """Turns every failure into a reply, and keeps the reply within what the client shows."""
    return within(await _reply_or_failure(call, name, arguments, observer), call.caller.reply_chars)


async def _reply_or_failure(call: Call, name: str, arguments: dict[str, Any], observer: Observer | None) -> Reply:
    try:
        with observed(call, name, observer):
            return await run_tool(call, name, arguments)
    except MemportError as error:
        return Reply(str(error), is_error=True)
    except MemoryError:
        return Reply("The daemon has too little memory for this. Send less at once.", is_error=True)
    except Exception as error:
        log_crash(error)
        return Reply(CRASHED, is_error=True)
