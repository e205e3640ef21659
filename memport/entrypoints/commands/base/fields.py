"""The fields that people edit, as the command that saves a kind of record declares them."""

from collections.abc import Callable
from typing import Any, Literal, get_args

import attrs
from attrs import frozen

from memport.adapters.formats import structuring
from memport.domain.model import attributes
from memport.domain.model.errors import InvalidInput
from memport.entrypoints.commands.base import arguments
from memport.entrypoints.commands.base.arguments import (
    NEVER,
    Attributes,
    Editable,
    Expiry,
    FrontMatter,
    Moment,
    Note,
    Text,
)

MENTIONS = "entity_refs"

Arguments = list["attrs.Attribute[Any]"]


@frozen(eq=False)
class Field:
    argument: "attrs.Attribute[Any]"
    edit: Editable

    @property
    def name(self) -> str:
        return self.argument.name

    @property
    def type(self) -> Any:
        return arguments.unwrapped(self.argument.type)

    @property
    def label(self) -> str:
        return self.edit.label or self.name.capitalize()

    @property
    def hint(self) -> str:
        return self.argument.metadata["description"] if self.edit.hint is None else self.edit.hint

    @property
    def initial(self) -> str:
        """What a new record's form holds."""
        return self.edit.initial or (
            str(self.argument.default) if isinstance(self.argument.default, str | float) else ""
        )

    @property
    def is_list(self) -> bool:
        return structuring.is_list(self.type)

    @property
    def choices(self) -> tuple[str, ...]:
        return self.edit.choices or (get_args(self.type) if structuring.is_choice(self.type) else ())

    @property
    def is_prose(self) -> bool:
        return self.type in (Text, Note, FrontMatter)

    @property
    def if_empty(self) -> Literal["refuse", "unset", "default"]:
        """What it means to leave it empty: an error, no value, or a new record's default."""
        if self.initial or self.argument.default is attrs.NOTHING:
            return "refuse"
        return "default" if self.type is Moment else "unset"

    def value_of(self, text: str) -> Any:
        """What was typed, as a record holds it. A list has one item a line."""
        if not text.strip():
            if self.if_empty != "unset":
                raise InvalidInput("must not be empty.", field=self.name)
            return () if self.is_list else attributes.NONE if self.type is Attributes else None
        lines = list(dict.fromkeys(line.strip() for line in text.split("\n")))
        value = arguments.checked(self.argument, lines if self.is_list else text)
        if self.type is Attributes:
            return attributes.encode(value)
        return None if self.type is Expiry and value == NEVER else value


def editable_fields(save: type) -> dict[str, Field]:
    found = [Field(one, one.metadata["edit"]) for one in attrs.fields(save) if one.metadata["edit"]]
    return {field.name: field for field in sorted(found, key=lambda field: field.name == MENTIONS)}


def amending(save: type) -> Callable[[type, Arguments], Arguments]:
    """Gives an update tool each editable field that it does not declare itself, as an optional argument."""

    def with_fields(_: type, own: Arguments) -> Arguments:
        added = [
            field.argument.evolve(
                default=None,
                kw_only=True,
                metadata={**field.argument.metadata, "description": "", "clears": field.if_empty == "unset"},
            )
            for field in editable_fields(save).values()
            if field.name not in {one.name for one in own}
        ]
        required = [one for one in own if one.default is attrs.NOTHING]
        return [*required, *added, *(one for one in own if one.default is not attrs.NOTHING)]

    return with_fields
