"""The explorer's pages that show a library as a whole."""

from starlette.responses import Response

from memport.domain.model.errors import InvalidInput, NotFound
from memport.domain.services.records import browsing, overview, supersession
from memport.domain.services.search import entity_names
from memport.domain.services.search.recall import RecallFilters
from memport.entrypoints.web.admission.gate import base_url
from memport.entrypoints.web.explorer import column, connecting, drawing
from memport.entrypoints.web.explorer.pager import Paging
from memport.entrypoints.web.explorer.request import ExplorerRequest, View

_DRAWN = 30


async def _libraries(request: ExplorerRequest) -> Response:
    counts = {one: await overview.counts(request.memport.libraries.open(one)) for one in request.grants}
    first = request.memport.settings.library_id
    setup = None if counts else _setup(request, first)
    return request.page("libraries", counts=counts, grants=request.grants, first=first, setup=setup)


def _setup(request: ExplorerRequest, library_id: str) -> str | None:
    """With keys there is none: the panel's own page says how to connect."""
    settings = request.memport.settings
    return (
        None if request.user_name else connecting.setup_command(settings, base_url(request.http, settings), library_id)
    )


async def _library(request: ExplorerRequest) -> Response:
    library = request.library
    counts = await browsing.counts(library, RecallFilters())
    is_empty = not any(counts.values())
    return request.page(
        "library",
        library=library.id,
        counts=counts,
        retired=is_empty and (await browsing.retired_records(library, RecallFilters(), limit=1)).total,
        setup=is_empty and _setup(request, library.id),
        recent=await overview.recent_writes(library, 15),
    )


async def _adrs(request: ExplorerRequest) -> Response:
    library = request.library
    every = await overview.adr_chains(library)
    chains, pager = Paging(request, "adrs", {}).cut(every)
    count = len({adr.id for chain in every for adr in chain})
    superseded = {adr.id: None for chain in chains for adr in chain if adr.status == "superseded"}
    stranded = await supersession.stranded_among(library, list(superseded))
    return request.page("adrs", library=library.id, chains=chains, pager=pager, count=count, stranded=stranded)


async def _graph(request: ExplorerRequest) -> Response:
    library, name = request.library, request.query("entity").strip()
    focus, alike, problem, close = None, [], None, []
    try:
        if name:
            focus = (await entity_names.one_meant(library, name, "Entity"))[0]
            alike = [one for one in await entity_names.all_meant(library, name, "Entity") if one.name != focus.name]
    except (InvalidInput, NotFound) as miss:
        problem, close = miss.message[0].upper() + miss.message[1:], miss.facts.get("close_names", [])
    paging = Paging(request, "graph", {"entity": focus and focus.id}, size=_DRAWN)
    around = await overview.neighbourhood(library, focus, paging.offset, _DRAWN)
    return request.page(
        "graph",
        library=library.id,
        focus=focus,
        alike=alike,
        problem=problem,
        close=close,
        typed=name if problem else "",
        drawn=drawing.draw(focus, around),
        column=column.lay_out(focus, around),
        pager=paging.pager(len(around.entities), around.total),
    )


VIEWS: dict[str, View] = {"": _libraries, "/library": _library, "/adrs": _adrs, "/graph": _graph}
