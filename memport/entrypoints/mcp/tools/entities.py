"""Tools for the entity graph."""

from attrs import frozen

from memport.domain.model import attributes
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.services.records import entities, graph, lookup
from memport.domain.services.records.graph import Edge
from memport.entrypoints import rows
from memport.entrypoints.arguments import Attributes, Name, Note, Reference, argument
from memport.entrypoints.mcp.replies import Reply, Row, whole
from memport.entrypoints.mcp.tool import Call, RecordTool, Tool, page_number, page_offset
from memport.ports import Entity

_MENTION_KEYS = {
    "memory": "mentioned_by_memories",
    "episode": "mentioned_by_episodes",
    "skill": "mentioned_by_skills",
    "adr": "mentioned_by_adrs",
}
_MOST_MENTIONS = 40
_MOST_EDGES = 40


@frozen(kw_only=True)
class GetEntity(RecordTool):
    """Get what is known of a person, project or tool: what mentions it, and its relations both ways."""

    tool_name = "get_entity"

    name: Name | None = argument("A name or alias", None, verbatim=True)
    id: Reference | None = argument("", None)
    depth: int = argument("How many relations away to look", 1, bounds=(1, 5))
    offset: int = page_offset()
    page: int | None = page_number()

    async def run(self, call: Call) -> Reply:
        store = await call.library.store()
        if self.id:
            entity = await entities.by_id(store, self.id, "id")
        elif self.name:
            entity = await entities.find(store, self.name, "name")
        else:
            raise InvalidInput("Give name or id.")
        lookup.refuse_archived(entity, "id")
        mentioners = await graph.mentioners(store, entity, call.memport.ports.clock.now(), _MOST_MENTIONS, self.offset)
        edges = await graph.edges_around(store, entity, self.depth, enough=self.offset + 10 * _MOST_EDGES)
        lists = {_MENTION_KEYS[kind]: rows.briefs(found.newest) for kind, found in mentioners.items()}
        totals = {_MENTION_KEYS[kind]: found.total for kind, found in mentioners.items()}
        for key, group in self._edge_rows(entity, edges).items():
            lists[key], totals[key] = group[self.offset : self.offset + _MOST_EDGES], len(group)
        shown = rows.row(entity, "id name entity_type attributes") | lists | rows.row(entity, "summary aliases")
        omitted = {key: rest for key in lists if (rest := totals[key] - self.offset - len(lists[key])) > 0}
        note = (
            f"Left out: {', '.join(f'{count:,} of {key}' for key, count in omitted.items())}. Call again with offset "
            f"{self.offset + _MOST_MENTIONS}, or search them with recall(query, entity={quoted(entity.name)})."
        )
        return whole(shown | {"omitted": omitted}, [note]) if omitted else whole(shown)

    def _edge_rows(self, entity: Entity, edges: list[Edge]) -> dict[str, list[Row]]:
        groups = {
            "related_entities": [_neighbour(edge, edge.target) for edge in edges if edge.source.id == entity.id],
            "related_from": [_neighbour(edge, edge.source) for edge in edges if edge.target.id == entity.id],
        }
        if self.depth > 1:
            groups["further_relations"] = [
                {
                    "depth": edge.depth,
                    "from": rows.brief(edge.source),
                    "relation_type": edge.relation.relation_type,
                    "to": rows.brief(edge.target),
                    "relation_id": edge.relation.id,
                }
                for edge in edges
                if edge.depth > 1
            ]
        return groups


def _neighbour(edge: Edge, other: Entity) -> Row:
    relation = edge.relation
    described = {"attributes": attributes.load(relation.attributes)} if relation.attributes != attributes.NONE else {}
    return {
        "relation_type": relation.relation_type,
        "name": other.name,
        "id": other.id,
        "relation_id": relation.id,
        **described,
    }


@frozen(kw_only=True)
class RelateEntities(Tool):
    """Record how two entities relate. Missing entities are created, and a repeat updates the relation."""

    tool_name = "relate_entities"

    from_entity: Name = argument("")
    to_entity: Name = argument("")
    relation_type: Name = argument("Such as leads or depends_on")
    attributes: Attributes | None = argument("", None, clears=True)

    async def run(self, call: Call) -> Reply:
        relation, created = await entities.relate(
            call.library,
            from_entity=self.from_entity,
            to_entity=self.to_entity,
            relation_type=self.relation_type,
            attributes=self.attributes,
        )
        return Reply(f"{'Created' if created else 'Updated'} relation {relation.id}")


@frozen(kw_only=True)
class SaveEntity(Tool):
    """Describe an entity, give it other names, or fold duplicates into it. What you leave out stays as it is."""

    tool_name = "save_entity"

    name: Name = argument("")
    entity_type: Name | None = argument("Such as person or service", None)
    summary: Note | None = argument("", None, clears=True)
    attributes: Attributes | None = argument("Added to those it has. null removes a key", None)
    aliases: tuple[Name, ...] = argument("Other names for it", ())
    merge: tuple[Name, ...] = argument("Names or ids of duplicates. Their mentions and relations move to it", ())

    async def run(self, call: Call) -> Reply:
        entity, created, merged = await entities.save(
            call.library,
            name=self.name,
            entity_type=self.entity_type,
            summary=self.summary,
            attributes=self.attributes,
            aliases=self.aliases,
            merge=self.merge,
        )
        merging = f", merging {', '.join(duplicate.id for duplicate in merged)}" if merged else ""
        return Reply(f"{'Saved' if created else 'Updated'} entity {entity.id}{merging}")
