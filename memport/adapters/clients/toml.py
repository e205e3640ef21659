"""Edits TOML in place, so that comments and layout stay as their owner wrote them."""

from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

# tomlkit raises the last two where a key holds something other than a table.
_CANNOT_EDIT = (TOMLKitError, ValueError, RecursionError, TypeError, AttributeError)


def edits(text: str, outer: str, inner: str, entry: dict[str, Any]) -> Iterator[str]:
    """Ways to set `outer.inner`, the neatest first. Read each back: a new table can capture the keys that follow it."""
    for inline in (False, True):
        with suppress(*_CANNOT_EDIT):
            document = tomlkit.loads(text)
            _set(document.setdefault(outer, tomlkit.table(is_super_table=True)), inner, entry, inline)
            yield tomlkit.dumps(document)
    with suppress(*_CANNOT_EDIT):
        document = tomlkit.loads(text)
        document.get(outer, {}).pop(inner, None)
        yield f"{tomlkit.dumps(document).rstrip()}\n\n{tomlkit.dumps({outer: {inner: entry}})}"


def _set(table: MutableMapping[str, Any], key: str, value: Any, inline: bool) -> None:
    """Sets the key, and leaves alone whatever under it is already right."""
    if isinstance(value, dict) and isinstance(table.get(key), Mapping):
        for stale in [name for name in table[key] if name not in value]:
            del table[key][stale]
        for name, own in value.items():
            _set(table[key], name, own, inline)
    elif table.get(key) != value:
        table[key] = _inlined(value) if inline else value


def _inlined(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    table = tomlkit.inline_table()
    table.update({name: _inlined(own) for name, own in value.items()})
    return table
