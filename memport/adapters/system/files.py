"""Writing files that are whole or absent."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from memport.domain.model import limits
from memport.domain.model.errors import Unavailable


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """The file appears whole and synced, readable by its owner alone, or not at all."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".memport-", suffix=".part")
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)
        sync_directory(path.parent)
    except OSError as error:
        raise Unavailable(f"Cannot write {path}: {error.strerror}.") from None


def has_room(path: Path, needed_bytes: int = 0) -> bool:
    existing = next(folder for folder in path.absolute().parents if folder.exists())
    return shutil.disk_usage(existing).free >= limits.FREE_DISK_BYTES + needed_bytes


def require_room(path: Path) -> None:
    if not has_room(path):
        raise Unavailable(
            f"No space left for {path}: it would leave under {limits.FREE_DISK_BYTES // 2**20} MB free. Make room."
        )


def sync_directory(directory: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
