"""Deletes or renames a library, with what this machine keeps beside it: its backup and its syncs."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any

from attrs import asdict

from memport.adapters.sync.pairings import Pairing, Pairings
from memport.bootstrap import Memport, pairings
from memport.domain.model.names import library_key
from memport.domain.services.transfer import removing, workspaces
from memport.domain.services.transfer.removing import Backup, Removed
from memport.entrypoints.jobs.syncing import alone
from memport.ports.progress import Progress


async def delete(memport: Memport, progress: Progress, library_id: str) -> dict[str, Any]:
    library = memport.libraries.open(library_key(library_id, "ID"))
    result = await _removing(memport, library.id, "deleted", partial(removing.delete, library, progress=progress))
    return result | {"has_workspace": await workspaces.find(memport.accounts, library.id) is not None}


async def rename(memport: Memport, progress: Progress, actor: str, old_id: str, new_id: str) -> dict[str, Any]:
    old, new = (memport.libraries.open(library_key(*one)) for one in ((old_id, "OLD"), (new_id, "NEW")))
    had_workspace = await workspaces.find(memport.accounts, old.id) is not None
    work = partial(removing.rename, old, new, memport.accounts, actor, progress=progress)
    result = await _removing(memport, old.id, "renamed", work)
    has_workspace = await workspaces.find(memport.accounts, new.id) is not None
    return result | {"had_workspace": had_workspace, "has_workspace": has_workspace}


async def _removing(
    memport: Memport, library_id: str, reason: str, work: Callable[[Backup], Awaitable[Removed]]
) -> dict[str, Any]:
    folder, now = memport.backups, memport.ports.clock.now()
    path = folder.path_before_removal(library_id, reason, now)
    async with _ending_syncs(pairings(memport.settings), library_id) as ended:
        removed = await work(partial(folder.writing_checked, path, now))
    folder.note_removal(library_id, memport.ports.clock.now())
    syncs = [{"peer": one.peer, "their_library_id": one.their_library_id, "is_folder": one.is_folder} for one in ended]
    return asdict(removed) | {"backup": str(path), "syncs": syncs}


@asynccontextmanager
async def _ending_syncs(known: Pairings, library_id: str) -> AsyncIterator[list[Pairing]]:
    """They stop first, so that none fills the library again even after a crash. On a failure they go on."""
    own = [status.pairing for status in known.statuses() if status.pairing.library_id == library_id]
    async with AsyncExitStack() as claims:
        for pairing in own:
            await claims.enter_async_context(alone(known, pairing))
        with known.suspended(own):
            yield own
        known.forget_library(library_id)
