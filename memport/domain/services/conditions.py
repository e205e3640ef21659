"""Filters from optional arguments: an argument that is not given sets no condition."""

from collections.abc import Sequence

from memport.ports import Between, Condition, OneOf, UnsetOrAfter
from memport.ports.filters import LIVE, Overlaps


def unexpired(kind: str, now: str) -> list[Condition]:
    return [UnsetOrAfter("expires_at", now)] if kind == "memory" else []


def current(kind: str, now: str) -> list[Condition]:
    return [LIVE, *unexpired(kind, now)]


def dated(field: str, since: str | None, until: str | None) -> list[Condition]:
    return [Between(field, since, until)] if since or until else []


def tagged(tags: Sequence[str | None]) -> list[Condition]:
    given = [tag for tag in tags if tag]
    return [Overlaps("tags", given)] if given else []


def one_of(field: str, *values: str | None) -> list[Condition]:
    given = [value for value in values if value]
    return [OneOf(field, given)] if given else []
