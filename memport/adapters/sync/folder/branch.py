"""Which git branch a folder is on. Files that another branch lacks were not deleted."""

from contextlib import suppress
from pathlib import Path


def branch_of(folder: Path) -> str:
    """What HEAD says, or nothing outside a repository."""
    for parent in (folder, *folder.parents):
        with suppress(OSError, ValueError):
            git = parent / ".git"
            # A worktree has a file that names its folder.
            git = git if git.is_dir() else parent / git.read_text("utf-8").removeprefix("gitdir:").strip()
            return (git / "HEAD").read_text("utf-8").strip()
    return ""
