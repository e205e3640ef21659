"""Asks git which files a working tree has."""

from collections.abc import Iterable
from pathlib import Path

from memport.adapters.git.running import run_git


def listed_files(root: Path, folder: str = ".") -> list[str] | None:
    """Those in the folder that are tracked or not ignored, named from the root. None where git cannot tell.

    A link, a submodule and a nested repository each count as one file.
    """
    flags = ("-z", "--cached", "--others", "--exclude-standard")
    listed = run_git(root, "--literal-pathspecs", "ls-files", *flags, "--", folder)
    return None if listed is None else [name.removesuffix("/") for name in listed.split("\0") if name]


def folders_of(names: Iterable[str]) -> set[str]:
    """All that the listed files lie in, at any depth, but not the root."""
    folders: set[str] = set()
    for name in names:
        while (name := name.rpartition("/")[0]) and name not in folders:
            folders.add(name)
    return folders


def is_ignored_folder(root: Path, folder: str) -> bool:
    return bool(run_git(root, "check-ignore", "--no-index", "--stdin", "-z", given=f"./{folder}/\0"))
