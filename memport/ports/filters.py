"""Typed conditions on a record's fields. A record must meet every condition of a filter."""

from collections.abc import Sequence

from attrs import frozen


@frozen
class OneOf:
    """The field equals one of the values. No values match nothing."""

    field: str
    values: Sequence[str | int | bool]


@frozen
class Overlaps:
    """The list in the field shares an item with the values."""

    field: str
    values: Sequence[str]


@frozen
class Between:
    """The timestamp in the field lies within the bounds, both included. At least one bound is set."""

    field: str
    since: str | None = None
    until: str | None = None


@frozen
class UnsetOrAfter:
    """The timestamp in the field is unset, or later than the moment."""

    field: str
    moment: str


@frozen
class Mentions:
    """The record has a mention edge to the entity."""

    entity_id: str


Condition = OneOf | Overlaps | Between | UnsetOrAfter | Mentions
Filter = Sequence[Condition]

LIVE = OneOf("archived", (False,))
