"""Commands that connect a copilot."""

from pathlib import Path

import click

from memport.adapters.clients.catalog import CLIENTS, SERVER_NAME, Connection, own_command
from memport.adapters.clients.settings_file import merge_server
from memport.domain.model.errors import InvalidInput
from memport.entrypoints.cli import options
from memport.entrypoints.cli.bridge import Bridge
from memport.entrypoints.cli.discovery import given_address, health
from memport.entrypoints.cli.terminal import note, say
from memport.entrypoints.settings import SECRET_VARIABLES, Settings


@click.command()
@options.library_id()
@options.also_libraries
@options.read_only
@options.remote
@options.with_settings
async def stdio(
    settings: Settings, library_id: str, also_libraries: str | None, read_only: bool, url: str | None
) -> None:
    """Speak MCP on standard streams, starting the shared daemon if none runs."""
    await Bridge(settings, url, options.connection_headers(library_id, also_libraries, read_only)).run()


@click.command()
@click.argument("client_name", metavar="CLIENT", type=click.Choice(list(CLIENTS), case_sensitive=False))
@options.library_id()
@options.also_libraries
@options.read_only
@click.option("--write", is_flag=True, help="Merge the settings into the client's file, after backing it up.")
@click.option(
    "--scope",
    type=click.Choice(["project", "user"]),
    help="Whose file.  [default: this folder's, unless it would hold a secret]",
)
@click.option(
    "--stdio", "over_stdio", is_flag=True, help="Connect through mem-port stdio, which starts the daemon on demand."
)
@click.option("--name", default=SERVER_NAME, show_default=True, help="The server's name in the client.")
@options.remote
@options.with_settings
async def connect(
    settings: Settings,
    client_name: str,
    library_id: str,
    also_libraries: str | None,
    read_only: bool,
    write: bool,
    scope: str | None,
    over_stdio: bool,
    name: str,
    url: str | None,
) -> None:
    """Print or write a client's settings.

    CLIENT is claude-code, claude-desktop, cursor, vscode, windsurf, codex or gemini.
    """
    client = CLIENTS[client_name]
    if scope == "project" and client.project_file is None:
        raise InvalidInput(f"--scope: {client.title} has no settings per project. Use --scope user.")
    base = given_address(url, None).url if url else settings.base_url or settings.local_url
    bridge = [*own_command(), "stdio", "--library-id", library_id, *(["--url", base] if url else [])]
    bridge += ["--also-libraries", also_libraries] if also_libraries else []
    bridge += ["--read-only"] if read_only else []
    headers = options.connection_headers(library_id, also_libraries, read_only)
    # The client starts the bridge, and the bridge a daemon, without this shell's settings.
    variables = {} if url else settings.as_environment()
    entry = client.entry(Connection.to(base, headers, settings.api_key, bridge, **variables), stdio=over_stdio)
    # A project's file is often committed, and a secret must not be.
    has_secret = settings.api_key or not SECRET_VARIABLES.isdisjoint(entry.get("env", ()))
    in_project = scope == "project" if scope else not has_secret
    path = Path(client.project_file).absolute() if in_project and client.project_file else client.user_file()
    if write:
        backup = merge_server(client, path, name, entry)
        say(
            f"{client.title} is connected to {library_id} in {path}. Restart it to begin.",
            *([f"The former file is {backup}"] if backup else []),
        )
    else:
        note(f"Add this to {path}, or run again with --write:")
        say(client.snippet(entry, name))
    if "command" not in entry and not url and not await health(settings.local_url):
        note("No daemon runs yet. Start one with mem-port serve or mem-port service install, or connect with --stdio.")


COMMANDS = [stdio, connect]
