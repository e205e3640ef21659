"""Where backups lie: those made on request, and the daily ones in a folder of their own."""

import asyncio
import shutil
import time
from collections.abc import AsyncIterator, Collection, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

from memport.adapters.backups.archive import ZipBackupReader, ZipBackupWriter, writing_backup
from memport.adapters.system.files import atomic_write, require_room
from memport.domain.model import times
from memport.domain.model.errors import InvalidInput, Unavailable
from memport.domain.model.names import file_stem, storage_name

_PATTERN = "backup-*.zip"
# By then, nothing can still be writing a draft.
_DRAFT_SECONDS = 3_600


class BackupFolder:
    """Implements `BackupSeries`, for the daily ones. `store` tells this store's backups from another's."""

    def __init__(self, directory: Path, store: str, kept: int) -> None:
        self._directory = directory
        self.daily = directory / (f"daily-{store}" if store else "daily")
        # The log of deletions, which must last as long as any backup does.
        self.deletions = directory / (f"deletions-{store}" if store else "deletions")
        # Holds the path of the last backup that was asked for elsewhere.
        self._pointer = directory / "last-elsewhere.txt"
        self._store = store
        self._kept = kept

    def newest_first(self) -> list[ZipBackupReader]:
        return _opened(sorted(self.daily.glob(_PATTERN), reverse=True))

    def all_newest_first(self) -> list[ZipBackupReader]:
        """With those that were made on request."""
        paths = list(self._directory.glob(_PATTERN))
        with suppress(OSError, ValueError):
            paths.append(Path(self._pointer.read_text("utf-8")))
        own = [*self.newest_first(), *(backup for backup in _opened(paths) if backup.store == self._store)]
        return sorted(own, key=lambda backup: backup.taken_at, reverse=True)

    def made_on_request(self) -> list[Path]:
        daily = set(self.daily.glob(_PATTERN))
        return [path for backup in self.all_newest_first() if (path := Path(backup.name)) not in daily]

    def automatic_ones(self, library_ids: Collection[str]) -> tuple[list[Path], list[Path]]:
        """Those that a purge deletes, and those that it spares, as the last trace of a library that nobody deleted."""
        lost = {Path(one.name) for one in self.newest_first() if not set(self._still_wanted(one)) <= set(library_ids)}
        removed = [one for one in _opened(sorted(self._directory.glob("removed/*.zip"))) if one.store == self._store]
        # Stores that share a backup folder share this one.
        stems = {file_stem(one) for one in (*library_ids, *(one for backup in removed for one in backup.library_ids))}
        copies = [
            path for path in self._directory.glob("automatic/*/*") if path.parent.name in stems or not self._store
        ]
        daily = [*(set(self.daily.glob(_PATTERN)) - lost), *self.daily.glob(".memport-*.part")]
        return sorted([*daily, *copies, *(Path(one.name) for one in removed)]), sorted(lost)

    def discard(self, paths: Iterable[Path]) -> None:
        for path in paths:
            try:
                shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
            except OSError as error:
                raise Unavailable(f"Cannot delete {path}: {error.strerror}.") from None

    def discard_daily_before(self, now: str, library_ids: Collection[str]) -> None:
        going, _ = self.automatic_ones(library_ids)
        self.discard(path for path in set(going) & set(self.daily.glob(_PATTERN)) if path.name < _name(now))

    def path_for(self, now: str) -> Path:
        return self._directory / _name(now)

    @contextmanager
    def writing(self, path: Path, now: str) -> Iterator[ZipBackupWriter]:
        """One made on request."""
        with writing_backup(path, now, self._store) as writer:
            yield writer
        if path != self.path_for(now):
            with suppress(Unavailable, UnicodeError), atomic_write(self._pointer) as file:
                file.write(str(path).encode())

    def path_before_removal(self, library_id: str, reason: str, now: str) -> Path:
        """For the backup of one library that is about to be deleted or renamed. These are never pruned."""
        return self._directory / "removed" / f"{file_stem(library_id)}-{reason}-{times.in_file_name(now)}.zip"

    @contextmanager
    def writing_checked(self, path: Path, now: str) -> Iterator[ZipBackupWriter]:
        with writing_backup(path, now, self._store) as writer:
            yield writer
        _read_back(path)

    def note_removal(self, library_id: str, now: str) -> None:
        """Lets the daily backups that hold the library age out like any other."""
        with suppress(Unavailable), atomic_write(self._removal_note(library_id)) as file:
            file.write(now.encode())

    def _removal_note(self, library_id: str) -> Path:
        return self.daily / "removed" / storage_name(library_id)

    def _still_wanted(self, backup: ZipBackupReader) -> Iterator[str]:
        for library_id in backup.library_ids:
            with suppress(OSError, ValueError):
                if self._removal_note(library_id).read_text("ascii") > backup.taken_at:
                    continue
            yield library_id

    @asynccontextmanager
    async def adding(self, now: str) -> AsyncIterator[ZipBackupWriter]:
        path = self.daily / _name(now)
        require_room(path)
        with writing_backup(path, now, self._store) as writer:
            yield writer
        await asyncio.to_thread(self._admit, path)

    def _admit(self, path: Path) -> None:
        try:
            require_room(path)
            newest = _read_back(path)
        except (InvalidInput, Unavailable):
            path.unlink()
            raise
        self._prune(newest)

    def _prune(self, newest: ZipBackupReader) -> None:
        """Only intact backups count. The last backup of a library that is gone stays, unless it was deleted."""
        intact, held = 1, set(newest.library_ids)
        for path in sorted(set(self.daily.glob(_PATTERN)) - {Path(newest.name)}, reverse=True):
            backup = next(iter(_opened([path])), None)
            if intact >= self._kept and (backup is None or held.issuperset(self._still_wanted(backup))):
                path.unlink(missing_ok=True)
            elif backup and backup.is_intact():
                intact += 1
                held.update(backup.library_ids)
        for draft in self.daily.glob(".memport-*.part"):
            with suppress(OSError):
                if draft.stat().st_mtime < time.time() - _DRAFT_SECONDS:
                    draft.unlink()


def _read_back(path: Path) -> ZipBackupReader:
    backup = ZipBackupReader(path)
    if not backup.is_intact():
        raise Unavailable(f"{path} did not read back as it was written. Check that disk.")
    return backup


def _name(now: str) -> str:
    return f"backup-{times.in_file_name(now)}.zip"


def _opened(paths: Iterable[Path]) -> list[ZipBackupReader]:
    backups = []
    for path in paths:
        with suppress(InvalidInput):
            backups.append(ZipBackupReader(path))
    return backups
