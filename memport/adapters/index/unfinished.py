"""A file for each library whose embedding is unfinished. If it is lost, the next search takes the work up."""

import os
from contextlib import suppress
from pathlib import Path

from memport.adapters.system.files import atomic_write
from memport.ports import Unavailable, storage_name

_NAME = "unfinished"


class UnfinishedLibraries:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        # Those that have no file, since none can be written.
        self._unwritten: set[str] = set()

    def __contains__(self, library_id: str) -> bool:
        path = self._path(library_id)
        return library_id in self._unwritten or bool(path and os.path.exists(path))  # noqa: PTH110

    def add(self, library_id: str) -> None:
        if library_id not in self and (path := self._path(library_id)):
            with suppress(OSError, Unavailable):
                path.parents[1].mkdir(mode=0o700, parents=True, exist_ok=True)
                with atomic_write(path) as file:
                    file.write(library_id.encode())
        if library_id not in self:
            self._unwritten.add(library_id)

    def remove(self, library_id: str) -> None:
        self._unwritten.discard(library_id)
        if path := self._path(library_id):
            with suppress(OSError):
                path.unlink()

    def ids(self) -> list[str]:
        found = list(self._unwritten)
        for path in self._folder.glob(f"*/{_NAME}") if self._folder else ():
            with suppress(OSError, ValueError):
                found += [one for one in [path.read_bytes().decode()] if self._path(one) == path]
        return sorted(found)

    def _path(self, library_id: str) -> Path | None:
        return self._folder and self._folder / storage_name(library_id) / _NAME
