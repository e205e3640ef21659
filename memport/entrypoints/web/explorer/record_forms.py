"""The forms that add, edit and supersede a record."""

from collections.abc import Mapping, Sequence
from typing import Any

from starlette.responses import Response

from memport.domain.model.errors import InvalidInput, MemportError, NotFound, Unavailable, quoted
from memport.domain.model.names import name_key
from memport.domain.model.records import KINDS, kind_of
from memport.domain.services.library.library import Library
from memport.domain.services.reading import lookup
from memport.domain.services.reading.lookup import Saved
from memport.domain.services.records import adrs, editing, entities, episodes, memories, skills
from memport.entrypoints.web.explorer.form_fields import FIELDS, MENTIONS, Field, changed, one_line, read, texts_of
from memport.entrypoints.web.explorer.record_pages import changes, details_of
from memport.entrypoints.web.explorer.request import ExplorerRequest, View
from memport.entrypoints.web.explorer.seen import OUT_OF_DATE, as_seen, refusal_status, seen
from memport.ports import Adr, Entity, Memory, Record

_REFUSALS = (InvalidInput, NotFound, Unavailable)


def _kind(name: str) -> str:
    if name not in FIELDS:
        raise InvalidInput(f"must be one of {', '.join(KINDS)}, not {quoted(name)}.", field="kind")
    return name


def _editable_fields(record: Record) -> list[Field]:
    fixed: Sequence[str] = ()
    if isinstance(record, Adr):
        fixed = ("status", *(() if record.status == "proposed" else adrs.WORDING))
    elif isinstance(record, Entity):
        fixed = ("name",)
    return [field for field in FIELDS[record.kind] if field.name not in fixed]


def _form(
    request: ExplorerRequest, kind: str, texts: Mapping[str, str], error: MemportError | None = None, **values: Any
) -> Response:
    """The values may hold the `record` that it edits, or the `older` one that it supersedes."""
    record, older = values.setdefault("record", None), values.setdefault("older", None)
    if error:
        labels = {field.name: field.label for field in FIELDS[kind]}
        values.setdefault("problem", error.sentence(labels.get(error.field or "")))
    return request.page(
        "record_form",
        refusal_status(error) if error else 200,
        library=request.library.id,
        form_kind=kind,
        fields=_editable_fields(record) if record else FIELDS[kind],
        texts={field.name: texts.get(field.name, field.initial) for field in FIELDS[kind]},
        at_fault=error and error.field,
        marks=seen(record, older),
        keeps_secrets=request.screening.keeps_secrets,
        **values,
    )


async def _superseded(request: ExplorerRequest, reference: str) -> tuple[Record, dict[str, str]]:
    older, details = await details_of(request, reference)
    if not isinstance(older, Memory | Adr):
        raise InvalidInput("Only a memory or an ADR can be superseded. Edit this record instead.")
    lookup.refuse_archived(older, "supersedes")
    texts = texts_of(older, details.entities)
    if isinstance(older, Adr):
        return older, {name: texts[name] for name in ("tags", MENTIONS)} | {"status": "accepted"}
    return older, texts | {"expires_at": ""}


async def _new_form(request: ExplorerRequest) -> Response:
    _ = request.writable_library
    if reference := request.query("supersedes"):
        older, texts = await _superseded(request, reference)
        return _form(request, older.kind, texts, older=older)
    return _form(request, _kind(request.query("kind") or "memory"), {})


async def _add(request: ExplorerRequest) -> Response:
    library, kind, older_id = request.writable_library, _kind(request.field("kind")), request.field("supersedes")
    try:
        if older_id and kind not in (Memory.kind, Adr.kind):
            raise InvalidInput("Only a memory or an ADR can be superseded.")
        values = read(FIELDS[kind], request.form, is_new=True)
        record, alike = await _added(
            as_seen(request, older_id) if older_id else library, kind, values, older_id or None
        )
    except _REFUSALS as error:
        return await _refused_addition(request, kind, error)
    return request.go_to("record", id=record.id, done="added", like=" ".join(alike))


async def _added(library: Library, kind: str, values: dict[str, Any], older_id: str | None) -> tuple[Record, list[str]]:
    """The new record, and the ids of memories that it may replace."""
    mentions = values.pop(MENTIONS, ())
    match kind:
        case "memory":
            saved = await memories.save(library, values, mentions, older_id)
            return saved.memory, [one.memory.id for one in saved.may_replace]
        case "adr":
            return await adrs.save(library, values, older_id, mentions), []
        case "episode":
            return await episodes.save(library, values, mentions), []
        case "skill":
            return await skills.add(library, values, mentions), []
    return await entities.add(library, values), []


async def _refused_addition(request: ExplorerRequest, kind: str, error: MemportError) -> Response:
    if not (older_id := request.field("supersedes")):
        return _form(request, kind, request.form, error)
    try:
        older, _ = await _superseded(request, older_id)
    except (InvalidInput, NotFound):
        problem = f"{OUT_OF_DATE} What it would supersede is no longer current. You can add your text as a new record."
        return _form(request, kind, request.form, InvalidInput(code="stale"), problem=problem)
    if seen(older) == request.field("seen"):
        return _form(request, kind, request.form, error, older=older)
    problem = f"{OUT_OF_DATE} What it supersedes has changed, and is shown as it is now. Save again to go ahead."
    return _form(request, kind, request.form, InvalidInput(code="stale"), older=older, problem=problem)


async def _edit_form(request: ExplorerRequest) -> Response:
    _ = request.writable_library
    record, details = await details_of(request, request.query("id"))
    lookup.refuse_archived(record, "")
    return _form(request, record.kind, texts_of(record, details.entities), record=record)


async def _edit(request: ExplorerRequest) -> Response:
    _ = request.writable_library
    try:
        record, details = await details_of(request, request.field("id"))
    except NotFound:
        problem = f"{OUT_OF_DATE} The record has been deleted. You can add your text as a new one."
        kind = _kind(kind_of(request.field("id")))
        return _form(request, kind, request.form, InvalidInput(code="stale"), problem=problem)
    stored = texts_of(record, details.entities)
    typed = stored | {name: text for name, text in request.form.items() if name in stored}
    if seen(record) != request.field("seen"):
        if await _says_already(request, record, typed, stored):
            return request.go_to("record", id=record.id, done="saved")
        problem = f"{OUT_OF_DATE} The record has changed since you opened it. What you typed is kept below."
        conflict = await changes(record.kind, stored, typed)
        stale = InvalidInput(code="stale")
        return _form(request, record.kind, typed, stale, record=record, problem=problem, conflict=conflict)
    try:
        values = read(changed(FIELDS[record.kind], typed, stored), typed)
        saved = await _updated(as_seen(request, record.id), record, values, details.entities)
    except _REFUSALS as error:
        if error.code == "stale":
            # It changed just now, so the check above catches it this time.
            return await _edit(request)
        return _form(request, record.kind, typed, error, record=record)
    return request.go_to("record", id=record.id, done="saved" if saved.version else "unchanged")


async def _says_already(
    request: ExplorerRequest, record: Record, typed: dict[str, str], stored: dict[str, str]
) -> bool:
    """As after a first click on Save."""
    try:
        fields = changed(FIELDS[record.kind], typed, stored)
        values = await request.library.admit(read(fields, typed))
        return _unordered(values) == _unordered(read(fields, stored))
    except InvalidInput:
        return False


def _unordered(values: dict[str, Any]) -> dict[str, Any]:
    return values | {MENTIONS: set(map(name_key, values.get(MENTIONS, ())))}


async def _updated(library: Library, record: Record, values: dict[str, Any], mentioned: Sequence[Entity]) -> Saved[Any]:
    mentions = values.pop(MENTIONS, None)
    if mentions is not None:
        # A name that was left standing means the entity that it was shown for, even if another has that name too.
        shown = {one_line(entity.name): entity.id for entity in mentioned}
        mentions = [shown.get(name, name) for name in mentions]
    return await editing.edit(library, record, values, mentions)


VIEWS: dict[str, View] = {"/new": _new_form, "/edit": _edit_form}
ACTIONS: dict[str, View] = {"/new": _add, "/edit": _edit}
