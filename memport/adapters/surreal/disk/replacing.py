"""Puts a repaired store in the place of a damaged one, in steps that the next start finishes after a crash."""

import os
import shutil
import time
from pathlib import Path

from memport.adapters.surreal.disk import formats, witness

_PARTS = (*formats.FOLDERS, witness.NAME)
# A repaired store's folder is named for the step that comes next. The work folder is only ever thrown away.
WORK, _SET_ASIDE, _MOVE_IN = "repair", "repaired", "incoming"
_DAMAGED = "damaged"


def replace(directory: Path, fresh: Path) -> Path:
    """Returns the folder that keeps the damaged files as they were found."""
    _rename(fresh, directory / _SET_ASIDE)
    return finish(directory) or directory


def finish(directory: Path) -> Path | None:
    kept = None
    if (directory / _SET_ASIDE).is_dir():
        (directory / _DAMAGED).mkdir(exist_ok=True)
        _move_parts(directory, directory / _DAMAGED)
        _rename(directory / _SET_ASIDE, directory / _MOVE_IN)
    if (directory / _MOVE_IN).is_dir():
        _move_parts(directory / _MOVE_IN, directory)
        if (directory / _DAMAGED).is_dir():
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
    if os.name == "posix":
        descriptor = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
