"""Read-only pages for looking at a library."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from attrs import frozen
from starlette.requests import Request
from starlette.responses import Response

from memport.domain.model.errors import Forbidden, InvalidInput, NotFound
from memport.domain.services import entities, graph, history, overview
from memport.domain.services.library import Library
from memport.domain.services.recall import Narrowing, recall
from memport.entrypoints.admin import drawing
from memport.entrypoints.admin.pages import page, page_offset
from memport.entrypoints.bootstrap import Memport
from memport.entrypoints.mcp import arguments, rows
from memport.entrypoints.mcp.tools.records import Recall
from memport.ports import Entity, Relation

_PAGE = 25
_DRAWN = 30


@frozen
class Look:
    """A request, with the libraries that its maker may see."""

    request: Request
    memport: Memport
    base: str
    library_ids: Sequence[str]
    values: dict[str, Any]

    def query(self, name: str) -> str:
        return self.request.query_params.get(name, "")

    @property
    def library(self) -> Library:
        library = self.memport.libraries.open(self.query("library"))
        if library.id not in self.library_ids:
            raise (
                Forbidden("You have no grant on that workspace.")
                if self.values
                else NotFound("There is no such library.")
            )
        return library

    def page(self, template: str, **values: Any) -> Response:
        root = "/admin" if self.values else self.base
        return page(template, **self.values, root=root, base=self.base, section="explore", **values)


View = Callable[[Look], Awaitable[Response]]


async def _libraries(look: Look) -> Response:
    counts = {one: await overview.counts(look.memport.libraries.open(one)) for one in look.library_ids}
    return look.page("libraries", counts=counts)


async def _library(look: Look) -> Response:
    library = look.library
    return look.page(
        "library",
        library=library.id,
        counts=await overview.counts(library),
        recent=await overview.recent_writes(library, 15),
    )


async def _search(look: Look) -> Response:
    given = {
        "query": look.query("q"),
        "kinds": look.query("kind"),
        "entity": look.query("entity"),
        "offset": look.query("offset"),
    }
    library, asked = look.library, arguments.parse(Recall, given)
    found = await recall(
        [library], asked.query, Narrowing(asked.kinds, entity=asked.entity), limit=_PAGE + 1, offset=asked.offset
    )
    later = len(found) > _PAGE and asked.offset + _PAGE
    return look.page(
        "search",
        library=library.id,
        found=found[:_PAGE],
        later=later,
        q=look.query("q"),
        kind=look.query("kind"),
        entity=look.query("entity"),
    )


async def _record(look: Look) -> Response:
    library = look.library
    story = await history.story([library], look.query("id"))
    if isinstance(story.record, Relation):
        raise InvalidInput("A relation has no page. Open one of its entities.")
    mentioners, edges = {}, []
    if isinstance(story.record, Entity):
        store = await library.store()
        mentioners = await graph.mentioners(store, story.record, library.ports.clock.now(), 10)
        edges = await graph.edges_around(store, story.record, 1, _PAGE)
    return look.page(
        "record", library=library.id, story=story, fields=rows.full(story.record), mentioners=mentioners, edges=edges
    )


async def _adrs(look: Look) -> Response:
    library, offset = look.library, page_offset(look.request)
    chains = (await overview.adr_chains(await library.store()))[offset:]
    return look.page("adrs", library=library.id, chains=chains[:_PAGE], later=len(chains) > _PAGE and offset + _PAGE)


async def _graph(look: Look) -> Response:
    library, offset = look.library, page_offset(look.request)
    store, focus, problem = await library.store(), None, None
    try:
        focus = await entities.find(store, look.query("entity"), "Entity") if look.query("entity").strip() else None
    except NotFound as miss:
        problem = str(miss).replace("recall with kinds ['entity'] lists them.", "")
    around = await overview.neighbourhood(store, focus, offset, _DRAWN)
    return look.page(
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
