"""Gives relations other ends. Those that come to say the same become one, and those that no longer do come apart."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve, frozen

from memport.domain.model import attributes
from memport.domain.model.lineages.parts import attribute_part
from memport.domain.model.merges import notes
from memport.domain.model.merges.notes import Absorbed
from memport.domain.model.records import DESCRIBED_IN, Relation


@frozen
class _Edge:
    """A relation by itself, as if it had met no other."""

    relation: Relation
    was: Absorbed | None
    joins_two: bool
    # For a `DESCRIBED_IN` loop, the entity that was described.
    owner: str
    has_moved: bool = False


def with_ends(relations: Sequence[Relation], ends: Mapping[str, tuple[str, str]]) -> list[Relation]:
    """Those that change. `ends` has the new ones by id, and `relations` all at the old ends and the new."""
    opened = [notes.opened(one) for one in relations]
    moving = [one for one, _ in opened if one.id in ends]
    touched = {one.identity for one in moving} | {_moved(one, ends).identity for one in moving}
    before, after = defaultdict(list), defaultdict(list)
    for relation, was in opened:
        if relation.identity in touched:
            before[relation.identity].append((relation, was))
    for edge in (edge for same in before.values() for edge in _apart(same)):
        moved = _moved(edge.relation, ends)
        after[moved.identity].append(evolve(edge, relation=moved, has_moved=moved.id in ends))
    stored = set(relations)
    return [one for same in after.values() for one in _together(same) if one not in stored]


def _moved(relation: Relation, ends: Mapping[str, tuple[str, str]]) -> Relation:
    from_id, to_id = ends.get(relation.id, (relation.from_id, relation.to_id))
    return evolve(relation, from_id=from_id, to_id=to_id)


def _apart(same: Sequence[tuple[Relation, Absorbed | None]]) -> Iterator[_Edge]:
    twins = [(one, was) for one, was in same if was and was.twin]
    # Whoever archived the one that was shown meant them all.
    is_archived = any(one.archived for one, was in same if was is None)
    for relation, was in same:
        own = relation
        if was is None:
            own = _without_gains(relation, twins)
        elif was.twin and is_archived:
            own = evolve(relation, archived=True)
        joins_two = own.from_id != own.to_id or bool(was and was.is_collapsed)
        yield _Edge(own, was, joins_two, (was and was.owner) or own.from_id)


def _without_gains(relation: Relation, twins: Sequence[tuple[Relation, Absorbed]]) -> Relation:
    if not twins:
        return relation
    gained = [
        item
        for twin, was in twins
        for item in attributes.load(twin.attributes).items()
        if attribute_part(item[0]) in was.gave
    ]
    own = dict(item for item in attributes.load(relation.attributes).items() if item not in gained)
    archived = relation.archived or any(was.revived_twin for _, was in twins)
    return evolve(relation, attributes=attributes.encode(own), archived=archived)


def _together(same: Sequence[_Edge]) -> Iterator[Relation]:
    """The one that was there stands, and gains the attributes that it lacks."""
    shown: Relation | None = None
    for edge in sorted(same, key=lambda one: (one.has_moved, bool(one.was), one.relation.created_at, one.relation.id)):
        relation = edge.relation
        was = Absorbed(relation_type=relation.relation_type, archived=relation.archived)
        if edge.joins_two and relation.from_id == relation.to_id:
            # An edge between two duplicates says nothing once they are one.
            yield notes.absorbed(relation, evolve(was, is_collapsed=True))
        elif relation.relation_type == DESCRIBED_IN and edge.owner != relation.from_id:
            yield notes.absorbed(relation, evolve(was, owner=edge.owner))
        elif shown is None:
            shown = relation
        else:
            own = attributes.load(shown.attributes)
            new = {key: value for key, value in attributes.load(relation.attributes).items() if key not in own}
            gave, revives = tuple(map(attribute_part, new)), shown.archived > relation.archived
            yield notes.absorbed(relation, evolve(was, twin=shown.id, gave=gave, revived_twin=revives))
            shown = evolve(shown, attributes=attributes.encode(own | new), archived=shown.archived and not revives)
    if shown:
        yield shown
