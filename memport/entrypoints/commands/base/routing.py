"""Runs a command in the right one of a connection's libraries."""

from contextlib import suppress
from typing import Any

from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.model.records import is_id
from memport.domain.services.records import adrs
from memport.entrypoints.commands.base import library_choice
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Routed
from memport.entrypoints.presenters.results import Result


async def run(command: Routed[Result], call: Call) -> Result:
    own = call.library.id
    named = await library_choice.named_library(call, command.library) if command.library else None
    library_id, result = await (_write if command.writes else _read)(command, call, named)
    result.other_library_id = None if library_id == own else library_id
    return result


def _record_id(command: Routed[Any]) -> str | None:
    """The id of the record to work on. A name or an ADR's number is none, since each library has its own."""
    reference = getattr(command, command.id_argument) if command.id_argument else None
    return reference if reference and is_id(reference) else None


async def _read(command: Routed[Any], call: Call, named: str | None) -> tuple[str, Result]:
    first = named or call.library.id
    try:
        return first, await command.run(call.within(first))
    except NotFound as miss:
        found = {}
        for library_id in () if named else call.caller.also_library_ids:
            with suppress(NotFound):
                found[library_id] = await command.run(call.within(library_id))
        if not found:
            raise
        if len(found) > 1 and not _record_id(command):
            raise library_choice.ambiguous(list(found), miss.field) from None
        return next(iter(found.items()))


async def _write(command: Routed[Any], call: Call, named: str | None) -> tuple[str, Result]:
    library_id = named or await _library_meant(command, call)
    if library_id not in call.caller.writable_ids:
        raise library_choice.not_writable(call.caller, library_id, "library")
    try:
        return library_id, await command.run(call.within(library_id))
    except NotFound as miss:
        can_move = command.id_argument in (None, miss.field)
        raise await library_choice.held_elsewhere(call, library_id, miss, can_move=can_move) or miss from None


async def _library_meant(command: Routed[Any], call: Call) -> str:
    record_id = _record_id(command)
    if not (record_id and command.id_argument):
        return call.library.id
    library_id = await library_choice.holder_of(call, record_id, command.id_argument)
    if library_id != call.library.id and adrs.is_number(getattr(command, "supersedes", None) or ""):
        raise InvalidInput(
            f"is a number, which could mean an ADR of either library: {record_id} is in {quoted(library_id)}.",
            code="other_library",
            field="supersedes",
            library_id=library_id,
        )
    return library_id
