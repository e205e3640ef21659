"""The explorer's pages that show a library as a whole."""

from starlette.responses import Response

from memport.domain.model.errors import NotFound
from memport.domain.services.reading import lookup
from memport.domain.services.records import browsing, overview
from memport.domain.services.search.recall import RecallFilters
from memport.entrypoints.web.explorer import drawing
from memport.entrypoints.web.explorer.pager import Paging
from memport.entrypoints.web.explorer.request import ExplorerRequest, View

_DRAWN = 30


async def _libraries(request: ExplorerRequest) -> Response:
    counts = {one: await overview.counts(request.memport.libraries.open(one)) for one in request.grants}
    return request.page("libraries", counts=counts, grants=request.grants)


async def _library(request: ExplorerRequest) -> Response:
    library = request.library
    return request.page(
        "library",
        library=library.id,
        counts=await browsing.counts(library, RecallFilters()),
        recent=await overview.recent_writes(library, 15),
    )


async def _adrs(request: ExplorerRequest) -> Response:
    library = request.library
    every = await overview.adr_chains(library)
    chains, pager = Paging(request, "adrs", {}).cut(every)
    count = len({adr.id for chain in every for adr in chain})
    return request.page("adrs", library=library.id, chains=chains, pager=pager, count=count)


async def _graph(request: ExplorerRequest) -> Response:
    library, name = request.library, request.query("entity")
    focus, problem = None, None
    try:
        if name.strip():
            focus = (await lookup.find_entities(await library.store(), name, "Entity", library.scope))[0]
    except NotFound as miss:
        problem = str(miss)
    paging = Paging(request, "graph", {"entity": focus and focus.id}, size=_DRAWN)
    around = await overview.neighbourhood(library, focus, paging.offset, _DRAWN)
    return request.page(
        "graph",
        library=library.id,
        focus=focus,
        problem=problem,
        typed=name if problem else "",
        drawings={"wide": drawing.draw(focus, around, 1000, 28), "narrow": drawing.draw(focus, around, 440, 17)},
        pager=paging.pager(len(around.entities), around.total),
    )


VIEWS: dict[str, View] = {"": _libraries, "/library": _library, "/adrs": _adrs, "/graph": _graph}
