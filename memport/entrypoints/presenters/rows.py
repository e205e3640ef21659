"""Records as JSON rows. Key order is part of the wire format: new keys go after mem-port's."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from memport.adapters.formats.skill_front_matter import other_keys
from memport.domain.model import attributes, descriptors, times, turns
from memport.domain.model.lineages.parts import PROVENANCE
from memport.domain.model.records import KINDS
from memport.domain.model.skill_keys import FRONT_MATTER, LAYOUT
from memport.domain.services.records.history import RecordDetails
from memport.domain.services.search.recall import Recalled
from memport.ports import RECORD_TYPES, Adr, Entity, Episode, Record, Relation, Skill

Row = dict[str, Any]

# Each kind's plural, as the heading of a list or a column.
KIND_HEADINGS = {kind: (label := RECORD_TYPES[kind].plural_label)[0].upper() + label[1:] for kind in KINDS}

_LONG_FIELDS = ("content", "excerpt", "context", "decision", "consequences", "description", "title", "summary")
# Shown as they are stored.
_PLAIN_FIELDS = frozenset(("id", "kind", "content", "memory_type", "source_episode_id", "author", "project", "subject"))
_BRIEF_CHARS = 500
_EXCERPT_CHARS = 800
_QUERY_CHARS = 120
MOST_LINKED = 25
# The key under which a record shows those that link to it.
BACKLINK_KEYS = {"episode": "memories", "memory": "supersedes", "adr": "superseded_by"}


def clipped(shown: Row, chars: int) -> Row:
    """The row with its long texts cut to that length, and marked if any was."""
    long = [field for field in _LONG_FIELDS if isinstance(shown.get(field), str) and len(shown[field]) > chars]
    return shown | {field: shown[field][: chars - 1] + "…" for field in long} | {"truncated": True} if long else shown


def one_line(text: str, most_chars: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most_chars else text[:most_chars] + "…"


def counted(counts: Mapping[str, int]) -> str:
    """Such as `2 memories, 1 ADR`, from counts by kind."""
    nouns = {kind: (kind, RECORD_TYPES[kind].plural_label) for kind in KINDS}
    nouns |= {Adr.kind: ("ADR", "ADRs"), Relation.kind: ("relation", "relations")}
    return ", ".join(f"{count:,} {noun[count != 1]}" for kind, noun in nouns.items() if (count := counts.get(kind)))


def row(record: Record | Relation, fields: str) -> Row:
    """The named fields, in that order. Unset ones are left out."""
    values = ((field, _value(record, field)) for field in fields.split())
    return {field: value for field, value in values if value is not None}


def described(record: Record, fields: str) -> Row:
    """The same, and then its subject, cues and triggers."""
    return row(record, " ".join([fields, *descriptors.NAMES]))


def _value(record: Record | Relation, field: str) -> Any:
    if field in _PLAIN_FIELDS:
        return getattr(record, field)
    if field == "adr" and isinstance(record, Adr):
        return record.label
    if field == "status" and not isinstance(record, Adr):
        return "archived" if record.archived else "active"
    if field == FRONT_MATTER and isinstance(record, Skill):
        return other_keys(record) or None
    value = getattr(record, field)
    if value is not None and (field.endswith("_at") or field == "date"):
        return times.display(value)
    if field in (*descriptors.NAMES, "stopped_in") and not value:
        return None
    if field == "attributes":
        return {key: one for key, one in attributes.load(value).items() if key != LAYOUT or record.kind != Skill.kind}
    if isinstance(value, float) and value.is_integer():
        # JavaScript writes 1.0 as 1.
        return int(value)
    return list(value) if isinstance(value, tuple) else value


def _whose(record: Record) -> Row:
    """All projects share an entity, so its row names none."""
    return {} if isinstance(record, Entity) else row(record, "project")


def brief(record: Record) -> Row:
    return clipped(row(record, " ".join(["id", *record.brief_fields])) | _whose(record), _BRIEF_CHARS)


def briefs(records: Sequence[Record]) -> list[Row]:
    return [brief(record) for record in records]


def recalled(found: Recalled, *, with_change: bool = False) -> Row:
    record, whole = found.record, found.whole or found.record
    shown = {
        **row(whole, "id kind"),
        **({"title": whole.heading} if whole.heading else {}),
        **(row(record, "turn") if found.whole else {}),
        "excerpt": found.excerpt,
        **row(record, f"date {record.subtype_field or ''}"),
        "author": record.author,
        "library": found.library_id,
        **({} if found.score is None else {"score": found.score}),
        **(row(record, "updated_at") if with_change else {}),
        **_whose(record),
        **row(record, "subject"),
        **({"episode_date": times.display(found.episode_date)} if found.episode_date else {}),
        **({"stated_at": times.display(found.stated_at)} if found.stated_at else {}),
        **({"query": one_line(found.query, _QUERY_CHARS)} if found.query else {}),
    }
    return clipped(shown, _EXCERPT_CHARS)


def full(record: Record | Relation) -> Row:
    """Every field, the record's own first."""
    common = [field.name for field in attrs.fields(Record) if field.name != "id"]
    names = [field.name for field in attrs.fields(type(record)) if field.init and field.name != "id"]
    own = ["adr"] * isinstance(record, Adr) + [name for name in names if name not in common]
    shown = row(record, " ".join(["id", "kind", *own, *(name for name in common if name in names)]))
    if not shown["attributes"] and not isinstance(record, Entity | Relation):
        del shown["attributes"]
    return shown | (row(record, FRONT_MATTER) if isinstance(record, Skill) else {})


def without_repeated_keys(shown: Row) -> Row:
    """For a reader: a skill's `front_matter` says its attributes, apart from where it was imported from."""
    if FRONT_MATTER not in shown:
        return shown
    return shown | {"attributes": {key: one for key, one in shown.get("attributes", {}).items() if key == PROVENANCE}}


def with_ties(details: RecordDetails, from_turn: int = 1) -> Row:
    """The record whole, and what it is tied to in brief."""
    shown = full(details.record)
    if details.later_turns and isinstance(details.record, Episode):
        every = [details.record, *details.later_turns]
        shown["content"] = turns.joined(one for one in every if (one.turn or 1) >= from_turn)
        shown["turns"] = every[-1].turn
    if isinstance(details.record, Record) and not isinstance(details.record, Entity):
        shown["mentioned_entities"] = briefs(details.entities)
    for field, linked in details.links:
        if field == "source_episode_id":
            shown["source_episode"] = clipped(row(linked, "id title source occurred_at"), _BRIEF_CHARS)
        elif field != "version_of":
            shown[field] = brief(linked)
    if key := BACKLINK_KEYS.get(details.record.kind):
        shown[key] = briefs(details.backlinks[:MOST_LINKED])
    if isinstance(details.record, Record):
        latest, older = details.versions[:MOST_LINKED], details.versions[MOST_LINKED:]
        shown["versions"] = [clipped(full(version), _BRIEF_CHARS) for version in latest]
        shown |= {"older_version_ids": [version.id for version in older[:500]]} if older else {}
    return shown | {"library": details.library_id}
