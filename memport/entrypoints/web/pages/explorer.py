"""Read-only pages for looking at a library."""

from starlette.responses import Response

from memport.domain.model.errors import InvalidInput, NotFound
from memport.domain.services.records import entities, graph, history, overview
from memport.domain.services.search.recall import RecallFilters, recall
from memport.entrypoints import arguments, rows
from memport.entrypoints.requests import RecallRequest, recall_notes
from memport.entrypoints.web.pages import drawing
from memport.entrypoints.web.pages.explorer_request import ExplorerRequest, View
from memport.entrypoints.web.pages.rendering import page_offset
from memport.ports import Entity, Relation

_PAGE = 25
_DRAWN = 30


async def _libraries(request: ExplorerRequest) -> Response:
    counts = {one: await overview.counts(request.memport.libraries.open(one)) for one in request.grants}
    return request.page("libraries", counts=counts)


async def _library(request: ExplorerRequest) -> Response:
    library = request.library
    return request.page(
        "library",
        library=library.id,
        counts=await overview.counts(library),
        recent=await overview.recent_writes(library, 15),
    )


async def _search(request: ExplorerRequest) -> Response:
    given = {
        "query": request.query("q"),
        "kinds": request.query("kind"),
        "entity": request.query("entity"),
        "offset": request.query("offset"),
    }
    library, asked = request.library, arguments.parse(RecallRequest, given)
    found = await recall(
        [library], asked.query, RecallFilters(asked.kinds, entity=asked.entity), limit=_PAGE + 1, offset=asked.offset
    )
    later = len(found.results) > _PAGE and asked.offset + _PAGE
    return request.page(
        "search",
        library=library.id,
        found=found.results[:_PAGE],
        notes=recall_notes(found),
        later=later,
        q=request.query("q"),
        kind=request.query("kind"),
        entity=request.query("entity"),
    )


async def _record(request: ExplorerRequest) -> Response:
    library = request.library
    details = await history.details([library], request.query("id"))
    if isinstance(details.record, Relation):
        raise InvalidInput("A relation has no page. Open one of its entities.")
    around = (
        await graph.of_entities(library, [details.record], limit=10) if isinstance(details.record, Entity) else None
    )
    return request.page(
        "record",
        library=library.id,
        details=details,
        fields=rows.full(details.record),
        mentioners=around.mentioners if around else {},
        edges=around.edges if around else [],
    )


async def _adrs(request: ExplorerRequest) -> Response:
    library, offset = request.library, page_offset(request.http)
    chains = (await overview.adr_chains(await library.store()))[offset:]
    return request.page("adrs", library=library.id, chains=chains[:_PAGE], later=len(chains) > _PAGE and offset + _PAGE)


async def _graph(request: ExplorerRequest) -> Response:
    library, offset = request.library, page_offset(request.http)
    store, focus, problem = await library.store(), None, None
    try:
        focus = (
            (await entities.find(store, request.query("entity"), "Entity"))[0]
            if request.query("entity").strip()
            else None
        )
    except NotFound as miss:
        problem = str(miss)
    around = await overview.neighbourhood(store, focus, offset, _DRAWN)
    return request.page(
        "graph",
        library=library.id,
        focus=focus,
        problem=problem,
        around=around,
        offset=offset,
        drawings={"wide": drawing.draw(focus, around, 1000, 28), "narrow": drawing.draw(focus, around, 440, 17)},
        later=around.total > offset + _DRAWN and offset + _DRAWN,
    )


VIEWS: dict[str, View] = {
    "": _libraries,
    "/library": _library,
    "/search": _search,
    "/record": _record,
    "/adrs": _adrs,
    "/graph": _graph,
}
