"""Finds the `@file` references of an instruction file. A hook loads this, so it imports little."""

import re

from memport.adapters.formats.comments import only_prose

# Claude Code loads the file that names them, and then this many levels.
DEPTH = 4
# An e-mail address has a word before its @. A space in a name has a backslash before it.
REFERENCE = re.compile(r"(?<![^\s(\[*_>])@((?:\\ |[^\s\\]){1,1000})")


def references_in(text: str) -> list[str]:
    """What follows each @ outside code and comments, as it is written."""
    return REFERENCE.findall(only_prose(text)) if "@" in text else []


def loaded_by_claude_code(text: str) -> list[str]:
    """The names that it follows. It misses one that opens a bracket, or stands in a block of HTML."""
    prose = only_prose(text).replace("(@", "(") if "@" in text else ""
    blocks = (one for one in re.split(r"\n\s*\n", prose) if not one.lstrip().startswith("<"))
    return [file_name(one) for block in blocks for one in REFERENCE.findall(block)]


def loaded_by_gemini(text: str) -> list[str]:
    """It takes all up to the next space for the name."""
    return [word[1:] for word in only_prose(text).split() if word.startswith("@")] if "@" in text else []


def file_name(reference: str) -> str:
    """Less the heading that it points at, and the punctuation of its sentence."""
    return reference.partition("#")[0].partition("](")[0].replace("\\ ", " ").rstrip(".,;:!?)]*_\"'。，")
