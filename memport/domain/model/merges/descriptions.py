"""Folds what a duplicate says into an entity, and takes it out again."""

from collections import Counter
from collections.abc import Sequence

from attrs import evolve

from memport.domain.model import attributes
from memport.domain.model.lineages.parts import short_digest
from memport.domain.model.names import name_key
from memport.domain.model.records import UNTYPED, Entity


def folded(entity: Entity, duplicates: Sequence[Entity], aliases: Sequence[str]) -> Entity:
    """The entity with all that its duplicates add. Where they disagree, it keeps its own."""
    everyone = (entity, *duplicates)
    names: dict[str, str] = {}
    for name in [*(name for one in everyone for name in (one.name, *one.aliases)), *aliases]:
        names.setdefault(name_key(name), name)
    own = attributes.load(entity.attributes)
    for duplicate in duplicates:
        own = own | attributes.load(duplicate.attributes) | own
    return evolve(
        entity,
        aliases=tuple(names.values())[1:],
        entity_type=next((one.entity_type for one in everyone if one.entity_type != UNTYPED), UNTYPED),
        summary="\n".join(dict.fromkeys(one.summary for one in everyone if one.summary)) or None,
        attributes=attributes.encode(own),
    )


def name_marks(entity: Entity) -> Counter[str]:
    return Counter(_mark("name", key) for key in entity.name_keys)


def statements(entity: Entity) -> Counter[str]:
    """A mark for each line of its summary, for its type and for each attribute."""
    return Counter(
        [
            *(_mark("line", line) for line in _lines(entity)),
            *([_mark("type", entity.entity_type)] if entity.entity_type != UNTYPED else []),
            *(_mark("attribute", item) for item in attributes.load(entity.attributes).items()),
        ]
    )


def unfolded(entity: Entity, gone: Counter[str], remaining: Sequence[Entity]) -> Entity:
    """Without those names and statements. A type or an attribute that goes gives way to a remaining duplicate's."""
    gone, lines = gone.copy(), list[str]()
    # A merge adds its lines at the end.
    for line in reversed(_lines(entity)):
        if gone[mark := _mark("line", line)]:
            gone[mark] -= 1
        else:
            lines.append(line)
    others = folded(evolve(entity, entity_type=UNTYPED, attributes=attributes.NONE), remaining, ())
    theirs, own = attributes.load(others.attributes), {}
    for key, value in attributes.load(entity.attributes).items():
        if not gone[_mark("attribute", (key, value))]:
            own[key] = value
        elif key in theirs:
            own[key] = theirs[key]
    return evolve(
        entity,
        aliases=tuple(alias for alias in entity.aliases if not gone[_mark("name", name_key(alias))]),
        entity_type=others.entity_type if gone[_mark("type", entity.entity_type)] else entity.entity_type,
        summary="\n".join(reversed(lines)) or None,
        attributes=attributes.encode(own),
    )


def _lines(entity: Entity) -> list[str]:
    return entity.summary.split("\n") if entity.summary else []


def _mark(sort: str, value: object) -> str:
    return short_digest(sort, value)[:8]
