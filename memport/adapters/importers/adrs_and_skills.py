"""Reads a folder tree of ADRs and SKILL.md files, or one such file."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from memport.adapters.importers.adr.folder import add_adrs
from memport.adapters.importers.adr.reader import AdrFile, read_adr
from memport.adapters.importers.homes import Homes
from memport.adapters.importers.ignoring import EXCLUDED, IGNORED, Exclusions, Ignores
from memport.adapters.importers.markdown_file import (
    MARKDOWN_SUFFIXES,
    OF_A_SKILL,
    PROJECT_KEY,
    MarkdownFile,
    is_skill,
    name_within,
    printable,
    refuse_too_many,
    why_not_markdown,
)
from memport.adapters.importers.reading import Reading
from memport.adapters.importers.skill_file import project_named_in, read_skill
from memport.adapters.system.counting import counted
from memport.domain.model.errors import InvalidInput
from memport.domain.model.names import digest
from memport.domain.model.projects import Checkout, stored_name
from memport.ports import Adr, Skill


def read_markdown(
    path: Path, now: str, homes: Homes | None = None, exclude: Sequence[str] = (), only: str | None = None
) -> Reading:
    """`only` is the one kind of record to read, if not both."""
    reading, homes = Reading.of_another_tool(now), homes or Homes()
    root = path if path.is_dir() else path.parent
    exclusions = Exclusions(root, exclude)
    paths = walk(root, exclusions, reading) if root == path else [path]
    if root != path and exclusions.match(root.resolve() / path.name):
        reading.leave(paths.pop().name, EXCLUDED)
    skill_folders = {one.parent for one in paths if is_skill(one)} - {root}
    real_paths = {os.path.realpath(one) for one in paths if not os.path.islink(one)}  # noqa: PTH114
    parts: dict[Checkout | None, tuple[Reading, list[AdrFile]]] = defaultdict(lambda: (reading.part(), []))
    for one in counted("Reading files", paths):
        name = name_within(root, one)
        if not is_skill(one) and skill_folders.intersection(one.parents):
            reading.leave(name, OF_A_SKILL)
        elif one.suffix.lower() not in MARKDOWN_SUFFIXES or not os.path.isfile(one):  # noqa: PTH113
            reading.leave(name, why_not_markdown(name))
        elif one.is_symlink() and os.path.realpath(one) in real_paths and not is_skill(one):
            reading.leave(name, "linked to another file here")
        elif only and (only == Skill.kind) != is_skill(one):
            reading.leave(name, "not a SKILL.md" if only == Skill.kind else "a skill")
        else:
            file = MarkdownFile.read(reading, one, name)
            part, adrs = parts[_home(file, root, one, homes)]
            adrs += _read_file(evolve(file, reading=part), one, homes)
    for checkout, (part, adrs) in parts.items():
        add_adrs(part, adrs, is_lone_file=root != path)
        part.snapshot.folder = digest(printable(os.path.realpath(root)))
        reading.take(part, checkout)
    if not reading.snapshot.records:
        sought = {Skill.kind: "SKILL.md", Adr.kind: "ADR"}.get(only or "", "SKILL.md and no ADR")
        raise reading.nothing_found(f"{path} holds no {sought}.")
    return reading


def _home(file: MarkdownFile, root: Path, path: Path, homes: Homes) -> Checkout | None:
    """An export names its files' projects. In a repository that does not count, since anyone may have written it."""
    # A skill that is linked into a repository is that one's, wherever it lies.
    place = root.resolve() / path.relative_to(root)
    if checkout := homes.of_file(next((one for one in reversed(place.parents) if one.is_symlink()), place)):
        return checkout
    named = project_named_in(file.document.front_matter)
    try:
        project = stored_name(named, PROJECT_KEY) if isinstance(named, str) else None
    except InvalidInput as problem:
        raise file.error(1, f"in the front matter, {str(problem).removesuffix('.')}") from None
    return Checkout(project) if project else None


def walk(root: Path, exclusions: Exclusions, reading: Reading) -> list[Path]:
    """The files under the root. Skills are often linked into place, so links are followed, each folder once."""
    paths: list[Path] = []
    real_root = root.resolve()
    seen, ignores = {real_root}, Ignores(real_root, real_root)

    def is_wanted(path: Path, *, is_folder: bool) -> bool:
        name, reason = name_within(root, path), None
        place = real_root / path.relative_to(root)
        if exclusions.match(place, is_folder=is_folder):
            reason = EXCLUDED
        elif ignores.match(place, is_folder=is_folder):
            reason = IGNORED
        elif path.name == "node_modules" or (path.name.startswith(".") and not is_folder):
            reason = why_not_markdown(name)
        elif is_folder and path.resolve() in seen:
            reason = "linked to a folder that is read under another name"
        if reason:
            reading.leave(name + "/" * is_folder, reason)
        return reason is None

    for place, children, names in os.walk(root, followlinks=True):
        folder = Path(place)
        children[:] = [one for one in sorted(children) if one != ".git" and is_wanted(folder / one, is_folder=True)]
        seen.update((folder / child).resolve() for child in children)
        paths += [folder / one for one in sorted(names) if one != ".git" and is_wanted(folder / one, is_folder=False)]
        refuse_too_many(root, len(paths))
    return paths


def _read_file(file: MarkdownFile, path: Path, homes: Homes) -> list[AdrFile]:
    try:
        if file.is_empty:
            file.skip("it is empty")
        elif is_skill(path):
            file.reading.snapshot.records.append(read_skill(file, path, homes))
        elif adr := read_adr(file):
            return [adr]
    except ValueError as problem:
        raise file.error(1, f"in the front matter, {problem}") from None
    return []
