"""Tells the arguments that a caller meant from those that its client or model filled in."""

import re
from collections.abc import Mapping
from typing import Any

import attrs

Fields = Mapping[str, "attrs.Attribute[Any]"]

# Clients add these to every tool's schema for their own use, and then pass them on. In lower case, letters only.
_ADDED_BY_CLIENTS = frozenset(
    {
        "action",
        "chatinput",
        "explanation",
        "randomstring",
        "requestheartbeat",
        "securityrisk",
        "sessionid",
        "taskprogress",
        "tool",
        "toolaction",
        "toolcallid",
        "toolsummary",
        "waitforprevious",
        "waitforprevioustools",
    }
)
_SPELLED_NULLS = ("null", "undefined")


def is_added_by_client(name: str) -> bool:
    return name.startswith("_") or re.sub("[^a-z]", "", name.lower()) in _ADDED_BY_CLIENTS


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _is_empty(value: object) -> bool:
    return is_blank(value) or value in ([], (), {}) or value in ("[]", "{}")


def _is_spelled_null(value: object) -> bool:
    return isinstance(value, str) and value.strip() in _SPELLED_NULLS


def sift(fields: Fields, given: Mapping[str, Any], may_be_blank: set[str]) -> tuple[dict[str, Any], list[str]]:
    """Returns the arguments that were meant, and the names of empty ones that alone would have cleared a field."""
    optional = {name: value for name, value in given.items() if fields[name].default is not attrs.NOTHING}
    nulls = {name for name, value in optional.items() if _is_spelled_null(value)}
    if len(nulls) == 1:
        # With no other sign that the client spells out its nulls, a search for "null" is just that.
        nulls = {name for name in nulls if not fields[name].metadata["verbatim"]}
    empty = {
        name for name, value in optional.items() if name not in may_be_blank and _is_placeholder(fields[name], value)
    }
    clearing = [name for name, value in optional.items() if fields[name].metadata["clears"] and _is_empty(value)]
    # A caller that fills in one argument with nothing fills in the others too, and must not erase by that.
    ignored = clearing if nulls or empty else []
    dropped = {*nulls, *empty, *ignored}
    return {name: value for name, value in given.items() if name not in dropped}, ignored


def _is_placeholder(field: "attrs.Attribute[Any]", value: object) -> bool:
    """Whether the value is empty where that can mean nothing but "not given"."""
    return is_blank(value) or (value in ([], (), {}) and not field.metadata["clears"])
