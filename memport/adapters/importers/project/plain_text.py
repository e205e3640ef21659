"""Tells a note in a .txt file from the many that programs read and write."""

import re
from contextlib import suppress
from pathlib import Path

from memport.adapters.system.text import as_text

SUFFIX = ".txt"
_OF_PROGRAMS = re.compile(
    r"(?:^|/)(?:(?:requirements|constraints)(?:[-_./][^/]*)?|[^/]*[-_.](?:requirements|constraints|licen[cs]e)"
    r"|cmake\w+|conanfile|robots|humans|security|(?:app-)?ads|llms(?:-\w+)?|runtime|apt|version|notices?|copying|ofl"
    r"|sources|top_level|entry_points|dependency_links|requires|vocab|merges)\.txt\Z",
    re.IGNORECASE,
)
_DATA_FOLDER = re.compile(
    r"(?:^|/)_*(?:tests?|testing|evals?|snapshots|golden|samples|templates?|data|res|resources|assets)_*/",
    re.IGNORECASE,
)
_SAMPLE_CHARS = 2_000
_LONGEST_LIST_OF_WORDS = 20


def is_a_programs(path: Path) -> bool:
    """By its name alone."""
    return bool(_OF_PROGRAMS.search(path.as_posix()))


def is_json(path: Path) -> bool:
    """A bundle or a transcript can be saved under any name."""
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*"', _opening(path)))


def is_data(path: Path, name: str) -> bool:
    """For a file among source code. `name` is its path within the project."""
    if path.suffix.lower() != SUFFIX:
        return False
    if _DATA_FOLDER.search(name) or is_json(path):
        return True
    text = _opening(path)
    # Underlines and bullets are neither words nor data.
    signs, lines = re.sub(r"[\s=*#_-]", "", text), [line for line in text.splitlines() if line.strip()]
    is_word_list = len(lines) > _LONGEST_LIST_OF_WORDS and text.isascii() and len(text.split()) < 2 * len(lines)
    return is_word_list or 2 * len(re.findall(r"[\x00-\x40\[-`{-~]", signs)) > len(signs)


def _opening(path: Path) -> str:
    with suppress(OSError), path.open("rb") as file:
        return as_text(file).read(_SAMPLE_CHARS)
    return ""
