"""Reads and changes one client's settings file."""

import itertools
from pathlib import Path
from typing import Any

import tomlkit

from memport.adapters.clients import jsonc
from memport.adapters.clients.catalog import Client
from memport.adapters.files import atomic_write, read_text, read_utf8
from memport.domain.model.errors import InvalidInput


def read_servers(client: Client, path: Path) -> dict[str, Any]:
    try:
        text = read_text(path) if path.exists() else ""
        settings = tomlkit.loads(text).unwrap() if client.is_toml else jsonc.loads(text)
        if not isinstance(settings, dict) or not isinstance(servers := settings.get(client.servers_key) or {}, dict):
            raise ValueError(f"{client.servers_key} is not an object at its top")
    except (ValueError, RecursionError, tomlkit.exceptions.TOMLKitError) as problem:
        raise InvalidInput(f"{path} cannot be read ({problem}). Fix it; it was left as it is.") from None
    return servers


def merge_server(client: Client, path: Path, name: str, entry: dict[str, Any]) -> Path | None:
    """Returns where the former file was copied, if there was one and it had to change."""
    if read_servers(client, path).get(name) == entry:
        return None
    # Settings are often linked in from elsewhere, and the link must stay.
    path = path.resolve()
    existed = path.exists()
    text = read_text(path) if existed else ""
    if client.is_toml:
        document = tomlkit.loads(text)
        servers = document.setdefault(client.servers_key, tomlkit.table(is_super_table=True))
        servers[name] = entry
        merged = tomlkit.dumps(document)
    else:
        merged = jsonc.put(text, client.servers_key, name, entry)
    backup = None
    if existed:
        merged = merged.replace("\n", "\r\n") if b"\r\n" in read_utf8(path) else merged
        names = (path.with_name(f"{path.name}.bak{number or ''}") for number in itertools.count())
        backup = next(name for name in names if not name.exists())
        with atomic_write(backup) as file:
            file.write(path.read_bytes())
    with atomic_write(path) as file:
        file.write(merged.encode())
    return backup
