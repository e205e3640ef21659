"""Keeps what an overwrite, a restore or an upgrade replaces: a library as a bundle, and accounts as a backup."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from memport.adapters.backups.archive import writing_backup
from memport.adapters.exporters.bundle import write_bundle
from memport.domain.model import times
from memport.domain.model.names import file_stem
from memport.domain.model.snapshot import Snapshot
from memport.ports import AccountRecord


class SafetyCopyFolder:
    def __init__(self, directory: Path, kept: int) -> None:
        self._directory = directory
        # Of each library, and of the accounts.
        self._kept = kept

    async def save(self, snapshot: Snapshot, reason: str) -> str:
        folder = self._directory / file_stem(snapshot.library_id)
        path = folder / f"{times.in_file_name(snapshot.taken_at)}-before-{reason}.memport.json"
        await asyncio.to_thread(write_bundle, snapshot, path)
        return str(path)

    async def save_accounts(self, accounts: Sequence[AccountRecord], now: str) -> str:
        path = self._directory / f"accounts-{times.in_file_name(now)}.zip"
        with writing_backup(path) as writer:
            writer.add_accounts(accounts)
        return str(path)

    def discard(self, place: str) -> None:
        Path(place).unlink(missing_ok=True)

    def prune_before(self, place: str) -> None:
        newest = Path(place)
        pattern = "accounts-*.zip" if newest.suffix == ".zip" else "*-before-*.memport.json"
        for old in sorted(set(newest.parent.glob(pattern)) - {newest}, reverse=True)[self._kept - 1 :]:
            old.unlink(missing_ok=True)
