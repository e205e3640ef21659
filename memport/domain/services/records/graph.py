"""An entity's surroundings, read in a number of queries that does not grow with them."""

from collections.abc import Sequence

from attrs import frozen

from memport.domain.model.projects import ProjectScope
from memport.domain.model.records import MENTIONING_KINDS
from memport.domain.services.library.library import Library
from memport.domain.services.reading import lookup
from memport.domain.services.reading.scopes import shows_its_ends
from memport.domain.services.reading.tables import relations_of
from memport.domain.services.search import entity_names, listing
from memport.ports import RECORD_TYPES, Entity, Filter, LibraryStore, Mentions, Record, Relation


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


@frozen
class Surroundings:
    entity: Entity
    # Its own id, and those of others of exactly its name.
    ids: frozenset[str]
    # By kind.
    mentioners: dict[str, Mentioners]
    # Live edges, the nearest first.
    edges: Sequence[Edge]


async def of_reference(
    library: Library, reference: str, field: str, *, depth: int, limit: int, offset: int
) -> Surroundings:
    """The surroundings of the live entity with that name or, if `field` is "id", that id."""
    store = await library.store()
    found = (
        [await lookup.entity_by_id(store, reference, field)]
        if field == "id"
        else await entity_names.one_meant(library, reference, field)
    )
    lookup.refuse_archived(found[0], "id")
    return await of_entities(library, found, depth=depth, limit=limit, offset=offset)


async def of_entities(
    library: Library, found: Sequence[Entity], *, limit: int, depth: int = 1, offset: int = 0
) -> Surroundings:
    """`limit` and `offset` page each kind's mentions. Edges are followed until there are ten pages of them."""
    store = await library.store()
    mentioners = await _mentioners(library, [[Mentions(entity.id)] for entity in found], limit, offset)
    edges = await _edges_around(store, library.scope, found, depth, enough=offset + 10 * limit)
    return Surroundings(found[0], frozenset(entity.id for entity in found), mentioners, edges)


async def own_edges(library: Library, entity: Entity) -> list[Edge]:
    """All its live relations, both ways."""
    return await _edges_around(await library.store(), library.scope, [entity], 1, enough=0)


async def archived_edges(library: Library, entity: Entity) -> list[Edge]:
    store = await library.store()
    relations = [
        one
        for one in await relations_of(store, [entity.id])
        if library.scope.includes(one.project) and not shows_its_ends(one)
    ]
    ends = {
        one.id: one
        for one in await store.entities.get(sorted({end for one in relations for end in (one.from_id, one.to_id)}))
    }
    return [
        Edge(one, ends[one.from_id], ends[one.to_id], 1) for one in relations if {one.from_id, one.to_id} <= ends.keys()
    ]


async def _mentioners(library: Library, filters: Sequence[Filter], limit: int, offset: int) -> dict[str, Mentioners]:
    found, now = {}, library.ports.clock.now()
    for kind in MENTIONING_KINDS:
        matches = await listing.matches(library, kind, filters, now)
        newest = await matches.newest(RECORD_TYPES[kind].date_field, limit, offset)
        found[kind] = Mentioners(newest, len(newest) if len(newest) < limit and not offset else await matches.count())
    return found


async def _edges_around(
    store: LibraryStore, scope: ProjectScope, start: Sequence[Entity], depth: int, enough: int
) -> list[Edge]:
    known = {entity.id: entity for entity in start}
    edges: dict[str, Edge] = {}
    frontier = list(known)
    for level in range(1, depth + 1):
        live = (one for one in await relations_of(store, frontier) if not one.archived)
        relations = [one for one in live if scope.includes(one.project) and one.id not in edges]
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
