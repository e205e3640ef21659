"""Puts a fresh store in the place of the old one, in steps that the next start finishes after a crash."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from memport.adapters.storage.surreal.disk import formats, witness

_PARTS = (*formats.FOLDERS, witness.NAME)
# A repaired store's folder is named for the step that comes next. The work folder is only ever thrown away.
WORK, _SET_ASIDE, _MOVE_IN = "repair", "repaired", "incoming"
_DAMAGED = "damaged"
# Among the fresh files, it says that the old ones are not to be kept.
_DISCARD = "discard"


def size_of(directory: Path) -> int:
    size = 0
    for path in (path for part in formats.FOLDERS for path in (directory / part).glob("*")):
        # A compaction can take a table away meanwhile.
        with suppress(FileNotFoundError):
            size += path.stat().st_size
    return size


def copy(directory: Path, target: Path) -> None:
    target.mkdir(parents=True)
    for part in _PARTS:
        if (directory / part).exists():
            (shutil.copytree if (directory / part).is_dir() else shutil.copy)(directory / part, target / part)


def damaged_copies(directory: Path) -> list[Path]:
    return sorted(directory.glob(f"{_DAMAGED}-*"))


def replace(directory: Path, fresh: Path, *, keep_old: bool = True) -> Path:
    """Returns the folder that keeps the old files as they were found."""
    if not keep_old:
        (fresh / _DISCARD).touch()
        _sync(fresh)
    _rename(fresh, directory / _SET_ASIDE)
    return finish(directory) or directory


def is_unfinished(directory: Path) -> bool:
    return (directory / _SET_ASIDE).is_dir() or (directory / _MOVE_IN).is_dir()


def finish(directory: Path) -> Path | None:
    kept = None
    if (directory / _SET_ASIDE).is_dir():
        (directory / _DAMAGED).mkdir(exist_ok=True)
        _move_parts(directory, directory / _DAMAGED)
        _rename(directory / _SET_ASIDE, directory / _MOVE_IN)
    if (directory / _MOVE_IN).is_dir():
        _move_parts(directory / _MOVE_IN, directory)
        if (directory / _MOVE_IN / _DISCARD).exists():
            shutil.rmtree(directory / _DAMAGED, ignore_errors=True)
        elif (directory / _DAMAGED).is_dir():
            name = f"{_DAMAGED}-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime())}-{os.urandom(2).hex()}"
            _rename(directory / _DAMAGED, kept := directory / name)
        shutil.rmtree(directory / _MOVE_IN)
    shutil.rmtree(directory / WORK, ignore_errors=True)
    return kept


def _move_parts(source: Path, target: Path) -> None:
    for part in _PARTS:
        if (source / part).exists():
            _rename(source / part, target / part)


def _rename(source: Path, target: Path) -> None:
    source.rename(target)
    _sync(target.parent)


def _sync(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
