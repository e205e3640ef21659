"""Reads a SKILL.md. Every key of its front matter is kept, also those that mean something to us."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve

from memport.adapters.formats import markdown, skill_front_matter, structuring
from memport.adapters.formats.bundle_rows import loose, read_descriptor
from memport.adapters.formats.front_matter import FrontMatter
from memport.adapters.formats.skill_notes import read_notes
from memport.adapters.importers.fields import Fields
from memport.adapters.importers.globs import triggers_of
from memport.adapters.importers.homes import Homes
from memport.adapters.importers.markdown_file import PROJECT_KEY, MarkdownFile, name_within, printable
from memport.adapters.system.text import with_line_feeds
from memport.domain.model import descriptors, limits, skill_keys
from memport.ports import Skill

# All that an export of 1.0.0 or 1.1.0 has, and how it wrote `created`.
_EXPORTED_KEYS = {*skill_keys.FIELDS, "entities", "created", "saved-by", "attributes", "exact"}
_EXPORTED_TIME = re.compile(r"[\d-]{10}T[\d:]{8}\.\d+Z")


def read_skill(file: MarkdownFile, path: Path, homes: Homes) -> Skill:
    front_matter, body, fields = file.document.front_matter, file.document.body, file.fields()
    is_exported = _is_earlier_export(front_matter)
    notes = read_notes(front_matter)
    exact = Fields((fields.take("exact", structuring.mapping) if is_exported else notes.get("exact")) or {})
    folder = printable(path.resolve().parent.name)
    name = (fields.text("name") or "").strip() or file.guess("name", folder)
    first_line = next((line for line in body.split("\n") if line.strip("-=*_ \t").strip() and line[0] != "#"), name)
    description = (fields.text("description") or "").strip() or file.guess("description", first_line.strip())
    texts: dict[str, Any] = {
        "name": name,
        "description": description,
        "content": body or file.guess("body", description),
    }
    for field, shown in texts.items():
        # What has been edited since the export stands.
        if (text := exact.text(field)) and (is_exported or as_shown(field, text) == as_shown(field, shown)):
            texts[field] = text
    texts["content"] += exact.text("ending") or ""
    if is_exported:
        skill = Skill(**texts | file.common_fields(fields, "skill", {}, file.modified_at))
    else:
        skill = _with_keys(_with_notes(texts, file, fields, notes), front_matter, notes)
    dropped = {*Fields(notes).texts("not_for"), *skill.applies_to}
    globbed = [one for one in triggers_of(file, _start_of(path, homes), or_whole_folder=False) if one not in dropped]
    return evolve(skill, applies_to=(*globbed, *skill.applies_to)[-limits.TRIGGERS :])


def as_shown(field: str, text: str) -> str:
    """What a file gives back of a field's text."""
    return markdown.trimmed([with_line_feeds(text)]) if field == "content" else text.strip()


def _is_earlier_export(front_matter: FrontMatter) -> bool:
    fields = front_matter.fields
    return {"source"} < fields.keys() <= _EXPORTED_KEYS and bool(_EXPORTED_TIME.fullmatch(str(fields.get("created"))))


def _with_notes(texts: dict[str, Any], file: MarkdownFile, fields: Fields, notes: dict[str, Any]) -> Skill:
    """A note says what a key of its name would, and outranks one."""
    for name in ("attributes", *descriptors.NAMES):
        fields.take(name, repr)
    fields.put({name: notes[name] for name in ("tags", "source", "entities", "created", "saved-by") if name in notes})
    described = {name: Fields(notes).take(name, partial(read_descriptor, name)) for name in descriptors.NAMES}
    common = file.common_fields(fields, "skill", {}, file.modified_at)
    return Skill(**texts | common | {name: value for name, value in described.items() if value})


def _with_keys(skill: Skill, front_matter: FrontMatter, notes: dict[str, Any]) -> Skill:
    keys = {key: value for key, value in front_matter.fields.items() if not _is_held(skill, key, value)}
    keys |= Fields(notes).take("attributes", structuring.mapping) or {}
    return skill_front_matter.with_keys(skill, keys, skill_front_matter.layout_of(front_matter))


def _is_held(skill: Skill, key: str, value: object) -> bool:
    """Whether a field gives the key's value back."""
    if key == "tags":
        return value == list(skill.tags) or value == ", ".join(skill.tags)
    is_prose = loose(key) in skill_front_matter.PROSE and isinstance(value, str | None)
    return is_prose or (key == "source" and value == skill.source)


def project_named_in(front_matter: FrontMatter) -> object:
    return read_notes(front_matter).get("project") or front_matter.fields.get(PROJECT_KEY)


def _start_of(path: Path, homes: Homes) -> str:
    """The `paths` of a skill in `web/.claude/skills` start at `web`."""
    path = path.resolve()
    repository = None if homes.is_own(path) else homes.repository_of(path.parent)
    above, nested, _ = name_within(repository.root, path).partition("/.claude/") if repository else ("", "", "")
    return above if nested else ""
