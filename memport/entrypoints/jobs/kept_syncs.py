"""Has the daemon go on syncing what it was told to keep in step."""

import asyncio
import logging

from memport.adapters.sync.pairings import Pairing
from memport.adapters.system.logs import crashed
from memport.bootstrap import Memport, pairings
from memport.domain.model.errors import MemportError
from memport.entrypoints.jobs.syncing import SyncJob

log = logging.getLogger("memport")

# The first calls after a start come first.
_FIRST_SECONDS = 2


async def keep_syncing(memport: Memport) -> None:
    """Each pairing has a task of its own, so a peer that hangs holds up no other."""
    running: dict[Pairing, asyncio.Task[None]] = {}
    failures: dict[Pairing, str] = {}
    await asyncio.sleep(min(_FIRST_SECONDS, memport.settings.sync_seconds))
    async with asyncio.TaskGroup() as tasks:
        while True:
            for pairing in await asyncio.to_thread(pairings(memport.settings).kept):
                if pairing not in running or running[pairing].done():
                    running[pairing] = tasks.create_task(_sync(memport, pairing, failures))
            await asyncio.sleep(memport.settings.sync_seconds)


async def _sync(memport: Memport, pairing: Pairing, failures: dict[Pairing, str]) -> None:
    try:
        report = await SyncJob(pairing, only_if_kept=True).run(memport)
    except MemportError as error:
        # A laptop can be offline for days.
        if failures.get(pairing) != error.code:
            log.warning("Library %r could not sync, and will try again: %r", pairing.library_id, str(error))
        failures[pairing] = error.code
    except Exception as error:
        crashed(error)
    else:
        failures.pop(pairing, None)
        if report.pulled or report.pushed:
            log.info("Library %r synced: %d in, %d out", pairing.library_id, len(report.pulled), len(report.pushed))
