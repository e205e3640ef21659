"""Gives a command its client, with progress shown at the terminal."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import click

from memport.config.settings import Settings, store_mark
from memport.domain.model.errors import InvalidInput
from memport.domain.model.names import library_key
from memport.entrypoints.cli.interrupting import Interruptible
from memport.entrypoints.cli.options import comma_list
from memport.entrypoints.cli.terminal import progress_display
from memport.entrypoints.client.connecting import open_client
from memport.entrypoints.client.discovery import Address, find_daemon, health, owned_daemon
from memport.entrypoints.client.interface import Client
from memport.entrypoints.commands.calls import Caller


@asynccontextmanager
async def library_client(
    settings: Settings, url: str | None, library_id: str, also_libraries: str | None = None
) -> AsyncIterator[Client]:
    others = dict.fromkeys(library_key(name, "--also-libraries") for name in comma_list(also_libraries))
    caller = Caller(library_id=library_id, also_library_ids=tuple(name for name in others if name != library_id))
    async with _client(settings, await find_daemon(settings, url), caller) as client:
        yield client


async def ask(settings: Settings, url: str | None, library_id: str, request: str, /, **arguments: Any) -> Any:
    """One request on a client of its own, so that no store is held open while a person thinks."""
    async with library_client(settings, url, library_id) as client:
        return await client.request(request, arguments)


async def operate(settings: Settings, operation: str, **arguments: Any) -> Any:
    """Only this data directory's own daemon takes an owner's operation."""
    await _refuse_another_store(settings)
    async with _client(settings, await owned_daemon(settings), Caller(library_id=None)) as client:
        return await client.operate(operation, arguments)


@asynccontextmanager
async def _client(settings: Settings, daemon: Address | None, caller: Caller) -> AsyncIterator[Client]:
    work = Interruptible(daemon)
    with progress_display() as progress:
        async with open_client(settings, daemon, caller, progress, work.mark) as client:
            with work.applied():
                yield client


async def _refuse_another_store(settings: Settings) -> None:
    """Where `save` and `search` would reach a daemon on another store, this one is not the store that is meant."""
    flags = click.get_current_context().params
    if flags.get("port") is None and flags.get("data_dir") is not None:
        return
    daemon = await find_daemon(settings)
    url = settings.local_url if flags.get("port") is not None else daemon and daemon.url
    if url and (answer := await health(url)) and answer.get("store") != store_mark(settings):
        raise InvalidInput(
            f"The daemon at {url} serves another store than that of {settings.data_dir}. Nothing was done. "
            "Pass --data-dir with that daemon's data directory, or, to work on this one, --data-dir without --port."
        )
