"""The page that lists what could be tidied, and its forms."""

from starlette.responses import RedirectResponse, Response

from memport.domain.model.errors import InvalidInput
from memport.entrypoints.commands import tidying
from memport.entrypoints.commands.arguments import parse
from memport.entrypoints.web.explorer.request import ExplorerRequest, View
from memport.entrypoints.web.pages.rendering import link


def _view_of(request: ExplorerRequest) -> dict[str, str]:
    """The part and the limit, which a fix carries along."""
    return {name: value for name in ("part", "limit") if (value := request.field(name) or request.query(name))}


async def _page(request: ExplorerRequest, status: int = 200, problem: str | None = None) -> Response:
    library, asked = request.library, parse(tidying.TidyRequest, _view_of(request))
    done = {str(key): text for key, text in tidying.DONE.items()}.get(request.query("done"))
    return request.page(
        "tidy",
        status,
        library=library.id,
        report=await asked.execute(library),
        limit=asked.limit,
        most_listed=tidying.MOST_LISTED,
        headings=tidying.HEADINGS,
        fixes=tidying.FIXES,
        can_fix=request.can_write,
        done=done,
        problem=problem,
    )


async def tidy(request: ExplorerRequest) -> Response:
    return await _page(request)


async def fix(request: ExplorerRequest) -> Response:
    library = request.writable_library
    arguments = {"problem": request.field("problem"), "keep": request.field("keep")}
    try:
        asked = parse(tidying.FixRequest, arguments | {"records": request.field("records").split()})
        await asked.execute(library)
    except InvalidInput as error:
        if error.code == "stale":
            return await _page(request, 409, f"{error} The list below is up to date.")
        return await _page(request, 400, str(error))
    return RedirectResponse(
        link(f"{request.base}/tidy", library=library.id, **_view_of(request), done=asked.problem), 303
    )


VIEWS: dict[str, View] = {"/tidy": tidy}
ACTIONS: dict[str, View] = {"/tidy/fix": fix}
