"""Turns the globs of a rule file or a skill into triggers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from memport.adapters.formats.front_matter import NO_VALUES
from memport.adapters.importers.markdown_file import MarkdownFile
from memport.domain.model import limits, triggers
from memport.domain.model.errors import quoted

# Cursor's and Windsurf's, Copilot's, Claude Code's and Cline's, and Kiro's.
FIELDS = ("globs", "applyTo", "paths", "fileMatchPattern")
_EVERY_FILE = {"*", "**", "**/*", "**/**", "*.*", "**/*.*"}
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MOST_CHARS = limits.TRIGGERS * limits.PHRASE_CHARS


def listed(value: object) -> list[str]:
    """Of a list, or of a text with commas. YAML refuses a list whose items start with a bare `*`, so it is a text."""
    if isinstance(value, list):
        return [glob for one in value for glob in listed(one)]
    text = re.sub(
        r"(?m)(^|\s)#(\s.*)?$|^[ \t]*-[ \t]", "", value[:_MOST_CHARS] if isinstance(value, str) else ""
    ).strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    globs, depth = [""], 0
    for sign in text:
        depth = max(0, depth + (sign == "{") - (sign == "}"))
        if sign in ",\n" and not depth:
            globs.append("")
        else:
            globs[-1] += sign
    return [glob for one in globs if (glob := one.strip().strip("\"'`“”‘’").strip()).lower() not in NO_VALUES]


def triggers_of(file: MarkdownFile, folder: str, *, or_whole_folder: bool) -> tuple[str, ...]:
    """`folder` is where the globs start, within the project. None for what applies to every file."""
    front_matter = file.document.front_matter
    fields = front_matter.fields
    field = next((name for name in FIELDS if listed(fields.get(name))), "")
    # Cursor, Windsurf and Kiro ignore the globs of a rule that is of another type.
    is_always = fields.get("trigger") == "always_on" or fields.get("inclusion") == "always"
    is_by_glob = str(fields.get("alwaysApply")).lower() != "true" and not is_always
    globs = [_plain(one) for one in listed(fields.get(field)) if is_by_glob]
    base = re.sub(r"([][*?\\]|^[!#])", r"\\\1", folder)
    if not globs or (_EVERY_FILE.intersection(globs) and not any(one.startswith("!") for one in globs)):
        return (f"{triggers.PATH}:{base}/**",) if folder and (globs or or_whole_folder) else ()
    line = front_matter.lines.get(field, 1)
    if (patterns := _expanded(globs)) is None:
        # Matching too much loses no rule.
        patterns = _expanded([_BRACES.sub("*", one) for one in globs if not one.startswith("!")])
        outcome = "each {a,b} was read as *" if patterns else "they were left out"
        file.note(line, f"its {field} make more than {limits.TRIGGERS} patterns, so {outcome}")
    found = []
    for pattern in patterns or ():
        if trigger := _trigger(pattern, base, folder):
            found.append(trigger)
        else:
            file.note(line, f"{quoted(pattern)} is no pattern for a file of the project, so it was left out")
    return tuple(dict.fromkeys(found))


def _plain(glob: str) -> str:
    """Without Windows' separators, `@(a|b)`, or `**.ts` for `**/*.ts`."""
    glob = re.sub(r"\\(?![][(){} ])", "/", glob)
    glob = re.sub(r"[@+]\(([^()]*\|[^()]*)\)", lambda found: f"{{{found[1].replace('|', ',')}}}", glob)
    return re.sub(r"(^!?|/)\*\*(?=[^/*])", r"\1**/*", re.sub(r"\{([^{},]*)\}", r"\1", glob))


def _expanded(globs: list[str]) -> list[str] | None:
    """Gitignore has no braces. None if they make too many."""
    patterns = (pattern for glob in globs for pattern in _alternatives(glob))
    with suppress(RecursionError):
        if len(found := list(islice(patterns, limits.TRIGGERS + 1))) <= limits.TRIGGERS:
            return found
    return None


def _alternatives(glob: str) -> Iterator[str]:
    if not (braces := _BRACES.search(glob)):
        yield glob
        return
    for choice in braces[1].split(","):
        yield from _alternatives(glob[: braces.start()] + choice.strip() + glob[braces.end() :])


def _trigger(glob: str, base: str, folder: str) -> str | None:
    negation, pattern = "!" * glob.startswith("!"), re.sub(r"^\./+", "/", glob.removeprefix("!"))
    if folder:
        # People write the globs of a nested file from the project's root too.
        within = re.sub(rf"^/?{re.escape(folder)}/", "/", pattern)
        pattern = f"{base}/{within.lstrip('/')}" if "/" in within.rstrip("/") else f"{base}/**/{within}"
    trigger = f"{triggers.PATH}:{negation}{pattern}"
    with suppress(ValueError):
        if len(trigger) <= limits.PHRASE_CHARS and trigger.isprintable() and ".." not in pattern.split("/"):
            return triggers.spelled(trigger)
    return None
