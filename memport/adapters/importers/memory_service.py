"""Reads an export of mcp-memory-service."""

from collections.abc import Iterator
from typing import get_args

from attrs import evolve

from memport.adapters.formats.dates import read_date
from memport.adapters.importers.fields import Fields
from memport.adapters.importers.reading import Reading
from memport.adapters.system.text import Buffer
from memport.domain.model import attributes
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.records import MemoryType
from memport.ports import Memory, codec

_TYPES: dict[str, MemoryType] = {name: name for name in get_args(MemoryType)}


def read_memory_service(data: Buffer, memories: codec.Unparsed, name: str, now: str) -> Reading:
    reading = Reading.of_another_tool(now)
    by_hash: dict[str | None, str] = {}
    found: dict[str, tuple[str, Memory]] = {}
    place = name
    try:
        for position, (line, raw) in enumerate(_with_lines(data, memories)):
            place = f"{name}:{line}"
            fields = Fields(codec.from_json(raw))
            ref = by_hash[fields.text("content_hash")] = f"memory {position}"
            found[ref] = place, _read_memory(reading, fields, ref, place)
    except (ValueError, RecursionError) as problem:
        raise InvalidInput(f"{place}: {problem}. Nothing was imported.") from None
    for place, memory in found.values():
        metadata = attributes.load(memory.attributes).get("metadata")
        if newer := isinstance(metadata, dict) and metadata.get("superseded_by"):
            successor = by_hash.get(str(newer))
            if successor in (None, memory.id):
                reading.notes.append(f"{place}: kept active, since the memory that supersedes it is not in the file")
            else:
                memory = evolve(memory, archived=True, superseded_by=successor)
        reading.snapshot.records.append(memory)
    return reading


def _with_lines(data: Buffer, memories: codec.Unparsed) -> Iterator[tuple[int, codec.Unparsed]]:
    offset, line = 0, 1
    if (listed := codec.objects_of(memories)) is None:
        raise ValueError("memories must be a list")
    for raw in listed:
        start = data.find(bytes(raw), offset)
        line += data.count(b"\n", offset, start)
        offset = start + 1
        yield line, raw


def _read_memory(reading: Reading, fields: Fields, ref: str, place: str) -> Memory:
    content, tags, given_type = fields.required("content"), fields.tags("tags"), fields.text("memory_type")
    created_at, updated_at = fields.take("created_at", read_date), fields.take("updated_at", read_date)
    # Another model's vector is of no use here.
    fields.take("embedding", repr)
    memory_type = _TYPES.get((given_type or "").strip().lower())
    kept = {"tags": list(tags)} if tags else {}
    if memory_type is None:
        memory_type = next((_TYPES[tag.lower()] for tag in tags if tag.lower() in _TYPES), "fact")
        reading.notes.append(f"{place}: read the type {quoted(given_type)} as {memory_type}")
    if created_at is None:
        reading.notes.append(f"{place}: it has no created_at, so it is dated now")
    for tag in tags:
        if tag.strip() and tag.lower() not in _TYPES:
            reading.mention(ref, tag)
    return Memory(
        content=content,
        memory_type=memory_type,
        attributes=fields.rest(
            **kept, **({"memory_type": given_type} if given_type and given_type.lower() != memory_type else {})
        ),
        **reading.stamp(ref, created_at, updated_at),
    )
