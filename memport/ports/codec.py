"""The one place that uses msgspec, and only as a codec. Models are attrs classes.

`benchmarks/codec.py` compares it with the standard library.
"""

from typing import Any, TypedDict

import msgspec

# A part of a JSON text that is not parsed yet. It points into that text, and is no copy.
Unparsed = msgspec.Raw
JsonText = bytes | bytearray | str | Unparsed
_Scalar = str | int | float | bool | None


class _AnyObject(TypedDict):
    pass


def to_msgpack(value: object) -> bytes:
    """Checksums are taken of these bytes, so they are a stored format."""
    return msgspec.msgpack.encode(value)


def indented(json_text: str) -> str:
    """With an indent, the standard library's encoder falls back to pure Python."""
    return msgspec.json.format(json_text, indent=2)


def to_json(value: object) -> bytes:
    """UTF-8, with no spaces. Bundles and synced files hold these bytes."""
    return msgspec.json.encode(value)


def from_json(text: JsonText) -> Any:
    """Raises ValueError or RecursionError, as do those below. NaN and half a surrogate pair are refused."""
    return msgspec.json.decode(text)


def flat_value(text: JsonText) -> Any:
    """A scalar, or an object of scalars. It stops at anything deeper, which a stranger could make very large."""
    return msgspec.json.decode(text, type=_Scalar | dict[str, _Scalar])


def members_of(text: JsonText) -> dict[str, Unparsed]:
    """The members of an object, so that a large text can be parsed a part at a time."""
    return msgspec.json.decode(text, type=dict[str, Unparsed])


def objects_of(text: JsonText) -> list[Unparsed] | None:
    """The objects of a list, or None for null."""
    # A first pass that stops at any other value, so that millions of those cost no memory.
    msgspec.json.decode(text, type=list[_AnyObject] | None)
    objects: list[Unparsed] | None = msgspec.json.decode(text, type=list[Unparsed] | None)
    return objects
