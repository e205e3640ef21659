"""Checks an installation, and says how to fix what is wrong."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

import click
from attrs import evolve

from memport.adapters.copilots import plugins, presence
from memport.adapters.copilots.catalog import CLIENTS, Client, own_command
from memport.adapters.copilots.hook_entries import our_hooks
from memport.adapters.copilots.hook_events import EVENTS
from memport.adapters.copilots.server_entries import our_servers, tells_project
from memport.adapters.copilots.settings_file import SettingsFile
from memport.adapters.git.checkouts import working_checkout
from memport.adapters.languages.names import NONE, stemmed_languages
from memport.adapters.system import installing
from memport.adapters.system.http import Address, is_loopback
from memport.bootstrap import make_embedder, pairings
from memport.config.settings import Settings
from memport.domain.model.errors import InvalidInput, MemportError, quoted
from memport.domain.model.projects import NAME_CHARS
from memport.domain.model.release import VERSION
from memport.entrypoints.cli.console import options
from memport.entrypoints.cli.console.terminal import say
from memport.entrypoints.cli.console.wording import explain, hint
from memport.entrypoints.cli.library.syncing import status_line
from memport.entrypoints.cli.setup import reconnecting
from memport.entrypoints.cli.setup.connection_checks import is_port_free
from memport.entrypoints.client.connecting import open_client
from memport.entrypoints.client.discovery import find_daemon, health, owned_daemon
from memport.entrypoints.commands.base.call import Caller
from memport.entrypoints.commands.maintenance import CheckCondition, Condition, GuessLanguages, Languages
from memport.entrypoints.hooks import failures
from memport.entrypoints.presenters.notes import embedding_notes

OK, WARN, FAIL = "ok", "warn", "FAIL"
Finding = tuple[str, str]
_CURSORS_PORT = 8787
_MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@click.command()
@options.with_settings
async def doctor(settings: Settings) -> int:
    """Check the port, the store, its backups, syncs, the model, the language, the project, clients and hooks."""
    try:
        daemon = await find_daemon(settings)
        port = await _port(settings, daemon)
    except InvalidInput as error:
        daemon, port = await owned_daemon(settings), (FAIL, str(error))
    url = daemon.url if daemon else settings.local_url
    findings = [
        ("port", port),
        *(("port", finding) for finding in _cursors_callback(url)),
        *await _store(settings, daemon),
        *(("sync", finding) for finding in _syncs(settings, has_daemon=await owned_daemon(settings) is not None)),
        ("model", await _model(settings)),
        ("project", _project(settings)),
        *(("clients", finding) for finding in _clients(url)),
        *(("hooks", finding) for finding in (*_hooks(url), *_hook_failures(settings))),
    ]
    say(*(f"{verdict:<5}{part:<9}{hint(text)}" for part, (verdict, text) in findings))
    return int(any(verdict == FAIL for _, (verdict, _) in findings))


async def _port(settings: Settings, daemon: Address | None) -> Finding:
    if daemon:
        running = (await health(daemon.url) or {}).get("version")
        if running != VERSION:
            return (
                WARN,
                f"The daemon at {daemon.url} is {running}, and this command is {VERSION}. Restart the daemon.",
            )
        return OK, f"The daemon answers at {daemon.url}."
    if not is_port_free(settings):
        return FAIL, f"Port {settings.port} is taken by something else. Stop that, or set MEM_PORT_PORT."
    return (
        WARN,
        f"Port {settings.port} is free, and no daemon runs. Start one: mem-port serve, or mem-port service install",
    )


def _cursors_callback(url: str) -> Iterator[Finding]:
    if urlsplit(url).port == _CURSORS_PORT and presence.is_present("cursor"):
        clash = f"Port {_CURSORS_PORT} is also Cursor's OAuth callback, for signing in to MCP servers."
        fix = "set MEM_PORT_PORT=8788 and run mem-port stop, and then mem-port setup --port 8788"
        yield WARN, f"{clash} If a sign-in fails, {fix}. Install any service anew, and connect any repository anew."


async def _store(settings: Settings, daemon: Address | None) -> list[tuple[str, Finding]]:
    is_new = not (settings.db_url or any(settings.data_dir.glob("store*")))
    if is_new and not daemon:
        return [("store", (OK, f"There is none yet. The first start makes it in {settings.data_dir}."))]
    owned = await owned_daemon(settings)
    if daemon and not (owned and owned.url == daemon.url):
        return [("store", await _others_store(daemon))]
    try:
        async with open_client(settings, owned, Caller()) as client:
            found = await client.send(CheckCondition)
            advice = [] if found.damage else list(_languages(await client.send(GuessLanguages)))
    except MemportError as error:
        return [("store", (FAIL, explain(error)))]
    libraries = f"{found.libraries} {'library' if found.libraries == 1 else 'libraries'}"
    store = OK, f"{'The daemon reaches it' if owned else 'It opens'}, with {libraries}."
    if problem := found.failures.get("scrub"):
        store = WARN, f"What was deleted is still in its files: {problem} Then run: mem-port purge"
    if found.damage:
        store = FAIL, f"{found.damage} Run: mem-port repair"
    return [
        ("store", store),
        ("backups", _backups(found, has_daemon=bool(owned))),
        *(("vectors", one) for one in _embedding(found, has_daemon=bool(owned))),
        *(("language", one) for one in advice),
    ]


def _embedding(found: Condition, *, has_daemon: bool) -> Iterator[Finding]:
    failure = found.failures.get("embedding")
    for library_id, unembedded in found.unembedded.items():
        # A daemon takes its libraries in turn.
        (state,) = embedding_notes(evolve(unembedded, is_under_way=has_daemon))
        problem = f" The daemon's latest try failed: {failure}" if failure else ""
        yield OK if has_daemon and not failure else WARN, f"Library {quoted(library_id)}: {state}{problem}"


async def _others_store(daemon: Address) -> Finding:
    """Of a daemon that has another data directory."""
    async with daemon.client() as client:
        problem = (await client.get("/readyz")).json().get("error", "")
    if "damaged" in problem:
        return FAIL, problem
    if "store" in problem:
        return FAIL, "The daemon cannot reach its store. Check that the database in MEM_PORT_DB_URL runs."
    return OK, "The daemon reaches its store."


def _backups(found: Condition, *, has_daemon: bool) -> Finding:
    last, hours = found.backup, found.backup_hours
    advice = "Run: mem-port backup" + ("" if hours else " (the daemon's own are off)")
    age = f"The last is {_duration(last.age_seconds)} old: {last.path}." if last else "There is none yet."
    if last and not last.is_intact:
        return FAIL, f"The last, {last.path}, is damaged. {advice}"
    if found.damage:
        return OK if last else WARN, age
    if failure := found.failures.get("backup"):
        return WARN, f"{age} The daemon's latest try failed: {failure}"
    if found.is_backed_up:
        return OK, f"{age} Nothing has changed since." if last else "There is nothing to back up yet."
    if last and last.age_seconds < 3_600 * (hours or 24):
        return OK, age
    return (OK, f"{age} The daemon makes one within minutes.") if has_daemon and hours else (WARN, f"{age} {advice}")


def _syncs(settings: Settings, *, has_daemon: bool) -> Iterator[Finding]:
    known = pairings(settings)
    for status in known.statuses():
        is_kept = status.pairing in known.kept()
        line = status_line(status, is_kept=is_kept, has_daemon=has_daemon)
        left = f" Files are left alone: {len(status.problems)}. Run: mem-port sync --status" * bool(status.problems)
        yield (WARN if status.trouble or left or (is_kept and not has_daemon) else OK), line + left


def _languages(found: Languages) -> Iterator[Finding]:
    for language in dict.fromkeys(found.libraries.values()):
        names = [quoted(name) for name, own in found.libraries.items() if own == language]
        stemming = language if language in stemmed_languages() else NONE
        setting = "" if stemming == found.stemmed_in else f" and MEM_PORT_LANGUAGE={stemming}"
        subject = f"Library {names[0]} is" if len(names) == 1 else f"Libraries {', '.join(names)} are"
        command = installing.command_for("sentence-transformers")
        advice = f"Run {command}, and set MEM_PORT_EMBEDDING_MODEL={_MULTILINGUAL_MODEL}"
        yield WARN, f"{subject} mostly not English, and the model is made for English. {advice}{setting}"


def _duration(seconds: float) -> str:
    unit, size = next(
        one for one in (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1)) if max(seconds, 1) >= one[1]
    )
    count = max(int(seconds // size), 0)
    return f"{count} {unit}{'s' * (count != 1)}"


async def _model(settings: Settings) -> Finding:
    try:
        (vector,) = await make_embedder(settings).embed_passages(["doctor"])
    except MemportError as error:
        return FAIL, str(error)
    return OK, f"{settings.embedding_model} works, with {len(vector)} dimensions."


def _project(settings: Settings) -> Finding:
    if checkout := working_checkout(settings.data_dir):
        return OK, f"This folder's is {quoted(checkout.project, NAME_CHARS)}."
    return OK, "This folder is in no repository, so what is saved here applies everywhere."


def _clients(url: str) -> Iterator[Finding]:
    seen = False
    for name, client in CLIENTS.items():
        if plugins.installed(name):
            seen = True
            yield OK, f"{client.title} is set up by its plugin."
        for path, scope in {client.file(scope): scope for scope in client.scopes}.items():
            try:
                entries = our_servers(SettingsFile(path, is_toml=client.is_toml), client)
            except MemportError as error:
                yield FAIL, str(error)
                continue
            for server, entry in entries.items():
                seen = True
                problem = _entry_problem(client, entry, url)
                flags = reconnecting.flags_of(client, scope, server, entry, url)
                if problem:
                    # The address may be what is wrong, and this machine's daemon is found without one.
                    if is_loopback(urlsplit(flags.get("--url", "")).hostname or "localhost"):
                        flags.pop("--url", None)
                    yield FAIL, f"{path}: {problem}. {reconnecting.command_for(name, flags, entry)}"
                elif not tells_project(client, entry):
                    upgrade = reconnecting.to_name_a_project(name, scope, flags, entry)
                    effect = f"{client.title} reads all projects and saves to everywhere"
                    yield WARN, f"{path}: it names no project, so {effect}. {upgrade}"
                elif "--tools" in flags:
                    yield OK, f"{client.title} is set up in {path}."
                elif entry.get("command") not in (None, own_command()[0]) and "--project" not in flags:
                    other = f"it runs another installation, {entry['command']}. Up to 1.1.0 that ignores projects."
                    yield WARN, f"{path}: {other} {reconnecting.command_for(name, flags, entry)}"
                else:
                    older = "Its entry is older than --tools and lists them all, where core takes less context."
                    fix = reconnecting.command_for(name, flags, entry)
                    yield OK, f"{client.title} is set up in {path}. {older} {fix}"
    if not seen:
        yield WARN, "No client is set up here. Run: mem-port setup"


def _hooks(url: str = "") -> Iterator[Finding]:
    for name, client in CLIENTS.items():
        files = {client.hooks.file(scope): scope for scope in client.scopes} if client.hooks else {}
        for path, scope in files.items():
            try:
                installed = our_hooks(SettingsFile(path))
            except MemportError as error:
                # The check of clients reports a file that holds the servers too.
                if path != client.file(scope):
                    yield WARN, str(error)
                continue
            for command in {hook.command.env_file: hook.command for hook in installed}.values():
                own = [hook for hook in installed if hook.command.env_file == command.env_file]
                events = ", ".join(hook.event for hook in own)
                fix = reconnecting.to_renew_hooks(name, scope, command, url)
                if gone := [hook.command.words[0] for hook in own if not shutil.which(hook.command.words[0])]:
                    yield FAIL, f"{path}: its hooks' program {gone[0]} does not exist. {fix}"
                elif not os.access(command.env_file, os.R_OK):
                    yield FAIL, f"{path}: its hooks' settings, {command.env_file}, are missing or unreadable. {fix}"
                elif all(EVENTS[name].get(hook.event) != "tool" for hook in own):
                    yield WARN, f"{path} has no hook before tools, so rules for paths and commands do not fire. {fix}"
                else:
                    yield OK, f"{client.title} has hooks at {events} in {path}."


def _hook_failures(settings: Settings) -> Iterator[Finding]:
    for one in failures.recent(settings.data_dir):
        hook = f"The {one.client} hook" if one.client else "A hook"
        library = f" for {quoted(one.library_id)}" if one.library_id else ""
        yield WARN, f"{hook} could not {one.task}{library}, {_duration(time.time() - one.at)} ago: {one.reason}"


def _entry_problem(client: Client, entry: dict[str, Any], url: str) -> str | None:
    if "command" in entry:
        return None if shutil.which(str(entry["command"])) else f"its command {entry['command']} does not exist"
    address = str(entry.get(client.url_key or "", ""))
    host, _, port = address.partition("://")[2].partition("/")[0].rpartition(":")
    if not address:
        return f"it has no {client.url_key or 'command'}"
    if client.needs_type and entry.get("type") != "http":
        return 'it lacks "type": "http"'
    route = re.fullmatch(r".*?://.*?/mcp(?:/(.*?))?/?", address)
    if not route or (is_loopback(host.strip("[]")) and not url.endswith(f":{port}")):
        return f"it points at {address}, and the daemon is at {url}/mcp"
    names_library = route[1] or "library-id" in str(entry.get(client.headers_key)).lower()
    return None if names_library else "it has no library-id header"


COMMANDS = [doctor]
