"""Reads what Claude remembers of an account, and its projects' instructions: a memory for each section."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from attrs import frozen

from memport.adapters.formats.dates import read_date
from memport.adapters.formats.front_matter import read_front_matter
from memport.adapters.importers.chats.cleaning import clean
from memport.adapters.importers.chats.episodes import stable_id
from memport.adapters.importers.chats.loose_json import Json, objects_in, string

MEMORY_KEYS = frozenset({"conversations_memory", "project_memories", "memory_files"})
_HEADING = re.compile(r"#{1,6} (.{1,100})|\*{1,2}([^*\s][^*]{0,99})\*{1,2}:?")
# Claude marks nearly every line so. Its other marks, such as [inferred], tell a reader something.
_STATED = re.compile(r"^( {0,8}[-*] )\[stated\] ", re.MULTILINE)


@frozen
class Section:
    id: str
    content: str
    written_at: str | None


def memories_in(account: Json, project_names: Mapping[str, str]) -> Iterator[Section]:
    owner = string(account.get("account_uuid"))
    yield from _sections_of(string(account.get("conversations_memory")), (owner, ""), "")
    if isinstance(projects := account.get("project_memories"), dict):
        for project, markdown in projects.items():
            label = f"Project {project_names.get(project) or project[:8]}"
            yield from _sections_of(string(markdown), (owner, project), label)
    for file in objects_in(account.get("memory_files")):
        path, lines = string(file.get("path")), clean(string(file.get("content"))).splitlines()
        front_matter = read_front_matter(lines)
        label = "/".join(project_names.get(name) or name for name in path.strip("/").removesuffix(".md").split("/"))
        if description := string(front_matter.fields.get("description")):
            label += f" ({description})"
        markdown = _STATED.sub(r"\1", "\n".join(lines[front_matter.length :]))
        yield from _sections_of(markdown, (owner, path), label, file.get("updated_at"))


def instructions_of(project: Json) -> Iterator[Section]:
    label = f"Instructions of project {string(project.get('name'))}".strip()
    scope = ("instructions", string(project.get("uuid")))
    return _sections_of(string(project.get("prompt_template")), scope, label, project.get("updated_at"))


def _sections_of(markdown: str, scope: tuple[str, str], label: str, at: object = None) -> Iterator[Section]:
    """Claude rewrites a section's text but keeps its heading, which so gives the id."""
    written_at = None
    with suppress(ValueError, OverflowError):
        written_at = read_date(at) if at else None
    for heading, text in _by_heading(clean(markdown)).items():
        about = ", ".join(filter(None, (clean(label), heading)))
        memory_id = stable_id("memory", "claude", *scope, heading.casefold())
        yield Section(memory_id, f"{about}: {text}" if about else text, written_at)


def _by_heading(markdown: str) -> dict[str, str]:
    lines: dict[str, list[str]] = {}
    heading = ""
    for line in markdown.splitlines():
        if found := _HEADING.fullmatch(line.strip()):
            heading = (found[1] or found[2]).strip(" :")
        elif line.strip() != "---":
            lines.setdefault(heading, []).append(line)
    return {heading: text for heading, section in lines.items() if (text := "\n".join(section).strip())}
