"""A client's servers, set and read as `connect` and `doctor` do."""

from memport.adapters.copilots.connecting import write_connection
from memport.adapters.copilots.settings_file import SettingsFile


def merge_server(client, path, name, entry):
    """Returns the backup, if one was made."""
    return next(iter(write_connection(client, path, name, entry)), None)


def read_servers(client, path):
    return SettingsFile(path, is_toml=client.is_toml).section(client.servers_key)
