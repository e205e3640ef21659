"""Values as Postgres stores them."""

import re
from typing import Any

import numpy as np
import pgvector

from memport.ports import Vector

_ESCAPED = re.compile("\x01([\x01\x02])")


def stored(value: Any) -> Any:
    """The value with NUL escaped, which Postgres text cannot hold. The escape keeps both equality and order."""
    if isinstance(value, str):
        return value.replace("\x01", "\x01\x02").replace("\x00", "\x01\x01")
    return [stored(item) for item in value] if isinstance(value, list) else value


def loaded(value: Any) -> Any:
    if isinstance(value, str) and "\x01" in value:
        return _ESCAPED.sub(lambda escape: chr(ord(escape[1]) - 1), value)
    return [loaded(item) for item in value] if isinstance(value, list) else value


def vector_bytes(vector: Vector) -> bytes:
    """pgvector's binary form. It needs no type look-up, and so works whatever schema holds the extension."""
    return pgvector.Vector(vector).to_binary()


def vector_rows(rows: list[bytes]) -> Vector:
    return np.array([pgvector.Vector.from_binary(row).to_numpy() for row in rows], dtype=np.float32)
