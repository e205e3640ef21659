"""Tells one project from another, and knows it again in a clone."""

import re
from pathlib import Path

from memport.adapters.importers.markdown_file import printable
from memport.domain.model.names import digest
from memport.domain.model.snapshot import Project

_REMOTE = re.compile(r'^\[remote "([^"\n]*)"\][^[]*?^[ \t]*url[ \t]*=[ \t]*(\S+)', re.MULTILINE)
# Both https://user@host:443/path and user@host:path.
_ADDRESS = re.compile(r"(?:(?!file:)\w+://)?(?:[^/]*@)?([\w.-]{2,})(?::\d+/|:(?!//)|/)/?(.+?)(?:\.git)?/?")
_MOST_BYTES = 100_000


def short_digest(text: str | Path) -> str:
    return digest(text if isinstance(text, str) else printable(text))[:16]


def identify(root: Path) -> Project:
    mark = _repository_mark(root / ".git")
    return Project(printable(root.name), short_digest(root), short_digest(mark) if mark else None)


def _repository_mark(git: Path) -> str | None:
    """The address that it was cloned from, or with no remote its first commit. A clone of a folder has neither."""
    if worktree := re.fullmatch(r"gitdir: (.+?)(?:/worktrees/[^/]+)?\s*", _start_of(git)):
        git = git.parent / worktree[1]
    remotes = dict(_REMOTE.findall(_start_of(git / "config")))
    if not remotes:
        return _start_of(git / "logs" / "HEAD").partition("\n")[0]
    url = remotes.get("origin") or next(iter(remotes.values()))
    address = None if url.startswith(".") else _ADDRESS.fullmatch(url[:1_000])
    return f"{address[1]}/{address[2]}".lower() if address else None


def _start_of(path: Path) -> str:
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return file.read(_MOST_BYTES).decode(errors="replace")
    except (OSError, ValueError):
        return ""
