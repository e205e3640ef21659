"""Takes out of a client's files all that `connect` wrote, and nothing else."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from memport.adapters.copilots.catalog import CLIENTS, Client
from memport.adapters.copilots.hook_command import env_file_for
from memport.adapters.copilots.hook_entries import our_hooks, remove_hooks
from memport.adapters.copilots.server_entries import remove_server
from memport.adapters.copilots.settings_file import SettingsFile, require_writable
from memport.domain.model.errors import InvalidInput


class _Removal:
    """A settings file or a backup of one, less what is ours. Nothing is saved yet."""

    def __init__(self, client: Client, name: str, path: Path, *, has_servers: bool, has_hooks: bool) -> None:
        self.file = SettingsFile(path, is_toml=client.is_toml and has_servers)
        self.removed: list[str] = []
        if has_servers:
            self.removed += [f"the server {name}"] * remove_server(self.file, client, name)
            self.file.remove_if_empty((client.servers_key,))
        if has_hooks:
            events = [hook.event for hook in remove_hooks(self.file, name)]
            self.removed += [f"the hooks at {', '.join(events)}"] if events else []
            self.file.remove_if_empty(("hooks",))
            if client.hooks and self.file.settings == client.hooks.preamble:
                for key in client.hooks.preamble:
                    self.file.remove((key,))

    @property
    def rest(self) -> str:
        """What is left, whatever its layout."""
        return "".join(self.file.text.split()).removesuffix("{}")

    def leaves_the_same(self, other: "_Removal") -> bool:
        return (self.rest, self.file.settings) == (other.rest, other.file.settings)


def remove_connection(client: Client, scopes: Sequence[str], name: str, data_dir: Path) -> Iterator[str]:
    """Checks every file, and then says what it removes as it goes."""
    server_files = [client.file(scope) for scope in scopes]
    hook_files = [client.hooks.file(scope) for scope in scopes] if client.hooks else []
    plans, env_files = [], []
    for path in {path.resolve(): path for path in (*server_files, *hook_files)}.values():
        holds = {"has_servers": path in server_files, "has_hooks": path in hook_files}
        removal, backups = _Removal(client, name, path, **holds), []
        for backup in removal.file.backups():
            with suppress(InvalidInput):
                backups.append(_Removal(client, name, backup, **holds))
        if any(one.removed for one in (removal, *backups)):
            require_writable(path)
            plans.append((removal, backups))
        if path in hook_files:
            expected = env_file_for(data_dir, path, name)
            named = [hook.command.env_file for hook in our_hooks(SettingsFile(path), name)]
            # One of another name belongs to the project that this one was copied from.
            env_files += [one for one in (expected, *named) if one.name == expected.name]
    for removal, backups in plans:
        yield from _carry_out(removal, backups)
    for env_file in env_files:
        if env_file.is_file():
            env_file.unlink()
            yield f"Deleted the hooks' settings, {env_file}."


def _carry_out(removal: _Removal, backups: list[_Removal]) -> Iterator[str]:
    file = removal.file
    if removal.removed:
        yield f"Removed {' and '.join(removal.removed)} from {file.path}."
        original = next((one for one in reversed(backups) if not one.removed and one.leaves_the_same(removal)), None)
        if original:
            # It knows what an edit cannot: the encoding, and which empty lists were there before.
            file.overwrite(original.file.path.read_bytes())
            original.file.path.unlink()
            yield f"Deleted {original.file.path}, since the file is again the same as that."
        elif removal.rest or file.path.is_symlink():
            file.save()
        else:
            _delete(file.path)
            yield f"Deleted {file.path}, which held nothing else."
    # Our entry in a backup may hold a key.
    for backup in (one for one in backups if one.removed):
        if not backup.rest or backup.leaves_the_same(removal):
            _delete(backup.file.path)
            yield f"Deleted {backup.file.path}, which held nothing else that the file lacks."
        else:
            backup.file.save()
            yield f"Removed {' and '.join(backup.removed)} from {backup.file.path}."


def _delete(path: Path) -> None:
    """With the folders that `connect` makes in a project, if that leaves them empty."""
    path.unlink()
    with suppress(OSError):
        for folder in path.parents:
            if folder not in _project_folders():
                break
            folder.rmdir()


def _project_folders() -> set[Path]:
    files = [client.project_file for client in CLIENTS.values() if client.project_file]
    files += [client.hooks.project_file for client in CLIENTS.values() if client.hooks]
    return {folder.absolute() for file in files for folder in Path(file).parents[:-1]}
