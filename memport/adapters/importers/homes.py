"""Tells which project a file belongs to, and in which a conversation was held."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path

from memport.adapters.git.checkouts import checkout_at, folder_checkout
from memport.adapters.git.repository import Repository, home_folder, real_path, repository_at
from memport.domain.model import projects
from memport.domain.model.projects import Checkout

# In the home folder, those in which copilots look for what applies to every project.
_OWN_FOLDERS = (
    *(".agents", ".augment", ".claude", ".codeium", ".codex", ".config/opencode", ".continue", ".copilot"),
    *(".cursor", ".gemini", ".kiro", ".qwen", ".roo", "Documents/Cline/Rules"),
    *(".cline", ".config/devin", ".devin", ".junie", ".kilo", ".kilocode", ".trae"),
)
# Any of these can be a link, or a clone of its own.
_OWN_ENTRIES = ("*.md", "rules", "rules/*", "skills", "skills/*", "skills/*/SKILL.md")
_TRANSCRIPTS_TRIED, _LINES_TRIED = 5, 50


def own_folders() -> list[Path]:
    """Those of the user's copilots that exist."""
    moved = [os.environ.get(name) for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME")]
    moved += [f"{gemini}/.gemini"] if (gemini := os.environ.get("GEMINI_CLI_HOME")) else []
    folders = [*(os.path.expanduser(one) for one in moved if one), *(str(home_folder() / one) for one in _OWN_FOLDERS)]  # noqa: PTH111
    return list(dict.fromkeys(real_path(one) for one in folders if os.path.isdir(one)))  # noqa: PTH112


def own_entries() -> Iterator[Path]:
    return (entry for folder in own_folders() for pattern in _OWN_ENTRIES for entry in folder.glob(pattern))


class Homes:
    """For one import. With no data directory, a repository's former names are not known."""

    def __init__(self, data_dir: Path | None = None) -> None:
        self._data_dir = data_dir
        self._checkouts: dict[Path, Checkout] = {}
        self._repositories: dict[Path, Repository | None] = {}
        self._slugs: dict[Path, Checkout | None] = {}

    def of_file(self, path: Path) -> Checkout | None:
        """None for everywhere."""
        slug = path.parent.parent
        if path.parent.name == "memory" and slug.parent.name == "projects" and "-" in (slug.name[:1], slug.name[1:2]):
            return self.of_slug(slug)
        repository = self.repository_of(path.parent)
        return self.of_repository(repository) if repository and not self.is_own(path) else None

    def is_own(self, path: Path) -> bool:
        """Whether a copilot loads it in every project. Some keep worktrees in their folders, and those are not."""
        path = real_path(path.parent) / path.name
        place = next((one for one in (path, *path.parents) if one in self._own_places), None)
        repository = place and self.repository_of(path.parent)
        return place is not None and not (repository and place in repository.root.parents)

    def repository_of(self, folder: Path) -> Repository | None:
        if folder not in self._repositories:
            found = repository_at(folder)
            # Dotfiles in the home folder are the person's.
            self._repositories[folder] = found if found and found.root != home_folder() else None
        return self._repositories[folder]

    def of_repository(self, repository: Repository) -> Checkout:
        if repository.root not in self._checkouts:
            known = self._data_dir and checkout_at(repository.root, self._data_dir)
            self._checkouts[repository.root] = known or folder_checkout(repository.root)._replace(
                project=repository.name()
            )
        return self._checkouts[repository.root]

    def of_conversation(self, folder: str | None) -> Checkout | None:
        """The folder can be gone, or be of another system."""
        if not (folder and projects.is_path(folder)):
            return None
        if not (os.path.isabs(folder) and os.path.isdir(folder)):  # noqa: PTH112, PTH117
            return folder_checkout(Path())._replace(project=projects.named_by_path(folder), marks=())
        repository = repository_at(Path(folder))
        return self.of_repository(repository) if repository else folder_checkout(Path(folder))

    def of_slug(self, folder: Path) -> Checkout | None:
        """For a folder that a copilot has named after a path. Dashes stand for more than slashes, so that is sought."""
        if folder not in self._slugs:
            slug = folder.name
            held = (str(one) for cwd in _folders_named_in(folder) for one in (Path(cwd), *Path(cwd).parents))
            path = next((one for one in held if projects.slug_of(one) == slug), None)
            top, rest = (
                (f"{slug[0]}:/", slug[3:]) if slug[1:3] == "--" and slug[0] != "-" else ("/", slug.removeprefix("-"))
            )
            self._slugs[folder] = self.of_conversation(path or _folder_for(top, rest) or top + rest.replace("-", "/"))
        return self._slugs[folder]

    @cached_property
    def _own_places(self) -> set[Path]:
        return {*own_folders(), *map(real_path, own_entries())}


def _folders_named_in(folder: Path) -> Iterator[str]:
    for transcript in islice(folder.glob("*.jsonl"), _TRANSCRIPTS_TRIED):
        with suppress(OSError, ValueError, RecursionError):
            if transcript.is_file():
                with transcript.open("rb") as file:
                    for line in map(json.loads, islice(file, _LINES_TRIED)):
                        if isinstance(line, dict) and isinstance(line.get("cwd"), str):
                            yield line["cwd"]


def _folder_for(top: str, slug: str) -> str | None:
    """The folder below the top whose path has that slug."""
    if not slug:
        return top
    with suppress(OSError):
        for child in sorted(Path(top).iterdir()):
            start = f"{projects.slug_of(child.name)}-"
            if (
                f"{slug}-".startswith(start)
                and child.is_dir()
                and (found := _folder_for(str(child), slug[len(start) :]))
            ):
                return found
    return None
