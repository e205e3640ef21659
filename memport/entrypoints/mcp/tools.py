"""The registry's tools as MCP lists and answers them."""

import json
from functools import cache
from typing import Any

from attrs import evolve

from memport.domain.model import limits
from memport.domain.model.deleted_files import NAMED_KEY
from memport.domain.model.errors import MemportError
from memport.domain.model.records import is_id
from memport.entrypoints.commands.base import arguments
from memport.entrypoints.commands.base.call import Call, Caller
from memport.entrypoints.commands.base.command import Routed
from memport.entrypoints.commands.dispatch import dispatch, is_barred_as_read_only
from memport.entrypoints.commands.registry import CORE_TOOLS, RESEARCH_TOOLS, TOOLS, hidden_tool
from memport.entrypoints.mcp import core, wording
from memport.entrypoints.presenters.replies import Reply, compact, reply_to, within
from memport.entrypoints.presenters.results import Cited, Details, Result, Rows

# Most tools repeat the names, and the list of tools must stay small.
_MOST_NAME_BYTES = 120


def offered(caller: Caller) -> list[str]:
    names = (
        core.LISTINGS
        if caller.tools == "core"
        else [name for name in TOOLS if caller.tools == "research" or name not in RESEARCH_TOOLS]
    )
    return [name for name in names if not is_barred_as_read_only(caller, TOOLS[name])]


def description(name: str, caller: Caller) -> str:
    return core.LISTINGS[name].description if caller.tools == "core" else " ".join(str(TOOLS[name].__doc__).split())


def is_rendered(name: str) -> bool:
    """Whether the results page can show its reply."""
    return TOOLS[name].result_type in (Rows, Details)


@cache
def _general_schema(name: str, is_core: bool) -> dict[str, Any]:
    general = arguments.schema((CORE_TOOLS if is_core else TOOLS)[name])
    if name in RESEARCH_TOOLS:
        # ChatGPT compares these with its own, whose one argument is any string.
        return general | {"properties": {key: {"type": "string"} for key in general["properties"]}}
    return general


def schema(name: str, caller: Caller) -> dict[str, Any]:
    """For one connection."""
    whole = _with_library(name, caller)
    return core.schema(name, whole) if caller.tools == "core" else whole


def _with_library(name: str, caller: Caller) -> dict[str, Any]:
    """`library` names its choices, and is left out where there is none to make."""
    tool, general = TOOLS[name], _general_schema(name, caller.tools == "core")
    if not issubclass(tool, Routed):
        return general
    properties = dict(general["properties"])
    library = properties.pop("library")
    if others := caller.write_library_ids if tool.writes else caller.also_library_ids:
        has_default = not (tool.writes and caller.read_only)
        choices = f"{'Omit, or one' if has_default else 'One'} of: {', '.join(others)}"
        properties["library"] = library | (
            {"description": choices} if len(json.dumps(choices)) <= _MOST_NAME_BYTES else {}
        )
    return general | {"properties": properties}


def named_files(caller: Caller) -> dict[str, Any]:
    """For the `_meta` of a reply to a bridge, which takes it out again."""
    named = caller.file_check and list(map(list, caller.file_check.named.values()))
    return {NAMED_KEY: named} if named else {}


async def answer(call: Call, name: str, given: dict[str, Any]) -> Reply:
    """Turns every failure into a reply, and keeps the reply within what the client shows."""
    if call.caller.tools == "core":
        return await _core_answer(call, name, given)
    try:
        result = await dispatch(call, name, given, TOOLS)
        _note_recalled(call, result, reply := reply_to(result, call.caller.reply_chars))
    except MemportError as error:
        reply = Reply(wording.explain(_as_seen(error, name, call.caller)), is_error=True)
    return within(reply, call.caller.reply_chars)


async def _core_answer(call: Call, name: str, given: dict[str, Any]) -> Reply:
    """It always has a budget, and advises only what the connection lists."""
    budget = min(call.caller.reply_chars or limits.CORE_REPLY_CHARS, limits.CORE_REPLY_CHARS)
    caller = evolve(call.caller, reply_chars=budget)
    try:
        result = await dispatch(evolve(call, caller=caller), name, given, CORE_TOOLS)
        reply = compact(reply_to(result, budget, wording.core_keeping(name)))
        _note_recalled(call, result, reply)
    except MemportError as error:
        listed = {one: list(schema(one, caller)["properties"]) for one in offered(caller)}
        reply = Reply(wording.explain_on_core(_as_seen(error, name, caller), name, listed), is_error=True)
    return within(reply, budget)


def _note_recalled(call: Call, result: Result, reply: Reply) -> None:
    """The records that a copilot has asked for and that fitted its reply are in use."""
    if not (call.caller.listener and isinstance(result, Rows | Details | Cited)):
        return
    # A citation does not say which library it is from.
    usual = call.caller.library_ids if isinstance(result, Cited) else [result.other_library_id or call.library.id]
    shown = reply.data if isinstance(reply.data, list) else reply.data.get("results", [reply.data])
    now = call.memport.ports.clock.now()
    for row in (one for one in shown if is_id(one.get("id", ""))):
        for library_id in [row["library"]] if row.get("library") in call.caller.library_ids else usual:
            call.memport.usage.note_recalled(library_id, row["id"], now)


def _as_seen(error: MemportError, name: str, caller: Caller) -> MemportError:
    return hidden_tool(name) if caller.read_only and error.code in ("read_only", "unknown_tool") else error
