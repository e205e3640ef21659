"""Header values that every client sends unchanged, in MCP's notation for them: =?base64?…?=."""

import base64
import re

from memport.domain.model.errors import InvalidInput

_ENCODED = re.compile(r"=\?base64\?(.*)\?=")
# Clients refuse or re-encode what is not ASCII, and expand $NAME and %NAME% from the environment.
_UNSAFE = re.compile(r"[^ -~]|[$%]")


def encode(value: str) -> str:
    return as_base64(value) if _UNSAFE.search(value) or _ENCODED.fullmatch(value) else value


def as_base64(value: str) -> str:
    return f"=?base64?{base64.b64encode(value.encode()).decode()}?="


def decode(value: str, field: str) -> str:
    encoded = _ENCODED.fullmatch(value)
    try:
        return base64.b64decode(encoded[1], validate=True).decode() if encoded else value
    except ValueError:
        raise InvalidInput(f"{field} is marked as base64 but is not. Run mem-port connect again.") from None
