"""Applies a tree's .gitignore files as git does: the nearest one that names a path decides."""

import re
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from memport.adapters.system.files import read_bytes, to_utf8


class Ignores:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._specs: dict[Path, GitIgnoreSpec] = {}

    def match(self, path: Path, *, is_folder: bool) -> bool:
        for folder in path.parents:
            if not folder.is_relative_to(self._root):
                break
            name = path.relative_to(folder).as_posix() + ("/" if is_folder else "")
            if (is_ignored := self._spec(folder).check_file(name).include) is not None:
                return is_ignored
        return False

    def _spec(self, folder: Path) -> GitIgnoreSpec:
        if folder not in self._specs:
            files = [folder / ".git" / "info" / "exclude", folder / ".gitignore"]
            self._specs[folder] = GitIgnoreSpec.from_lines(line for file in files for line in _patterns(file))
        return self._specs[folder]


def _patterns(file: Path) -> list[str]:
    if not file.is_file() or file.is_symlink():
        return []
    valid = []
    for line in to_utf8(read_bytes(file), str(file)).decode(errors="replace").splitlines():
        # git passes over a pattern that it cannot read.
        with suppress(ValueError, re.error):
            GitIgnoreSpec.from_lines([line])
            valid.append(line)
    return valid
