"""The explorer's changes that take one button, and the pages that confirm a deletion or a merge."""

from collections.abc import Awaitable, Callable

from starlette.responses import Response

from memport.domain.model.errors import InvalidInput, NotFound
from memport.domain.model.records import is_id
from memport.domain.services.reading import lookup
from memport.domain.services.records import entities, history
from memport.entrypoints.commands.adrs import UpdateAdr
from memport.entrypoints.commands.entities import RelateEntities, SaveEntity
from memport.entrypoints.commands.memories import UpdateMemory
from memport.entrypoints.commands.records import Forget, Reinstate, Restore
from memport.entrypoints.web.admission.statuses import status_of
from memport.entrypoints.web.explorer.record_pages import record_page
from memport.entrypoints.web.explorer.request import OUT_OF_DATE, ExplorerRequest, View
from memport.ports import Entity, Relation

# Makes a change to the record or relation with the given id, and answers with where to go next.
Action = Callable[[ExplorerRequest, str], Awaitable[Response]]

_LABELS = {"relation_type": "Relation", "to_entity": "Other entity"}


def _from_a_record(action: Action) -> View:
    """A refusal shows the record as it is now. The field `back` names it, where the change is to another."""

    async def view(request: ExplorerRequest) -> Response:
        request.require_writable()
        try:
            return await action(request, request.field("id"))
        except (InvalidInput, NotFound) as error:
            is_stale, status = error.code == "stale", status_of(error)
            refusal = error.sentence(_LABELS.get(error.field or ""))
            problem = f"{OUT_OF_DATE} Here is the record as it is now." if is_stale else refusal
            try:
                return await record_page(request, request.field("back") or request.field("id"), status, problem)
            except (InvalidInput, NotFound):
                problem = f"{OUT_OF_DATE} The record has been deleted." if is_stale else refusal
                raise InvalidInput(problem, code=error.code) from None

    return view


async def _archive(request: ExplorerRequest, record_id: str) -> Response:
    archived, back = await request.client(record_id).send(Forget, id=record_id), request.field("back")
    notice = "The relation is archived." if back else "Archived. Searches no longer find it."
    return request.done(notice, request.href("record", id=back or archived.id))


async def _restore(request: ExplorerRequest, record_id: str) -> Response:
    restored = await request.client(record_id).send(Restore, id=record_id)
    notice = " ".join(["Restored.", *restored.remarks])
    return request.done(notice, request.href("record", id=request.field("back") or restored.id))


async def _reinstate(request: ExplorerRequest, record_id: str) -> Response:
    restored = await request.client(record_id).send(Reinstate, id=record_id)
    return request.done(" ".join(["It stands again.", *restored.remarks]), request.href("record", id=record_id))


async def _delete_form(request: ExplorerRequest) -> Response:
    request.require_writable()
    library = request.library
    details = await history.details([library], request.query("id"))
    record = details.record
    back = record.from_id if isinstance(record, Relation) else record.version_of
    return request.page("delete_record", library=library.id, record=record, details=details, back=back or "")


async def _delete(request: ExplorerRequest, record_id: str) -> Response:
    gone, back = await request.client(record_id).send(Forget, id=record_id, hard=True), request.field("back")
    notice = "Deleted for good. Backups and exports made before now still hold the text."
    if gone.stranded:
        notice, back = f"{notice} This is the record that it had superseded.", gone.stranded[0].id
    return request.done(notice, request.href("record" if back else "library", id=back), gone)


async def _set_status(request: ExplorerRequest, adr_id: str) -> Response:
    await request.client(adr_id).send(UpdateAdr, adr_id=adr_id, status=request.field("status"))
    return request.done(f"It is now {request.field('status')}.", request.href("record", id=adr_id))


async def _supersede(request: ExplorerRequest, memory_id: str) -> Response:
    """Makes one stored memory the successor of another."""
    older_id = request.field("older")
    await request.client(memory_id, older_id).send(UpdateMemory, memory_id=memory_id, supersedes=older_id)
    return request.done("The older memory is now superseded by this one.", request.href("record", id=memory_id))


async def _relate(request: ExplorerRequest, entity_id: str) -> Response:
    other, relation_type = request.field("other").strip(), request.field("relation_type").strip()
    related = await request.client(entity_id).send(
        RelateEntities,
        from_entity=entity_id,
        to_entity=other,
        relation_type=relation_type,
        project=request.field("project") or None,
    )
    return request.done("The relation is saved.", request.href("record", id=entity_id), related)


async def _merge_form(request: ExplorerRequest) -> Response:
    request.require_writable()
    library, name = request.library, request.query("into").strip()
    store = await library.store()
    duplicate = await lookup.require_live(store, Entity, request.query("id"), "id")
    values = {"library": library.id, "duplicate": duplicate, "name": name}
    try:
        kept = (
            next((one for one in await lookup.find_entities(store, name, "into") if one.id != duplicate.id), None)
            if name
            else None
        )
        if name and kept is None:
            raise InvalidInput("That is this entity itself. Name another one.")
        if kept:
            lookup.refuse_archived(kept, "into")
    except (InvalidInput, NotFound) as error:
        close = [one for one in error.facts.get("close_names", ()) if one != duplicate.name]
        problem = error.sentence("Merge into" if error.field else None)
        return request.page("merge", status_of(error), **values, kept=None, close=close, problem=problem)
    merged = kept and entities.folded(kept, [duplicate], ())
    return request.page("merge", **values, kept=kept, merged=merged, close=[])


async def _merge(request: ExplorerRequest, duplicate_id: str) -> Response:
    kept_id = request.field("into")
    client = request.client(duplicate_id, kept_id)
    if not is_id(kept_id, Entity.kind):
        raise InvalidInput("must be an entity's id.", field="into")
    await client.send(SaveEntity, name=kept_id, merge=[duplicate_id])
    notice = "Merged. The duplicate is kept as an earlier version."
    return request.done(notice, request.href("record", id=kept_id), back=request.href("record", id=duplicate_id))


VIEWS: dict[str, View] = {"/delete": _delete_form, "/merge": _merge_form}
ACTIONS: dict[str, View] = {
    "/archive": _from_a_record(_archive),
    "/restore": _from_a_record(_restore),
    "/reinstate": _from_a_record(_reinstate),
    "/delete": _from_a_record(_delete),
    "/status": _from_a_record(_set_status),
    "/supersede": _from_a_record(_supersede),
    "/relate": _from_a_record(_relate),
    "/merge": _from_a_record(_merge),
}
