"""Asks git what became of each file and folder on the default branch."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from memport.adapters.git.repository import USUAL_MAIN_LINES, Repository, real_path
from memport.adapters.git.running import run_git
from memport.domain.model import times
from memport.domain.model.deleted_files import Fate

_MOST_COMMITS = 20_000

# A deletion's time and commit, or None for a file that lives on under some name.
_End = tuple[str, str] | None


def default_refs(repository: Repository) -> list[list[str]]:
    """For each branch that can be the default, the likeliest first: its refs, here and at the remote."""
    remote = f"refs/remotes/{next(iter(repository.remotes()), 'origin')}/"
    names = [repository.git("symbolic-ref", "-q", f"{remote}HEAD").removeprefix(remote), *USUAL_MAIN_LINES]
    if not repository.was_cloned():
        # The branch on which it began.
        with suppress(OSError):
            log = (repository.git_dir / "logs" / "HEAD").read_text("utf-8", errors="replace")
            left = re.search(r"\tcheckout: moving from (\S+)", log)
            names.append(left[1] if left else repository.git("symbolic-ref", "-q", "--short", "HEAD"))
    return [[f"refs/heads/{name}", remote + name] for name in dict.fromkeys(names) if name]


def tip_of(repository: Repository, branches: list[list[str]]) -> str:
    """Of the first branch that exists, here or at the remote, whichever is ahead. Empty if none does."""
    for refs in branches:
        if commits := repository.git("rev-list", "--no-walk", "--ignore-missing", *refs, "--"):
            ahead = repository.git("merge-base", "--independent", *commits.split()) or commits
            return repository.git("rev-list", "-1", *ahead.split(), "--")
    return ""


def fates(repository: Repository, tip: str) -> Iterator[Fate]:
    """None at all where git cannot tell."""
    listed = run_git(repository.root, "ls-tree", "-rtz", "--name-only", "--full-tree", tip)
    # Only exact renames can be found without the files' contents, which a partial clone lacks.
    log = _log(repository, tip, "-M") or _log(repository, tip, "-M100%")
    if listed is None or log is None:
        return
    living = set(listed.split("\0")) - {""}
    ends = {path: end for path, end in _ends(log).items() if path not in living}
    folders = {path: end for path, end in _folder_ends(ends).items() if path not in living}
    deleted = [path for path, end in ends.items() if end] + [f"{path}/" for path, end in folders.items() if end]
    for path in (*living, *_ignored(repository.root, deleted)):
        ends[path.rstrip("/")] = None
    for path, end in (folders | ends).items():
        yield Fate(unicodedata.normalize("NFC", path) + "/" * (path not in ends), *(end or ()))


def _log(repository: Repository, tip: str, renames: str) -> str | None:
    """A merge counts as one commit, so what never reached the default branch is not in it."""
    flags = f"--first-parent -m {renames} --diff-filter=ADR --name-status -z --no-show-signature --no-color --no-follow"
    return run_git(repository.root, "log", *flags.split(), "--format=%ct %H", f"-{_MOST_COMMITS}", tip, "--")


def _ends(log: str) -> dict[str, _End]:
    """A renamed file ends as its new name does."""
    ends: dict[str, _End] = {}
    # As of the commit at hand, going back. A name can have been used again.
    then: dict[str, _End] = {}
    for end, changes in _commits(log):
        found = {old: then.get(new) if new else end for old, new in _moves(changes).items()}
        then |= found
        for path, one in found.items():
            ends.setdefault(path, one)
    return ends


def _commits(log: str) -> list[tuple[_End, list[list[str]]]]:
    """The latest first. A change is its status and its paths."""
    commits: list[tuple[_End, list[list[str]]]] = []
    words = iter(log.split("\0"))
    for word in filter(None, map(str.strip, words)):
        if word[0] in "ADR":
            commits[-1][1].append([word[0], *(next(words) for _ in range(2 if word[0] == "R" else 1))])
        else:
            seconds, commit = word.split()
            commits.append(((times.from_nanoseconds(int(seconds) * 10**9)[:19], commit[:12]), []))
    return commits


def _moves(changes: list[list[str]]) -> dict[str, str | None]:
    """Where each went, if anywhere. Git misses a move with many edits, which the only two of one name give away."""
    namesakes: dict[str, list[list[str]]] = defaultdict(list)
    for change in (one for one in changes if one[0] != "R"):
        namesakes[change[1].rpartition("/")[2]].append(change)
    moves: dict[str, str | None] = {one[1]: one[2] if one[0] == "R" else None for one in changes if one[0] != "A"}
    for pair in map(sorted, namesakes.values()):
        if [one[0] for one in pair] == ["A", "D"]:
            moves[pair[1][1]] = pair[0][1]
    return moves


def _folder_ends(ends: dict[str, _End]) -> dict[str, _End]:
    """A folder ends with its last file, unless half of them or more were only moved."""
    held: dict[str, list[_End]] = defaultdict(list)
    for path, end in ends.items():
        while path := path.rpartition("/")[0]:
            held[path].append(end)
    return {path: max(filter(None, own)) if 2 * own.count(None) < len(own) else None for path, own in held.items()}


def _ignored(root: Path, paths: Iterable[str]) -> list[str]:
    """With those behind a link, which git refuses to judge."""
    by_folder: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        by_folder[path.rpartition("/")[0]].append(path)
    linked = [
        one for folder in list(by_folder) if real_path(root / folder) != root / folder for one in by_folder.pop(folder)
    ]
    given = "".join(f"./{path}\0" for own in by_folder.values() for path in own)
    ignored = run_git(root, "check-ignore", "--no-index", "--stdin", "-z", given=given) or ""
    return [*linked, *(one.removeprefix("./") for one in ignored.split("\0") if one)]
