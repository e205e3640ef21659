"""The files of a synced folder. No link is followed, so nothing outside it is read or written."""

import os
import secrets
import stat
import time
from collections.abc import Iterator, Mapping, Sequence, Set
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from attrs import Factory, define, frozen

from memport.adapters.sync.folder import drives, layout
from memport.adapters.system.files import sync_directory
from memport.domain.model import limits, times
from memport.domain.model.errors import InvalidInput, Misconfigured, Unavailable, quoted

_NO_LINK = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_JUNCTION = 0xA0000003
# A file system makes the files of many waiting threads durable in one go, some twenty times as fast.
_THREADS = 16
# File times tick this coarsely. A file that is read within its tick could change again and look the same.
_TICK_NANOSECONDS = 20_000_000


def _fingerprint(status: os.stat_result) -> str:
    # Windows gives no inode when it lists a folder.
    inode = status.st_ino if os.name == "posix" else 0
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size} {inode}"


@define
class Listing:
    # By path, what changes whenever the file does.
    files: dict[str, str] = Factory(dict)
    # By path, why it is passed over.
    skipped: dict[str, str] = Factory(dict)
    # The files and folders that a drive has not downloaded, by the paths that they will have.
    awaited: set[str] = Factory(set)
    # Sync's own files that hold no record, and the folders that a drive has made beside sync's own.
    bookkeeping: list[str] = Factory(list)
    stray_folders: list[str] = Factory(list)

    def written_at(self, path: str) -> str:
        return times.from_nanoseconds(max(int(self.files[path].partition(" ")[0]), 0))


@frozen
class Draft:
    """A file that is durable, and not yet in its place."""

    path: str
    status: os.stat_result


@define
class Disk:
    root: Path
    _changed_folders: set[str] = Factory(set)
    # Of the present drafts, those that are in their places, and the folders that were made or checked for them.
    _placed: set[str] = Factory(set)
    _ready_folders: set[str] = Factory(set)
    # In the last listing.
    _awaited: set[str] = Factory(set)

    @contextmanager
    def _explained(self, verb: str, path: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Unavailable(
                f"Cannot {verb} {quoted(str(self.root / path), 300)}: {error.strerror}. Nothing is lost: "
                "mend that, and sync again."
            ) from None

    def list(self) -> Listing:
        listing, folders = Listing(), [""] if self.root.is_dir() else []
        while folders:
            folder = folders.pop()
            with self._explained("read", folder), os.scandir(self.root / folder) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        folders += self._look_at(entry, f"{folder}/{entry.name}".lstrip("/"), listing)
        listing.awaited = self._awaited = {one for one in listing.awaited if self.fingerprint(one) is None}
        return listing

    def _look_at(self, entry: os.DirEntry[str], path: str, listing: Listing) -> tuple[str, ...]:
        """Notes a file, or returns a folder to look into."""
        is_ours = (
            not (layout.is_visible(path) or entry.is_file(follow_symlinks=False))
            and layout.real_folder(path) in layout.HIDDEN_FOLDERS
        )
        is_hidden = entry.name.startswith(".") and not is_ours
        if (meant := drives.stands_for(entry.name)) and not entry.is_dir(follow_symlinks=False):
            listing.awaited |= {path.removesuffix(entry.name) + meant} if path.isprintable() else set()
        elif is_hidden or entry.name == "node_modules":
            listing.bookkeeping += [path] * ("gitkeep" in entry.name or bool(layout.zone(path)))
        elif not path.isprintable():
            listing.skipped[ascii(path)[1:-1]] = "has a name that is not printable text. Rename it"
        elif _is_link(status := entry.stat(follow_symlinks=False)):
            if path in (*layout.HIDDEN_FOLDERS, *layout.FOLDERS.values()):
                raise InvalidInput(f"{self.root / path} is a link, and sync follows none. Make it a real folder.")
            listing.skipped |= {path: "is a link, and sync follows none"} if is_read(path) else {}
        elif stat.S_ISDIR(status.st_mode):
            listing.stray_folders += [path] * (is_ours and path not in layout.HIDDEN_FOLDERS)
            return (path,) if layout.is_visible(path) or is_ours else ()
        elif stat.S_ISREG(status.st_mode) and is_read(path):
            listing.files[path] = _fingerprint(status)
        elif layout.zone(path) or "gitkeep" in entry.name:
            listing.bookkeeping.append(path)
        return ()

    def fingerprint(self, path: str) -> str | None:
        try:
            return _fingerprint(os.lstat(f"{self.root}/{path}"))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except UnicodeEncodeError:
            raise Misconfigured("This locale cannot name the files. Set PYTHONUTF8=1, and sync again.") from None

    def is_free(self, path: str) -> bool:
        """Whether nothing has that name, here or yet in a drive's cloud."""
        return self.fingerprint(path) is None and not is_within(path, self._awaited)

    def let_settle(self, fingerprints: Iterator[str]) -> None:
        newest = max((int(one.split()[1]) for one in fingerprints), default=0)
        if 0 <= (age := time.time_ns() - newest) < _TICK_NANOSECONDS:
            time.sleep((_TICK_NANOSECONDS - age) / 1e9)

    def read(self, path: str) -> bytes:
        """Raises OSError, or ValueError for what is no small, plain file."""
        self._refuse_links(path)
        with os.fdopen(os.open(f"{self.root}/{path}", os.O_RDONLY | _NO_LINK), "rb") as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode) or status.st_size > limits.REQUEST_BYTES:
                raise ValueError(f"is no plain file of at most {limits.REQUEST_BYTES // 2**20} MB")
            return file.read()

    def _refuse_links(self, path: str) -> None:
        parent = path
        while parent := parent.rpartition("/")[0]:
            with suppress(FileNotFoundError):
                if _is_link(os.lstat(f"{self.root}/{parent}")):
                    raise InvalidInput(f"{self.root / parent} is a link, and sync follows none. Make it a real folder.")

    def prepare(self, first: Mapping[str, str]) -> None:
        """`first` holds the files, by path, without which it must not pass for a synced folder."""
        with self._explained("write", ""):
            self.root.mkdir(mode=0o700, exist_ok=True)
            self._refuse_links(layout.FORMAT_FILE)
            (self.root / layout.HIDDEN).mkdir(self._mode(0o777), exist_ok=True)
            # A draft that a crash left could hold text that has since been deleted.
            for left in (self.root / layout.HIDDEN).glob("*.part"):
                left.unlink(missing_ok=True)
        texts = {path: text for path, text in {**first, **layout.SKELETON}.items() if self.is_free(path)}
        expected = dict.fromkeys(texts)
        with suppress(OSError, ValueError):
            # From here on, an earlier release says that it must be upgraded.
            if int(self.read(layout.FORMAT_FILE)) < layout.FORMAT:
                texts[layout.FORMAT_FILE] = layout.SKELETON[layout.FORMAT_FILE]
                expected[layout.FORMAT_FILE] = self.fingerprint(layout.FORMAT_FILE)
        with self.drafts([*texts.values()]) as drafts:
            for path, draft in zip(texts, drafts, strict=True):
                self.write(path, draft, expected[path])

    def _mode(self, most: int) -> int:
        """In a folder that only its owner may enter, so is all that sync makes. In a shared one, the umask decides."""
        return most if self.root.stat().st_mode & 0o077 else most & 0o700

    def branch(self) -> str:
        """What git's HEAD says, or nothing outside a repository. Files that another branch lacks were not deleted."""
        for parent in (self.root, *self.root.parents):
            with suppress(OSError, ValueError):
                git = parent / ".git"
                # A worktree has a file that names its folder.
                git = git if git.is_dir() else parent / git.read_text("utf-8").removeprefix("gitdir:").strip()
                return (git / "HEAD").read_text("utf-8").strip()
        return ""

    def library_ids(self) -> Sequence[str]:
        with suppress(OSError, ValueError):
            return [data.decode().strip() for data in self.read_all(layout.LIBRARIES)]
        return []

    def read_all(self, folder: str) -> Sequence[bytes]:
        """Its files in the order of their names, if it is there. Raises as `read` does."""
        if self.fingerprint(folder) is None:
            return []
        self._refuse_links(f"{folder}/_")
        names = {drives.stands_for(path.name) or path.name for path in (self.root / folder).iterdir()}
        return [self.read(f"{folder}/{name}") for name in sorted(names) if name[0] != "."]

    @contextmanager
    def drafts(self, texts: Sequence[str]) -> Iterator[Sequence[Draft]]:
        """Those that `write` has not put in their places are removed at the end."""
        paths = [f"{self.root}/{layout.HIDDEN}/{secrets.token_hex(8)}.part" for _ in texts]
        self._ready_folders, self._placed = set(), set()
        try:
            with self._explained("write", ""), ThreadPoolExecutor(_THREADS) as threads:
                made = [*map(partial(_draft, self._mode(0o666)), paths, texts)]
                for share in [
                    threads.submit(_make_durable, paths[at::_THREADS]) for at in range(len(paths[:_THREADS]))
                ]:
                    share.result()
            yield made
        finally:
            for path in set(paths) - self._placed:
                with suppress(OSError):
                    Path(path).unlink()

    def write(self, path: str, draft: Draft, expected: str | None) -> str | None:
        """Replaces the file whole and returns its fingerprint, or None if it was no longer as expected."""
        folder, target, written = path.rpartition("/")[0], f"{self.root}/{path}", draft.status
        with self._explained("write", path):
            if self.fingerprint(path) != expected or is_within(path, self._awaited):
                return None
            if folder not in self._ready_folders:
                self._make(folder)
            if expected:
                with suppress(PermissionError):
                    Path(draft.path).chmod(stat.S_IMODE(os.lstat(target).st_mode))
            os.replace(draft.path, target)  # noqa: PTH105
            self._placed.add(draft.path)
            self._changed_folders.add(folder)
            now = os.lstat(target)
        # If someone has changed it already, this matches nothing, and so the file is read next time.
        is_ours = (now.st_mtime_ns, now.st_size) == (written.st_mtime_ns, written.st_size)
        return _fingerprint(now) if is_ours else f"{now.st_mtime_ns} 0 0 0"

    def _make(self, folder: str) -> None:
        self._refuse_links(f"{folder}/_".lstrip("/"))
        if not (self.root / folder).is_dir():
            (self.root / folder).mkdir(self._mode(0o777), exist_ok=True)
            self._changed_folders.add(folder.rpartition("/")[0])
        self._ready_folders.add(folder)

    def remove(self, path: str, expected: str) -> bool:
        with self._explained("remove", path):
            self._refuse_links(path)
            if (found := self.fingerprint(path)) == expected:
                (self.root / path).unlink()
                self._changed_folders.add(path.rpartition("/")[0])
            return found in (expected, None)

    def remove_if_empty(self, folder: str) -> None:
        with suppress(OSError):
            (self.root / folder).rmdir()
            self._ready_folders.discard(folder)
            self._changed_folders.discard(folder)

    def flush(self) -> None:
        """A file that a power cut took back would look deleted, so all is durable before the bookmark says so."""
        with self._explained("write", ""):
            while self._changed_folders:
                sync_directory(self.root / self._changed_folders.pop())


def _draft(mode: int, path: str, text: str) -> Draft:
    with open(path, "xb", opener=partial(os.open, mode=mode)) as file:
        file.write(text.encode())
        file.flush()
        return Draft(path, os.fstat(file.fileno()))


def _make_durable(paths: Sequence[str]) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def is_within(path: str, places: Set[str]) -> bool:
    """Whether it is one of them, or lies in one."""
    while places and path and path not in places:
        path = path.rpartition("/")[0]
    return path in places


def is_read(path: str) -> bool:
    """Whether a file of that name may hold a record."""
    zone = layout.zone(path)
    if zone == layout.DELETED:
        return layout.tombstone_at(path) is not None
    is_note = drives.is_markdown(path) and path.lower() != "readme.md" and not path.rpartition("/")[2].startswith(".")
    return is_note and zone in ("", layout.ARCHIVE, layout.HISTORY)


def _is_link(status: os.stat_result) -> bool:
    """A junction on Windows is one too."""
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _JUNCTION
