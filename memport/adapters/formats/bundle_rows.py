"""Records as the rows of a format 1 bundle, both ways."""

from collections.abc import Mapping
from functools import lru_cache, partial
from typing import Any, TypeVar

import attrs
from cattrs.gen import make_dict_structure_fn, override

from memport.adapters.formats import structuring
from memport.adapters.formats.dates import read_date
from memport.domain.model import attributes, descriptors, projects, times
from memport.domain.model.errors import InvalidInput
from memport.ports import RECORD_TYPES, Entity, Memory, Record, Relation, Skill

R = TypeVar("R", bound=Record | Relation)

FORMAT_VERSION = 1
SECTIONS = {kind: record_type.plural for kind, record_type in RECORD_TYPES.items()}

# Other fields have the same name in a bundle.
_KEYS = {
    "id": "ref",
    "version_of": "versionOfRef",
    "source_episode_id": "sourceEpisodeRef",
    "superseded_by": "supersededByRef",
    "supersedes": "supersedesRef",
    "conversation_id": "conversationRef",
    "from_id": "fromRef",
    "to_id": "toRef",
}
# mem-port requires these, even as null.
_NULLABLE = ("source_episode_id", "supersedes")
_STATUS_FOR_ARCHIVED = (Memory, Skill)

_converter = structuring.make_converter()


@lru_cache(maxsize=1_000)
def loose(key: str) -> str:
    """The key in lower case and without underscores, so that any spelling of it matches."""
    return key.strip().lower().replace("_", "")


def loosened(row: object) -> dict[str, Any]:
    """The object with its keys made `loose`, and its nulls left out."""
    if not isinstance(row, Mapping):
        raise ValueError("must be a JSON object")
    return {loose(key): value for key, value in row.items() if value is not None}


def _importance(value: object, _: object) -> float:
    if not 0 <= (importance := structuring.number(value)) <= 1:
        raise ValueError(f"must be from 0 to 1, not {importance}")
    return importance


def _attributes(value: object, _: object) -> str:
    return attributes.dump(structuring.mapping(value), most_chars=None)


def _number(value: object, _: object) -> int:
    if (number := structuring.integer(value)) < 0:
        raise ValueError("must not be negative")
    return number


def _project(value: object, _: object) -> str | None:
    try:
        return projects.stored_name(text) if value is not None and (text := structuring.text(value)).strip() else None
    except InvalidInput as problem:
        raise ValueError(problem.message.removesuffix(".")) from None


def read_descriptor(name: str, value: object, _: object = None) -> Any:
    """Raises ValueError."""

    def text(item: object) -> str:
        # YAML reads `- command: make seed` as a mapping.
        is_pair = isinstance(item, dict) and [type(one) for one in item.values()] == [str]
        return structuring.text(": ".join(*item.items()) if isinstance(item, dict) and is_pair else item)

    if name == "subject":
        return descriptors.checked(name, [structuring.text(value)])
    return descriptors.checked(name, [text(item) for item in structuring.items(value)])


def _reader(record_type: type) -> Any:
    hooks: dict[str, Any] = {
        "importance": _importance,
        "attributes": _attributes,
        "number": _number,
        "project": _project,
    }
    taken = getattr(record_type, "descriptor_fields", ())
    hooks |= {name: partial(read_descriptor, name) for name in taken}
    overrides: dict[str, Any] = {
        field.name: override(
            rename=loose(_KEYS.get(field.name, field.name)),
            struct_hook=(lambda value, _: read_date(value)) if field.name.endswith("_at") else hooks.get(field.name),
            omit=field.name in descriptors.NAMES and field.name not in taken,
        )
        for field in attrs.fields(record_type)
        if field.init
    }
    return make_dict_structure_fn(record_type, _converter, **overrides)


_READERS = {record_type: _reader(record_type) for record_type in (*RECORD_TYPES.values(), Relation)}


def read_row(record_type: type[R], row: dict[str, Any], exported_at: str) -> R:
    """The record in a `loosened` row. mem-port exports no creation dates, so the nearest known date stands in."""
    if "createdat" not in row:
        born = row.get("occurredat") or row.get("decidedat") or exported_at
        row = {"createdat": born, "occurredat": born, "decidedat": born} | row
    row = {"updatedat": row["createdat"]} | row
    if record_type in _STATUS_FOR_ARCHIVED and "status" in row:
        status = str(row["status"]).strip().lower()
        if status not in ("active", "archived"):
            raise ValueError("status must be active or archived")
        row["archived"] = status == "archived"
    try:
        record: R = _READERS[record_type](row)
    except ExceptionGroup as error:
        named = (problem.partition(" ") for problem in structuring.problems(error))
        raise ValueError("; ".join(f"{_KEYS.get(name, name)} {rest}" for name, _, rest in named)) from None
    return record


def read_fields(record_type: type[R], values: Mapping[str, Any]) -> R:
    """The record with these fields, which go by their own names. Raises ValueError."""
    try:
        record: R = _READERS[record_type]({loose(_KEYS.get(name, name)): value for name, value in values.items()})
    except ExceptionGroup as error:
        raise ValueError("; ".join(structuring.problems(error))) from None
    return record


def write_row(record: Record | Relation) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for field in attrs.fields(type(record)):
        value = getattr(record, field.name)
        is_set = bool(value) if field.name in (*descriptors.NAMES, "stopped_in") else value is not None
        if field.init and (is_set or field.name in _NULLABLE):
            row[_KEYS.get(field.name, field.name)] = times.display(value) if field.name.endswith("_at") else value
    if record.attributes != attributes.NONE or isinstance(record, Entity | Relation):
        row["attributes"] = attributes.load(record.attributes)
    else:
        del row["attributes"]
    if isinstance(record, _STATUS_FOR_ARCHIVED):
        row["status"] = "archived" if row.pop("archived") else "active"
    if isinstance(record, Record) and not isinstance(record, Entity):
        row["contentHash"] = record.content_hash
    return row
