"""Our entry among a client's MCP servers."""

from typing import Any

from memport.adapters.copilots.catalog import Client, is_our_server
from memport.adapters.copilots.settings_file import SettingsFile


def put_server(file: SettingsFile, client: Client, name: str, entry: dict[str, Any]) -> None:
    file.put((client.servers_key, name), client.updated(file.section(client.servers_key).get(name), entry))


def our_servers(file: SettingsFile, client: Client) -> dict[str, dict[str, Any]]:
    return {name: entry for name, entry in file.section(client.servers_key).items() if is_our_server(name, entry)}


def remove_server(file: SettingsFile, client: Client, name: str) -> bool:
    """Returns whether it was there. Another program's server of that name stays."""
    is_there = name in our_servers(file, client)
    if is_there:
        file.remove((client.servers_key, name))
    return is_there
