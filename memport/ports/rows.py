"""Records as flat rows, so that a driver names no field outside its migrations."""

from collections.abc import Mapping
from typing import Any, TypeVar

import attrs

T = TypeVar("T")


def columns(record_type: type[Any]) -> list[str]:
    """The keys of that type's rows, in order."""
    return [field.name for field in attrs.fields(record_type)]


def to_row(record: Any) -> dict[str, Any]:
    """The record's fields by name. Values are text, numbers, booleans, lists of text or None."""
    values = attrs.asdict(record, recurse=False)
    return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}


def from_row(record_type: type[T], row: Mapping[str, Any]) -> T:
    """The record in a row. A missing column takes its default, so a library can be read before its upgrade."""
    values = {
        field.name: tuple(value) if isinstance(value, list) else value
        for field in attrs.fields(record_type)  # type: ignore[arg-type]
        if field.init and (value := row.get(field.name)) is not None
    }
    return record_type(**values)
