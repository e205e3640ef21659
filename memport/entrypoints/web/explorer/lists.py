"""The explorer's lists of current and of archived records, with their filters and search."""

from functools import partial
from typing import Any, get_args

from attrs import evolve
from starlette.responses import Response

from memport.domain.model.errors import InvalidInput, NotFound
from memport.domain.model.folding import folded
from memport.domain.model.records import AdrStatus, MemoryType, is_id
from memport.domain.services.reading import lookup
from memport.domain.services.records import browsing
from memport.domain.services.search.recall import entities_meant, named_by_id, recall
from memport.entrypoints.commands.base import arguments
from memport.entrypoints.commands.records import Recall
from memport.entrypoints.presenters.notes import closeness_notes, search_notes
from memport.entrypoints.web.admission.statuses import status_of
from memport.entrypoints.web.explorer.pager import PAGE, Paging
from memport.entrypoints.web.explorer.request import ExplorerRequest, View

_PARAMETERS = ("q", "kind", "type", "entity", "author", "since", "until", "order")
# By the name of the request's argument.
_LABELS = {"query": "Search", "kinds": "Kind", "entity": "Mentions", "since": "From", "until": "To", "author": "Author"}
_TYPES = {"": get_args(MemoryType), "memory": get_args(MemoryType), "adr": get_args(AdrStatus)}


async def _list(path: str, request: ExplorerRequest) -> Response:
    library = request.library
    given = {name: request.query(name).strip() for name in _PARAMETERS}
    given |= {name: given[name].lower() for name in ("kind", "order")}
    types = _TYPES.get(given["kind"], ())
    given["type"] = folded(given["type"]) if folded(given["type"]) in types else given["type"]
    shown = {
        "library": library.id,
        "path": path,
        "filters": given,
        "types": types,
        "by_change": _order(path, given) == "changed",
        "entity_name": given["entity"],
    }
    try:
        if is_id(given["entity"], "entity"):
            shown["entity_name"] = (await lookup.entity_by_id(await library.store(), given["entity"], "entity")).name
        return request.page("search", **shown, **await _results(request, path, given))
    except (InvalidInput, NotFound) as error:
        problem = error.sentence(_LABELS.get(error.field or "", error.field))
        close = error.facts.get("close_names", [])
        return request.page("search", status_of(error), **shown, problem=problem, close=close, pager=None)


def _order(path: str, given: dict[str, str]) -> str:
    """What was archived last is what one most likely wants back."""
    return given["order"] or ("changed" if path == "archived" else "date")


async def _results(request: ExplorerRequest, path: str, given: dict[str, str]) -> dict[str, Any]:
    library, paging = request.library, Paging(request, path, given)
    named = {name: given[name] for name in ("entity", "author", "since", "until")}
    named |= {"query": given["q"], "kinds": given["kind"], "order": _order(path, given)}
    asked, _ = arguments.parse(Recall, named, from_model=True)
    filters, time_notes = asked.filters(request.memport.ports)
    filters = evolve(filters, subtype=given["type"] or None)
    entities = (await entities_meant([library], filters))[library]
    # An id always finds its record, whatever the tab, the project and the filters.
    by_id = [] if paging.offset else await named_by_id([library], asked.query or "")
    shown = {"by_id": by_id, "entities": entities if len({one.name for one in entities}) > 1 else []}
    if asked.query and path == "search":
        offset = arguments.parse(Recall, {"offset": paging.offset})[0].offset
        found = await recall([library], [asked.query], filters, limit=PAGE + 1, offset=offset)
        results = [(one.record, one.excerpt, one.episode_date) for one in found.results[:PAGE]]
        notes = closeness_notes(found.search) + search_notes(found.search) if found.search else []
        if by_id and is_id(asked.query.lower()):
            # An id has no meaning to be close to, so only the texts that cite it match.
            results = [one for one in results if by_id[0].id in one[0].main_text + one[0].extra_text]
            return shown | {"found": results, "notes": [], "pager": paging.pager(len(results), len(results))}
        return shown | {
            "found": results,
            "notes": [*notes, *time_notes],
            "pager": paging.pager(len(results), None, has_more=len(found.results) > PAGE),
            "searched": sum((await browsing.counts(library, filters)).values()),
        }
    listed = await (
        browsing.current_records(library, filters, limit=PAGE, offset=paging.offset)
        if path == "search"
        else browsing.retired_records(library, filters, asked.query or "", limit=PAGE, offset=paging.offset)
    )
    return shown | {
        "found": [(record, None, listed.episode_dates.get(record.id)) for record in listed.records],
        "notes": time_notes,
        "pager": paging.pager(len(listed.records), listed.total),
    }


VIEWS: dict[str, View] = {"/search": partial(_list, "search"), "/archived": partial(_list, "archived")}
