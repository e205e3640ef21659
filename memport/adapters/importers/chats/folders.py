"""Where the clients keep their transcripts, and how such a folder differs from a repository or from notes."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from memport.adapters.importers.chats.export_files import is_export_name
from memport.adapters.importers.chats.signatures import client_of, is_export_file

_HOMES = (".claude", ".codex", ".gemini")
# From each level of each client's folders. Side chains lie deeper, and so are not found.
_NESTED = (
    "projects/*/*.jsonl",
    # Claude Code names a project's folder after its path, with dashes.
    "-*/*.jsonl",
    "[A-Za-z]--*/*.jsonl",
    "sessions/*/*/*/rollout-*.jsonl",
    "archived_sessions/rollout-*.jsonl",
    *(f"{'[0-9]*/' * depth}rollout-*.jsonl" for depth in (1, 2, 3)),
    *(f"{above}chats/session-*.json*" for above in ("tmp/*/", "*/", "")),
)
_DIRECT = ("*.jsonl", "session-*.json")
_INSTRUCTIONS = ("CLAUDE.md", "AGENTS.md", "GEMINI.md")
_OF_AN_EXPORT = ("user.json", "users.json", "chat.html")
# What Claude Code keeps beside a project's transcripts: its notes, and a folder for each conversation.
_BESIDE_TRANSCRIPTS = re.compile(r"\..*|.*\.jsonl?|memory|[0-9a-f-]{36}(?:\..*)?")
_FILES_TRIED = 20


def is_export_folder(folder: Path) -> bool:
    return any(is_export_name(file.name) and file.is_file() and is_export_file(file) for file in folder.iterdir())


def holds_only_chats(folder: Path) -> bool:
    """Whether chats are what the folder is for, and not something that it happens to hold."""
    if folder.resolve().name in _HOMES or folder.name in _HOMES:
        return _has_transcript(folder, _NESTED)
    names = [entry.name for entry in folder.iterdir()]
    if ".git" in names or ".obsidian" in names:
        return False
    has_notes = any(name.lower().endswith((".md", ".markdown")) and name not in _INSTRUCTIONS for name in names)
    if is_export_folder(folder):
        return not has_notes or any(name in names for name in _OF_AN_EXPORT)
    if all(map(_BESIDE_TRANSCRIPTS.fullmatch, names)) and _has_transcript(folder, _DIRECT):
        return True
    return not has_notes and _has_transcript(folder, _NESTED)


def transcripts_in(folder: Path) -> list[Path]:
    """The files that lie where a client puts transcripts. If there are none, every .jsonl below the folder."""
    # Beside the nested ones lies the history of prompts, which is no transcript.
    found = (
        set(_matching(folder, _NESTED)) or set(_matching(folder, _DIRECT)) or set(_matching(folder, ("**/*.jsonl",)))
    )
    return sorted(found)


def _matching(folder: Path, patterns: tuple[str, ...]) -> Iterator[Path]:
    return (file for pattern in patterns for file in folder.glob(pattern) if file.is_file())


def _has_transcript(folder: Path, patterns: tuple[str, ...]) -> bool:
    return any(map(client_of, islice(_matching(folder, patterns), _FILES_TRIED)))
