"""Reads and changes one client's settings file."""

import itertools
import os
import stat
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from memport.adapters.clients import jsonc, toml
from memport.adapters.clients.catalog import Client
from memport.adapters.files import atomic_write, read_text, read_utf8
from memport.domain.model.errors import InvalidInput


def _parse(client: Client, text: str) -> Any:
    return tomllib.loads(text) if client.is_toml else jsonc.loads(text)


def read_servers(client: Client, path: Path) -> dict[str, Any]:
    try:
        settings = _parse(client, read_text(path) if path.exists() else "")
        if not isinstance(settings, dict) or not isinstance(servers := settings.get(client.servers_key) or {}, dict):
            raise ValueError(f"{client.servers_key} is not an object at its top")
    except (ValueError, RecursionError) as problem:
        raise InvalidInput(f"{path} cannot be read ({problem}). Fix it; it was left as it is.") from None
    return servers


def merge_server(client: Client, path: Path, name: str, entry: dict[str, Any]) -> Path | None:
    """Returns where the former file was copied, if there was one and it had to change."""
    servers = read_servers(client, path)
    entry = client.updated(servers.get(name), entry)
    if servers.get(name) == entry:
        return None
    # Settings are often linked in from elsewhere, and the link must stay.
    path = path.resolve()
    if not path.exists():
        with atomic_write(path) as file:
            file.write(_edited(client, path, "", name, entry).encode())
        return None
    merged, former = _edited(client, path, read_text(path), name, entry), path.stat()
    names = (path.with_name(f"{path.name}.bak{number or ''}") for number in itertools.count())
    backup = next(name for name in names if not name.exists())
    with atomic_write(backup) as file:
        file.write(path.read_bytes())
    with atomic_write(path) as file:
        file.write((merged.replace("\n", "\r\n") if b"\r\n" in read_utf8(path) else merged).encode())
    _keep_owner_and_mode(path, former)
    return backup


def _edited(client: Client, path: Path, text: str, name: str, entry: dict[str, Any]) -> str:
    """The first edit that reads back with our entry set, and all else as it was."""
    key, before = client.servers_key, _parse(client, text)
    wanted = before | {key: (before.get(key) or {}) | {name: entry}}
    for edit in toml.edits(text, key, name, entry) if client.is_toml else [jsonc.put(text, key, name, entry)]:
        with suppress(ValueError):
            if _parse(client, edit) == wanted:
                return edit
    raise InvalidInput(
        f"{path} cannot be edited without changing its other settings, so it was left as it is. "
        "Run this without --write, and add what it prints."
    )


def _keep_owner_and_mode(path: Path, former: os.stat_result) -> None:
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(path, former.st_uid, former.st_gid)
    path.chmod(stat.S_IMODE(former.st_mode))
