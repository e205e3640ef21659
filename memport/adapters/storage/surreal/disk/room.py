"""Keeps the engine from ever meeting a full disk."""

import shutil
from contextlib import suppress
from pathlib import Path

from memport.ports import Unavailable

# Room for the engine to turn its log into tables when it closes.
_CLOSING_BYTES = 96 * 2**20
# A file that is given up when something else has filled the disk, so that deleting still works.
_BALLAST, _BALLAST_BYTES = "memport.ballast", 2**20
_SPARE_BYTES = 2**16


def is_short(directory: Path) -> bool:
    return shutil.disk_usage(directory).free < _CLOSING_BYTES


def lay_ballast(directory: Path) -> None:
    if not (directory / _BALLAST).exists() and not is_short(directory):
        with suppress(OSError):
            (directory / _BALLAST).write_bytes(bytes(_BALLAST_BYTES))


def free_ballast(directory: Path) -> None:
    if shutil.disk_usage(directory).free < _BALLAST_BYTES:
        (directory / _BALLAST).unlink(missing_ok=True)


def require(directory: Path, request_bytes: int, *, is_essential: bool) -> None:
    """Refuses a write for which there is too little room. An essential one may use the last of it."""
    if is_essential:
        free_ballast(directory)
    needed = (_SPARE_BYTES if is_essential else _CLOSING_BYTES) + 4 * request_bytes
    if shutil.disk_usage(directory).free < needed:
        raise Unavailable(
            f"The disk that holds {directory} is full. Nothing was saved. "
            f"Free at least {needed // 2**20 + 1} MB and try again."
        )
