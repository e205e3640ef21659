"""Edits TOML in place, so that comments and layout stay as their owner wrote them."""

import tomllib
from collections.abc import Iterator, Mapping, MutableMapping, Sequence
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


def removals(text: str, keys: Sequence[str]) -> Iterator[str]:
    """Ways to take out a table, the neatest first. Read each back."""
    # By lines, since tomlkit takes the comments above the next table to be part of this one.
    kept, is_inside, is_below_comment = [], False, False
    for line in text.splitlines(keepends=True):
        if heading := _heading(line):
            is_inside = heading[: len(keys)] == list(keys)
        is_comment = line.lstrip().startswith("#")
        if not is_inside or is_comment or (is_below_comment and not line.strip()):
            kept.append(line)
        is_below_comment = is_comment
    yield ("".join(kept).rstrip("\n") + "\n") if is_inside else "".join(kept)
    with suppress(*_CANNOT_EDIT, KeyError):
        table: Any = (document := tomlkit.loads(text))
        for key in keys[:-1]:
            table = table[key]
        del table[keys[-1]]
        yield tomlkit.dumps(document)


def _heading(line: str) -> list[str]:
    """The names in a table's heading, or none if the line is something else."""
    names: list[str] = []
    with suppress(ValueError):
        table = tomllib.loads(line) if line.lstrip().startswith("[") else {}
        while isinstance(table, dict) and table:
            ((name, table),) = table.items()
            names.append(name)
    return names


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
