"""Commands that connect a copilot."""

import os
import stat
from pathlib import Path

import click
import httpx2

from memport.adapters.clients.catalog import CLIENTS, SERVER_NAME, Connection, own_command
from memport.adapters.clients.settings_file import merge_server
from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, Unavailable
from memport.entrypoints.cli import options
from memport.entrypoints.cli.bridge import Bridge
from memport.entrypoints.cli.terminal import note, say
from memport.entrypoints.cli.wording import explain
from memport.entrypoints.client.discovery import Address, find_daemon, given_address
from memport.entrypoints.client.remote import refusal
from memport.entrypoints.settings import SECRET_VARIABLES, Settings

_NO_DAEMON = "No daemon runs yet. Start one with mem-port serve or mem-port service install, or connect with --stdio."


@click.command()
@options.library_id()
@options.also_libraries
@options.read_only
@click.option(
    "--reply-chars",
    type=click.IntRange(limits.FEWEST_REPLY_CHARS, limits.LARGEST_NUMBER),
    help="Keep each reply within this size.",
)
@options.remote
@options.with_settings
async def stdio(
    settings: Settings,
    library_id: str,
    also_libraries: str | None,
    read_only: bool,
    reply_chars: int | None,
    url: str | None,
) -> None:
    """Speak MCP on standard streams, starting the shared daemon if none runs."""
    headers = options.connection_headers(library_id, also_libraries, read_only)
    await Bridge(settings, url, headers | ({"reply-chars": str(reply_chars)} if reply_chars else {})).run()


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
    bridge = [*own_command(), "stdio", *(["--url", base] if url else [])]
    headers = options.connection_headers(library_id, also_libraries, read_only)
    # The client starts the bridge, and the bridge a daemon, without this shell's settings.
    variables = {} if url else settings.as_environment()
    entry = client.entry(Connection.to(base, headers, settings.api_key, bridge, **variables), stdio=over_stdio)
    # A project's file is often committed, and a secret must not be.
    has_secret = settings.api_key or not SECRET_VARIABLES.isdisjoint(entry.get("env", ()))
    in_project = scope == "project" if scope else not has_secret
    project_file = client.project_file if in_project else None
    path = Path(project_file).absolute() if project_file else client.user_file()
    # As the client will reach it. A bridge that finds no daemon starts one.
    address = await find_daemon(settings, url) if "command" in entry else Address(base, settings.api_key)
    warning = None
    try:
        if address:
            await _try_connection(address, headers)
    except InvalidInput as refused:
        if write:
            raise InvalidInput(f"{refused} {path} was left as it is.") from None
        warning = str(refused)
    except Unavailable as failure:
        warning = str(failure) if url or settings.base_url else _NO_DAEMON
    if write:
        backup = merge_server(client, path, name, entry)
        state = "is connected to" if address and not warning else "is set up for"
        say(f"{client.title} {state} {library_id} in {path}. Restart it to begin.")
        if backup:
            say(f"The former file is {backup}")
        if has_secret and os.name == "posix" and path.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH):
            note(f"{path} now holds a secret, and other users can read it. Run chmod 600 on it.")
    else:
        note(f"Add this to {path}, or run again with --write:")
        say(client.snippet(entry, name))
    if trust := client.trust.get("project" if project_file else "user"):
        (say if write else note)(trust)
    if warning:
        note(warning)


async def _try_connection(address: Address, headers: dict[str, str]) -> None:
    """Raises `InvalidInput` if the daemon refuses it, and `Unavailable` if no daemon answers."""
    try:
        async with address.client(headers | {"accept": "application/json, text/event-stream"}) as http:
            response = await http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "ping"}, timeout=15)
    except httpx2.HTTPError as error:
        reason = str(error) or type(error).__name__
        raise Unavailable(f"Not checked: nothing answers at {address.url} ({reason}).") from None
    if response.status_code in (400, 401, 403):
        raise InvalidInput(f"The daemon at {address.url} refused this connection: {explain(refusal(response))}")
    if not (response.is_success and '"jsonrpc"' in response.text):
        raise Unavailable(f"Not checked: {explain(refusal(response))}")


COMMANDS = [stdio, connect]
