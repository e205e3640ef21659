"""Clears away a drive's copies of the files that hold no record."""

from collections.abc import Iterable
from contextlib import suppress

from memport.adapters.sync.folder import drives, layout
from memport.adapters.sync.folder.disk import Disk


def clear_copies(disk: Disk, paths: Iterable[str]) -> None:
    """A copy that says more than its original stays."""
    for path in sorted(paths):
        with suppress(OSError, ValueError):
            if (fingerprint := disk.fingerprint(path)) and _is_needless(disk, path):
                disk.remove(path, fingerprint)


def _is_needless(disk: Disk, path: str) -> bool:
    folder, _, name = path.rpartition("/")
    real = f"{layout.real_folder(folder)}/{name}"
    # Drives disagree on where a suffix goes in a name that starts with a dot.
    dotted = (f"{layout.real_folder(folder)}/{one}" for one in (".gitkeep", ".gitignore") if one[1:] in name)
    originals = {real, *dotted, *(one for one, _ in drives.originals(real))} - {path}
    for original in filter(disk.fingerprint, originals):
        if original == layout.FORMAT_FILE:
            return int(disk.read(path)) <= int(disk.read(original))
        if disk.read(path).split() == disk.read(original).split():
            return True
    return False
