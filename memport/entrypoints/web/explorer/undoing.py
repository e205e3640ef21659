"""The button that undoes a change from its notice, or does it again."""

from attrs import evolve
from starlette.responses import Response

from memport.adapters.formats import strict
from memport.domain.model.errors import InvalidInput
from memport.domain.services.library.journal import Reversal
from memport.entrypoints.client.local import LocalClient
from memport.entrypoints.commands.undoing import Undo
from memport.entrypoints.web.explorer.request import ExplorerRequest, View
from memport.entrypoints.web.pages.outcomes import Outcomes


async def _undo(request: ExplorerRequest) -> Response:
    outcomes, receipt = Outcomes(request.memport), request.field("receipt")
    outcome, undo = await outcomes.to_undo(request.http, receipt, request.user_name)
    request = evolve(request, form={"library": undo.data["library"]})
    request.require_writable()
    call = evolve(request.client().call, reversal=strict.structure(undo.data["reversal"], Reversal))
    try:
        await LocalClient(call).send(Undo)
    except InvalidInput as error:
        request.values["way_back"] = "the page", outcome.address
        reason = error.message
        if key := error.facts.get("id"):
            reason = reason.replace(key, await request.name_of(key) or "something that it touched")
        raise InvalidInput(f"That can no longer be undone: {reason}", code="stale") from None
    await outcomes.forget(receipt)
    notice, label = ("Undone.", "Redo") if undo.label == "Undo" else ("Done again.", "Undo")
    return request.done(notice, undo.address, back=outcome.address, label=label)


ACTIONS: dict[str, View] = {"/undo": _undo}
