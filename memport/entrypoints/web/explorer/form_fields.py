"""How a record fills its form, and which fields a browser gave back changed."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from memport.adapters.formats.skill_front_matter import other_keys
from memport.domain.model import attributes, projects
from memport.domain.model.skill_keys import FRONT_MATTER
from memport.entrypoints.commands.base.arguments import Attributes, Expiry, Moment
from memport.entrypoints.commands.base.fields import MENTIONS, Field
from memport.entrypoints.commands.editing import FIELDS, typed_name
from memport.ports import Entity, Record, Skill

# It says where a record is, and is no field of any kind's own.
PROJECT = "project"


def label_of(kind: str, name: str) -> str:
    return FIELDS[kind][name].label if name in FIELDS[kind] else name.capitalize()


def texts_of(record: Record, mentioned: Sequence[Entity]) -> dict[str, str]:
    """What each field of the record's form holds at first."""
    names = [typed_name(entity) for entity in mentioned]
    derived = {MENTIONS: names, FRONT_MATTER: other_keys(record) if isinstance(record, Skill) else ""}
    return {
        name: _text(field, derived[name] if name in derived else getattr(record, name))
        for name, field in FIELDS[record.kind].items()
    } | {PROJECT: projects.label(record.project)}


def _text(field: Field, value: Any) -> str:
    if value is None:
        return ""
    if field.is_list:
        return "\n".join(value)
    if field.type in (Moment, Expiry):
        return f"{value[:10]} {value[11:16]}".removesuffix(" 00:00" if field.type is Moment else " 23:59")
    if field.type is Attributes:
        return "" if value == attributes.NONE else json.dumps(attributes.load(value), ensure_ascii=False, indent=2)
    return str(value)


def as_sent(kind: str, texts: Mapping[str, str]) -> dict[str, str]:
    """The texts of the kind's fields as a browser gives them back, but with plain line feeds."""

    def sent(text: str, lines: int) -> str:
        text = re.sub(r"\r\n?|\n", "\n" if lines > 1 else "", text).replace("\0", "\ufffd")
        return text if lines > 1 else text.strip()

    heights = {name: field.edit.lines for name, field in FIELDS[kind].items()} | {PROJECT: 1}
    return {name: sent(texts[name], lines) for name, lines in heights.items() if name in texts}


def changed(kind: str, typed: Mapping[str, str], before: Mapping[str, str]) -> dict[str, str]:
    """A form cannot carry every text exactly, so a field that was left alone must not be written."""
    old = as_sent(kind, before)
    return {name: text for name, text in as_sent(kind, typed).items() if text != old[name]}
