"""Gives a command its client, with progress shown at the terminal."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import click
from attrs import evolve, frozen

from memport.adapters.git.checkouts import working_checkout
from memport.adapters.system.http import Address
from memport.config.settings import Settings
from memport.domain.model.deleted_files import FileCheck
from memport.domain.model.errors import NotFound, quoted
from memport.domain.model.projects import Checkout
from memport.domain.services.library.missing import suggestion
from memport.entrypoints.cli.console.interrupting import Interruptible
from memport.entrypoints.cli.console.terminal import progress_display
from memport.entrypoints.client.connecting import open_client
from memport.entrypoints.client.discovery import find_daemon, health, owned_daemon
from memport.entrypoints.client.interface import Client, R
from memport.entrypoints.client.protocol import another_store
from memport.entrypoints.commands.base.call import Caller
from memport.entrypoints.commands.base.command import Command
from memport.entrypoints.commands.libraries import MissingLibraries


@frozen
class Target:
    """The library that a command's flags name."""

    settings: Settings
    url: str | None
    library_id: str
    also_library_ids: tuple[str, ...] = ()
    # With none, its commands cover all projects.
    checkout: Checkout | None = None
    file_check: FileCheck | None = None

    def here(self) -> "Target":
        """The same, in the project of the working directory's repository, if it has one."""
        return evolve(self, checkout=working_checkout(self.settings.data_dir))

    @asynccontextmanager
    async def client(self, *, must_exist: bool = False) -> AsyncIterator[Client]:
        caller = Caller(
            library_id=self.library_id,
            also_library_ids=self.also_library_ids,
            checkout=self.checkout,
            file_check=self.file_check,
        )
        async with _client(self.settings, await find_daemon(self.settings, self.url), caller) as client:
            for missing in await client.send(MissingLibraries) if must_exist else ():
                raise NotFound(f"There is no library {quoted(missing.id)}.{suggestion(missing.close_names)}")
            yield client

    async def send(self, command: type[Command[R]], /, *, must_exist: bool = False, **arguments: Any) -> R:
        """On a client of its own, so that no store is held open while a person thinks."""
        async with self.client(must_exist=must_exist) as client:
            return await client.send(command, **arguments)


async def as_owner(settings: Settings, command: type[Command[R]], /, **arguments: Any) -> R:
    """Only this data directory's own daemon takes an owner's command."""
    await _refuse_another_store(settings)
    async with _client(settings, await owned_daemon(settings), Caller()) as client:
        return await client.send(command, **arguments)


@asynccontextmanager
async def _client(settings: Settings, daemon: Address | None, caller: Caller) -> AsyncIterator[Client]:
    work = Interruptible(daemon)
    with progress_display() as progress:
        async with open_client(
            settings, daemon, caller, progress, work.cancellation, work.mark, is_brief=True
        ) as client:
            with work.applied():
                yield client


async def _refuse_another_store(settings: Settings) -> None:
    """Where `save` and `search` would reach a daemon on another store, this one is not the store that is meant."""
    flags = click.get_current_context().params
    if flags.get("port") is None and flags.get("data_dir") is not None:
        return
    daemon = await find_daemon(settings)
    url = settings.local_url if flags.get("port") is not None else daemon and daemon.url
    if url and (answer := await health(url)) and answer.get("store") != settings.store_fingerprint:
        raise another_store(url, settings.data_dir)
