"""Takes the bytes of what was deleted for good out of this machine's files."""

import asyncio
import logging
import time
from collections.abc import Callable
from pathlib import Path

from memport.adapters.backups.deletion_log import DeletionFiles
from memport.adapters.exporters import export_folder
from memport.adapters.system.logs import crashed
from memport.bootstrap import Memport
from memport.domain.model.errors import MemportError
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.deleting.deleted import Deleted, items_of
from memport.domain.services.reading.snapshots import read_whole
from memport.ports import storage_name
from memport.ports.repair import KeepsFiles

log = logging.getLogger("memport")

_SECONDS_BETWEEN_LOOKS, _MOST_SECONDS_AFTER_FAILURE = 3, 600
# So that it takes little of the time, however often something is deleted.
_REST_PER_SECOND, _LONGEST_REST_SECONDS = 20, 1_800
# A command that ends waits for a store of this size. A larger one is left to the daemon, or to a purge.
_MOST_BYTES_AT_EXIT = 64 * 2**20


async def keep_scrubbing(memport: Memport) -> None:
    pause: float = 0
    while True:
        pause = max(pause, _SECONDS_BETWEEN_LOOKS)
        await asyncio.sleep(pause)
        started = time.monotonic()
        is_done = await scrub_if_due(memport)
        rest = min((time.monotonic() - started) * _REST_PER_SECOND, _LONGEST_REST_SECONDS)
        pause = rest if is_done else min(max(2 * pause, rest), _MOST_SECONDS_AFTER_FAILURE)


async def scrub_before_exit(memport: Memport) -> None:
    provider = memport.ports.provider
    if not isinstance(provider, KeepsFiles) or provider.size_bytes <= _MOST_BYTES_AT_EXIT:
        await scrub_if_due(memport)


async def scrub_if_due(memport: Memport) -> bool:
    """False if it failed. It is then still due."""
    deletions = memport.ports.deletions
    if not isinstance(deletions, DeletionFiles) or memport.damage or not deletions.is_due():
        return True
    try:
        await scrub(memport)
    except MemportError as error:
        log.warning("What was deleted is still in the store's files: %s", error)
        memport.failures["scrub"] = str(error)
        return False
    except Exception as error:
        memport.failures["scrub"] = str(crashed(error))
        return False
    memport.failures.pop("scrub", None)
    return True


async def scrub(memport: Memport, *, all_exports: bool = False) -> None:
    ports, data_dir = memport.ports, memport.settings.data_dir
    if not isinstance(ports.deletions, DeletionFiles):
        return
    async with memport.scrubbing:
        with ports.deletions.taking_due() as due:
            for library_id in sorted(export_folder.library_ids(data_dir)):
                if all_exports or storage_name(library_id) in due:
                    await _scrub_exports(memport, library_id)
            if isinstance(ports.provider, KeepsFiles):
                started = time.monotonic()
                await ports.provider.scrub()
                log.info("Rewrote the store without what was deleted, in %.1f s", time.monotonic() - started)


def export_saver(memport: Memport, library_id: str) -> Callable[[Snapshot, Path], None]:
    """Get it before reading the library. The scrub of a deletion that comes meanwhile may not find the file yet."""
    deletions, ledger = memport.ports.deletions, memport.settings.data_dir / export_folder.LEDGER
    before = deletions.counts[library_id] if isinstance(deletions, DeletionFiles) else 0

    def save(snapshot: Snapshot, path: Path) -> None:
        export_folder.add_export(snapshot, path, ledger)
        if isinstance(deletions, DeletionFiles) and deletions.counts[library_id] != before:
            deletions.mark_due(library_id)

    return save


async def _scrub_exports(memport: Memport, library_id: str) -> None:
    library, data_dir = memport.libraries.open(library_id), memport.settings.data_dir
    if library_id not in await memport.ports.provider.library_ids():
        return await asyncio.to_thread(export_folder.revise, data_dir, library_id, None)
    stored = await read_whole(await library.store(), library_id, "", vectors=False, lineages=True)
    deleted = await asyncio.to_thread(Deleted.of, stored.lineages, items_of(stored), memport.ports.masker)
    return await asyncio.to_thread(export_folder.revise, data_dir, library_id, deleted.taken_from)
