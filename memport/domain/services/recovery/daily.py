"""The backups that the daemon makes unasked."""

import asyncio
from collections.abc import Mapping

from memport.domain.model import times
from memport.domain.services.library.registry import LibraryRegistry
from memport.domain.services.reading.snapshots import open_as_it_is
from memport.domain.services.transfer import backups
from memport.ports import SYSTEM_LIBRARY, Head
from memport.ports.backups import BackupReader, BackupSeries
from memport.ports.progress import Progress


async def back_up_if_due(libraries: LibraryRegistry, series: BackupSeries, seconds_between: float) -> bool:
    """Adds a backup if the last is that old, and something has changed since or the last is damaged."""
    now = libraries.ports.clock.now()
    last = next(iter(await asyncio.to_thread(series.newest_first)), None)
    if last and 0 <= age_seconds(last, now) < seconds_between:
        return False
    is_intact = last is not None and await asyncio.to_thread(last.is_intact)
    intact = last if is_intact else None
    if await is_current(libraries, intact):
        return False
    async with series.adding(now) as writer:
        # Vectors are forty times the size of a short memory, and can be computed again.
        await backups.back_up(libraries, writer, earlier=intact, vectors=False)
    return True


async def back_up_now(libraries: LibraryRegistry, series: BackupSeries, progress: Progress) -> str:
    """Adds one that is read from the store alone, and returns its name."""
    async with series.adding(libraries.ports.clock.now()) as writer:
        await backups.back_up(libraries, writer, progress, vectors=False)
    return (await asyncio.to_thread(series.newest_first))[0].name


def age_seconds(backup: BackupReader, now: str) -> float:
    return times.seconds_between(backup.taken_at, now)


async def is_current(libraries: LibraryRegistry, backup: BackupReader | None) -> bool:
    """Whether nothing has changed since the backup or, with none, nothing was ever saved."""
    provider = libraries.ports.provider
    stores = {one: await open_as_it_is(provider, one) for one in await provider.library_ids()}
    found = {library_id: await store.bulk.head() for library_id, store in stores.items() if store}
    found[SYSTEM_LIBRARY] = Head(await provider.control.revision())
    return _without_empty(found) == _without_empty(backup.heads if backup else {})


def _without_empty(heads: Mapping[str, Head]) -> dict[str, Head]:
    return {library_id: head for library_id, head in heads.items() if head.revision}
