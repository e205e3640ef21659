"""Restores a backup onto a store that may be damaged."""

import asyncio
from collections.abc import Sequence

from memport.domain.model.errors import Damaged, InvalidInput
from memport.domain.services.library.registry import LibraryRegistry
from memport.domain.services.recovery.repairing import Repaired, repair
from memport.domain.services.transfer.backups import RestoredBackup, restore
from memport.ports.backups import BackupReader
from memport.ports.progress import Progress, no_progress
from memport.ports.repair import check_files


async def restore_even_if_damaged(
    libraries: LibraryRegistry,
    backup: BackupReader,
    other_backups: Sequence[BackupReader],
    *,
    overwrite: bool,
    revive: bool = False,
    progress: Progress = no_progress,
) -> tuple[RestoredBackup, Repaired | None]:
    """A damaged store is repaired first, so that the libraries which the backup lacks are not lost."""
    try:
        await check_files(libraries.ports.provider)
        return await restore(libraries, backup, overwrite=overwrite, revive=revive, progress=progress), None
    except Damaged as damage:
        if not overwrite:
            raise InvalidInput(f"{damage} This would replace what is left.", code="would_replace") from None
    for library_id in backup.library_ids:
        await asyncio.to_thread(backup.library, library_id, libraries.ports.clock.now())
    by_age = sorted([backup, *other_backups], key=lambda one: one.taken_at, reverse=True)
    repaired = await repair(libraries, by_age, progress, revive=revive)
    return await restore(libraries, backup, overwrite=True, revive=revive, progress=progress), repaired
