"""One settings file of a client. It is edited in memory, and every edit is read back before anything is saved."""

import copy
import itertools
import os
import re
import stat
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from memport.adapters.copilots import jsonc, toml
from memport.adapters.copilots.jsonc import Keys
from memport.adapters.system.files import atomic_write
from memport.adapters.system.text import decode_text, read_bytes, with_line_feeds
from memport.domain.model.errors import InvalidInput, Unavailable


class SettingsFile:
    def __init__(self, path: Path, *, is_toml: bool = False) -> None:
        self.path, self.is_toml = path, is_toml
        written = decode_text(read_bytes(path), str(path)) if path.exists() else ""
        self._line_end = "\r\n" if "\r\n" in written else "\n"
        self.text = self._former_text = with_line_feeds(written)
        try:
            self.settings: dict[str, Any] = self._parse(self.text)
        except (ValueError, RecursionError) as problem:
            raise self.unreadable(str(problem)) from None

    def _parse(self, text: str) -> dict[str, Any]:
        settings = tomllib.loads(text) if self.is_toml else jsonc.loads(text)
        if not isinstance(settings, dict):
            raise ValueError("it is not an object")
        return settings

    def unreadable(self, problem: str) -> InvalidInput:
        return InvalidInput(f"{self.path} cannot be read ({problem}). Fix it; it was left as it is.")

    @property
    def is_changed(self) -> bool:
        return self.text != self._former_text

    def section(self, key: str) -> dict[str, Any]:
        section = self.settings.get(key)
        if not isinstance(section, dict | None):
            raise self.unreadable(f"{key} is not an object at its top")
        return section or {}

    def put(self, keys: Keys, value: Any) -> None:
        wanted = _with(self.settings, keys, value)
        if wanted != self.settings:
            edits = (
                toml.edits(self.text, str(keys[0]), str(keys[1]), value)
                if self.is_toml
                else [jsonc.put(self.text, keys, value)]
            )
            self._accept(edits, [wanted], "Run this without --write, and add what it prints.")

    def remove(self, keys: Keys) -> None:
        parent: Any = (wanted := copy.deepcopy(self.settings))
        for key in keys[:-1]:
            parent = parent[key]
        del parent[keys[-1]]
        # A TOML table with no heading of its own goes with its last member.
        without_table = [{key: value for key, value in wanted.items() if key != keys[0]}] * (
            self.is_toml and not parent
        )
        edits = toml.removals(self.text, list(map(str, keys))) if self.is_toml else [jsonc.remove(self.text, keys)]
        self._accept(edits, [wanted, *without_table], f"Take {'.'.join(map(str, keys))} out of it by hand.")

    def remove_if_empty(self, keys: Keys) -> None:
        """A list or object that holds a comment is not empty."""
        value: Any = self.settings
        with suppress(LookupError, TypeError, InvalidInput):
            for key in keys:
                value = value[key]
            if value in ({}, []) and (self.is_toml or not jsonc.has_comment(self.text, keys)):
                self.remove(keys)

    def _accept(self, edits: Iterable[str], wanted: list[dict[str, Any]], advice: str) -> None:
        """Takes the first edit that reads back as wanted."""
        for edit in edits:
            with suppress(ValueError):
                if (settings := self._parse(edit)) in wanted:
                    self.text, self.settings = edit, settings
                    return
        raise InvalidInput(
            f"{self.path} cannot be edited without changing its other settings, so it was left as it is. {advice}"
        )

    def backups(self) -> list[Path]:
        """The copies beside it that are named as ours are, oldest first."""
        path = self.path.resolve()
        pattern = re.compile(rf"{re.escape(path.name)}\.bak\d*")
        found = [one for one in path.parent.glob("*.bak*") if pattern.fullmatch(one.name)]
        return sorted(found, key=lambda one: (len(one.name), one.name))

    def back_up(self) -> Path | None:
        path = self.path.resolve()
        if not path.exists():
            return None
        names = (path.with_name(f"{path.name}.bak{number or ''}") for number in itertools.count())
        backup = next(name for name in names if not name.exists())
        with atomic_write(backup) as file:
            file.write(path.read_bytes())
        return backup

    def save(self) -> None:
        self.overwrite(self.text.replace("\n", self._line_end).encode())

    def overwrite(self, content: bytes) -> None:
        # Settings are often linked in from elsewhere, and the link must stay.
        path = self.path.resolve()
        former = path.stat() if path.exists() else None
        with atomic_write(path) as file:
            file.write(content)
        if former:
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(path, former.st_uid, former.st_gid)
            path.chmod(stat.S_IMODE(former.st_mode))


def require_writable(path: Path) -> None:
    folder = next(one for one in path.resolve().parents if one.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise Unavailable(f"Cannot write {path}: {folder} is not a folder that you may write in. Nothing was changed.")


def _with(container: Any, keys: Keys, value: Any) -> Any:
    """A copy in which the value is set."""
    if not keys:
        return value
    key = keys[0]
    if isinstance(key, str):
        return (container or {}) | {key: _with((container or {}).get(key), keys[1:], value)}
    items = container or []
    return [*items[:key], _with(items[key] if key < len(items) else None, keys[1:], value), *items[key + 1 :]]
