"""The names that cloud drives give to a conflict's second file, and to a file that they have not downloaded."""

import platform
import re
from collections.abc import Iterator
from enum import IntEnum


class Evidence(IntEnum):
    """How surely a drive added that to the name, and no person."""

    # Enough only after a name that sync made, which people seldom add to.
    WEAK = 1
    # Enough beside the original.
    FAIR = 2
    # The name speaks of a conflict.
    STRONG = 3


_CONFLICT = (
    "confli[ct]|konfli[kx]t|конфл[иі]кт|clash|mod?stridende|motstrid|ristiriit|çakış|bercanggah|"
    "冲突|衝突|競合|問題のある|충돌|ขัดแย้ง"
)
_OPEN, _INSIDE, _CLOSE = r" ?[(\[\uff08]", r"(?:[^()\[\]]|\(\d+\))*", r"[)\]\uff09]"
_COMPUTER = r"desktop|laptop|macbook|thinkpad|surface|workstation|safebackup|\b(?:pc|i?mac|mbp)\b"
_SUFFIXES = [
    (evidence, re.compile(pattern, re.IGNORECASE))
    for evidence, pattern in (
        # Dropbox, Nextcloud, ownCloud, Obsidian Sync, Google Drive, pCloud, Seafile and Proton Drive.
        (Evidence.STRONG, rf"{_OPEN}(?={_INSIDE}(?:{_CONFLICT})){_INSIDE}{_CLOSE}"),
        # Syncthing, Resilio, older ownCloud, and Synology.
        (
            Evidence.STRONG,
            r"\.sync-conflict-[\w-]+|\.conflict\d*|_conflict-[\d-]+|_[^_]+_\w{3}-[\d-]+_\w*conflict(?:_\d+)?",
        ),
        # Google Drive and Box, and iCloud, which counts from 2. Obsidian calls a person's copy `x 1`.
        (Evidence.FAIR, r" ?\(\d{1,3}\)| (?:[2-9]|[1-9]\d)| \([^()\s]+@[^()\s]+\)"),
        # OneDrive adds the computer's name.
        (
            Evidence.FAIR,
            rf"-(?=.*(?:{_COMPUTER})|(?-i:[A-Z][A-Z\d-]{{3,}}$))(?!(?:copy|draft|final|backup|todo)\b)\w.*",
        ),
        (Evidence.WEAK, r"-(?!(?:copy|draft|final|backup|todo|old|new|v\d+)\b)(?=.*(?-i:[A-Z\d]))\w.*"),
        # Dropbox, in a language that is not listed.
        (Evidence.WEAK, rf"{_OPEN}{_INSIDE}\d{{4}}-\d\d-\d\d{_INSIDE}{_CLOSE}"),
    )
]
_SUFFIX_START = re.compile(r"(?<=[^ ])[-_. (\[\uff08]")
# rclone renames both files, and its suffix follows the extension.
_RCLONE = re.compile(r"(?<=\.md)\.(?:conflict\d+|\.path[12])$", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    # iCloud, and downloads of Nextcloud and Syncthing.
    r"\.(.+)\.(?:icloud|~[0-9a-f]+)|(?:\.syncthing\.|~syncthing~)(.+)\.tmp"
    # Nextcloud, ownCloud, odrive and Resilio, and downloads of those, rclone, Insync and others.
    r"|(.+?)(?:\.[0-9a-z]{8}(?=\.partial))?"
    r"\.(?:nextcloud|owncloud|cloudf?|rslsf?|!sync|partial|part|insyncdl|download|crdownload|tmp)",
    re.IGNORECASE,
)


def is_markdown(name: str) -> bool:
    return name.lower().endswith(".md") or _RCLONE.search(name) is not None


def stands_for(name: str) -> str | None:
    """The name of the file, if this is its placeholder or a part of its download."""
    found = _PLACEHOLDER.fullmatch(name)
    return found[found.lastindex or 0] if found else None


def originals(path: str) -> Iterator[tuple[str, Evidence]]:
    """Each path of which a drive could have made this copy. A copy of a copy has several suffixes."""
    folder, slash, name = path.rpartition("/")
    if found := _RCLONE.search(name):
        yield path.removesuffix(found[0]), Evidence.STRONG
    dot = name.rfind(".")
    for stem, extension in {(name, ""), (name[:dot], name[dot:])} if dot > 0 else {(name, "")}:
        if extension or not is_markdown(name):
            yield from ((folder + slash + one + extension, evidence) for one, evidence in _stems(stem).items())


def _stems(stem: str) -> dict[str, Evidence]:
    """The longest first."""
    found: dict[str, Evidence] = {}
    for start in reversed([one.start() for one in _SUFFIX_START.finditer(stem)]):
        for longer, so_far in [(stem, Evidence.STRONG), *found.items()]:
            if own := _evidence(longer[start:]):
                evidence = own if own == Evidence.STRONG else min(own, so_far)
                found[stem[:start]] = max(evidence, found.get(stem[:start], evidence))
    return found


def _evidence(suffix: str) -> Evidence | None:
    if suffix.casefold() == f"-{platform.node().partition('.')[0]}".casefold():
        return Evidence.FAIR
    return next((evidence for evidence, pattern in _SUFFIXES if pattern.fullmatch(suffix)), None)
