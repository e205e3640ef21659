"""A skill's front matter as text, both ways."""

import textwrap
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile
from typing import Any

from attrs import evolve

from memport.adapters.formats import structuring
from memport.adapters.formats.front_matter import (
    FENCES,
    NO_VALUES,
    NOTE,
    REPEATED,
    UNREAD,
    FrontMatter,
    read_front_matter,
    starts_an_entry,
)
from memport.adapters.formats.yaml_templates import filled, is_yaml, read_entry, template_of
from memport.domain.model import attributes, limits, skill_keys
from memport.domain.model.errors import quoted
from memport.domain.model.skill_keys import FIELDS, Layout
from memport.ports import Skill

PROSE = ("name", "description")


def typed_entries(front_matter: FrontMatter) -> list[tuple[str, str]]:
    """Each key with its lines, in order. Comments and blank lines between keys have an empty key."""
    keys = {line: key for key, line in front_matter.lines.items() if key != UNREAD or not front_matter.unread}
    numbered = [(at, line) for at, line in enumerate(front_matter.source, 1) if not _is_ours_or_a_fence(line)]
    lines = textwrap.dedent("\n".join(line for _, line in numbered)).split("\n")
    blocks: list[tuple[str, list[str]]] = [("", [])]
    for (number, _), line in zip(numbered, lines, strict=False):
        blocks += [(keys[number], [])] if number in keys else []
        blocks[-1][1].append(line)
    entries: list[tuple[str, str]] = []
    for key, own in blocks:
        last = max((at + 1 for at, line in enumerate(own) if not _is_loose(line)), default=0)
        entries += [(key, "\n".join(own[:last]))] * bool(key) + [("", line) for line in own[last:]]
    said = [at for at, (key, text) in enumerate(entries) if key or text]
    return entries[said[0] : said[-1] + 1] if said else []


def _is_ours_or_a_fence(line: str) -> bool:
    return line.startswith(NOTE) or line.rstrip() in FENCES


def _is_loose(line: str) -> bool:
    return line.startswith("#") or not line.strip()


def template_for(key: str, text: str, value: Any) -> str:
    """A line of no key may follow its own, or the same key again."""
    first, *rest = text.split("\n")
    alone = "\n".join([first, *takewhile(lambda line: not starts_an_entry(line), rest)])
    return template_of(text, key, value, is_prose=key in PROSE) or template_of(alone, key, value, is_prose=key in PROSE)


def layout_of(front_matter: FrontMatter) -> Layout:
    fields = front_matter.fields
    layout = [(key, template_for(key, text, fields[key]) if key else text) for key, text in typed_entries(front_matter)]
    return [(key, "" if key in PROSE and text == f"{key}: _" else text) for key, text in layout]


def _value_of(skill: Skill, keys: Mapping[str, Any], key: str, template: str) -> Any:
    """An attribute of a field's name is what the field could not hold, and stands until the field is changed."""
    if key == "source":
        return keys[key] if key in keys and skill.source == skill_keys.IMPORTED else skill.source
    if key != "tags":
        return getattr(skill, key) if key in PROSE else keys[key]
    typed: tuple[str, ...] = ()
    with suppress(ValueError):
        typed = () if str(keys.get(key)).lower() in NO_VALUES else structuring.tags(keys[key])
    if key in keys and typed == skill.tags:
        return keys[key]
    is_text = isinstance((read_entry(template) or {}).get(key), str)
    text = ", ".join(skill.tags)
    return text if is_text and structuring.tags(text) == skill.tags else list(skill.tags)


def entries_of(skill: Skill) -> list[tuple[str, str]]:
    """Each key with its lines, as `typed_entries` gives them."""
    keys, entries, seen = skill_keys.keys_of(skill), list[tuple[str, str]](), set[str]()
    for key, template in skill_keys.layout_of(skill):
        if not key and key not in keys and template.replace("\t", "").isprintable() and _is_loose(template):
            entries += [(key, template)] * (not template.startswith(NOTE))
        elif key not in seen and (key in keys or key in FIELDS) and not REPEATED.search(key):
            seen.add(key)
            entries.append((key, filled(template, key, _value_of(skill, keys, key, template), is_prose=key in PROSE)))
    return entries


def with_keys(skill: Skill, keys: Mapping[str, Any], layout: Layout) -> Skill:
    """Most skills have no keys but a name and a description, and need no layout."""
    bare, laid_out = (
        evolve(skill, attributes=attributes.dump(skill_keys.as_attributes(keys, one), most_chars=None))
        for one in ([], layout)
    )
    return bare if len(keys) < 2 and entries_of(bare) == entries_of(laid_out) else laid_out


def other_keys(skill: Skill) -> str:
    """Its front matter without the keys that are fields of the record."""
    if skill.attributes == attributes.NONE:
        return ""
    return "\n".join(text for key, text in entries_of(skill) if key not in FIELDS).strip("\n")


def read_other_keys(text: str) -> dict[str, Any]:
    """The attributes for what a person typed in place of `other_keys`. A ValueError says what is wrong."""
    if len(text) > limits.ATTRIBUTE_CHARS:
        raise ValueError(f"has {len(text):,} characters, over the limit of {limits.ATTRIBUTE_CHARS:,}")
    lines = text.replace("\r\n", "\n").strip("\n").split("\n")
    if lines[0].rstrip() == "---" == lines[-1].rstrip():
        lines = lines[1:-1]
    found = read_front_matter(["---", *lines, "---"])
    if found.length != len(lines) + 2 or found.unread or any(line.rstrip() in FENCES for line in lines):
        raise ValueError("must be YAML with a key for each value, such as allowed-tools: Read Grep")
    for key in found.repeated:
        raise ValueError(f"gives {quoted(key)} twice. Keep one")
    for key in (key for key in FIELDS if key in found.fields):
        raise ValueError(f"must leave out {key}, which is a field of its own")
    entries = list(typed_entries(found))
    # A slip in an indent would turn all of `hooks` into one text.
    for key in (key for key, typed in entries if "\n" in typed and not is_yaml(typed)):
        raise ValueError(f"is not YAML under {quoted(key)}. Check the indents, and quote any text that has a colon")
    for key in (key for key, typed in entries if key and _leaves_a_list_open(typed)):
        raise ValueError(f"has a [ under {quoted(key)} that is never closed. Close it, or quote the text")
    return attributes.load(attributes.dump(skill_keys.as_attributes(found.fields, layout_of(found))))


def _leaves_a_list_open(entry: str) -> bool:
    """People do type `[file] [flag]`, which is no YAML either."""
    return entry.count("[") > entry.count("]") and not is_yaml(entry)
