"""Opens the right client."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import httpx2

from memport.adapters.copilots import header_values
from memport.bootstrap import open_memport
from memport.config.settings import Settings
from memport.entrypoints.client.discovery import Address
from memport.entrypoints.client.interface import Client
from memport.entrypoints.client.local import LocalClient
from memport.entrypoints.client.remote import DaemonClient
from memport.entrypoints.commands.calls import Call, Caller
from memport.entrypoints.jobs.scrubbing import scrub_before_exit
from memport.ports.progress import Progress, no_progress


@asynccontextmanager
async def open_client(
    settings: Settings,
    daemon: Address | None,
    caller: Caller,
    progress: Progress = no_progress,
    on_request: Callable[[httpx2.Request], Awaitable[None]] | None = None,
) -> AsyncIterator[Client]:
    """A client of the daemon or, with none, one that opens the store in this process."""
    if daemon is None:
        async with open_memport(settings) as memport:
            yield LocalClient(Call(memport, caller), progress)
            # No daemon will do it.
            await scrub_before_exit(memport)
        return
    headers = {
        "library-id": caller.library_id,
        "also-libraries": ",".join(caller.also_library_ids),
        "memport-author": caller.author and header_values.encode(caller.author),
    }
    async with daemon.client({name: value for name, value in headers.items() if value}) as http:
        http.event_hooks = {"request": [on_request] if on_request else []}
        yield DaemonClient(http, progress)
