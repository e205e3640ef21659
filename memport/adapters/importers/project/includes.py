"""Follows the `@file` references of instruction files."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from attrs import evolve

from memport.adapters.formats import includes
from memport.adapters.git.repository import real_path
from memport.adapters.importers.ignoring import EXCLUDED, IGNORED, Ignores
from memport.adapters.importers.markdown_file import MarkdownFile, is_skill
from memport.adapters.importers.project import layout
from memport.adapters.importers.project.survey import is_adr
from memport.adapters.importers.project.tree import Found, Role, Tree
from memport.adapters.importers.reading import Reading
from memport.domain.model.errors import InvalidInput, quoted


class Includes:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        # The references that were not followed, a line each.
        self.notes: dict[str, None] = {}
        self._targets = cache(lambda file, top: list(self._targets_of(file, top)))
        self._references = cache(_references_of)

    def added_to(self, files: list[Found]) -> list[Found]:
        """The files, with all that their instructions include. A note that they include is read as rules."""
        found = {one.path: one for one in files}
        for top in (one for one in files if one.role is Role.RULES):
            seen, queue = {top.path}, deque([(top.path, top, 0)])
            while queue:
                file, source, depth = queue.popleft()
                for target in (one for one in self._targets(file, top) if one not in seen):
                    if depth == includes.DEPTH:
                        self._note(file, target.name, f"it is more than {includes.DEPTH} references away")
                        continue
                    seen.add(target)
                    found[target] = included = self._included(target, source, found.get(target))
                    if included.role is Role.RULES:
                        queue.append((target, source if included.included_by else included, depth + 1))
        for one in found.values():
            self._tree.passed_over.pop(self._tree.name(one.path), None)
        return list(found.values())

    def _included(self, target: Path, source: Found, known: Found | None) -> Found:
        if known and known.included_by:
            return evolve(known, included_by=tuple(dict.fromkeys([*known.included_by, source])))
        if known and known.role is Role.RULES:
            return known
        # What an import of the whole project would find by itself is read as it would be then.
        if target.is_relative_to(self._tree.root) and layout.is_in_view(self._tree.name(target)):
            if layout.is_instruction_file(target) and not self._is_in_submodule(target):
                return Found(target, target, Role.RULES)
            if is_skill(target):
                return Found(target, target, Role.SKILL)
            if layout.is_front_page(target) or is_adr(target, self._tree.root):
                return Found(target, target, Role.NOTE)
        return Found(target, target, Role.RULES, (source,))

    def _is_in_submodule(self, path: Path) -> bool:
        return self._tree.homes.repository_of(path.parent) != self._tree.homes.repository_of(self._tree.folder)

    def _targets_of(self, file: Path, top: Found) -> Iterator[Path]:
        tree, bounds = self._tree, self._bounds(top)
        # A link's references can start where it lies or where it leads, and Cursor's start at the project's root.
        starts = [*([top.found_as.parent] if file == top.path else []), real_path(file).parent, tree.root]
        for name in self._references(file):
            paths = (real_path(start / os.path.expanduser(name)) for start in starts)  # noqa: PTH111
            target = next(filter(os.path.isfile, paths), None)
            if not layout.is_text(target or Path(name), is_there=target is not None):
                continue
            if target is None:
                self._note(file, name, "there is no such file")
            elif bounds and not any(map(target.is_relative_to, bounds)):
                self._note(file, name, "it lies outside the project")
            elif tree.exclusions.match(target):
                tree.unread_includes.add(tree.name(target))
                self._note(file, name, f"it is {EXCLUDED}")
            elif target.is_relative_to(tree.root) and not self._is_own(top) and self._ignores.match(target):
                tree.unread_includes.add(tree.name(target))
                self._note(file, name, f"it is {IGNORED}")
            elif not layout.is_boilerplate(target):
                yield target

    def _bounds(self, top: Found) -> list[Path]:
        """The folders that its references may lead to. Empty for anywhere, as Claude Code allows the user's own."""
        if not self._is_own(top):
            return [self._tree.root]
        is_claudes = top.found_as.name.upper() == "CLAUDE.MD" or ".claude" in top.found_as.parts
        return [] if is_claudes else [top.found_as.parent, real_path(top.path).parent]

    def _is_own(self, top: Found) -> bool:
        """Claude Code's notes lie among the user's files, but a model wrote them."""
        return self._tree.homes.is_own(top.path) and not layout.is_copilots_note(top.found_as)

    @cached_property
    def _ignores(self) -> Ignores:
        tree = self._tree
        return tree.ignores if tree.folder == tree.root else Ignores(tree.root, tree.root)

    def _note(self, file: Path, name: str, reason: str) -> None:
        self.notes[f"{self._tree.name(file)}: {quoted('@' + name, 200)} was not followed, since {reason}"] = None


def _references_of(path: Path) -> list[str]:
    # The reader reports a file that cannot be read.
    with suppress(InvalidInput, OSError):
        if not layout.is_copilots_note(path):
            body = MarkdownFile.read(Reading.of_another_tool(""), path, "").document.body
            names = map(includes.file_name, includes.references_in(body))
            return list(dict.fromkeys(name for name in names if name and name.isprintable()))
    return []
