"""Tells a Markdown text's comments and code from its prose. A hook loads this, so it imports little.

Each can hold the other's marks, so the text is read once from left to right.
"""

import re
from collections.abc import Iterator

_OPENING = re.compile(r"^(?:[ \t>]|[-*+] |\d{1,9}[.)] )*+(`{3,}+(?![^\n`]*`)|~{3,})|\\[`<%]|`+|<!--|%%", re.MULTILINE)
_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d{1,9}[.)])\s")
_LONGEST_CODE_SPAN = 2_000


def only_prose(text: str) -> str:
    """With a backtick in place of each piece of code, and without HTML's comments."""
    kept, at = [], 0
    for start, end, is_code in _pieces(text, None):
        kept += [text[at:start], "`" if is_code else " "]
        at = end
    return "".join([*kept, text[at:]])


def without_comments(text: str, *, is_obsidians: bool | None = None) -> str:
    """Less `<!-- -->` outside code, and less Obsidian's `%% %%` unless `is_obsidians` is None.

    Where it is False, only a pair of marks around words counts, since `50%%` and `%%NAME%%` are no comments.
    """
    if "<!--" not in text and (is_obsidians is None or "%%" not in text):
        return text
    kept, at = [], 0
    for start, end, _ in (one for one in _pieces(text, is_obsidians) if not one[2]):
        before = text[at:start]
        trimmed = before.rstrip(" \t")
        if text[end : end + 1] in " \n":
            is_alone = text[end : end + 1] == "\n" and (
                trimmed.endswith("\n") or (text[at - 1 : at] in "\n" and not trimmed)
            )
            # A comment on lines of its own takes them along, and one blank line if it stood between two.
            end += is_alone + (is_alone and text.startswith("\n\n", end) and trimmed.endswith("\n\n"))
            before = trimmed
        kept.append(before)
        at = end
    return "".join([*kept, text[at:]])


def _pieces(text: str, is_obsidians: bool | None) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each comment or piece of code, and whether it is code."""
    at, last_closings = 0, {mark: text.rfind(mark) for mark in ("-->", "%%")}
    while opening := _OPENING.search(text, at):
        start, at, mark = opening.start(), opening.end(), opening[0]
        if fence := opening[1]:
            closing = re.compile(rf"\n[ \t>]*+{fence[:20]}{fence[0]}*+[ \t\r]*$", re.MULTILINE).search(text, at)
            yield start, (at := closing.end() if closing else len(text)), True
        elif mark[0] == "`":
            span = text[at : at + _LONGEST_CODE_SPAN].partition("\n\n")[0]
            if len(mark) < 10 and (closing := re.search(rf"(?<!`){mark}(?!`)", span)):
                yield start, (at := at + closing.end()), True
        elif (mark == "<!--" or (mark == "%%" and is_obsidians is not None)) and not _is_indented_code(text, start):
            closer = "-->" if mark == "<!--" else mark
            is_sure = mark == "<!--" or is_obsidians
            if last_closings[closer] >= at:
                end = text.index(closer, at) + len(closer)
                if is_sure or _is_around_words(text, start, end):
                    yield start, (at := end), False
            elif is_sure and text[start - 1 : start] in "\n":
                # One that opens a line and is never closed hides all the rest.
                yield start, (at := len(text)), False


def _is_around_words(text: str, start: int, end: int) -> bool:
    stands_apart = not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum())
    return stands_apart and not re.fullmatch(r"[A-Z\d_.-]*", text[start + 2 : end - 2])


def _is_indented_code(text: str, at: int) -> bool:
    """Whether its line is in an indented block that follows a blank line, and continues no list."""
    *above, own = text[max(0, at - _LONGEST_CODE_SPAN) : at].split("\n")
    if not own.startswith(("    ", "\t")):
        return False
    after = own
    for line in reversed(above):
        if line.strip() and not line.startswith((" ", "\t")):
            return not (after.strip() or _ITEM.match(line))
        after = line
    return not any(map(_ITEM.match, [*above, own]))
