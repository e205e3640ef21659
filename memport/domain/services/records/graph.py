"""An entity's surroundings, read in a number of queries that does not grow with them."""

from collections.abc import Sequence

from attrs import frozen

from memport.domain.services.conditions import current
from memport.domain.services.records.relations import touching
from memport.ports import RECORD_TYPES, Entity, LibraryStore, Mentions, Record, Relation

MENTIONING_KINDS = ("memory", "episode", "skill", "adr")


@frozen
class Edge:
    relation: Relation
    source: Entity
    target: Entity
    # 1 for an edge of the entity itself.
    depth: int


@frozen
class Mentioners:
    newest: Sequence[Record]
    total: int


async def mentioners(
    store: LibraryStore, entity: Entity, now: str, limit: int, offset: int = 0
) -> dict[str, Mentioners]:
    found = {}
    for kind in MENTIONING_KINDS:
        where = [Mentions(entity.id), *current(kind, now)]
        newest = await store.records(kind).find(where, newest=RECORD_TYPES[kind].date_field, limit=limit, offset=offset)
        total = len(newest) if len(newest) < limit and not offset else await store.records(kind).count(where)
        found[kind] = Mentioners(newest, total)
    return found


async def edges_around(store: LibraryStore, entity: Entity, depth: int, enough: int) -> list[Edge]:
    """Live edges, the nearest first. It goes no deeper once it has `enough`."""
    known = {entity.id: entity}
    edges: dict[str, Edge] = {}
    frontier = [entity.id]
    for level in range(1, depth + 1):
        relations = [one for one in await touching(store, frontier) if not one.archived and one.id not in edges]
        ends = {end for relation in relations for end in (relation.from_id, relation.to_id)}
        reached = [one for one in await store.entities.get(sorted(ends - known.keys())) if not one.archived]
        known |= {one.id: one for one in reached}
        for relation in relations:
            if relation.from_id in known and relation.to_id in known:
                edges[relation.id] = Edge(relation, known[relation.from_id], known[relation.to_id], level)
        frontier = [one.id for one in reached]
        if not frontier or len(edges) >= enough:
            break
    return list(edges.values())
