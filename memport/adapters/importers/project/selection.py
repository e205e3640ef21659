"""Chooses the files that an import reads."""

from collections.abc import Sequence
from pathlib import Path

from attrs import evolve, frozen

from memport.adapters.git.repository import is_repository
from memport.adapters.importers.homes import Homes
from memport.adapters.importers.ignoring import EXCLUDED, Exclusions
from memport.adapters.importers.project import layout, plain_text
from memport.adapters.importers.project.includes import Includes
from memport.adapters.importers.project.tree import Found, Role, Tree
from memport.domain.model.errors import InvalidInput


@frozen
class Selection:
    tree: Tree
    # In the order in which they are read.
    files: list[Found]
    notes: list[str]


def select(path: Path, only: Role | None, homes: Homes, exclusions: Exclusions) -> Selection:
    """Leaves the repositories within it in `tree.nested`."""
    tree = Tree(path, homes, exclusions)
    includes = Includes(tree)
    files = includes.added_to(_wanted(tree, only) if tree.is_folder else [_lone_file(tree, only)])
    files.sort(key=lambda one: (one.role, bool(one.included_by), len(one.path.parts), one.path))
    notes = list(includes.notes)
    if tree.is_folder and tree.ignores.has_git_failed:
        notes.append(
            ".git: git is missing or cannot read it, so only .gitignore files and .git/info/exclude decided what is "
            "ignored"
        )
    return Selection(tree, files, notes)


def exclusions_for(path: Path, patterns: Sequence[str]) -> Exclusions:
    return Exclusions(path if path.is_dir() else path.parent, patterns)


def _lone_file(tree: Tree, only: Role | None) -> Found:
    found = tree.lone_file(only or Role.NOTE)
    if tree.exclusions.match(found.found_as):
        raise InvalidInput(f"{found.found_as.name} is {EXCLUDED}, so there is nothing to import.", nothing_found=True)
    return found


def _wanted(tree: Tree, only: Role | None) -> list[Found]:
    files = tree.files()
    has_known_names = is_repository(tree.folder) or tree.nested or any(one.role is Role.RULES for one in files)
    if only is Role.RULES and not has_known_names:
        # Whoever says that a folder holds instructions means its Markdown, whatever the names.
        files = [evolve(one, role=Role.RULES) if one.role is Role.NOTE else one for one in files]
    wanted = []
    for one in files:
        if only is Role.RULES and one.role is not Role.RULES:
            tree.pass_over(one.path, "not instructions")
        elif only is None and layout.is_boilerplate(one.path):
            tree.pass_over(one.path, "a licence, a changelog or the like")
        elif only is None and one.role is Role.NOTE and plain_text.is_data(one.path, tree.name(one.path)):
            tree.pass_over(one.path, "plain text that looks like data; to import one, name it by itself")
        else:
            wanted.append(one)
    return wanted
