"""Tells a Markdown text's comments and code from its prose. A hook loads this, so it imports little.

Each can hold the other's marks, so the text is read once from left to right.
"""

import re
from collections.abc import Iterator
from typing import Literal

# Outside Obsidian, `50%%` and `%%NAME%%` are text.
PercentSigns = Literal["never", "around words", "always"]

_OPENING = re.compile(
    r"^(?:[ \t>]|[-*+] |\d{1,9}[.)] )*+(`{3,}+(?![^\n`]*`)|~{3,})|(?<=\n\n)(?: {4}|\t)|\\[`<%]|`+|<!--|%%", re.MULTILINE
)
_ITEM = re.compile(r" {0,3}(?:[-*+]|\d{1,9}[.)])\s")
_UNINDENTED = re.compile(r"\n(?= {0,3}\S)|\Z")
_LONGEST_CODE_SPAN = 2_000


def only_prose(text: str) -> str:
    """With a backtick in place of each piece of code, and without HTML's comments."""
    kept, at = [], 0
    for start, end, is_code in _pieces(text, "never"):
        kept += [text[at:start], "`" if is_code else " "]
        at = end
    return "".join([*kept, text[at:]])


def without_comments(text: str, percent_signs: PercentSigns = "never") -> str:
    """Less `<!-- -->` outside code. `percent_signs` says when Obsidian's `%% %%` is a comment too."""
    if "<!--" not in text and (percent_signs == "never" or "%%" not in text):
        return text
    kept, at = [], 0
    for start, end, _ in (one for one in _pieces(text, percent_signs) if not one[2]):
        before, following = text[at:start], text[end : end + 1]
        line_start = at + len(before.rstrip(" \t"))
        starts_its_line = text[line_start - 1 : line_start] in ("", "\n")
        if starts_its_line and following == "\n":
            # It takes its line along, and a blank one if it stood between two.
            end += 2 if text.startswith("\n\n", end) and text.endswith("\n\n", 0, line_start) else 1
        end += starts_its_line and following == " "
        is_followed_by_space = following in ("", "\n") or (following in " .,;" and not starts_its_line)
        kept.append(text[at:line_start] if is_followed_by_space else before)
        at = end
    return "".join([*kept, text[at:]])


def _pieces(text: str, percent_signs: PercentSigns) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each comment or piece of code, and whether it is code."""
    at, end_of_indent, last_closers = 0, 0, {mark: text.rfind(mark) for mark in ("-->", "%%")}
    while opening := _OPENING.search(text, at):
        start, at, mark = opening.start(), opening.end(), opening[0]
        if fence := opening[1]:
            closing = re.compile(rf"\n[ \t>]*+{fence[:20]}{fence[0]}*+[ \t\r]*$", re.MULTILINE).search(text, at)
            yield start, (at := closing.end() if closing else len(text)), True
        elif mark.isspace() and start >= end_of_indent:
            end_of_indent = next(_UNINDENTED.finditer(text, at)).start()
            if not _continues_a_list(text, start):
                yield start, (at := end_of_indent), True
        elif mark[0] == "`" and len(mark) < 10:
            paragraph_end = text.find("\n\n", at, most := at + _LONGEST_CODE_SPAN)
            if closing := re.compile(rf"(?<!`){mark}(?!`)").search(
                text, at, most if paragraph_end < 0 else paragraph_end
            ):
                yield start, (at := closing.end()), True
        elif mark == "<!--" or (mark == "%%" and percent_signs != "never"):
            closer, is_sure = ("-->", True) if mark == "<!--" else (mark, percent_signs == "always")
            if last_closers[closer] >= at:
                end = text.index(closer, at) + len(closer)
                if is_sure or _is_around_words(text, start, end):
                    yield start, (at := end), False
            elif is_sure and text[start - 1 : start] in ("", "\n"):
                # One that opens a line and is never closed hides all the rest.
                yield start, (at := len(text)), False


def _is_around_words(text: str, start: int, end: int) -> bool:
    stands_apart = not re.search("[A-Za-z0-9]", text[start - 1 : start] + text[end : end + 1])
    return stands_apart and not re.fullmatch(r"[A-Z\d_.-]*", text[start + 2 : end - 2])


def _continues_a_list(text: str, at: int) -> bool:
    """Whether the last line before it with less of an indent starts an item, or may go on with one."""
    while at > 0:
        at = text.rfind("\n", 0, at - 1) + 1
        if re.match(r" {0,3}\S", text[at : at + 4]):
            return text[at] == " " or bool(_ITEM.match(text, at))
    return False
