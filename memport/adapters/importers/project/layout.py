"""Where copilots and editors keep their files."""

import os
import re
from pathlib import Path, PurePosixPath

from memport.adapters.formats.obsidian import is_vault
from memport.adapters.git.repository import is_repository
from memport.adapters.importers.markdown_file import MARKDOWN_SUFFIXES
from memport.adapters.importers.project import plain_text

NOTE_SUFFIXES = (*MARKDOWN_SUFFIXES, ".mdx", plain_text.SUFFIX)
# The hidden folders that keep rules in a folder `rules`.
_WITH_RULES = (
    *("agent", "agents", "aiassistant", "amazonq", "augment", "claude", "cline", "continue", "cursor", "devin", "grok"),
    *("junie", "kilo", "kilocode", "qwen", "roo", "trae", "windsurf"),
)
# All that can hold instruction files or skills.
TOOL_FOLDERS = {f".{name}" for name in (*_WITH_RULES, "clinerules", "codex", "gemini", "github", "kiro", "opencode")}
# What is in these was written by others or by programs.
FOREIGN_FOLDERS = {
    "node_modules",
    "bower_components",
    "vendor",
    "third_party",
    "site-packages",
    "venv",
    "__pycache__",
    "testdata",
    "fixtures",
}

_INSTRUCTION_FILE = re.compile(
    rf"""/(?:
        \.(?:cursor|windsurf|cline|roo|kilocode)?rules | \.(?:cline|roo)rules-[\w-]+
        | \.augment-guidelines | \.goosehints | \.windsurf/rules
        | copilot-instructions\.md
        | [^/]+\.(?:instructions\.md|mdc)
        | \.junie/guidelines(?:/.+)?\.md
        | (?:\.devin|windsurf/memories)/global_rules\.md
        | (?:
            \.(?:{"|".join(_WITH_RULES)})/rules | \.(?:roo|kilocode)/rules-[\w-]+ | Documents/Cline/Rules
            | \.clinerules(?!/(?:workflows|hooks|skills)/) | \.kiro/steering | \.github/instructions
        )/.+\.(?:md|markdown|txt)
    )\Z""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMED_FOR_A_CLIENT = re.compile(r"(claude|agents?|gemini|qwen|warp)(?:\.local|\.override)?\.md", re.IGNORECASE)
_FOLDERS_OF_PAGES = {"doc", "docs", "documentation", "content", "pages", "posts", "blog", "wiki", "notes", "commands"}
# A repository's files that say little about it, and are often its longest.
_BOILERPLATE = re.compile(r"(licen[cs]e|changelog|code[-_]of[-_]conduct|third[-_]party[-_][\w-]+)\.\w+", re.IGNORECASE)


def is_instruction_file(path: Path) -> bool:
    """Takes an absolute path."""
    if path.name.startswith("._"):
        return False
    if (named := _NAMED_FOR_A_CLIENT.fullmatch(path.name)) and (named[1].isupper() or not _is_among_pages(path)):
        return True
    return bool(_INSTRUCTION_FILE.search(path.as_posix())) or is_copilots_note(path)


def _is_among_pages(path: Path) -> bool:
    """There an agents.md is a page about agents, and a Claude.md a note about Claude."""
    folder = path.parent
    if folder.name in TOOL_FOLDERS or (is_repository(folder) and not is_vault(folder)):
        return False
    root = project_root(folder)
    within = {part.lower() for part in (*folder.relative_to(root).parts, folder.name)}
    if is_vault(root) or within & (_FOLDERS_OF_PAGES | TOOL_FOLDERS):
        return True
    beside = (one for one in folder.glob("*.md*") if not (one.stem.isupper() or is_front_page(one)))
    return not all(_NAMED_FOR_A_CLIENT.fullmatch(one.name) for one in beside)


def may_be_a_note(path: Path) -> bool:
    return path.suffix.lower() in NOTE_SUFFIXES and not (path.name.startswith(".") or plain_text.is_a_programs(path))


def is_text(path: Path, *, is_there: bool) -> bool:
    """Whether a reference to it is one to prose, and not to source code, a package or a person."""
    is_bare = is_there and path.name.isalpha() and path.name.isupper()
    return may_be_a_note(path) or is_bare or bool(_INSTRUCTION_FILE.search(f"/{path.name}"))


def is_front_page(path: Path) -> bool:
    return path.stem.lower() == "readme"


def is_boilerplate(path: Path) -> bool:
    return bool(_BOILERPLATE.fullmatch(path.name)) or path.name == "LICENSE"


def is_in_view(name: str) -> bool:
    """Whether an import of the whole project looks in the folders on the way to it."""
    folders = set(name.split("/")[:-1]) - TOOL_FOLDERS
    return not any(one.startswith(".") or one in FOREIGN_FOLDERS for one in folders)


def is_copilots_note(path: Path) -> bool:
    """Whether it is among the notes that Claude Code keeps for itself."""
    return (
        path.suffix.lower() == ".md"
        and (folder := path.parent).name == "memory"
        and (folder.parent.parent.name == "projects" or os.path.isfile(folder / "MEMORY.md"))  # noqa: PTH113
    )


def project_root(folder: Path) -> Path:
    """The repository or vault that the folder is part of, so that a part and the whole name their files alike."""
    line = [folder, *folder.parents]
    marked = (one for one in line if is_repository(one) or is_vault(one))
    above_tools = (one.parent for one in line if one.name in TOOL_FOLDERS)
    return next(marked, None) or next(above_tools, folder)


def governed_folder(name: str) -> str:
    """The folder that an instruction file applies to, within its project. Empty for all of it."""
    parts = PurePosixPath(name).parent.parts
    return "/".join(parts[: next((at for at, part in enumerate(parts) if part in TOOL_FOLDERS), len(parts))])


def start_of_globs(name: str) -> str:
    """The same, but a file of globs that lies outside the copilots' folders is only kept where it is."""
    is_kept = name.lower().endswith((".mdc", "instructions.md")) and TOOL_FOLDERS.isdisjoint(name.split("/"))
    return "" if is_kept else governed_folder(name)


def is_synced(folder: Path) -> bool:
    """Its files are records already. Read as notes, they would double with each import and sync."""
    return os.path.isfile(folder / ".memport" / "format")  # noqa: PTH113
