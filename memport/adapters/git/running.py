"""Runs git on a working tree whose settings may be anyone's."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

_SECONDS = 120
# A partial clone must not fetch what it lacks.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
# Within a git hook, these would name another repository.
_OF_THE_CALLER = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def run_git(root: Path, *arguments: str, given: str = "") -> str | None:
    """None if git is missing or fails.

    Only for commands that open no file of the tree and write nothing. The one program that settings can then have git
    start is the file monitor, which is turned off.
    """
    environment = {name: value for name, value in os.environ.items() if name not in _OF_THE_CALLER}
    with suppress(OSError, ValueError, subprocess.SubprocessError):
        return subprocess.run(
            ["git", "-c", "core.fsmonitor=", "--git-dir=.git", "--work-tree=.", *arguments],
            cwd=root,
            env=environment | _OFFLINE,
            input=given.encode(errors="surrogateescape"),
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        ).stdout.decode(errors="surrogateescape")
    return None
