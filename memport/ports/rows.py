"""Records as flat rows, so that a driver names no field outside its migrations."""

from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

import attrs

T = TypeVar("T")


@cache
def columns(record_type: type) -> tuple[str, ...]:
    return tuple(field.name for field in attrs.fields(record_type))


@cache
def _arguments(record_type: type) -> tuple[str, ...]:
    return tuple(field.name for field in attrs.fields(record_type) if field.init)


def to_row(record: Any) -> dict[str, Any]:
    """Values are text, numbers, booleans, lists of text or None."""
    values = ((name, getattr(record, name)) for name in columns(type(record)))
    return {name: list(value) if isinstance(value, tuple) else value for name, value in values}


def from_row(record_type: type[T], row: Mapping[str, Any]) -> T:
    """A missing column takes the field's default, so a library can be read before its upgrade."""
    values = ((name, row.get(name)) for name in _arguments(record_type))  # type: ignore[arg-type]
    return record_type(
        **{
            name: tuple(value) if isinstance(value, list) else value
            for name, value in values
            if value is not None
        }
    )
