"""Tells chats from a repository or notes, and which program wrote them."""

import json
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from memport.adapters.git.repository import is_repository
from memport.adapters.importers.chats.export_files import is_zip
from memport.adapters.importers.chats.export_json import ExportFile
from memport.adapters.importers.chats.export_names import (
    contents_of,
    holds_contents,
    is_manifest,
    part_of,
    worth_opening,
)
from memport.adapters.importers.chats.transcript_files import open_transcript
from memport.adapters.system.text import as_text
from memport.domain.model.errors import InvalidInput

_HOMES = (".claude", ".codex", ".gemini")
# From each level of each client's folders. Side chains lie deeper, and so are not found.
_NESTED = (
    "projects/*/*.jsonl",
    # Claude Code names a project's folder after its path, with dashes.
    "-*/*.jsonl",
    "[A-Za-z]--*/*.jsonl",
    "sessions/*/*/*/rollout-*.jsonl*",
    "archived_sessions/rollout-*.jsonl*",
    *(f"{'[0-9]*/' * depth}rollout-*.jsonl*" for depth in (1, 2, 3)),
    *(f"{above}chats/session-*.json*" for above in ("tmp/*/", "*/", "")),
)
# Codex compresses its older transcripts.
_TRANSCRIPT = re.compile(r".*\.jsonl(?:\.zst)?|session-.*\.json", re.IGNORECASE)
_INSTRUCTIONS = ("CLAUDE.md", "AGENTS.md", "GEMINI.md")
# A README describes the folder, and so says nothing of what it is for.
_README = re.compile(r"readme\b", re.IGNORECASE)
_MARKDOWN = (".md", ".markdown")
_OF_AN_EXPORT = ("user.json", "users.json", "chat.html")
# What Claude Code keeps beside a project's transcripts: its notes, and what belongs to one conversation.
_OF_CLAUDE_CODE = ("memory", "subagents", "tool-results")
_FILES_COUNTED = 5_000
_FEW_STRAYS = 20
_FILES_TRIED = 20
_HEAD_CHARS = 2**18
# A transcript's first message may hold a pasted image.
_TRANSCRIPT_HEAD_CHARS = 2**24
_HEAD_LINES = 50
_LIST = re.compile(r"\s*\[\s*\{")
# One account's memories, or one conversation. A bundle starts otherwise, and may hold any key further on.
_ENTRY = re.compile(
    r'\s*\{\s*"(?:conversations_memory|project_memories|memory_files|account_uuid|uuid|id|conversation_id|title)"'
)
_EXPORT_KEY = re.compile(
    r'"(?:chat_messages"\s*:\s*\[|(?:conversations_memory|project_memories|memory_files)"\s*:'
    r'|mapping"\s*:\s*\{\s*"[^"]{1,100}"\s*:\s*\{\s*"(?:id|message|parent|children)")'
)
_GEMINI_OBJECT = re.compile(r'\s*\{\s*"sessionId"\s*:\s*"[^"]*"\s*,\s*"projectHash"')


def is_chats(path: Path) -> bool:
    """Looks only at names, and at the start of a few files."""
    try:
        if path.is_dir():
            return _holds_only_chats(path)
        if not path.is_file() or path.suffix.lower() in _MARKDOWN:
            return False
        if is_zip(path):
            return _is_zipped_export(path)
        return is_export_file(path) or client_of(path) is not None
    except InvalidInput:
        # It is compressed and damaged. No other importer unpacks a file, and this one names the damage.
        return True
    except (OSError, ValueError, zipfile.BadZipFile):
        return False


def _is_zipped_export(path: Path) -> bool:
    """No other importer reads a zip, and this one says what it holds or that it is damaged."""
    if path.suffix.lower() == ".zip":
        return True
    with zipfile.ZipFile(path) as archive:
        return bool(worth_opening(archive.namelist(), any_zip=False))


def is_export_folder(folder: Path, above: str = "") -> bool:
    for entry in folder.iterdir():
        name = above + entry.name
        if entry.is_dir():
            is_export = holds_contents(name) and name.count("/") < 2 and is_export_folder(entry, f"{name}/")
        elif not entry.is_file():
            continue
        elif entry.suffix.lower() == ".zip":
            is_export = holds_contents(name) and entry.stem.lower() != "projects"
        else:
            is_export = bool(contents_of(name) or "manifest" in name) and is_export_file(entry)
        if is_export:
            return True
    return False


def _holds_only_chats(folder: Path) -> bool:
    """Whether chats are what the folder is for, and not something that it happens to hold."""
    if folder.resolve().name in _HOMES or folder.name in _HOMES:
        return _has_transcript(folder)
    names = [entry.name for entry in folder.iterdir()]
    if is_repository(folder) or ".obsidian" in names:
        return False
    has_notes = any(
        name.lower().endswith(_MARKDOWN) and not _README.match(name) and name not in _INSTRUCTIONS for name in names
    )
    if is_export_folder(folder):
        return not has_notes or any(name in _OF_AN_EXPORT or part_of(name) for name in names)
    return (not has_notes and _has_transcript(folder)) or _is_mostly_transcripts(folder)


def _is_mostly_transcripts(folder: Path) -> bool:
    """Transcripts that lie in the folder itself may have a few more strays beside them than deeper ones."""
    files = [one for one in islice(_files_below(folder, hidden=False), _FILES_COUNTED) if not _README.match(one.name)]
    named = [file for file in files if _TRANSCRIPT.fullmatch(file.name)]
    found = list(filter(_is_transcript, named[:_FILES_TRIED]))
    count = len(found) + len(named[_FILES_TRIED:]) if found else 0
    notes = sum(file.suffix.lower() in _MARKDOWN for file in files)
    allowed = _FEW_STRAYS if any(file.parent == folder for file in found) else 0
    return notes < count and len(files) - count <= max(allowed, count)


def transcripts_in(folder: Path) -> list[Path]:
    """The files that lie where a client puts transcripts. If there are none, all that are named like one."""
    found = set(clients_transcripts(folder))
    others = folder.iterdir() if found else _files_below(folder, hidden=True)
    return sorted(found.union(file for file in others if _TRANSCRIPT.fullmatch(file.name) and file.is_file()))


def clients_transcripts(folder: Path) -> Iterator[Path]:
    """Those in a client's own folder."""
    files = (file for pattern in _NESTED for file in folder.glob(pattern))
    return (file for file in files if _TRANSCRIPT.fullmatch(file.name) and file.is_file())


def _files_below(folder: Path, *, hidden: bool) -> Iterator[Path]:
    for above, folders, files in os.walk(folder):
        folders[:] = sorted(one for one in folders if one not in _OF_CLAUDE_CODE and (hidden or one[0] != "."))
        yield from (Path(above, one) for one in sorted(files) if hidden or one[0] != ".")


def _has_transcript(folder: Path) -> bool:
    return any(map(_is_transcript, islice(clients_transcripts(folder), _FILES_TRIED)))


def _is_transcript(file: Path) -> bool:
    with suppress(OSError, InvalidInput):
        return file.is_file() and client_of(file) is not None
    return False


def is_export_file(path: Path) -> bool:
    file = ExportFile.at(path)
    head = file.head(_HEAD_CHARS)
    is_json = _LIST.match(head) or (_ENTRY.match(head) and path.suffix.lower() == ".json")
    return bool(is_json and _EXPORT_KEY.search(head)) or is_manifest(file)


def client_of(path: Path) -> str | None:
    """The client whose transcript this is."""
    room = _TRANSCRIPT_HEAD_CHARS if ".jsonl" in path.name.lower() else _HEAD_CHARS
    with open_transcript(path) as file, as_text(file) as text:
        if _GEMINI_OBJECT.match(text.read(1_000)):
            return "gemini"
        text.seek(0)
        for _ in range(_HEAD_LINES):
            line = text.readline(room)
            room -= len(line)
            with suppress(ValueError, RecursionError):
                if client := _writer_of(json.loads(line)):
                    return client
    return None


def _writer_of(line: object) -> str | None:
    match line:
        case {"sessionId": str(), "parentUuid": _} | {"sessionId": str(), "type": "queue-operation"}:
            return "claude-code"
        case {"sessionId": str(), "type": "user" | "assistant", "message": dict()}:
            return "claude-code"
        case {"type": "session_meta" | "response_item", "payload": dict()}:
            return "codex"
        case {"sessionId": str(), "projectHash": str()}:
            return "gemini"
        case {"role": "user", "message": {"content": list()}}:
            return "cursor"
        case {"type": "session.start", "data": {"sessionId": str(), "producer": str()}}:
            return "vscode"
    return None
