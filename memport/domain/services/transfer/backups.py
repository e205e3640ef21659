"""Backing up a whole store, and restoring it."""

import asyncio
from collections.abc import Callable, Sequence

from attrs import frozen

from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.services.accounts import revocations
from memport.domain.services.library.registry import LibraryRegistry
from memport.domain.services.library.safety_copies import safety_copy
from memport.domain.services.reading.consistent_reading import read_consistent
from memport.domain.services.reading.tables import count_records
from memport.domain.services.transfer import copying
from memport.domain.services.transfer.importing import import_snapshot
from memport.ports import SYSTEM_LIBRARY
from memport.ports.backups import BackupReader, BackupWriter
from memport.ports.progress import Progress, no_progress
from memport.ports.repair import check_files


@frozen
class RestoredBackup:
    library_ids: Sequence[str]
    has_accounts: bool
    # Where what it replaced was kept.
    safety_copies: Sequence[str]
    # What was left out, since it had been deleted for good.
    left_deleted: int = 0
    # Users, keys and grants whose access had been taken away since, and stays so.
    left_withdrawn: int = 0


async def back_up(
    libraries: LibraryRegistry,
    writer: BackupWriter,
    progress: Progress = no_progress,
    *,
    earlier: BackupReader | None = None,
    vectors: bool = True,
) -> list[str]:
    """Returns the ids of the libraries. Each is consistent in itself, and is taken from `earlier` if it is unchanged.

    Raises `Damaged` rather than back up a damaged store.
    """
    provider, clock = libraries.ports.provider, libraries.ports.clock
    await check_files(provider)
    library_ids, revision = await provider.library_ids(), await provider.control.revision()
    writer.add_accounts(await copying.read_accounts(provider.control), revision)
    for done, library_id in enumerate(library_ids, 1):
        store = await libraries.open(library_id).store()
        if earlier and earlier.heads.get(library_id) == await store.bulk.head():
            await _in_thread(writer.copy_library, earlier, library_id)
        else:
            reading = read_consistent(store, library_id, clock.now(), vectors=vectors, lineages=True)
            await _in_thread(writer.add_library, *await reading)
        progress("Backing up", done, len(library_ids))
    return library_ids


async def _in_thread(write: Callable[..., None], *arguments: object) -> None:
    """Even a cancelled call waits for the thread, since the archive cannot be closed under it."""
    writing = asyncio.ensure_future(asyncio.to_thread(write, *arguments))
    try:
        await asyncio.shield(writing)
    finally:
        await writing


async def restore(
    libraries: LibraryRegistry,
    backup: BackupReader,
    *,
    overwrite: bool,
    revive: bool = False,
    progress: Progress = no_progress,
) -> RestoredBackup:
    """Replaces the libraries and accounts that the backup has, and leaves any others alone."""
    ports, now, total = libraries.ports, libraries.ports.clock.now(), len(backup.library_ids)
    accounts = await copying.read_accounts(ports.provider.control) if backup.accounts else []
    in_use = [one for one in backup.library_ids if await count_records(await ports.provider.open(one))]
    if (in_use or accounts) and not overwrite:
        what = f"the library {quoted(in_use[0])}" if in_use else "the accounts"
        raise InvalidInput(f"This would replace {what}.", code="would_replace", library_ids=in_use)
    # Every library is read before anything changes, one at a time to bound memory.
    for done, library_id in enumerate(backup.library_ids, 1):
        await asyncio.to_thread(backup.library, library_id, now)
        progress("Checking", done, total)
    copies, left_deleted = [], 0
    for done, library_id in enumerate(backup.library_ids, 1):
        snapshot = await asyncio.to_thread(backup.library, library_id, now)
        imported = await import_snapshot(
            libraries.open(library_id), snapshot, mode="overwrite", revive=revive, is_backup=True
        )
        left_deleted += imported.counts.left_deleted
        copies.append(imported.safety_copy)
        progress("Restoring", done, total)
    logged = await asyncio.to_thread(ports.deletions.read, SYSTEM_LIBRARY)
    restored, withdrawn = (backup.accounts, 0) if revive else revocations.applied(backup.accounts, logged, accounts)
    with safety_copy(ports.safety_copies) as copy:
        if accounts:
            await copy.save_accounts(accounts, ports.clock.now())
        if backup.accounts:
            await copying.replace_accounts(ports.provider.control, restored)
            await revocations.note(ports.deletions, restored, ())
    copies.append(copy.place)
    kept = [place for place in copies if place]
    return RestoredBackup(backup.library_ids, bool(backup.accounts), kept, left_deleted, withdrawn)
