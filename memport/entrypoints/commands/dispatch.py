"""Calls a tool by name, whatever carried the request."""

from typing import Any

from attrs import evolve

from memport.adapters.system.logs import log_crash
from memport.domain.model.errors import InvalidInput, MemportError, quoted
from memport.entrypoints.commands import routing
from memport.entrypoints.commands.arguments import parse_with_notes
from memport.entrypoints.commands.calls import Call, Caller, Observer, observed
from memport.entrypoints.commands.registry import RecordTool, RoutedTool, SavingTool, Tool
from memport.entrypoints.mcp.tools import TOOLS
from memport.entrypoints.mcp.wording import explain
from memport.entrypoints.presenters.error_json import CRASHED
from memport.entrypoints.presenters.replies import Reply, paged, within
from memport.entrypoints.presenters.safety_notes import notes_on

_KEEPING = "and the user says so, correct the record with keep_secrets: true"


def offered(caller: Caller) -> dict[str, type[Tool]]:
    if not caller.read_only:
        return TOOLS
    writes_elsewhere = bool(caller.write_library_ids)
    return {
        name: tool
        for name, tool in TOOLS.items()
        if tool.reads_only or (writes_elsewhere and issubclass(tool, RoutedTool))
    }


async def run_tool(call: Call, name: str, arguments: dict[str, Any]) -> Reply:
    """Checks the arguments and runs the tool. Unlike `answer`, it raises on failure."""
    tool = offered(call.caller).get(name)
    if tool is None:
        hint = " This connection is read-only." if call.caller.read_only else ""
        raise InvalidInput(f"Unknown tool {quoted(name)}.{hint}", code="unknown_tool")
    parsed, notes = parse_with_notes(tool, arguments)
    call = call.screened(keep_secrets=isinstance(parsed, SavingTool) and parsed.keep_secrets)
    reply = await routing.run(parsed, call)
    if masking := notes_on(call.screening, _KEEPING):
        reply = evolve(reply, notes=[*masking, *reply.notes], alerts=masking)
    if isinstance(parsed, RecordTool):
        reply = paged(reply, call.caller.reply_chars, parsed.page)
    return evolve(reply, notes=[*reply.notes, *notes]) if notes else reply


def logged_name(name: str) -> str:
    """The name for logs and metrics, which a caller's own text must not reach."""
    return name if name in TOOLS else "unknown"


async def answer(call: Call, name: str, arguments: dict[str, Any], observer: Observer | None = None) -> Reply:
    """Turns every failure into a reply, and keeps the reply within what the client shows."""
    return within(await _reply_or_failure(call, name, arguments, observer), call.caller.reply_chars)


async def _reply_or_failure(call: Call, name: str, arguments: dict[str, Any], observer: Observer | None) -> Reply:
    try:
        with observed(call, logged_name(name), observer):
            return await run_tool(call, name, arguments)
    except MemportError as error:
        return Reply(explain(error), is_error=True)
    except MemoryError:
        return Reply("The daemon has too little memory for this. Send less at once.", is_error=True)
    except Exception as error:
        log_crash(error)
        return Reply(CRASHED, is_error=True)
