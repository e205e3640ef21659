"""Tells which files of a folder an import leaves out: those that git ignores, and those that the user excludes."""

import os
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from memport.adapters.git.listing import folders_of, is_ignored_folder, listed_files
from memport.adapters.git.repository import home_folder, real_path, repository_at
from memport.adapters.system.text import read_bytes, to_utf8
from memport.domain.model.errors import InvalidInput, quoted

IGNORED, EXCLUDED = "ignored by git", "excluded"


class Exclusions:
    """Patterns as in a .gitignore that lies in the folder, but they also hold for tracked files."""

    def __init__(self, folder: Path, patterns: Sequence[str] = ()) -> None:
        self._folder = real_path(folder)
        for pattern in (one for one in patterns if not _is_pattern(one)):
            raise InvalidInput(
                f"has {quoted(pattern)}, which is no gitignore pattern. Write one such as drafts/ or *.txt.",
                field="exclude",
            )
        self._spec = GitIgnoreSpec.from_lines(map(self._anchored, patterns))

    def _anchored(self, pattern: str) -> str:
        """People also type a path as their shell completes it."""
        negation, path = "!" * pattern.startswith("!"), _composed(pattern.removeprefix("!"))
        path = path.replace(os.sep, "/")
        inside = (f"{self._folder.as_posix()}/", "./")
        return negation + next((f"/{path.removeprefix(one)}" for one in inside if path.startswith(one)), path)

    def match(self, path: Path, *, is_folder: bool = False) -> bool:
        if not (self._spec.patterns and path.is_relative_to(self._folder)):
            return False
        return self._spec.match_file(_composed(path.relative_to(self._folder).as_posix()) + "/" * is_folder)


class Ignores:
    """For the paths in a folder, which is a real path. If its repository ignores it, it is wanted all the same."""

    def __init__(self, folder: Path, root: Path) -> None:
        """Where git is not asked, the .gitignore files from `root` down decide."""
        repository = repository_at(folder)
        # A repository of dotfiles in the home folder ignores nearly all.
        top = repository.root if repository and repository.root != home_folder() else None
        within = folder.relative_to(top).as_posix() if top else ""
        names = listed_files(top, within) if top else None
        self.has_git_failed = bool(top and repository and names is None and (repository.git_dir / "objects").is_dir())
        self._rules: _Listing | _Patterns
        if top and names is not None:
            is_wanted = not names and folder != top and is_ignored_folder(top, within)
            self._rules = _Patterns(folder) if is_wanted else _Listing(top, names)
        else:
            self._rules = patterns = _Patterns(root)
            if patterns.match(folder, is_folder=True):
                self._rules = _Patterns(folder)

    def match(self, path: Path, *, is_folder: bool = False) -> bool:
        return self._rules.match(path, is_folder=is_folder)


class _Listing:
    """What git does not list, it ignores."""

    def __init__(self, root: Path, names: list[str]) -> None:
        self._start = len(root.as_posix().rstrip("/")) + 1
        # On such a disk, git keeps a name as it was first added.
        self._is_case_blind = os.path.lexists(root / ".GIT")
        self._files = set(map(self._key, names))
        self._folders = folders_of(self._files)

    def _key(self, name: str) -> str:
        return _composed(name.casefold() if self._is_case_blind else name)

    def match(self, path: Path, *, is_folder: bool) -> bool:
        name = self._key(path.as_posix()[self._start :])
        if name in self._folders:
            return False
        # It can lie behind a link, or in another repository.
        while name and name not in self._files:
            name = name.rpartition("/")[0]
        # Nor does git list a folder that has no file.
        return not name and (not is_folder or any(files for _, _, files in os.walk(path)))


class _Patterns:
    """Applies a tree's .gitignore files as git does: the nearest one that names a path decides."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._specs: dict[Path, list[tuple[int, GitIgnoreSpec]]] = {}
        self._ignored_folders: dict[Path, bool] = {}

    def match(self, path: Path, *, is_folder: bool) -> bool:
        if path == self._root or not path.is_relative_to(self._root):
            return False
        folder = path.parent
        if folder not in self._ignored_folders:
            self._ignored_folders[folder] = self.match(folder, is_folder=True)
        name = path.as_posix() + "/" * is_folder
        verdicts = (spec.check_file(name[start:]).include for start, spec in self._specs_of(folder))
        return self._ignored_folders[folder] or next((one for one in verdicts if one is not None), False)

    def _specs_of(self, folder: Path) -> list[tuple[int, GitIgnoreSpec]]:
        """The nearest first, each with the length of its folder's path."""
        if folder not in self._specs:
            lines = [line for name in (".git/info/exclude", ".gitignore") for line in _patterns_in(folder / name)]
            own = [(len(folder.as_posix().rstrip("/")) + 1, GitIgnoreSpec.from_lines(lines))] if lines else []
            self._specs[folder] = own + ([] if folder == self._root else self._specs_of(folder.parent))
        return self._specs[folder]


def _patterns_in(file: Path) -> list[str]:
    if not os.path.isfile(file) or file.is_symlink():  # noqa: PTH113
        return []
    # Git passes over a pattern that it cannot read.
    return list(filter(_is_pattern, to_utf8(read_bytes(file), str(file)).decode(errors="replace").splitlines()))


def _is_pattern(text: str) -> bool:
    with suppress(ValueError, re.error):
        return any(one.include is not None for one in GitIgnoreSpec.from_lines([text]).patterns)
    return False


def _composed(name: str) -> str:
    """A Mac's disk may have an accent apart from its letter, where git and a keyboard have them as one."""
    return unicodedata.normalize("NFC", name)
