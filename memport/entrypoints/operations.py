"""What the machine's owner can do to a whole store, through a running daemon or without one.

Arguments and results are JSON values, since they may cross HTTP.
"""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from memport.adapters.formats.backup_archive import ZipBackupReader, writing_backup
from memport.domain.model import times
from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.services.records import overview
from memport.domain.services.transfer import backups
from memport.domain.services.vectors import Progress
from memport.entrypoints.bootstrap import Memport
from memport.ports import ApiKey, Grant, User, Workspace

_ACTOR = "command line"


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
    name = f"backup-{times.in_file_name(memport.ports.clock.now())}.zip"
    path = Path(out) if out else memport.settings.data_dir / "backups" / name
    with writing_backup(path) as writer:
        library_ids = await backups.back_up(memport.libraries, writer, progress)
    return {"path": str(path), "libraries": library_ids}


async def restore(memport: Memport, progress: Progress, path: str, overwrite: bool) -> dict[str, Any]:
    reader = await asyncio.to_thread(ZipBackupReader, Path(path))
    restored = await backups.restore(memport.libraries, reader, overwrite=overwrite, progress=progress)
    return {"libraries": restored.library_ids, "accounts": restored.has_accounts, "replaced": restored.safety_copies}


async def change_accounts(memport: Memport, progress: Progress, method: str, arguments: dict[str, Any]) -> Any:
    return await getattr(memport.accounts, method)(_ACTOR, **arguments)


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
    operation.__name__: operation for operation in (libraries, reindex, backup, restore, change_accounts, list_accounts)
}
