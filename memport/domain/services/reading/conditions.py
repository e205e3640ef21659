"""The filters that services share. An argument that is not given sets no condition."""

from collections.abc import Sequence

from attrs import fields_dict

from memport.ports import RECORD_TYPES, Between, Condition, OneOf, Record, UnsetOrAfter
from memport.ports.filters import LIVE, Overlaps


def unexpired(kind: str, now: str) -> list[Condition]:
    field = RECORD_TYPES[kind].expiry_field
    return [UnsetOrAfter(field, now)] if field else []


def no_parts(kind: str) -> list[Condition]:
    field = RECORD_TYPES[kind].whole_field
    return [OneOf(field, [None])] if field else []


def current(kind: str, now: str) -> list[Condition]:
    """What lists and counts show."""
    return [LIVE, *unexpired(kind, now), *no_parts(kind)]


def holding_names(record_type: type[Record], names: Sequence[str]) -> list[Condition]:
    """Live records that hold one of these unique names."""
    field = str(record_type.unique_field)
    return [OneOf(field, names) if fields_dict(record_type)[field].type is str else Overlaps(field, names), LIVE]


def dated(field: str, since: str | None, until: str | None) -> list[Condition]:
    return [Between(field, since, until)] if since or until else []


def tagged(tags: Sequence[str | None]) -> list[Condition]:
    given = [tag for tag in tags if tag]
    return [Overlaps("tags", given)] if given else []


def one_of(field: str, *values: str | None) -> list[Condition]:
    given = [value for value in values if value]
    return [OneOf(field, given)] if given else []
