"""The explorer's pages about one record: the record itself, and two of its versions compared."""

import asyncio
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup
from starlette.responses import RedirectResponse, Response

from memport.domain.model.errors import InvalidInput
from memport.domain.model.projects import ALL_PROJECTS
from memport.domain.model.records import is_id
from memport.domain.services.reading import lookup
from memport.domain.services.records import adrs, graph, history, supersession
from memport.domain.services.records.history import RecordDetails
from memport.entrypoints.presenters import prose, rows
from memport.entrypoints.presenters.differences import Piece, differences
from memport.entrypoints.web.explorer import form_fields, skill_files, told_pages
from memport.entrypoints.web.explorer.pager import Paging
from memport.entrypoints.web.explorer.request import ExplorerRequest, View
from memport.ports import Adr, Entity, Record, Relation, Skill

_MAY_NAME_AN_ADR = re.compile(r"ADR|\.md|\.markdown", re.IGNORECASE)
_LISTS = ("offset", "versions", "relations", "turns")


async def details_of(request: ExplorerRequest, reference: str) -> tuple[Record, RecordDetails]:
    """A number means the chosen project's ADR. What is tied to a record is shown whatever its project."""
    library = request.library
    details = await history.details([library if adrs.is_number(reference) else library.within(ALL_PROJECTS)], reference)
    if isinstance(details.record, Relation):
        raise InvalidInput("A relation has no page. Open one of its entities.")
    return details.record, details


async def record_page(
    request: ExplorerRequest, reference: str, status: int = 200, problem: str | None = None
) -> Response:
    library = request.library
    record, details = await details_of(request, reference)
    fields = rows.without_repeated_keys(rows.full(record))
    kept = {"id": record.id} | {name: request.query(name) for name in _LISTS}
    alike = [key for key in request.query("like").split()[:3] if is_id(key, "memory") and key != record.id]
    values: dict[str, Any] = {
        "record": record,
        "usage": await told_pages.of_record(request, record),
        "stranded": [] if record.version_of else await supersession.stranded_around(library, record),
        "details": details,
        "links": dict(details.links),
        "fields": fields,
        "prose": await _rendered(request, record, fields),
        "backlinks": Paging(request, "record", kept).cut(details.backlinks),
        "versions": Paging(request, "record", kept, "versions", 10).cut(details.versions),
        "alike": [one for one in await (await library.store()).memories.get(sorted(set(alike))) if not one.archived],
    }
    if details.later_turns:
        shown, pager = Paging(request, "record", kept, "turns").cut(details.later_turns)
        values["turns"] = [(one, await _rendered(request, one, rows.full(one))) for one in shown], pager
    if isinstance(record, Entity):
        around = await graph.of_entities(library, [record], limit=10)
        edges = [*around.edges, *await graph.archived_edges(library, record)]
        values |= {"mentioners": around.mentioners, "edges": Paging(request, "record", kept, "relations").cut(edges)}
    if isinstance(record, Adr):
        values["statuses"] = adrs.next_statuses(record)
        is_superseded = supersession.is_superseded(record)
        now = request.memport.ports.clock.now()
        values["successor"] = is_superseded and await supersession.successor_of(await library.store(), record, now)
        is_returning = record.archived and not record.version_of and record.status != "deprecated"
        values["displaced"] = await supersession.unmarked_below(await library.store(), record) if is_returning else []
    if isinstance(record, Skill):
        values["skill_file"] = skill_files.text_of(record, details.entities)
    return request.page("record", status, library=library.id, problem=problem, typed=request.form, **values)


async def _rendered(request: ExplorerRequest, record: Record, fields: Mapping[str, Any]) -> dict[str, Markup]:
    may_link = any(_MAY_NAME_AN_ADR.search(fields.get(name, "")) for name in prose.FIELDS)
    directory = await adrs.directory(await request.library.store(), record.project) if may_link else adrs.AdrDirectory()
    start = request.href("record")

    def address(number: int, file_title: str) -> str | None:
        adr = directory.find(number, file_title)
        return f"{start}&{urlencode({'id': adr.id})}" if adr else None

    trees = await asyncio.to_thread(prose.of_fields, fields, record.kind, address)
    return {name: Markup(prose.html(nodes)) for name, nodes in trees.items()}


async def _record(request: ExplorerRequest) -> Response:
    reference = request.query("id")
    if is_id(reference, Relation.kind):
        relation = await lookup.require_any(await request.library.store(), reference, "id")
        assert isinstance(relation, Relation)
        return RedirectResponse(f"{request.href('record', id=relation.from_id)}#relations", 303)
    return await record_page(request, reference)


async def changes(kind: str, old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, list[Piece]]:
    """By the label of each field that differs."""
    before = form_fields.as_sent(kind, old)
    return {
        form_fields.label_of(kind, name): await asyncio.to_thread(differences, before[name], text)
        for name, text in form_fields.changed(kind, new, old).items()
    }


async def _compare(request: ExplorerRequest) -> Response:
    """`id` against `to`, which is the current record unless given. For the current record, its latest version."""
    store = await request.library.store()
    asked, details = await details_of(request, request.query("id"))
    if asked.version_of:
        _, details = await details_of(request, asked.version_of)
    current = details.record
    assert isinstance(current, Record)
    states = {one.id: one for one in (current, *details.versions)}
    if len(states) == 1:
        raise InvalidInput("This record has no earlier version to compare it with.")
    other = states.get(request.query("to") or current.id)
    if other is None:
        raise InvalidInput("must be a version of the same record.", field="to")
    old, new = (details.versions[0] if asked == other == current else asked), other
    texts = [
        form_fields.texts_of(one, [] if isinstance(one, Entity) else await lookup.mentioned_entities(store, one.id))
        for one in (old, new)
    ]
    return request.page(
        "compare",
        library=request.library.id,
        current=current,
        old=old,
        new=new,
        states=list(states.values()),
        changes=await changes(current.kind, *texts),
    )


VIEWS: dict[str, View] = {"/record": _record, "/compare": _compare, "/skill": skill_files.download}
