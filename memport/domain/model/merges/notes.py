"""What a merge of entities notes, so that it can be undone. Their types and attributes are a stored format.

A note is an archived relation from the keeper to itself, one for each project whose edges moved. So it travels with
that project, and goes with the keeper. It holds ids and digests, and no text.
"""

import re
from collections.abc import Mapping
from typing import Any, Literal, get_args

from attrs import Factory, asdict, evolve, frozen

from memport.domain.model import attributes
from memport.domain.model.lineages.parts import short_digest
from memport.domain.model.records import DESCRIBED_IN, Entity, Relation

# Whom a record mentioned: the duplicate, the keeper too, or not the duplicate, as an earlier version may not have.
Mentioned = Literal["duplicate", "both", "other"]

_NOTE, _ABSORBED = "merge_note", "merged_relation"
_TYPE = re.compile(rf"({_NOTE}|{_ABSORBED}):[a-z0-9]{{20}}")
# The attributes of a `DESCRIBED_IN` loop that only a merge made, and of one whose merge was undone. The second shows
# the entity no longer, and stays because the entity's versions still hold that project's words.
THROUGH_MERGE, UNMERGED = '{"merged":true}', '{"merged":false}'


@frozen(kw_only=True)
class Note:
    duplicate: str
    mentions: Mapping[str, Mentioned] = Factory(dict)
    # The relations that led from the duplicate, and those that led to it.
    starts: tuple[str, ...] = ()
    ends: tuple[str, ...] = ()
    # The rest is only in the note of the duplicate's own project. Its name finds it if its id has changed.
    name_mark: str = ""
    into: str = ""
    # Its place among those that were merged at once.
    place: int = 0
    # The marks of the duplicate's statements that the keeper made too.
    shared: tuple[str, ...] = ()


@frozen(kw_only=True)
class Absorbed:
    """What a relation was that a merge made needless. It stays under its id, archived, with a type of its own."""

    relation_type: str
    archived: bool = False
    # The relation that says the same, the parts that it got from this one, and whether it was archived until then.
    twin: str = ""
    gave: tuple[str, ...] = ()
    revived_twin: bool = False
    # Set if it joined two entities that are now one.
    is_collapsed: bool = False
    # For a `DESCRIBED_IN` loop, the duplicate that it was on.
    owner: str = ""


def name_mark(entity: Entity) -> str:
    return short_digest(entity.name)[:8]


def is_note(relation: Relation) -> bool:
    return _sort_of(relation) == _NOTE


def is_trace(relation: Relation) -> bool:
    """Whether it is only kept for undoing a merge, or left from that."""
    return bool(_sort_of(relation)) or (relation.relation_type, relation.attributes) == (DESCRIBED_IN, UNMERGED)


def as_relation(note: Note, stamp: Mapping[str, Any], keeper_id: str, project: str | None) -> Relation:
    loop = Relation(from_id=keeper_id, to_id=keeper_id, relation_type=_own_type(_NOTE, stamp["id"]), **stamp)
    return evolve(loop, archived=True, project=project, attributes=written(note))


def written(note: Note | None) -> str:
    """A note that has served is emptied. Deleted, it could not come back with a backup of the merged entity."""
    return attributes.encode(_given(note) if note else {})


def note_in(relation: Relation) -> Note | None:
    return _read(Note, attributes.load(relation.attributes)) if is_note(relation) else None


def absorbed(relation: Relation, was: Absorbed) -> Relation:
    noted = attributes.encode(attributes.load(relation.attributes) | {_ABSORBED: _given(was)})
    return evolve(relation, relation_type=_own_type(_ABSORBED, relation.id), archived=True, attributes=noted)


def opened(relation: Relation) -> tuple[Relation, Absorbed | None]:
    """An absorbed relation as it was. Any other comes back as it is."""
    own = attributes.load(relation.attributes) if _sort_of(relation) == _ABSORBED else {}
    was: Absorbed | None = _read(Absorbed, own.pop(_ABSORBED, None))
    if was is None:
        return relation, None
    return evolve(
        relation, relation_type=was.relation_type, archived=was.archived, attributes=attributes.encode(own)
    ), was


def _own_type(sort: str, relation_id: str) -> str:
    """No two have one type, so nothing takes them for doubles."""
    return f"{sort}:{relation_id.partition(':')[2]}"


def _sort_of(relation: Relation) -> str | None:
    found = _TYPE.fullmatch(relation.relation_type)
    return found[1] if found else None


def _given(note: Note | Absorbed) -> dict[str, Any]:
    return {name: value for name, value in asdict(note).items() if value}


def _read(note_type: type[Note | Absorbed], values: object) -> Any:
    """None for what is empty, or was spoilt by hand in a bundle or a synced file."""
    shapes = asdict(Note(duplicate="") if note_type is Note else Absorbed(relation_type=""))
    if not isinstance(values, dict) or not values.get(next(iter(shapes))):
        return None
    known: dict[str, Any] = {name: one for name, one in values.items() if name in shapes}
    known |= {name: tuple(one) for name, one in known.items() if isinstance(one, list)}
    return note_type(**known) if all(_fits(one, shapes[name]) for name, one in known.items()) else None


def _fits(value: object, default: object) -> bool:
    if isinstance(default, list | tuple):
        return isinstance(value, tuple) and all(isinstance(one, str) for one in value)
    if isinstance(default, dict):
        return isinstance(value, dict) and all(one in get_args(Mentioned) for one in value.values())
    return type(value) is type(default)
