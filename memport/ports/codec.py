"""The one place that uses msgspec, and only as a codec. Models are attrs classes."""

import msgspec


def to_msgpack(value: object) -> bytes:
    """Checksums are taken of these bytes, so they are a stored format."""
    return msgspec.msgpack.encode(value)


def indented(json_text: str) -> str:
    """With an indent, the standard library's encoder falls back to pure Python."""
    return msgspec.json.format(json_text, indent=2)
