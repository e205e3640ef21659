"""Undoes a change to the accounts, by the command that is its opposite."""

from typing import Any

from starlette.responses import Response

from memport.domain.model.errors import InvalidInput
from memport.domain.services.accounts.etags import Stale
from memport.entrypoints.commands.base.command import Command
from memport.entrypoints.commands.registry import COMMANDS
from memport.entrypoints.web.pages.outcomes import Outcomes, Undo
from memport.entrypoints.web.pages.sessions import PanelRequest

PATH = "/admin/undo"


def undone_by(command: type[Command[Any]], address: str, seen: str, /, **arguments: Any) -> Undo:
    """`seen` marks how the change left things. The undo leads to `address`."""
    return Undo(PATH, address, {"command": command.command_name, "seen": seen, "arguments": arguments})


async def undo(request: PanelRequest) -> Response:
    outcomes, receipt = Outcomes(request.memport), request.field("receipt")
    outcome, undo = await outcomes.to_undo(request.http, receipt, request.user.name)
    request.values["way_back"] = "the page", outcome.address
    try:
        await request.send(COMMANDS[undo.data["command"]], undo.data["seen"], **undo.data["arguments"])
    except Stale:
        raise InvalidInput("That can no longer be undone: it has been changed or used since.", code="stale") from None
    await outcomes.forget(receipt)
    return request.done("Undone.", undo.address)
