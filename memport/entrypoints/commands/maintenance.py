"""What the machine's owner can do to a whole store, through a running daemon or without one.

Arguments and results are JSON values, since they may cross HTTP.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import asdict

from memport.adapters.backups.archive import ZipBackupReader
from memport.adapters.languages.guessing import other_language
from memport.adapters.sync.pairings import Pairing
from memport.bootstrap import Memport, has_default_model
from memport.domain.model.errors import Damaged, InvalidInput, NotFound, Unavailable, quoted
from memport.domain.services.records import overview
from memport.domain.services.recovery import daily, repairing, restoring, verifying
from memport.domain.services.transfer import backups
from memport.entrypoints.commands import accounts, removing
from memport.entrypoints.jobs import scrubbing
from memport.entrypoints.jobs.syncing import SyncJob
from memport.ports import ApiKey, Grant, User, Workspace
from memport.ports.progress import Progress
from memport.ports.repair import check_files

_ACTOR = "command line"
_SAMPLED_LIBRARIES = 50
_SAMPLED_RECORDS = 100
_SAMPLED_CHARS = 1_000


async def libraries(memport: Memport, progress: Progress) -> list[dict[str, Any]]:
    library_ids = await memport.ports.provider.library_ids()
    return [{"library": one, **await overview.counts(memport.libraries.open(one))} for one in library_ids]


async def reindex(memport: Memport, progress: Progress, library_id: str | None, model: str) -> dict[str, int]:
    if model != memport.settings.embedding_model:
        raise InvalidInput(
            f"The running daemon uses {memport.settings.embedding_model}. Stop it before changing the model."
        )
    known = await memport.ports.provider.library_ids()
    chosen = [memport.libraries.open(one) for one in ([library_id] if library_id else known)]
    if chosen and chosen[0].id not in known:
        raise NotFound(f"There is no library {quoted(library_id)}.", code="unknown_library", library_id=library_id)
    return {library.id: await library.indexer.reindex(progress) for library in chosen}


async def backup(memport: Memport, progress: Progress, out: str | None) -> dict[str, Any]:
    folder, now = memport.backups, memport.ports.clock.now()
    path = Path(out) if out else folder.path_for(now)
    with folder.writing(path, now) as writer:
        library_ids = await backups.back_up(memport.libraries, writer, progress)
    return {"path": str(path), "libraries": library_ids}


async def restore(
    memport: Memport, progress: Progress, path: str, overwrite: bool, revive: bool = False
) -> dict[str, Any]:
    reader = await asyncio.to_thread(ZipBackupReader, Path(path))
    others = await asyncio.to_thread(memport.backups.all_newest_first)
    restored, repaired = await restoring.restore_even_if_damaged(
        memport.libraries, reader, others, overwrite=overwrite, revive=revive, progress=progress
    )
    result: dict[str, Any] = {
        "libraries": restored.library_ids,
        "accounts": restored.has_accounts,
        "replaced": restored.safety_copies,
    }
    result |= {"left_deleted": restored.left_deleted, "left_withdrawn": restored.left_withdrawn}
    return result | {"repair": repaired and asdict(repaired)}


async def delete_library(memport: Memport, progress: Progress, library_id: str) -> dict[str, Any]:
    return await removing.delete(memport, progress, library_id)


async def rename_library(memport: Memport, progress: Progress, old_id: str, new_id: str) -> dict[str, Any]:
    return await removing.rename(memport, progress, _ACTOR, old_id, new_id)


async def verify(memport: Memport, progress: Progress) -> dict[str, Any]:
    verified = await verifying.verify(memport.ports.provider, memport.ports.clock.now(), progress)
    return {"records": verified.records, "problems": verified.problems}


async def repair(memport: Memport, progress: Progress, backup: str | None, revive: bool = False) -> dict[str, Any]:
    folder = memport.backups
    readers = await asyncio.to_thread(lambda: [ZipBackupReader(Path(backup))] if backup else folder.all_newest_first())
    repaired = await repairing.repair(memport.libraries, readers, progress, revive=revive)
    if repaired.problems and memport.settings.hours_between_backups:
        # The repaired store starts a new history, which no earlier backup can be lined up with.
        with suppress(Unavailable):
            await daily.back_up_if_due(memport.libraries, folder, 0)
    return asdict(repaired)


async def purge(memport: Memport, progress: Progress, dry_run: bool) -> dict[str, Any]:
    return await scrubbing.purge(memport, progress, dry_run=dry_run)


async def condition(memport: Memport, progress: Progress) -> dict[str, Any]:
    """What `doctor` shows of the store and its last backup."""
    provider, last = memport.ports.provider, next(iter(await asyncio.to_thread(memport.backups.all_newest_first)), None)
    found: dict[str, Any] = {"damage": None, "libraries": 0, "is_backed_up": False, "backup": None}
    found |= {"backup_hours": memport.settings.hours_between_backups, "backup_trouble": memport.troubles.get("backup")}
    found["scrub_trouble"] = memport.troubles.get("scrub")
    try:
        await check_files(provider)
        found["libraries"] = len(await provider.library_ids())
        found["is_backed_up"] = await daily.is_current(memport.libraries, last)
    except Damaged as damage:
        found["damage"] = str(damage)
    if last:
        age, is_intact = daily.age_seconds(last, memport.ports.clock.now()), await asyncio.to_thread(last.is_intact)
        found["backup"] = {"path": last.name, "age_seconds": age, "is_intact": is_intact}
    return found


async def languages(memport: Memport, progress: Progress) -> dict[str, Any]:
    """For `doctor`: the libraries that the default model suits badly, each with its language."""
    found = {}
    library_ids = await memport.ports.provider.library_ids() if has_default_model(memport.settings) else []
    for library_id in library_ids[:_SAMPLED_LIBRARIES]:
        records = await overview.sample(memport.libraries.open(library_id), _SAMPLED_RECORDS)
        texts = [f"{record.main_text}\n{record.extra_text}"[:_SAMPLED_CHARS] for record in records]
        if language := await asyncio.to_thread(other_language, texts):
            found[library_id] = language
    return {"libraries": found, "stemmed_in": memport.settings.language}


async def sync(memport: Memport, progress: Progress, pairing: dict[str, str], **job: Any) -> dict[str, Any]:
    return asdict(await SyncJob(Pairing(**pairing), **job).run(memport, progress))


async def change_accounts(memport: Memport, progress: Progress, method: str, arguments: dict[str, Any]) -> Any:
    return await accounts.apply(memport, _ACTOR, method, arguments)


async def list_accounts(memport: Memport, progress: Progress) -> dict[str, Any]:
    accounts = memport.accounts
    names = {one.id: one.library_id for one in await accounts.control.table(Workspace).find()}
    users = [
        {
            "name": user.name,
            "admin": user.is_admin,
            "disabled": user.disabled,
            "grants": [
                names[one.workspace_id] + " (read-only)" * one.read_only for one in await accounts.held_by(user, Grant)
            ],
            "keys": [
                one.id.replace("key:", "mp_") for one in await accounts.held_by(user, ApiKey) if not one.revoked_at
            ],
        }
        for user in sorted(await accounts.control.table(User).find(), key=lambda user: user.name)
    ]
    return {"workspaces": sorted(names.values()), "users": users}


OPERATIONS: dict[str, Callable[..., Awaitable[Any]]] = {
    operation.__name__: operation
    for operation in (
        libraries,
        reindex,
        backup,
        restore,
        delete_library,
        rename_library,
        condition,
        languages,
        verify,
        repair,
        purge,
        sync,
        change_accounts,
        list_accounts,
    )
}
