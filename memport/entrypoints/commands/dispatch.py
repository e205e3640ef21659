"""The one way in which a command runs. Access, limits, cancelling and logging are applied here."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from attrs import evolve

from memport.adapters.system.logs import crashed
from memport.domain.model.errors import Forbidden, InvalidInput, MemportError, Unavailable, quoted
from memport.domain.services.library.cancellation import Cancellation
from memport.domain.services.library.screening import Screening
from memport.entrypoints.commands.base import project_choice, routing, upgrading
from memport.entrypoints.commands.base.arguments import parse
from memport.entrypoints.commands.base.call import Call, Caller
from memport.entrypoints.commands.base.command import Command, Routed, Saving
from memport.entrypoints.commands.registry import COMMANDS, Registry
from memport.entrypoints.presenters.notes import embedding_notes
from memport.entrypoints.presenters.results import Context, Result

log = logging.getLogger("memport.calls")


async def dispatch(call: Call, name: str, arguments: dict[str, Any], among: Registry = COMMANDS) -> Any:
    """Returns the command's result. Every failure is a `MemportError`."""
    # A caller's own text must reach no log and no metric.
    with (call.cancellation or Cancellation()).applied(), _observed(call, name if name in among else "unknown"):
        if name not in among:
            raise InvalidInput(f"Unknown tool {quoted(name)}.", code="unknown_tool")
        require_access(call.caller, among[name])
        command, notes = parse(among[name], arguments, from_model=among[name].is_tool)
        call = evolve(call, screening=Screening(getattr(command, "keep_secrets", False)))
        # An owner's commands work on the store as it is, even a damaged one.
        if command.role != "owner":
            await upgrading.ensure(evolve(call, journal=None), writes=command.writes)
        if command.is_scoped:
            call = await project_choice.scoped(
                call, getattr(command, "project", None), saves=isinstance(command, Saving)
            )
        result = await (routing.run(command, call) if isinstance(command, Routed) else command.run(call))
        if isinstance(result, Result):
            result.screening, result.notes = call.screening, [*result.notes, *notes]
        if isinstance(result, Context) and result.ids:
            result.notes += embedding_notes(await call.library.indexer.known_unembedded())
        if isinstance(result, Context) and call.caller.file_check:
            result.named = list(call.caller.file_check.named.values())
        return result


def require_access(caller: Caller, command: type[Command[Any]]) -> None:
    caller.require(command.role)
    if is_barred_as_read_only(caller, command):
        raise Forbidden("This connection is read-only.", code="read_only")


def is_barred_as_read_only(caller: Caller, command: type[Command[Any]]) -> bool:
    writes_elsewhere = bool(caller.write_library_ids) and issubclass(command, Routed)
    return command.writes and caller.read_only and not writes_elsewhere


@contextmanager
def _observed(call: Call, name: str) -> Iterator[None]:
    """Logs and counts a call, without its content."""
    started, outcome = time.perf_counter(), "failed"
    try:
        yield
        outcome = "ok"
    except MemportError as error:
        outcome = "unavailable" if isinstance(error, Unavailable) else "refused"
        raise
    except asyncio.CancelledError:
        outcome = "cancelled"
        raise
    except MemoryError:
        raise Unavailable("There is too little memory for this. Send less at once.") from None
    except Exception as error:
        failure = crashed(error)
        # Only the owner may learn the daemon's paths.
        raise MemportError(error) if isinstance(error, OSError) and call.caller.role == "owner" else failure from error
    finally:
        seconds = time.perf_counter() - started
        fields = {
            "tool": name,
            "library": call.caller.library_id,
            "duration_ms": round(seconds * 1000, 1),
            "outcome": outcome,
        }
        log.info("call", extra={"fields": fields})
        for observer in call.memport.observers:
            observer(name, outcome, seconds)
