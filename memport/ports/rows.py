"""Records as flat rows, so that a driver names no field outside its migrations."""

import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

import attrs

from memport.domain.model.errors import Damaged, quoted
from memport.ports.codec import to_msgpack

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


def checksum(record: Any) -> int:
    """A CRC-32 to store with the row, as `checksum`. This is a stored format.

    Fields at their defaults are left out, so that a later release can add one.
    """
    fields = [
        # An engine may give 1 back as 1.0.
        (name, int(value) if isinstance(value, float) and value.is_integer() else value)
        for name, default in _defaults(type(record))  # type: ignore[arg-type]
        if (value := getattr(record, name)) != default
    ]
    return zlib.crc32(to_msgpack(fields))


def from_checked_row(record_type: type[T], row: Mapping[str, Any]) -> T:
    """Like `from_row`, but raises `Damaged` unless the row matches its `checksum`. A row without one passes."""
    record = None
    with suppress(TypeError, ValueError, OverflowError):
        record = from_row(record_type, row)
        if row.get("checksum") in (None, checksum(record)):
            return record
    damage = Damaged(f"The record {quoted(row['id'])} is damaged: it is not what was saved.", record_id=row["id"])
    damage.found = record
    raise damage


@cache
def _defaults(record_type: type[Any]) -> list[tuple[str, Any]]:
    return sorted((field.name, field.default) for field in attrs.fields(record_type) if field.init)
