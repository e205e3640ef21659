"""Finds the files of a project that are worth reading, and what each is."""

import os
from collections.abc import Iterator
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path

from attrs import frozen

from memport.adapters.formats import obsidian
from memport.adapters.git.repository import is_repository, real_path
from memport.adapters.importers.homes import Homes
from memport.adapters.importers.ignoring import EXCLUDED, IGNORED, Exclusions, Ignores
from memport.adapters.importers.markdown_file import OF_A_SKILL, is_skill, printable, refuse_too_many, why_not_markdown
from memport.adapters.importers.project import layout
from memport.domain.model.errors import InvalidInput

# The user may be counting on these, so they are named apart from the other ignored files.
_IGNORED_RULES = "instructions that git ignores; to import one, name it by itself"
_LEADS_OUT = "linked from outside the folder"


class Role(IntEnum):
    """A file that is linked under several names has the first of their roles."""

    RULES = 1
    SKILL = 2
    # Or an ADR, which only its text can tell.
    NOTE = 3


@frozen
class Found:
    # With links resolved.
    path: Path
    # The name that gave it its role, which can be a link's.
    found_as: Path
    role: Role
    # The instruction files that it is read as a part of, directly or through others.
    included_by: tuple["Found", ...] = ()


class Tree:
    """A folder or a lone file, within its project."""

    def __init__(self, path: Path, homes: Homes, exclusions: Exclusions) -> None:
        self.is_folder = path.is_dir()
        self._given = path.resolve() if self.is_folder else path.absolute().parent.resolve() / path.name
        self.folder = self._given if self.is_folder else self._given.parent
        self.root = layout.project_root(self.folder)
        self.homes = homes
        self.exclusions = exclusions
        # By name, why each file or folder that may hold records was not read. A folder's name ends in a slash.
        self.passed_over: dict[str, str] = {}
        self.unread_includes: set[str] = set()
        # The names of source code and the like.
        self.other_files: list[str] = []
        # The repositories in it, which are read by themselves.
        self.nested: list[Path] = []
        self.vault_at = cache(obsidian.vault_at)
        self._start = self.root.as_posix().rstrip("/") + "/"
        self._linked: set[Path] = set()

    @cached_property
    def ignores(self) -> Ignores:
        return Ignores(self.folder, self.root)

    def name(self, path: Path) -> str:
        """The user's own instructions can include a file from outside the root."""
        name = path.as_posix()
        if name.startswith(self._start):
            return printable(name.removeprefix(self._start))
        return printable(Path(os.path.relpath(path, self.root)).as_posix() if path.anchor == self.root.anchor else name)

    def pass_over(self, path: Path, reason: str) -> None:
        self.passed_over[self.name(path)] = reason

    def lone_file(self, role: Role) -> Found:
        target = self._given.resolve()
        return Found(target if target.is_relative_to(self.root) else self._given, self._given, role)

    def files(self) -> list[Found]:
        """Each file once, however many links lead to it."""
        paths = list(self._walk())
        skill_folders = {one.parent for one in paths if is_skill(one)} - {self.folder}
        found: dict[Path, Found] = {}
        for path in paths:
            target = real_path(path)
            is_link = target != path
            if is_link and not target.is_relative_to(self.folder) and self.homes.is_own(target):
                # Linked into place from the user's dotfiles.
                target = path if self.homes.is_own(self.folder) else target
            if skill_folders and not is_skill(path) and skill_folders.intersection(path.parents):
                self.pass_over(path, OF_A_SKILL)
            elif not (role := self._role(path)):
                self.pass_over(path, "a copilot's commands, prompts and the like")
            elif is_link and not target.is_relative_to(self.folder):
                self.pass_over(path, _LEADS_OUT)
            elif is_link and self.exclusions.match(target):
                self.pass_over(path, EXCLUDED)
            elif not os.path.isfile(target):  # noqa: PTH113
                self.pass_over(path, "not a regular file")
            elif target not in found or role < found[target].role:
                found[target] = Found(target, path, role)
        return list(found.values())

    def _role(self, path: Path) -> Role | None:
        if layout.is_instruction_file(path):
            return Role.RULES
        if is_skill(path):
            return Role.SKILL
        return None if layout.TOOL_FOLDERS.intersection(path.parts[len(self.folder.parts) - 1 :]) else Role.NOTE

    def _walk(self) -> Iterator[Path]:
        count = 0
        for place, children, names in os.walk(self.folder, onerror=self._unlisted, followlinks=True):
            folder = Path(place)
            children[:] = [child for child in sorted(children) if child != ".git" and self._enters(folder / child)]
            vault = self.vault_at(folder)
            for path in (folder / name for name in sorted(names) if name != ".git"):
                is_rules = layout.is_instruction_file(path)
                if not (is_rules or layout.may_be_a_note(path)):
                    self.other_files.append(self.name(path))
                elif self.exclusions.match(path):
                    self.pass_over(path, EXCLUDED)
                elif self.ignores.match(path):
                    self.pass_over(path, _IGNORED_RULES if is_rules else IGNORED)
                elif self._is_template(path, vault):
                    self.pass_over(path, "the vault's templates")
                else:
                    refuse_too_many(self.folder, count := count + 1)
                    yield path

    def _is_template(self, path: Path, vault: obsidian.Vault | None) -> bool:
        """A folder of templates that is named outright is wanted."""
        is_named = bool(vault and self.folder.is_relative_to(vault.root) and vault.is_template(self.folder))
        return vault is not None and not is_named and vault.is_template(path)

    def _unlisted(self, error: OSError) -> None:
        if Path(error.filename) == self.folder:
            raise InvalidInput(f"Cannot read {self.folder}: {error.strerror}.")
        self.passed_over[f"{self.name(Path(error.filename))}/"] = f"unreadable: {error.strerror}"

    def _enters(self, folder: Path) -> bool:
        reason = ""
        if self.exclusions.match(folder, is_folder=True):
            reason = EXCLUDED
        elif folder.name.startswith(".") and folder.name not in layout.TOOL_FOLDERS:
            reason = "hidden"
        elif folder.name in layout.FOREIGN_FOLDERS:
            reason = "dependencies, test data and the like"
        elif self.ignores.match(folder, is_folder=True):
            reason = _IGNORED_RULES if folder.name in layout.TOOL_FOLDERS else IGNORED
        elif layout.is_synced(folder):
            reason = "synced, so mem-port sync brings the records"
        elif folder.is_symlink():
            target = real_path(folder)
            if target.is_relative_to(self.folder):
                reason = "linked to a folder that is read under its own name"
            elif self.homes.is_own(self.folder) and self.homes.is_own(target) and target not in self._linked:
                self._linked.add(target)
                return True
            else:
                reason = _LEADS_OUT
        elif is_repository(folder):
            inner, outer = self.homes.repository_of(folder), self.homes.repository_of(self.folder)
            if inner and outer and inner.git_dir == outer.git_dir:
                reason = "another worktree of this repository"
            elif not self.homes.is_own(self.folder) or self.homes.is_own(folder):
                self.nested.append(folder)
            else:
                reason = "a repository that a copilot keeps there"
        else:
            return True
        self.passed_over[f"{self.name(folder)}/"] = reason
        return False

    def left(self) -> Iterator[tuple[str, str]]:
        """The name of each file or folder that nothing reads, and why."""
        yield from ((name, reason) for name, reason in self.passed_over.items() if reason)
        yield from ((name, why_not_markdown(name)) for name in self.other_files)
