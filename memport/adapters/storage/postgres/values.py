"""Text as Postgres stores it."""

import re
from typing import Any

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
