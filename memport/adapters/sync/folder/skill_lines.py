"""A skill's keys in its synced file: each stands as in its SKILL.md, and how a person types one there is kept."""

from collections.abc import Collection, Mapping
from typing import Any

from attrs import evolve

from memport.adapters.formats import skill_front_matter, structuring
from memport.adapters.formats.front_matter import FrontMatter, read_front_matter
from memport.adapters.formats.skill_notes import read_notes
from memport.adapters.formats.yaml_templates import filled, read_entry
from memport.adapters.sync.folder.body import CONFLICT_MARKER
from memport.domain.model import attributes, skill_keys
from memport.domain.model.skill_keys import FIELDS, LAYOUT
from memport.ports import Skill


def lines_of(skill: Skill, taken: Collection[str]) -> dict[str, str]:
    """By key, in the skill's order: its fields and attributes whose lines read as what it holds."""
    own = {key: one for key, one in attributes.load(skill.attributes).items() if key not in taken}
    own |= {"name": skill.name, "description": skill.description, "tags": list(skill.tags), "source": skill.source}
    lines = {}
    for key, text in skill_front_matter.entries_of(skill):
        # Sync's reader takes a key that ends with a bracket for one that is given twice.
        is_readable = not (key.endswith(")") or text.startswith("?") or CONFLICT_MARKER.search(text))
        if key in own and is_readable and read_entry(text) == {key: own[key]}:
            lines[key] = text
        elif key in FIELDS:
            lines[key] = filled("", key, own[key], is_prose=key != "tags")
    return lines


def is_typed_as(text: str, key: str, value: Any, line: str | None) -> bool:
    """Whether what a person typed is what we would write, or gives that."""
    return line == text or line == (filled(skill_front_matter.template_for(key, text, value), key, value))


def front_matter_of(text: str) -> FrontMatter:
    lines = text.lstrip("\n").split("\n")
    end = next((at for at, line in enumerate(lines) if at and line.rstrip() == "---"), 0)
    return read_front_matter(lines[: end + 1] if lines[0].rstrip() == "---" else [])


def noted_fields(text: str, aside: str) -> dict[str, Any]:
    """What the notes of a downloaded SKILL.md say, under the keys of a synced file."""
    keys = {name: aside + name for name in Skill.descriptor_fields} | {
        one: one for one in ("tags", "source", "entities")
    }
    return {keys[name]: one for name, one in read_notes(front_matter_of(text)).items() if name in keys}


def with_new_layout(skill: Skill, text: str) -> Skill:
    """For a file that sync has not written yet."""
    own = attributes.load(skill.attributes)
    layout = [row for row in skill_front_matter.layout_of(front_matter_of(text)) if row[0] in ("", *FIELDS, *own)]
    return skill_front_matter.with_keys(skill, skill_keys.keys_of(skill), layout)


def with_edited_layout(skill: Skill, text: str, written: Mapping[str, str]) -> Skill:
    """Its layout follows the keys that are typed otherwise than sync has `written` them."""
    own = attributes.load(skill.attributes)
    templates = {
        key: skill_front_matter.template_for(key, typed, own[key])
        for key, typed in skill_front_matter.typed_entries(front_matter_of(text))
        if key in written and key not in (*FIELDS, LAYOUT) and not is_typed_as(typed, key, own[key], written[key])
    }
    layout = [(key, templates.get(key, template)) for key, template in skill_keys.layout_of(skill)]
    return (
        evolve(skill, attributes=attributes.encode(own | skill_keys.as_attributes({}, layout))) if templates else skill
    )


def with_layout_read(own: Mapping[str, Any]) -> dict[str, Any]:
    """The layout is JSON on one line, so that editors leave it alone."""
    layout = structuring.embedded_json(own[LAYOUT]) if isinstance(own.get(LAYOUT), str) else None
    return dict(own) | ({LAYOUT: layout} if isinstance(layout, list) else {})
