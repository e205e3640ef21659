"""What the machine's owner can do to a whole store, through a running daemon or without one.

Arguments and results are JSON values, since they may cross HTTP.
"""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from memport.adapters.formats.backup_archive import BackupReader, writing_backup
from memport.domain.model import times
from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.services.records import overview
from memport.domain.services.transfer import copying
from memport.domain.services.transfer.exporting import export
from memport.domain.services.transfer.importing import import_snapshot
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
        raise NotFound(f"There is no library {quoted(library_id)}. mem-port libraries lists them.")
    return {library.id: await library.reindex(progress) for library in chosen}


async def backup(memport: Memport, progress: Progress, out: str | None) -> dict[str, Any]:
    """Each library is consistent in itself."""
    path = Path(out) if out else _backup_path(memport, "backup")
    library_ids = await memport.ports.provider.library_ids()
    with writing_backup(path, await copying.read_accounts(memport.accounts.control)) as writer:
        for done, library_id in enumerate(library_ids, 1):
            await asyncio.to_thread(writer.add_library, await export(memport.libraries.open(library_id)))
            progress("Backing up", done, len(library_ids))
    return {"path": str(path), "libraries": library_ids}


async def restore(memport: Memport, progress: Progress, path: str, overwrite: bool) -> dict[str, Any]:
    reader, now = await asyncio.to_thread(BackupReader, Path(path)), memport.ports.clock.now()
    accounts = await copying.read_accounts(memport.accounts.control) if reader.accounts else []
    in_use = [one for one in reader.library_ids if await copying.count_records(await memport.ports.provider.open(one))]
    if (in_use or accounts) and not overwrite:
        what = f"the library {quoted(in_use[0])}" if in_use else "the accounts"
        raise InvalidInput(f"This would replace {what}. Pass --overwrite; what it replaces is backed up first.")
    # Every bundle is read before anything changes, one at a time to bound memory.
    for done, library_id in enumerate(reader.library_ids, 1):
        await asyncio.to_thread(reader.library, library_id, now)
        progress("Checking", done, len(reader.library_ids))
    copies = []
    for done, library_id in enumerate(reader.library_ids, 1):
        snapshot = await asyncio.to_thread(reader.library, library_id, now)
        copies.append(
            (await import_snapshot(memport.libraries.open(library_id), snapshot, mode="overwrite")).safety_copy
        )
        progress("Restoring", done, len(reader.library_ids))
    if accounts:
        copies.append(_keep_accounts(memport, accounts))
    if reader.accounts:
        await copying.replace_accounts(memport.accounts.control, reader.accounts)
    return {
        "libraries": reader.library_ids,
        "accounts": bool(reader.accounts),
        "replaced": [one for one in copies if one],
    }


def _backup_path(memport: Memport, stem: str, folder: str = "") -> Path:
    return (
        memport.settings.data_dir / "backups" / folder / f"{stem}-{times.in_file_name(memport.ports.clock.now())}.zip"
    )


def _keep_accounts(memport: Memport, accounts: list[Any]) -> str:
    path = _backup_path(memport, "accounts", "automatic")
    with writing_backup(path, accounts):
        pass
    for old in sorted(path.parent.glob("accounts-*.zip"), reverse=True)[memport.settings.backups_kept :]:
        old.unlink()
    return str(path)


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
