"""Reads the JSONL file of the MCP reference memory server."""

from memport.adapters.importers.fields import Fields
from memport.adapters.importers.reading import Reading
from memport.adapters.system.text import Buffer
from memport.domain.model.errors import InvalidInput, quoted
from memport.ports import Memory, Relation, codec


def read_reference_server(data: Buffer, name: str, now: str) -> Reading:
    reading = Reading.of_another_tool(now)
    relations = []
    observed: set[tuple[str, str]] = set()
    for number, line in enumerate(bytes(data).splitlines(), 1):
        place = f"{name}:{number}"
        if not line.strip():
            continue
        try:
            fields = Fields(codec.from_json(line))
            match fields.required("type").strip().lower():
                case "entity":
                    _read_entity(reading, fields, place, observed)
                case "relation":
                    ends = fields.required("from"), fields.required("to")
                    relations.append((place, ends, fields.required("relationType"), fields.rest()))
                case other:
                    reading.skip(place, f"its type is {quoted(other)}, not entity or relation")
        except (ValueError, RecursionError) as problem:
            raise InvalidInput(f"{place}: {problem}. Nothing was imported.") from None
    for place, ends, relation_type, attributes in relations:
        for end in dict.fromkeys(ends):
            if not reading.has_entity(end):
                reading.notes.append(f"{place}: no line defines the entity {quoted(end)}, so it was created")
        from_id, to_id = map(reading.entity, ends)
        reading.snapshot.relations.append(
            Relation(
                from_id=from_id, to_id=to_id, relation_type=relation_type, attributes=attributes, **reading.stamp("")
            )
        )
    if not reading.snapshot.records:
        raise InvalidInput(
            "\n".join([f"{name} has no line of type entity or relation. Nothing was imported.", *reading.notes[:3]])
        )
    return reading


def _read_entity(reading: Reading, fields: Fields, place: str, observed: set[tuple[str, str]]) -> None:
    name, entity_type = fields.required("name"), fields.text("entityType") or "concept"
    observations = [text for text in fields.texts("observations") if text.strip()]
    if reading.has_entity(name):
        reading.notes.append(f"{place}: {quoted(name)} is defined again, so only its new observations were added")
    reading.entity(name, entity_type=entity_type, attributes=fields.rest())
    for position, observation in enumerate(observations):
        if (name, observation.strip()) in observed:
            continue
        observed.add((name, observation.strip()))
        # An observation leaves out its subject, and a memory must stand alone.
        memory = Memory(content=f"{name}: {observation}", **reading.stamp(f"{place}#{position}"))
        reading.snapshot.records.append(memory)
        reading.mention(memory.id, name)
