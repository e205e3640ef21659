"""A file for each library whose embedding is unfinished. If it is lost, the next search takes the work up."""

from contextlib import suppress
from pathlib import Path

from memport.adapters.system.files import atomic_write
from memport.ports import Unavailable, storage_name

_NAME = "unfinished"


class UnfinishedLibraries:
    def __init__(self, folder: Path | None) -> None:
        """With no folder, nothing is kept."""
        self._folder = folder

    def __contains__(self, library_id: str) -> bool:
        with suppress(OSError):
            return bool((path := self._path(library_id)) and path.exists())
        return False

    def add(self, library_id: str) -> None:
        if library_id not in self and (path := self._path(library_id)):
            with suppress(OSError, Unavailable):
                path.parents[1].mkdir(mode=0o700, parents=True, exist_ok=True)
                with atomic_write(path) as file:
                    file.write(library_id.encode())

    def remove(self, library_id: str) -> None:
        if path := self._path(library_id):
            with suppress(OSError):
                path.unlink()

    def ids(self) -> list[str]:
        found = []
        for path in self._folder.glob(f"*/{_NAME}") if self._folder else ():
            with suppress(OSError, ValueError):
                found += [one for one in [path.read_bytes().decode()] if self._path(one) == path]
        return sorted(found)

    def _path(self, library_id: str) -> Path | None:
        return self._folder and self._folder / storage_name(library_id) / _NAME
