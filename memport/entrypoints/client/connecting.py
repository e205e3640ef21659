"""Opens the right client."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import httpx2
from attrs import evolve

from memport.adapters.copilots import header_values
from memport.adapters.system.http import Address
from memport.bootstrap import open_memport
from memport.config.settings import Settings
from memport.domain.services.library.cancellation import Cancellation
from memport.entrypoints.client.interface import Client
from memport.entrypoints.client.local import LocalClient
from memport.entrypoints.client.protocol import AUTHOR_HEADER, checkout_headers, outdated_headers
from memport.entrypoints.client.remote import DaemonClient
from memport.entrypoints.commands.base.call import Call, Caller
from memport.entrypoints.jobs.scrubbing import scrub_before_exit
from memport.ports.progress import Progress, no_progress


@asynccontextmanager
async def open_client(
    settings: Settings,
    daemon: Address | None,
    caller: Caller,
    progress: Progress = no_progress,
    cancellation: Cancellation | None = None,
    on_request: Callable[[httpx2.Request], Awaitable[None]] | None = None,
    *,
    is_brief: bool = False,
) -> AsyncIterator[Client]:
    """A client of the daemon or, with none, one that opens the store in this process, and so is its owner."""
    if daemon is None:
        async with open_memport(settings, is_brief=is_brief) as memport:
            yield LocalClient(Call(memport, evolve(caller, role="owner"), progress, cancellation))
            # No daemon will do it.
            await scrub_before_exit(memport)
        return
    headers = {
        "library-id": caller.library_id,
        "also-libraries": ",".join(caller.also_library_ids),
        AUTHOR_HEADER: caller.author and header_values.encode(caller.author),
        **checkout_headers(caller.checkout),
        **(outdated_headers(caller.file_check.outdated) if caller.file_check else {}),
    }
    async with daemon.client({name: value for name, value in headers.items() if value}) as http:
        http.event_hooks = {"request": [on_request] if on_request else []}
        yield DaemonClient(http, progress, cancellation, settings.data_dir)
