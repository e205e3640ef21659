"""Gives a command its client, with progress shown at the terminal."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from memport.domain.model.names import library_key
from memport.entrypoints.calls import Caller
from memport.entrypoints.cli.options import comma_list
from memport.entrypoints.cli.terminal import progress_display
from memport.entrypoints.client.connecting import open_client
from memport.entrypoints.client.discovery import find_daemon, owned_daemon
from memport.entrypoints.client.interface import Client
from memport.entrypoints.settings import Settings


@asynccontextmanager
async def library_client(
    settings: Settings, url: str | None, library_id: str, also_libraries: str | None = None
) -> AsyncIterator[Client]:
    others = dict.fromkeys(library_key(name, "--also-libraries") for name in comma_list(also_libraries))
    caller = Caller(library_id=library_id, also_library_ids=tuple(name for name in others if name != library_id))
    with progress_display() as progress:
        async with open_client(settings, await find_daemon(settings, url), caller, progress) as client:
            yield client


async def operate(settings: Settings, operation: str, **arguments: Any) -> Any:
    """Only this data directory's own daemon takes an owner's operation."""
    with progress_display() as progress:
        async with open_client(settings, await owned_daemon(settings), Caller(library_id=None), progress) as client:
            return await client.operate(operation, arguments)
