"""Judges what a folder or a Markdown file is, when the user has not said."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from attrs import frozen

from memport.adapters.formats.folding import words_of
from memport.adapters.formats.obsidian import is_vault
from memport.adapters.git.repository import is_repository
from memport.adapters.importers.adr.names import label_of_file
from memport.adapters.importers.adr.reader import read_adr
from memport.adapters.importers.adr.words import OF_ADRS
from memport.adapters.importers.adrs_and_skills import walk
from memport.adapters.importers.ignoring import Exclusions
from memport.adapters.importers.markdown_file import MARKDOWN_SUFFIXES, MarkdownFile, is_skill, name_within
from memport.adapters.importers.project import layout, plain_text
from memport.adapters.importers.reading import Reading
from memport.domain.model.errors import InvalidInput

# Files that any folder of ADRs or skills has beside them.
_FURNITURE = {"readme", "index", "template", "license", "changelog", "contributing"}


@frozen
class Survey:
    # "markdown" stands for ADRs, skills or both.
    kind: Literal["instructions", "repository", "notes", "markdown"] | None = None
    # How many notes and instruction files lie among those.
    other_files: int = 0


def survey(path: Path, exclude: Sequence[str] = ()) -> Survey:
    if os.path.isdir(path):  # noqa: PTH112
        return _survey_folder(path.resolve(), exclude)
    if not os.path.isfile(path):  # noqa: PTH113
        return Survey()
    path = path.absolute().parent.resolve() / path.name
    if layout.is_instruction_file(path):
        return Survey("instructions")
    suffix = path.suffix.lower()
    if suffix not in layout.NOTE_SUFFIXES or (suffix == plain_text.SUFFIX and plain_text.is_json(path)):
        return Survey()
    is_decision = not is_vault(layout.project_root(path.parent)) and is_adr(path, path.parent)
    return Survey("markdown" if is_skill(path) or is_decision else "notes")


def _survey_folder(folder: Path, exclude: Sequence[str]) -> Survey:
    if is_vault(folder):
        return Survey("notes")
    if is_repository(folder) or _holds_repositories(folder):
        return Survey("repository")
    paths = walk(folder, Exclusions(folder, exclude), Reading.of_another_tool(""))
    paths += (one for one in folder.glob(".*") if one.is_file() and layout.is_instruction_file(one))
    skills = [one for one in paths if is_skill(one)]
    skill_folders = {one.parent for one in skills}
    paths = [one for one in paths if not skill_folders.intersection(one.parents)]
    rules = {one for one in paths if layout.is_instruction_file(one)}
    texts = [one for one in paths if layout.may_be_a_note(one) and one not in rules]
    adrs = {one for one in texts if is_adr(one, folder)}
    notes = [one for one in texts if one not in adrs and not _is_hidden(one, folder)]
    if not (adrs or skills or rules) and all(label_of_file(one.stem) for one in notes):
        # These may be ADRs that lack a section, which their reader will say.
        return Survey("markdown", len(notes))
    if not (adrs or skills):
        return Survey("notes" if not rules else "repository" if notes else "instructions")
    others = len(rules) + sum(not _goes_with_adrs(one, folder) for one in notes)
    is_filed_here = any(one.parent == folder for one in adrs) or any(folder in one.parents[:2] for one in skills)
    has_own_rules = any(not layout.governed_folder(one.relative_to(folder).as_posix()) for one in rules)
    if others > len(adrs) + len(skills) or (has_own_rules and not is_filed_here):
        return Survey("repository")
    return Survey("markdown", others)


def _holds_repositories(folder: Path) -> bool:
    """A skill can be a clone, and a copilot's folder holds others' too."""
    if folder.name in layout.TOOL_FOLDERS:
        return False
    inner = (git.parent for pattern in ("*/.git", "*/*/.git") for git in folder.glob(pattern))
    return any(is_repository(one) and not (one / "SKILL.md").exists() for one in inner)


def _is_hidden(path: Path, folder: Path) -> bool:
    return any(part.startswith(".") for part in path.relative_to(folder).parts)


def _goes_with_adrs(path: Path, folder: Path) -> bool:
    """Whether it is an index or the like, or is numbered or filed as an ADR would be."""
    return bool(
        _FURNITURE.intersection(words_of(path.stem))
        or OF_ADRS.intersection(words_of(str(path.parent.relative_to(folder.parent))))
        or label_of_file(path.stem)
    )


def is_adr(path: Path, folder: Path) -> bool:
    if path.suffix.lower() not in MARKDOWN_SUFFIXES or not os.path.isfile(path):  # noqa: PTH113
        return False
    try:
        return read_adr(MarkdownFile.read(Reading.of_another_tool(""), path, name_within(folder, path))) is not None
    except (InvalidInput, ValueError):
        # The reader that is chosen reports it.
        return False
