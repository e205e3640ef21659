"""The requests behind `show`, `edit`, `forget --versions` and `library tidy`. Their results are JSON values."""

from collections.abc import Awaitable, Callable
from typing import Any

import attrs
from attrs import frozen

from memport.domain.model import attributes
from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.model.records import AdrStatus, MemoryType
from memport.domain.services.library.etags import etag_of
from memport.domain.services.library.missing import suggestion
from memport.domain.services.reading import lookup
from memport.domain.services.records import editing, history
from memport.domain.services.tidying import versions
from memport.entrypoints.client.interface import Arguments
from memport.entrypoints.commands.arguments import (
    NEVER,
    Attributes,
    Document,
    Expiry,
    Moment,
    Name,
    Note,
    Reference,
    Text,
    argument,
    keep_secrets,
    parse,
)
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.commands.tidying import FixRequest, TidyRequest
from memport.entrypoints.presenters import rows
from memport.ports import Record

# What a person may change, by kind. An entity's name is not among it, since merges are told by names.
EDITABLE = {
    "memory": ("content", "memory_type", "importance", "expires_at", "entities"),
    "episode": ("title", "content", "source", "occurred_at", "entities"),
    "skill": ("name", "description", "content", "tags", "source", "entities"),
    "adr": ("title", "status", "context", "decision", "consequences", "alternatives", "tags", "decided_at", "entities"),
    "entity": ("entity_type", "summary", "aliases", "attributes"),
}
LISTS = ("entities", "tags", "aliases")
_MAY_BE_EMPTY = (*LISTS, "expires_at", "consequences", "alternatives", "summary", "attributes")


def _optional() -> Any:
    return argument("", None, verbatim=True)


@frozen(kw_only=True)
class _Changes:
    """Checks the values as the tools do."""

    content: Text | None = _optional()
    memory_type: MemoryType | None = _optional()
    importance: float | None = argument("", None, bounds=(0, 1))
    expires_at: Expiry | None = _optional()
    title: Text | None = _optional()
    source: Name | None = _optional()
    occurred_at: Moment | None = _optional()
    name: Name | None = _optional()
    description: Text | None = _optional()
    status: AdrStatus | None = _optional()
    context: Text | None = _optional()
    decision: Text | None = _optional()
    consequences: Note | None = _optional()
    alternatives: Note | None = _optional()
    decided_at: Moment | None = _optional()
    entity_type: Name | None = _optional()
    summary: Note | None = _optional()
    attributes: Attributes | None = _optional()
    entities: tuple[Name, ...] | None = _optional()
    tags: tuple[Name, ...] | None = _optional()
    aliases: tuple[Name, ...] | None = _optional()


@frozen(kw_only=True)
class _OneRecord:
    id: Reference = argument("")


@frozen(kw_only=True)
class _EditRequest(_OneRecord):
    changes: Document = argument("New values, by field. An empty one clears its field")
    mark: Name | None = argument("The record's mark when it was read", None)
    keep_secrets: bool = keep_secrets()


def _fields(kind: str, changes: dict[str, Any]) -> dict[str, Any]:
    """The changes as a record holds them."""
    for name in changes.keys() - EDITABLE[kind]:
        raise InvalidInput(f"{quoted(name)} cannot be edited in this {kind}. These can: {', '.join(EDITABLE[kind])}.")
    fields: dict[str, Any] = {}
    for name, value in changes.items():
        is_empty = not (value.strip() if isinstance(value, str) else value or value == 0)
        parsed = None if is_empty else attrs.asdict(parse(_Changes, {name: value}), recurse=False)[name]
        if parsed is None and not (is_empty and name in _MAY_BE_EMPTY):
            raise InvalidInput("must not be empty." if is_empty else f"cannot be {quoted(value)}.", field=name)
        if name == "attributes":
            fields[name] = attributes.encode(parsed or {})
        else:
            fields[name] = (
                parsed or () if name in LISTS else None if name == "expires_at" and parsed == NEVER else parsed
            )
    return fields


async def show(call: Call, arguments: Arguments) -> rows.Row:
    """Unlike `get_record`, it is whole however long it is."""
    await _require_library(call)
    details = await history.details(call.libraries, parse(_OneRecord, arguments).id)
    shown = rows.with_ties(details) | {"mark": etag_of(details.record)}
    if "mentioned_entities" in shown:
        shown["mentioned_entities"] = [{"id": entity.id, "name": entity.name} for entity in details.entities]
    return shown


async def edit(call: Call, arguments: Arguments) -> dict[str, Any]:
    call.require_writable()
    await _require_library(call)
    request = parse(_EditRequest, arguments)
    record = (await history.details([call.library], request.id)).record
    if not isinstance(record, Record):
        raise InvalidInput(
            "names a relation, which cannot be edited. Forget it, and relate the entities again.", field="id"
        )
    lookup.refuse_archived(record, "id")
    fields = _fields(record.kind, request.changes)
    library = call.screened(keep_secrets=request.keep_secrets).library.expecting(
        {record.id: request.mark} if request.mark else {}
    )
    entity_refs = fields.pop("entities", None)
    saved = await editing.edit(library, record, fields, entity_refs)
    return {
        "id": record.id,
        "version": saved.version and saved.version.id,
        "screening": attrs.asdict(library.screening),
    }


async def delete_versions(call: Call, arguments: Arguments) -> int:
    call.require_writable()
    await _require_library(call)
    return await versions.delete_all(call.library, parse(_OneRecord, arguments).id)


async def tidy(call: Call, arguments: Arguments) -> rows.Row:
    await _require_library(call)
    return await parse(TidyRequest, arguments).execute(call.library) | {"can_fix": not call.caller.read_only}


async def fix(call: Call, arguments: Arguments) -> str:
    call.require_writable()
    return await parse(FixRequest, arguments).execute(call.library)


async def _require_library(call: Call) -> None:
    for missing in await call.missing_libraries():
        raise NotFound(
            f"There is no library {quoted(missing.id)}.{suggestion(missing.close_names)}", code="no_such_library"
        )


REQUESTS: dict[str, Callable[[Call, Arguments], Awaitable[Any]]] = {
    request.__name__: request for request in (show, edit, delete_versions, tidy, fix)
}
