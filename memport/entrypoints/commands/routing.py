"""Runs a tool in the right one of a connection's libraries."""

import json
from contextlib import suppress
from typing import Any

from attrs import evolve

from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.model.records import is_id
from memport.domain.services.records import adrs
from memport.entrypoints.commands import library_choice
from memport.entrypoints.commands.calls import Call, Caller
from memport.entrypoints.commands.registry import RoutedTool, Tool
from memport.entrypoints.presenters.replies import Reply, whole

# Most tools repeat the names, and the list of tools must stay small.
_MOST_NAME_BYTES = 120


async def run(tool: Tool, call: Call) -> Reply:
    if not isinstance(tool, RoutedTool):
        return await _with_missing_library(await tool.run(call), call)
    own = call.library.id
    named = await library_choice.named_library(call, tool.library) if tool.library else None
    # Tools take the arguments that are given for a record's fields.
    tool = evolve(tool, library=None)
    library_id, reply = await (_read if tool.reads_only else _write)(tool, call, named)
    if library_id == own:
        return reply
    if reply.data is None:
        return evolve(reply, text=f"{reply.text} in library {quoted(library_id)}")
    return whole(reply.data | {"library": library_id}, reply.notes)


async def _with_missing_library(reply: Reply, call: Call) -> Reply:
    missing = await call.within(call.library.id).missing_libraries() if reply.data == [] else []
    # A request that other entrypoints share has said so itself.
    return evolve(reply, notes=[*(one.note for one in missing if one.note not in reply.notes), *reply.notes])


def _record_id(tool: RoutedTool) -> str | None:
    """The id of the record to work on. A name or an ADR's number is none, since each library has its own."""
    reference = getattr(tool, tool.id_argument) if tool.id_argument else None
    return reference if reference and is_id(reference) else None


async def _read(tool: RoutedTool, call: Call, named: str | None) -> tuple[str, Reply]:
    first = named or call.library.id
    try:
        return first, await tool.run(call.within(first))
    except NotFound as miss:
        found = {}
        for library_id in () if named else call.caller.also_library_ids:
            with suppress(NotFound):
                found[library_id] = await tool.run(call.within(library_id))
        if not found:
            raise
        if len(found) > 1 and not _record_id(tool):
            raise library_choice.ambiguous(list(found), miss.field) from None
        return next(iter(found.items()))


async def _write(tool: RoutedTool, call: Call, named: str | None) -> tuple[str, Reply]:
    library_id = named or await _library_meant(tool, call)
    if library_id not in call.caller.writable_ids:
        raise library_choice.not_writable(call.caller, library_id, "library")
    try:
        return library_id, await tool.run(call.within(library_id))
    except NotFound as miss:
        can_move = tool.id_argument in (None, miss.field)
        raise await library_choice.held_elsewhere(call, library_id, miss, can_move=can_move) or miss from None


async def _library_meant(tool: RoutedTool, call: Call) -> str:
    record_id = _record_id(tool)
    if not (record_id and tool.id_argument):
        return call.library.id
    library_id = await library_choice.holder_of(call, record_id, tool.id_argument)
    if library_id != call.library.id and adrs.is_number(getattr(tool, "supersedes", None) or ""):
        raise InvalidInput(
            f"is a number, which could mean an ADR of either library: {record_id} is in {quoted(library_id)}.",
            code="other_library",
            field="supersedes",
            library_id=library_id,
        )
    return library_id


def with_choices(schema: dict[str, Any], tool: type[Tool], caller: Caller) -> dict[str, Any]:
    """The schema for one connection. `library` names its choices, and is left out where there is none to make."""
    if not issubclass(tool, RoutedTool):
        return schema
    properties = dict(schema["properties"])
    library = properties.pop("library")
    if others := caller.also_library_ids if tool.reads_only else caller.write_library_ids:
        has_default = tool.reads_only or not caller.read_only
        choices = f"{'Omit, or one' if has_default else 'One'} of: {', '.join(others)}"
        properties["library"] = library | (
            {"description": choices} if len(json.dumps(choices)) <= _MOST_NAME_BYTES else {}
        )
    return schema | {"properties": properties}
