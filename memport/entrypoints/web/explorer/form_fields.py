"""The fields of each kind's form: how a record fills them, and how what was typed is read back."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal, get_args

from attrs import frozen

from memport.domain.model import attributes
from memport.domain.model.records import UNTYPED, AdrStatus, MemoryType
from memport.entrypoints.commands import arguments
from memport.entrypoints.commands.arguments import NEVER, Attributes, Expiry, Moment, Name, Text
from memport.ports import Entity, Record

MENTIONS = "entity_refs"
_NAMES = tuple[Name, ...]


@frozen
class Field:
    name: str
    label: str
    # One of the types of a tool's arguments, so the same limits hold.
    type: Any
    # The height of its box. 1 is a single line.
    lines: int = 1
    # What it means to leave it empty: an error, an unset value, or a new record's default.
    if_empty: Literal["refuse", "unset", "default"] = "refuse"
    hint: str = ""
    initial: str = ""
    bounds: tuple[int, int] | None = None

    @property
    def choices(self) -> tuple[str, ...]:
        return tuple(one for one in get_args(self.type) if isinstance(one, str))

    @property
    def is_wide(self) -> bool:
        return self.type is Text


def _list(name: str, label: str, hint: str = "One a line") -> Field:
    return Field(name, label, _NAMES, 3, "unset", hint)


def _moment(name: str, label: str) -> Field:
    return Field(name, label, Moment, if_empty="default", hint="In UTC, such as 2026-12-14 09:30")


_MENTIONS = _list(MENTIONS, "Mentions", "People, projects and tools, one a line")
_TAGS = _list("tags", "Tags")

FIELDS: dict[str, tuple[Field, ...]] = {
    "memory": (
        Field("content", "Content", Text, 6, hint="One statement that makes sense on its own"),
        Field("memory_type", "Type", MemoryType, initial="fact"),
        Field(
            "importance",
            "Importance",
            float,
            hint="0 to 1. From 0.7 a fact is in the briefing",
            initial="0.5",
            bounds=(0, 1),
        ),
        Field("expires_at", "Expires", Expiry, if_empty="unset", hint="A date such as 2027-03-31. Empty for never"),
        _MENTIONS,
    ),
    "episode": (
        Field("title", "Title", Text),
        Field("content", "Content", Text, 12, hint="What happened, and how it ended"),
        _moment("occurred_at", "Occurred"),
        Field("source", "Source", Name, initial="manual"),
        _MENTIONS,
    ),
    "skill": (
        Field("name", "Name", Name, hint="Short, such as deploy-checkout"),
        Field("description", "Description", Text, 2, hint="When to use it"),
        Field("content", "Content", Text, 16, hint="The steps, in Markdown"),
        _TAGS,
        _MENTIONS,
    ),
    "adr": (
        Field("title", "Title", Text),
        Field("context", "Context", Text, 7, hint="The problem and the forces on it"),
        Field("decision", "Decision", Text, 7, hint="What was chosen"),
        Field("consequences", "Consequences", Text, 4, "unset"),
        Field("alternatives", "Alternatives", Text, 4, "unset", "What was rejected, and why"),
        Field(
            "status",
            "Status",
            Literal["proposed", "accepted"],
            initial="proposed",
            hint="Only a proposal can be reworded later",
        ),
        _moment("decided_at", "Decided"),
        _TAGS,
        _MENTIONS,
    ),
    "entity": (
        Field("name", "Name", Name),
        Field("summary", "Summary", Text, 5, "unset"),
        Field("entity_type", "Type", Name, hint="Such as person or service", initial=UNTYPED),
        _list("aliases", "Aliases", "Other names for it, one a line"),
        Field("attributes", "Attributes", Attributes, 4, "unset", 'JSON, such as {"team": "payments"}'),
    ),
}

RELATION_FIELDS = (Field("relation_type", "Relation", Name), Field("other", "Other entity", Name))
STATUS_FIELD = Field("status", "Status", AdrStatus)


def texts_of(record: Record, mentioned: Sequence[Entity]) -> dict[str, str]:
    """What each field of the record's form holds at first."""
    names = [one_line(entity.name) for entity in mentioned]
    return {
        field.name: _text(field, names if field.name == MENTIONS else getattr(record, field.name))
        for field in FIELDS[record.kind]
    }


def _text(field: Field, value: Any) -> str:
    if value is None:
        return ""
    if field.type == _NAMES:
        return "\n".join(value)
    if field.type in (Moment, Expiry):
        return f"{value[:10]} {value[11:16]}".removesuffix(" 00:00" if field.type is Moment else " 23:59")
    if field.type is Attributes:
        return "" if value == attributes.NONE else json.dumps(attributes.load(value), ensure_ascii=False, indent=2)
    return str(value)


def one_line(name: str) -> str:
    return " ".join(name.replace("\0", "\ufffd").split())


def as_sent(field: Field, text: str) -> str:
    """The text as a browser gives it back, but with plain line feeds."""
    return re.sub(r"\r\n?|\n", "\n" if field.lines > 1 else "", text).replace("\0", "\ufffd")


def changed(fields: Sequence[Field], typed: Mapping[str, str], before: Mapping[str, str]) -> list[Field]:
    """A form cannot carry every text exactly, so a field that was left alone must not be written."""
    return [
        field
        for field in fields
        if field.name in typed and as_sent(field, typed[field.name]) != as_sent(field, before[field.name])
    ]


def read(fields: Sequence[Field], typed: Mapping[str, str], *, is_new: bool = False) -> dict[str, Any]:
    """The checked values, as a record holds them."""
    texts = {field: as_sent(field, typed.get(field.name, field.initial)) for field in fields}
    return {
        field.name: _value(field, text)
        for field, text in texts.items()
        if text.strip() or not (is_new and field.if_empty == "default")
    }


def _value(field: Field, text: str) -> Any:
    if not text.strip() and field.if_empty == "unset":
        return {_NAMES: (), Attributes: attributes.NONE}.get(field.type)
    given: object = text if field.lines > 1 else text.strip()
    if field.type == _NAMES:
        given = list(dict.fromkeys(line.strip() for line in text.split("\n")))
    value = getattr(arguments.parse(_request_class(field), {field.name: given}), field.name)
    if field.type is Attributes:
        return attributes.encode(value)
    return None if field.type is Expiry and value == NEVER else value


@cache
def _request_class(field: Field) -> type[Any]:
    """A request with this one argument. It is required, so that no text is taken for a client's placeholder."""
    body = {"__annotations__": {field.name: field.type}, field.name: arguments.argument("", bounds=field.bounds)}
    return frozen(type("Typed", (), body))
