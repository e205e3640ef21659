"""Reads an ADR's number from a file's name, a title or a reference."""

import re
from pathlib import PurePosixPath

from attrs import frozen

from memport.adapters.formats.folding import words_of

# As in ADR-7, ADR #7 and ODH-ADR-Operator-0007.
LABEL = r"(?:(?!by-|super|replac)[a-z]{1,12}[-_]){0,2}adrs?[-_ #:]{0,3}(?:[a-z]{1,12}-)?\d{1,6}(?!\d|-\d\d-\d\d)"
_FLAGS = re.IGNORECASE | re.ASCII
_IN_FILE_NAME = re.compile(rf"{LABEL}|[-_ ]?\d{{1,6}}(?!\d|-\d\d-\d\d)|(?:[a-z]{{1,8}}[-_]){{1,2}}0\d{{2,5}}\b", _FLAGS)
_IN_TITLE = re.compile(
    rf"\[?(?:({LABEL})\]?[.:\s–—-]*+|(\d{{1,6}})\]?(?:[.:]|\s[–—-]|(?<=00\d)|(?<=00\d\d))\s++)(?=\S)", _FLAGS
)


@frozen
class Label:
    number: int
    # The other words of a label such as ODH-ADR-Operator-0007. Each series is numbered by itself.
    series: str = ""
    says_adr: bool = False
    has_leading_zeros: bool = False


def read_label(text: str) -> Label:
    """Reads a text that ends with its number."""
    digits, words = re.findall(r"\d+", text)[-1], words_of(text)
    series = [word for word in words if word not in ("adr", "adrs")]
    return Label(int(digits), " ".join(series), series != words, len(digits) > 2 and digits[0] == "0")


def stem_of(path: str) -> str:
    """The file's name without its suffix. A file that stands for its folder has the folder's name."""
    file = PurePosixPath(path)
    return file.parent.name if file.stem.lower() in ("readme", "index") and file.parent.name else file.stem


def label_of_file(stem: str) -> Label | None:
    found = _IN_FILE_NAME.match(stem)
    return read_label(found[0]) if found else None


def split_title(heading: str) -> tuple[Label | None, str]:
    if heading.startswith("**") and heading.endswith("**") and heading.count("**") == 2:
        heading = heading[2:-2].strip() or heading
    found = _IN_TITLE.match(heading)
    return (read_label(found[1] or found[2]), heading[found.end() :]) if found else (None, heading)
