"""The forms that add, edit and supersede a record."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

from starlette.responses import Response

from memport.domain.model.errors import InvalidInput, MemportError, NotFound, Unavailable, quoted
from memport.domain.model.projects import EVERYWHERE
from memport.domain.model.records import KINDS, kind_of
from memport.domain.services.library.etags import etag_of
from memport.domain.services.reading import lookup
from memport.domain.services.reading.tables import records_by_id
from memport.domain.services.records import adrs, supersession
from memport.entrypoints.commands.base.fields import MENTIONS, Field
from memport.entrypoints.commands.editing import FIELDS, AddRecord, EditRecord, changeable
from memport.entrypoints.presenters.results import Changed
from memport.entrypoints.web.admission.statuses import status_of
from memport.entrypoints.web.explorer.form_fields import PROJECT, as_sent, changed, label_of, texts_of
from memport.entrypoints.web.explorer.record_pages import changes, details_of
from memport.entrypoints.web.explorer.request import OUT_OF_DATE, ExplorerRequest, View, seen
from memport.entrypoints.web.pages.edits import edit_in
from memport.ports import Adr, Memory, Record

_REFUSALS = (InvalidInput, NotFound, Unavailable)


def _kind(name: str) -> str:
    if name not in FIELDS:
        raise InvalidInput(f"must be one of {', '.join(KINDS)}, not {quoted(name)}.", field="kind")
    return name


def _editable_fields(record: Record, typed: Collection[str]) -> list[Field]:
    """A field that was typed in stays, even if it can no longer change."""
    fixed: Sequence[str] = ()
    if isinstance(record, Adr):
        fixed = ("status", *(() if record.status == "proposed" else adrs.WORDING))
    return [field for name, field in changeable(record.kind).items() if name not in fixed or name in typed]


def _form(
    request: ExplorerRequest, kind: str, texts: Mapping[str, str], error: MemportError | None = None, **values: Any
) -> Response:
    """The values may hold the `record` that it edits and its `stored` texts, or the `older` one that it supersedes."""
    record, older = values.setdefault("record", None), values.setdefault("older", None)
    initial = {name: field.initial for name, field in FIELDS[kind].items()}
    initial[PROJECT] = request.projects.chosen or EVERYWHERE
    texts, stored = initial | dict(texts), values.pop("stored", initial)
    if error:
        labels = {name: label_of(kind, name) for name in (*FIELDS[kind], PROJECT)}
        values.setdefault("problem", error.sentence(labels.get(error.field or "")))
    return request.page(
        "record_form",
        status_of(error) if error else 200,
        library=request.library.id,
        form_kind=kind,
        fields=_editable_fields(record, changed(kind, texts, stored)) if record else FIELDS[kind].values(),
        texts=texts,
        stored=as_sent(kind, stored),
        at_fault=error and error.field,
        marks=seen(older),
        keeps_secrets="keep_secrets" in request.form,
        **values,
    )


async def _superseded(request: ExplorerRequest, reference: str) -> tuple[Record, dict[str, str]]:
    older, details = await details_of(request, reference)
    if not isinstance(older, Memory | Adr):
        raise InvalidInput("Only a memory or an ADR can be superseded. Edit this record instead.")
    lookup.refuse_archived(older, "supersedes")
    texts = texts_of(older, details.entities)
    if isinstance(older, Adr):
        return older, {name: texts[name] for name in ("tags", "subject", "applies_to", MENTIONS, PROJECT)} | {
            "status": "accepted"
        }
    return older, texts | {"expires_at": ""}


async def _successor_form(
    request: ExplorerRequest, older: Record, texts: Mapping[str, str], error: MemportError | None = None, **values: Any
) -> Response:
    below = await supersession.unmarked_below(await request.library.store(), older) if isinstance(older, Adr) else []
    return _form(request, older.kind, texts, error, older=older, below=below, **values)


async def _new_form(request: ExplorerRequest) -> Response:
    request.require_writable()
    if reference := request.query("supersedes"):
        older, texts = await _superseded(request, reference)
        return await _successor_form(request, older, texts)
    return _form(request, _kind(request.query("kind") or "memory"), {})


async def _add(request: ExplorerRequest) -> Response:
    request.require_writable()
    kind, older_id = _kind(request.field("kind")), request.field("supersedes")
    texts = as_sent(kind, request.form)
    project = texts.pop(PROJECT, None)
    try:
        added = await request.client(*filter(None, [older_id])).send(
            AddRecord,
            kind=kind,
            texts=texts,
            project=project,
            supersedes=older_id or None,
            keep_secrets="keep_secrets" in request.form,
        )
    except _REFUSALS as error:
        return await _refused_addition(request, kind, error)
    address = request.href("record", id=added.id, like=" ".join(one.id for one in added.similar))
    back = request.href("record", id=older_id) if older_id else request.href("library")
    return request.done(await _added(request, added.id, older_id), address, added, back=back)


async def _added(request: ExplorerRequest, added_id: str, older_id: str) -> str:
    is_new = any(effect.adds(added_id) for effect in request.journal.effects if effect)
    older = await records_by_id(await request.library.store(), [older_id])
    superseded = (f"{one.heading or 'The older memory'} is now superseded." for one in older)
    return " ".join(["Added." if is_new else "That was stored already, and stays one record.", *superseded])


async def _refused_addition(request: ExplorerRequest, kind: str, error: MemportError) -> Response:
    if not (older_id := request.field("supersedes")):
        return _form(request, kind, request.form, error)
    try:
        older, _ = await _superseded(request, older_id)
    except (InvalidInput, NotFound):
        problem = f"{OUT_OF_DATE} What it would supersede is no longer current. You can add your text as a new record."
        return _form(request, kind, request.form, InvalidInput(code="stale"), problem=problem)
    if seen(older) == request.field("seen"):
        return await _successor_form(request, older, request.form, error)
    problem = f"{OUT_OF_DATE} What it supersedes has changed, and is shown as it is now. Save again to go ahead."
    return await _successor_form(request, older, request.form, InvalidInput(code="stale"), problem=problem)


async def _edit_form(request: ExplorerRequest) -> Response:
    request.require_writable()
    record, details = await details_of(request, request.query("id"))
    lookup.refuse_archived(record, "")
    texts = texts_of(record, details.entities)
    return _form(request, record.kind, texts, record=record, stored=texts)


async def _edit(request: ExplorerRequest) -> Response:
    request.require_writable()
    try:
        record, details = await details_of(request, request.field("id"))
    except NotFound:
        problem = f"{OUT_OF_DATE} The record has been deleted. You can add your text as a new one."
        kind = _kind(kind_of(request.field("id")))
        return _form(request, kind, request.form, InvalidInput(code="stale"), problem=problem)
    stored = as_sent(record.kind, texts := texts_of(record, details.entities))
    edit = edit_in(request.form, as_sent(record.kind, request.form), stored)
    again = partial(_form, request, record.kind, texts | edit.changes, record=record, stored=texts)
    if edit.clashes:
        problem = f"{OUT_OF_DATE} {_changed_meanwhile(record, edit.clashes)} What you typed is kept below."
        conflict = await changes(record.kind, stored, {name: edit.changes[name] for name in edit.clashes})
        return again(InvalidInput(code="stale"), problem=problem, conflict=conflict)
    try:
        saved = await request.client().send(
            EditRecord,
            id=record.id,
            texts=edit.changes,
            etag=etag_of(record),
            keep_secrets="keep_secrets" in request.form,
        )
    except _REFUSALS as error:
        # If it changed just now, the next try compares with that.
        return await _edit(request) if error.code == "stale" else again(error)
    meanwhile = [f"{_changed_meanwhile(record, edit.overtaken)} That stays."] if edit.overtaken else []
    notice = " ".join([_saying(saved), *saved.remarks, *meanwhile])
    return request.done(notice, request.href("record", id=record.id), saved)


def _changed_meanwhile(record: Record, names: Sequence[str]) -> str:
    return f"Changed elsewhere since you opened the form: {', '.join(label_of(record.kind, name) for name in names)}."


def _saying(saved: Changed) -> str:
    if saved.version_id:
        return "Saved. What it said before is kept as an earlier version."
    if saved.is_moved:
        return "Moved, with its earlier versions."
    return (
        "Saved. Its date and author stay as they were."
        if saved.is_filled_in
        else "Nothing differed, so nothing was saved."
    )


VIEWS: dict[str, View] = {"/new": _new_form, "/edit": _edit_form}
ACTIONS: dict[str, View] = {"/new": _add, "/edit": _edit}
