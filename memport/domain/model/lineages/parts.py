"""The parts of a record or relation that merge apart from each other. Their names and marks are a stored format."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, TypeVar

import attrs

from memport.domain.model import attributes
from memport.domain.model.records import Record, Relation

Item = Record | Relation
T = TypeVar("T", bound=Item)

STANDING, ENDS, PROJECT, STOPS = "standing", "ends", "project", "stopped_in"
# Stands for a deleted text in a field that must hold one.
DELETED = "[deleted]"
# Fields that only make sense together.
_GROUPS = {STANDING: ("archived", "version_of", "superseded_by"), ENDS: ("from_id", "to_id")}
_NO_PART = {"id", "created_at", "updated_at", "author", "number", "attributes"}
_TEXTS = {
    *("content", "title", "name", "description", "summary", "aliases", "tags"),
    *("context", "decision", "consequences", "alternatives", "subject", "cues", "applies_to"),
}
# An attribute's part is named by this and a digest, since its key could be a secret.
_ATTRIBUTE = "@"
# What an import notes of a record's source is nothing that the record says.
PROVENANCE = "imported_from"
_to_json = json.JSONEncoder(sort_keys=True).encode


def short_digest(*values: object) -> str:
    return hashlib.blake2b(_to_json(values).encode(), digest_size=8).hexdigest()


def attribute_part(key: str) -> str:
    return _ATTRIBUTE + short_digest(key)[:8]


@cache
def _defaults(item_type: type[Any]) -> dict[str, dict[str, Any]]:
    """By part, its fields with their defaults."""
    groups = {field: part for part, fields in _GROUPS.items() for field in fields}
    found: dict[str, dict[str, Any]] = {}
    for field in attrs.fields(item_type):
        if field.init and field.name not in _NO_PART:
            found.setdefault(groups.get(field.name, field.name), {})[field.name] = field.default
    return found


def parts_of(item: Item) -> dict[str, dict[str, Any]]:
    """By part, the fields or the one attribute that it is. Those at their defaults are left out."""
    found = {}
    for part, defaults in _defaults(type(item)).items():  # type: ignore[arg-type]
        values = {name: value for name, default in defaults.items() if (value := getattr(item, name)) != default}
        if values:
            found[part] = {"importance": float(values[part])} if part == "importance" else values
    return found | {attribute_part(key): {key: value} for key, value in attributes.load(item.attributes).items()}


def marks_of(item: Item) -> dict[str, str]:
    """By part, a digest of its value."""
    return {part: short_digest(part, values)[:8] for part, values in parts_of(item).items()}


def text_marks_of(item: Item) -> dict[str, str]:
    """Those of the parts that say something, and so can be deleted for good."""
    return {part: mark for part, mark in marks_of(item).items() if is_text(part) and mark != _deleted_mark(part)}


def _deleted_mark(part: str) -> str:
    return short_digest(part, {part: DELETED})[:8]


def is_text(part: str) -> bool:
    return part in _TEXTS or (part.startswith(_ATTRIBUTE) and part != attribute_part(PROVENANCE))


def differing(one: Mapping[str, str], other: Mapping[str, str]) -> set[str]:
    """The parts whose marks differ."""
    return {part for part in one.keys() | other.keys() if one.get(part) != other.get(part)}


def with_parts(item: T, source: Item | None, parts: Iterable[str]) -> T:
    """The item with those parts as the source has them or, with no source, empty."""
    theirs, own = parts_of(source) if source else {}, attributes.load(item.attributes)
    fields: dict[str, Any] = {}
    for part in sorted(parts):
        if part.startswith(_ATTRIBUTE):
            own = own | theirs[part] if part in theirs else {k: v for k, v in own.items() if attribute_part(k) != part}
            fields["attributes"] = attributes.encode(own)
        else:
            defaults = _defaults(type(item))[part].items()  # type: ignore[arg-type]
            fields |= {name: DELETED if one is attrs.NOTHING else one for name, one in defaults} | theirs.get(part, {})
    return attrs.evolve(item, **fields) if fields else item
