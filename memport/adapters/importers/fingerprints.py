"""A digest of all that an import of a folder depends on, taken without reading a file. It imports little.

It knows no reader's rules, and so covers more than any reads: a needless import costs time, but a missed one is wrong.
"""

import os
import stat
import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from memport.adapters.git.checkouts import checkout_at
from memport.adapters.git.listing import folders_of, listed_files
from memport.adapters.git.repository import is_repository, real_path, repository_at
from memport.adapters.importers.homes import own_entries, own_folders
from memport.domain.model.names import digest

# Past this, looking would be a cost of its own.
_MOST_FACTS = 100_000
# A disk that counts in whole seconds, or in twos, gives a file the same time if it changes again within them.
_COARSE_SECONDS = 3


class _Unsure(Exception):
    pass


def fingerprint(folder: Path, data_dir: Path) -> str | None:
    """None for a file, and wherever no change could be ruled out."""
    with suppress(_Unsure, OSError, ValueError, RecursionError):
        if folder.is_dir():
            facts = list(islice(_Survey(data_dir).facts(folder), _MOST_FACTS))
            return digest(ascii(facts)) if len(facts) < _MOST_FACTS else None
    return None


class _Survey:
    def __init__(self, data_dir: Path) -> None:
        self._data_dir = data_dir
        self._walked: set[str] = set()

    def facts(self, given: Path) -> Iterator[object]:
        folder = real_path(given)
        marks = [mark for one in (folder, *folder.parents) for mark in _marks(one)]
        # Instructions can include any file of their repository or vault.
        root, repository = marks[0].parent if marks else folder, repository_at(folder)
        own = {*own_folders(), *map(real_path, own_entries())}
        is_in_tool_folder = not marks and any(part.startswith(".") for part in folder.parts)
        # What is read from there depends on files that can lie anywhere.
        if is_in_tool_folder or any(root.is_relative_to(one) or one.is_relative_to(root) for one in own):
            raise _Unsure
        yield folder, marks
        for mark in (one for one in marks if one.name == ".obsidian"):
            yield from self._walk(str(mark))
        yield from self._walk(str(repository.root if repository else root))
        # What git ignores is still read if it is named outright.
        yield from self._walk(str(root))
        yield from self._walk(str(folder))

    def _walk(self, folder: str) -> Iterator[object]:
        if folder in self._walked:
            return
        self._walked.add(folder)
        listed = (yield from self._repository(Path(folder))) if is_repository(Path(folder)) else None
        if listed is None:
            yield from self._entries(folder, is_deep=True)
            return
        yield listed
        for holder in ["", *sorted(folders_of(listed))]:
            yield from self._entries(f"{folder}/{holder}".removesuffix("/"), is_deep=False)

    def _repository(self, root: Path) -> Generator[object, None, list[str] | None]:
        """Returns the files that git does not ignore, if it can tell."""
        if repository := repository_at(root):
            yield checkout_at(root, self._data_dir), repository.head()
            yield repository.git("for-each-ref", "--format=%(refname) %(objectname) %(symref)")
            yield repository.git("worktree", "list", "--porcelain")
            yield [_state(str(repository.git_dir / name)) for name in ("shallow", "info/exclude")]
        return listed_files(root)

    def _entries(self, folder: str, *, is_deep: bool) -> Iterator[object]:
        if Path(folder).name == "memory" and Path(folder).parent.parent.name == "projects":
            # A copilot's notes, whose project is found by searching the disk.
            raise _Unsure
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            yield folder, error.errno
            return
        for entry in (one for one in entries if one.name != ".git"):
            yield entry.path, _state(entry.path), entry.is_symlink() and os.path.realpath(entry.path)
            if entry.is_dir():
                is_apart = entry.is_symlink() or entry.name == ".obsidian" or is_repository(Path(entry.path))
                yield from self._walk(os.path.realpath(entry.path)) if is_deep or is_apart else ()


def _marks(folder: Path) -> Iterator[Path]:
    if is_repository(folder):
        yield folder / ".git"
    if os.path.lexists(folder / ".obsidian"):
        yield folder / ".obsidian"


def _state(path: str) -> tuple[int, ...] | None:
    try:
        own = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    if stat.S_ISDIR(own.st_mode):
        return (own.st_mode,)
    if own.st_mtime_ns % 10**7 == own.st_ctime_ns % 10**7 == 0 and abs(time.time() - own.st_mtime) < _COARSE_SECONDS:
        raise _Unsure
    # An editor can put a file's time back, but not the time of its last change.
    return own.st_mode, own.st_size, own.st_ino, own.st_mtime_ns, own.st_ctime_ns
