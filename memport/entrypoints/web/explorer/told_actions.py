"""What a person does about a record that copilots were told, or never were. Each leads back to where it was done."""

from collections.abc import Awaitable, Callable

from starlette.responses import Response

from memport.domain.model.errors import InvalidInput, NotFound
from memport.domain.model.projects import EVERYWHERE
from memport.entrypoints.commands.editing import EditRecord
from memport.entrypoints.commands.records import Forget
from memport.entrypoints.commands.usage import StopRecord
from memport.entrypoints.web.admission.statuses import status_of
from memport.entrypoints.web.explorer.request import OUT_OF_DATE, ExplorerRequest, View
from memport.entrypoints.web.explorer.told_pages import never_given_page, place_of, told_page

# Changes the record with the given id, and says what happened.
Action = Callable[[ExplorerRequest, str], Awaitable[str]]

# Besides the list of conversations.
_ORIGINS = ("never-given", "tidy", "record")


def _leading_back(action: Action) -> View:
    async def view(request: ExplorerRequest) -> Response:
        request.require_writable()
        origin, record_id = request.query("from"), request.field("id")
        try:
            notice = await action(request, record_id)
        except (InvalidInput, NotFound) as error:
            problem = f"{OUT_OF_DATE} The list below is up to date." if error.code == "stale" else str(error)
            page = never_given_page if origin in ("never-given", "tidy") else told_page
            return await page(request, status_of(error), problem)
        place = {"id": record_id} if origin == "record" else place_of(request)
        return request.done(
            f"{await request.name_of(record_id)}: {notice}",
            request.href(origin if origin in _ORIGINS else "told", **place),
        )

    return view


async def _archive(request: ExplorerRequest, record_id: str) -> str:
    await request.client(record_id).send(Forget, id=record_id)
    return "Archived. No copilot is given it any more, and searches no longer find it."


async def _move(request: ExplorerRequest, record_id: str) -> str:
    if not (project := request.field("to").strip()):
        raise InvalidInput("Choose the project to move it to. Nothing was changed.")
    moved = await request.client(record_id).send(EditRecord, id=record_id, texts={"project": project})
    where = request.projects.label(moved.project)
    return " ".join([f"It now applies {where if where == EVERYWHERE else f'in {where} alone'}.", *moved.notes])


async def _stop(request: ExplorerRequest, record_id: str) -> str:
    await request.client(record_id).send(StopRecord, id=record_id, within=request.field("within"))
    where = request.projects.label(request.field("within"))
    return f"Stopped in {where}. Other projects are still given it, and a search still finds it."


async def _resume(request: ExplorerRequest, record_id: str) -> str:
    await request.client(record_id).send(StopRecord, id=record_id, within=request.field("within"), undo=True)
    return f"It is given in {request.projects.label(request.field('within'))} again."


ACTIONS: dict[str, View] = {
    "/told/archive": _leading_back(_archive),
    "/told/move": _leading_back(_move),
    "/told/stop": _leading_back(_stop),
    "/told/resume": _leading_back(_resume),
}
