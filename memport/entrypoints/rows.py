"""Records as JSON rows. Key order is part of the wire format: new keys go after mem-port's."""

from collections.abc import Sequence
from typing import Any

import attrs

from memport.domain.model import attributes, times
from memport.domain.services.records.history import RecordDetails
from memport.entrypoints.mcp.replies import Row, clipped
from memport.ports import Adr, Entity, Record, Relation

_BRIEF_FIELDS = {
    "memory": "id content",
    "episode": "id title",
    "skill": "id name",
    "adr": "id number adr title",
    "entity": "id name",
}
_BRIEF_CHARS = 500
_MOST_LINKED = 25


def row(record: Record | Relation, fields: str) -> Row:
    """The named fields, in that order. Unset ones are left out."""
    values = ((field, _value(record, field)) for field in fields.split())
    return {field: value for field, value in values if value is not None}


def _value(record: Record | Relation, field: str) -> Any:
    if field == "adr" and isinstance(record, Adr):
        return record.label
    if field == "status" and not isinstance(record, Adr):
        return "archived" if record.archived else "active"
    value = getattr(record, field)
    if value is not None and (field.endswith("_at") or field == "date"):
        return times.display(value)
    if field == "attributes":
        return attributes.load(value)
    if isinstance(value, float) and value.is_integer():
        # JavaScript writes 1.0 as 1.
        return int(value)
    return list(value) if isinstance(value, tuple) else value


def brief(record: Record) -> Row:
    return clipped(row(record, _BRIEF_FIELDS[record.kind]), _BRIEF_CHARS)


def briefs(records: Sequence[Record]) -> list[Row]:
    return [brief(record) for record in records]


def full(record: Record | Relation) -> Row:
    """Every field, the record's own first."""
    common = [field.name for field in attrs.fields(Record) if field.name != "id"]
    names = [field.name for field in attrs.fields(type(record)) if field.init and field.name != "id"]
    own = ["adr"] * isinstance(record, Adr) + [name for name in names if name not in common]
    shown = row(record, " ".join(["id", "kind", *own, *(name for name in common if name in names)]))
    if not shown["attributes"] and not isinstance(record, Entity | Relation):
        del shown["attributes"]
    return shown


def details(found: RecordDetails) -> tuple[Row, list[str]]:
    """The record whole, what it is tied to in brief, and notes on what was left out."""
    shown = full(found.record)
    if isinstance(found.record, Record) and not isinstance(found.record, Entity):
        shown["mentioned_entities"] = briefs(found.entities)
    for field, linked in found.links:
        if field == "source_episode_id":
            shown["source_episode"] = clipped(row(linked, "id title source occurred_at"), _BRIEF_CHARS)
        elif field != "version_of":
            shown[field] = brief(linked)
    backlinks = {"episode": "memories", "memory": "supersedes", "adr": "superseded_by"}.get(found.record.kind)
    notes = []
    if backlinks:
        shown[backlinks] = briefs(found.backlinks[:_MOST_LINKED])
        if len(found.backlinks) > _MOST_LINKED:
            notes.append(
                f"{backlinks} shows the latest {_MOST_LINKED} of {len(found.backlinks):,}. recall finds the others."
            )
    if isinstance(found.record, Record):
        latest, older = found.versions[:_MOST_LINKED], found.versions[_MOST_LINKED:]
        shown["versions"] = [clipped(full(version), _BRIEF_CHARS) for version in latest]
        shown |= {"older_version_ids": [version.id for version in older[:500]]} if older else {}
    return shown, notes
