"""The attrs class of a command gives both its JSON schema and the checks on its arguments."""

import difflib
from collections.abc import Callable, Collection
from functools import partial
from types import NoneType
from typing import Any, NewType, TypeVar, get_args

import attrs
from attrs import frozen

from memport.adapters.formats import skill_front_matter, structuring
from memport.domain.model import attributes, descriptors, limits, projects, times, triggers
from memport.domain.model.errors import InvalidInput, quoted
from memport.entrypoints.commands.base import placeholders

T = TypeVar("T")

Text = NewType("Text", str)
# Text that may be empty.
Note = NewType("Note", str)
Name = NewType("Name", str)
Words = NewType("Words", str)
# One short line.
Phrase = NewType("Phrase", str)
# As `triggers.spelled` gives it.
Trigger = NewType("Trigger", str)
# An id, or for an ADR also a number or label.
Reference = NewType("Reference", str)
Moment = NewType("Moment", str)
# A date or time words, as written. `time_bounds` reads it, since that takes a clock.
When = NewType("When", str)
Expiry = NewType("Expiry", str)
# As `projects.typed_name` spells it.
ProjectName = NewType("ProjectName", str)
# Unlike other text, it may hold bytes that are no UTF-8.
FilePath = NewType("FilePath", str)
Attributes = NewType("Attributes", dict[str, Any])
# Given as YAML, and held as a skill's attributes.
FrontMatter = NewType("FrontMatter", dict[str, Any])
Document = NewType("Document", dict[str, Any])

NEVER = Expiry("never")


@frozen
class Editable:
    """Marks an argument of a kind's save as a field that people edit, in forms and at the command line."""

    # Where they differ from the argument's name, description and default.
    label: str | None = None
    hint: str | None = None
    initial: str | None = None
    choices: tuple[str, ...] | None = None
    # The height of its box.
    lines: int = 1
    only_when_new: bool = False


def argument(
    description: str,
    default: Any = attrs.NOTHING,
    *,
    bounds: tuple[int, int] | None = None,
    most_items: int | None = None,
    clears: bool = False,
    verbatim: bool = False,
    last: bool = False,
    edit: Editable | None = None,
) -> Any:
    """Declares an argument.

    If it `clears`, an empty value erases what is stored. If it is `verbatim`, "null" can be what is sought.
    If it is `last`, it is listed so even where it is inherited.
    """
    traits = {"bounds": bounds, "clears": clears, "verbatim": verbatim, "last": last, "edit": edit}
    return attrs.field(default=default, metadata={"description": description, "most_items": most_items, **traits})


def subject(description: str = "Its topic, in 2 to 5 words") -> Any:
    hint = "What it is about, in two to five words and without its value"
    return argument(description, None, edit=Editable(hint=hint))


def cues(description: str = "3 to 5 questions or tasks in which it will matter") -> Any:
    hint = "Up to five questions or tasks in which it matters, one a line"
    return argument(description, (), most_items=limits.CUES, edit=Editable(hint=hint, lines=limits.CUES))


def applies_to(description: str = "As in save_memory") -> Any:
    edit = Editable("Applies to", "Such as path:db/seeds/** or command:make seed, one a line", lines=2)
    return argument(description, (), most_items=limits.TRIGGERS, edit=edit)


def entity_refs() -> Any:
    mentions = Editable("Mentions", "People, projects and tools, one a line", lines=3)
    return argument("Names of the people, projects and tools that it is about", (), edit=mentions)


def tags() -> Any:
    return argument("", (), edit=Editable(hint="One a line", lines=3))


def moment(label: str) -> Any:
    return argument("ISO date or time. Default: now", None, edit=Editable(label, "In UTC, such as 2026-12-14 09:30"))


def page_number() -> Any:
    return argument("Of a long record", None, bounds=(1, 100_000))


def keep_secrets() -> Any:
    return argument("Only if the user says so", False, last=True)


def project_to_read() -> Any:
    return argument("Another than this one, or 'all'", None, last=True)


def project_to_save_to() -> Any:
    return argument("Omit, or 'everywhere' if it holds in any project", None, last=True)


def project_to_move_to() -> Any:
    return argument("Only to move it: a project, or 'everywhere'", None, last=True)


def first_moment() -> Any:
    return argument("ISO date or time, or words such as last week", None)


def last_moment() -> Any:
    return argument("Like since, and included", None)


def lowest_score() -> Any:
    return argument("Lowest cosine similarity to return", None, bounds=(-1, 1))


def page_offset() -> Any:
    return argument("Results to skip", 0, bounds=(0, 100_000))


def _text(most_chars: int, *, may_be_empty: bool = False) -> Callable[[object], str]:
    def read(value: object) -> str:
        # Some clients turn a name such as "42" into a number.
        text = str(value) if type(value) is int else structuring.text(value)
        if len(text) > most_chars:
            raise ValueError(f"has {len(text):,} characters, over the limit of {most_chars:,}")
        if not (may_be_empty or text.strip()):
            raise ValueError("must not be empty")
        return text

    return read


def _phrase(value: object) -> str:
    return descriptors.phrase(_text(limits.TEXT_CHARS, may_be_empty=True)(value))


def _attributes(value: object) -> dict[str, Any]:
    return attributes.load(attributes.dump(structuring.mapping(value)))


def _exactly(wanted: type, value: object) -> object:
    if not isinstance(value, wanted):
        raise ValueError(f"must be {wanted.__name__}")
    return value


def _expiry(value: object) -> str:
    text = structuring.text(value)
    return NEVER if text.strip().lower() == NEVER else times.parse(text, end_of_day=True)


def _project(value: object) -> str:
    try:
        return projects.typed_name(_text(limits.NAME_CHARS)(value))
    except InvalidInput as problem:
        raise ValueError(problem.message.removesuffix(".")) from None


_DATE = {"type": "string"}
_TYPES: dict[Any, tuple[dict[str, Any], Callable[[Any], Any]]] = {
    Text: ({"type": "string", "minLength": 1}, _text(limits.TEXT_CHARS)),
    Note: ({"type": "string"}, _text(limits.TEXT_CHARS, may_be_empty=True)),
    Name: ({"type": "string"}, _text(limits.NAME_CHARS)),
    Words: ({"type": "string", "minLength": 1}, _text(limits.QUERY_CHARS)),
    Phrase: ({"type": "string"}, _phrase),
    Trigger: ({"type": "string"}, lambda value: descriptors.trigger(_text(limits.TEXT_CHARS)(value))),
    Reference: ({"type": "string"}, lambda value: _text(limits.NAME_CHARS)(value).strip()),
    Moment: (_DATE, lambda value: times.parse(structuring.text(value))),
    When: (_DATE, structuring.text),
    Expiry: (_DATE, _expiry),
    ProjectName: ({"type": "string"}, _project),
    Attributes: ({"type": "object", "additionalProperties": True}, _attributes),
    FrontMatter: ({"type": "string"}, lambda value: skill_front_matter.read_other_keys(structuring.text(value))),
    Document: ({"type": "object", "additionalProperties": True}, structuring.mapping),
    str: ({"type": "string"}, structuring.text),
    FilePath: ({"type": "string"}, partial(_exactly, str)),
    # No JSON holds these, so only an entrypoint in this process can give them.
    bytes: ({}, partial(_exactly, bytes)),
    bool: ({"type": "boolean"}, structuring.boolean),
    int: ({"type": "integer"}, structuring.integer),
    float: ({"type": "number"}, structuring.number),
}


def _list(value: object, hint: Any) -> tuple[Any, ...]:
    items = structuring.items(value)
    if len(items) > limits.LIST_ITEMS:
        raise ValueError(f"has {len(items):,} items, over the limit of {limits.LIST_ITEMS:,}")
    return tuple(_converter.structure(item, get_args(hint)[0]) for item in items if not placeholders.is_blank(item))


def _object(value: object, hint: Any) -> Any:
    """An item of a list, declared as a command is."""
    given = structuring.mapping(value)
    try:
        return parse(hint, given, from_model=True)[0]
    except InvalidInput as problem:
        item = quoted(given.get("id", given))
        raise ValueError(f"has a bad item, {item}: {problem.sentence(problem.field).removesuffix('.')}") from None


_converter = structuring.make_converter()
_converter.register_structure_hook_func(attrs.has, _object)
_converter.register_structure_hook_func(lambda hint: hint in _TYPES, lambda value, hint: _TYPES[hint][1](value))
_converter.register_structure_hook_func(structuring.is_list, _list)


def unwrapped(hint: Any) -> Any:
    """The type inside an optional."""
    return get_args(hint)[0] if NoneType in get_args(hint) else hint


def checked(field: "attrs.Attribute[Any]", value: object) -> Any:
    """The value as it was meant, if it is one that the argument takes."""
    try:
        meant = _converter.structure(value, unwrapped(field.type))
        if (bounds := field.metadata["bounds"]) and not bounds[0] <= meant <= bounds[1]:
            raise ValueError(f"must be from {bounds[0]:,} to {bounds[1]:,}, not {meant:g}")
        if (most := field.metadata["most_items"]) and len(meant) > most:
            raise ValueError(f"has {len(meant):,} items. Keep the best {most}")
        if field.name == "applies_to":
            triggers.require_some_path(meant)
    except ValueError as problem:
        raise InvalidInput(f"{problem}.", code="bad_argument", field=field.name) from None
    return meant


def unknown_argument(name: str, known: Collection[str]) -> InvalidInput:
    close = difflib.get_close_matches(name[:100], known, 1)
    advice = f"Did you mean {close[0]}?" if close else f"It takes {', '.join(known)}."
    return InvalidInput(
        f"{quoted(name)} is not an argument of this tool. {advice}", code="unknown_argument", name=name[:100]
    )


def parse(command: type[T], arguments: dict[str, Any], *, from_model: bool = False) -> tuple[T, list[str]]:
    """The command, and notes on what became of empty values that can erase a field."""
    fields = attrs.fields_dict(command)  # type: ignore[arg-type]
    for name in arguments:
        if name not in fields and not (from_model and placeholders.is_added_by_client(name)):
            raise unknown_argument(name, fields)
    given = {name: value for name, value in arguments.items() if name in fields and value is not None}
    kinds = {name: (unwrapped(fields[name].type), fields[name].metadata["clears"]) for name in given}
    may_be_blank = {name for name, (hint, clears) in kinds.items() if hint is Note or (hint is Phrase and clears)}
    given, ignored = placeholders.sift(fields, given, may_be_blank) if from_model else (given, [])
    values, problems = {}, []
    for name, field in fields.items():
        try:
            if name in given:
                values[name] = checked(field, given[name])
            elif field.default is attrs.NOTHING:
                raise InvalidInput("is required.", field=name)
        except InvalidInput as problem:
            problems.append(problem)
    if problems:
        phrases = [problems[0].message, *(f"{one.field} {one.message}" for one in problems[1:])]
        raise InvalidInput("; ".join(one[:-1] for one in phrases) + ".", code="bad_argument", field=problems[0].field)
    cleared = [name for name in given if fields[name].metadata["clears"] and not values[name]]
    notes = [f"Cleared, as sent empty: {', '.join(cleared)}."] if cleared else []
    if ignored:
        notes.append(f"Left unchanged, as sent empty among placeholders: {', '.join(ignored)}. Sent alone, it clears.")
    return command(**values), notes


def _type_schema(hint: Any) -> dict[str, Any]:
    """The JSON schema of a type. It has no anyOf, $ref or null, which some clients refuse."""
    hint = unwrapped(hint)
    if structuring.is_choice(hint):
        return {"type": "string", "enum": list(get_args(hint))}
    if structuring.is_list(hint):
        return {"type": "array", "items": _type_schema(get_args(hint)[0])}
    return schema(hint) if attrs.has(hint) else _TYPES[hint][0]


def schema(command: type) -> dict[str, Any]:
    properties = {}
    for field in sorted(attrs.fields(command), key=lambda field: field.metadata["last"]):
        bounds, description = field.metadata["bounds"], field.metadata["description"]
        properties[field.name] = {
            **_type_schema(field.type),
            **({"minimum": bounds[0], "maximum": bounds[1]} if bounds else {}),
            **({"maxItems": most} if (most := field.metadata["most_items"]) else {}),
            **({"default": field.default} if field.default and field.default is not attrs.NOTHING else {}),
            **({"description": description} if description else {}),
        }
        if field.default is not attrs.NOTHING:
            # Gemini CLI checks the schema itself, and would refuse an empty placeholder.
            properties[field.name].pop("minLength", None)
    required = [field.name for field in attrs.fields(command) if field.default is attrs.NOTHING]
    return {
        "type": "object",
        "properties": properties,
        **({"required": required} if required else {}),
        "additionalProperties": False,
    }


def given_except(command: Any, *names: str) -> dict[str, Any]:
    """The arguments that were given, less the named ones. They are the record's fields, under the same names."""
    values, names = attrs.asdict(command, recurse=False), (*names, "library", "project", "keep_secrets")
    given = {name: value for name, value in values.items() if value is not None and name not in names}
    return given | {name: None for name, unset in (("expires_at", NEVER), ("subject", "")) if given.get(name) == unset}
