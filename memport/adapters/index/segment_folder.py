"""Where segments are stored. They are a cache, so no failure here fails a call."""

import logging
from contextlib import suppress
from pathlib import Path

from memport.adapters.index import segment_file
from memport.adapters.index.columns import Arrays
from memport.adapters.index.segment import ArraySegment, Stamp
from memport.adapters.system.files import has_room
from memport.domain.model import limits
from memport.ports import RECORD_TYPES, Unavailable, storage_name

log = logging.getLogger("memport")

# A library's id and a kind of record.
Key = tuple[str, str]


class SegmentFolder:
    def __init__(self, folder: Path | None, maker: str) -> None:
        """With no folder, nothing is stored."""
        self._folder = folder
        self._maker = maker

    def _path(self, key: Key) -> Path | None:
        return self._folder and self._folder / storage_name(key[0]) / key[1] / "segment"

    def has(self, key: Key) -> bool:
        with suppress(OSError):
            return bool((path := self._path(key)) and path.is_file())
        return False

    def load(self, key: Key) -> ArraySegment | None:
        if (path := self._path(key)) and self.has(key):
            try:
                return ArraySegment(RECORD_TYPES[key[1]], *segment_file.read(path, self._maker))
            except (OSError, ValueError) as doubt:
                log.warning("The index in %s is built again: %s.", path, doubt)
                self.remove(key)
        return None

    def save(self, key: Key, stamp: Stamp, arrays: Arrays) -> ArraySegment:
        """The segment, mapped from its new file or, where that cannot be written, held in memory."""
        if path := self._path(key):
            try:
                self._remove_drafts(path)
                if has_room(path, sum(array.nbytes for array in arrays.values())):
                    path.parents[2].mkdir(mode=0o700, parents=True, exist_ok=True)
                    segment_file.write(path, self._maker, stamp, arrays)
                    return ArraySegment(RECORD_TYPES[key[1]], *segment_file.read(path, self._maker))
                log.info("The index is not stored: under %d MB would be left free.", limits.FREE_DISK_BYTES // 2**20)
            except (OSError, ValueError, Unavailable) as error:
                log.info("The index is not stored: %s", error)
        return ArraySegment(RECORD_TYPES[key[1]], stamp, arrays)

    def remove(self, key: Key) -> None:
        if path := self._path(key):
            try:
                self._remove_drafts(path)
                path.unlink()
            except (FileNotFoundError, NotADirectoryError):
                pass
            except OSError as error:
                log.warning("Cannot delete %s, which is out of date: %s.", path, error.strerror)

    def _remove_drafts(self, path: Path) -> None:
        """A crash can leave one."""
        for draft in path.parent.glob("*.part"):
            with suppress(OSError):
                draft.unlink()
