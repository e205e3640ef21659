"""Reads what Claude remembers of an account: Markdown, of which each section becomes a memory."""

import re
from collections.abc import Iterator, Mapping

from memport.adapters.importers.chats.cleaning import clean
from memport.adapters.importers.chats.parts import Json, objects_in, string
from memport.adapters.importers.chats.summary import stable_id

KEYS = frozenset({"conversations_memory", "project_memories", "memory_files"})
_HEADING = re.compile(r"#{1,6} (.{1,100})|\*{1,2}([^*\s][^*]{0,99})\*{1,2}:?")


def memories_in(account: Json, project_names: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each memory's id and content. Claude rewrites a section's text but keeps its heading, which so gives the id."""
    for scope, label, markdown in _texts(account, project_names):
        for heading, text in _sections(clean(markdown)).items():
            about = ", ".join(filter(None, (clean(label), heading)))
            memory_id = stable_id("memory", "claude", string(account.get("account_uuid")), scope, heading.casefold())
            yield memory_id, f"{about}: {text}" if about else text


def _texts(account: Json, project_names: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    yield "", "", string(account.get("conversations_memory"))
    if isinstance(projects := account.get("project_memories"), dict):
        for project, markdown in projects.items():
            yield project, f"Project {project_names.get(project) or project[:8]}", string(markdown)
    for file in objects_in(account.get("memory_files")):
        yield string(file.get("path")), string(file.get("path")), string(file.get("content"))


def _sections(markdown: str) -> dict[str, str]:
    lines: dict[str, list[str]] = {}
    heading = ""
    for line in markdown.splitlines():
        if found := _HEADING.fullmatch(line.strip()):
            heading = (found[1] or found[2]).strip(" :")
        elif line.strip() != "---":
            lines.setdefault(heading, []).append(line)
    return {heading: text for heading, section in lines.items() if (text := "\n".join(section).strip())}
