"""Turns buffered writes into the statements of one transaction."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from memport.adapters.storage.surreal.database import MOVED
from memport.adapters.storage.surreal.tables import embedding_checksum, pairs, records
from memport.ports import LOG_LENGTH, RECORD_TYPES, Batch, Embedding, Relation, checksum, columns, to_row

_CONTENT_TABLES = ("mentions", "relates_to", "embedding", "lineage", *RECORD_TYPES)


def _record(id_text: str) -> str:
    """SurrealQL for the record with that id. Given the id whole, the engine reads a key of digits as a number."""
    return f"type::record({id_text}.split(':')[0], {id_text}.split(':')[1])"


class Writes:
    def __init__(self) -> None:
        self.statements: list[str] = []
        self.values: dict[str, Any] = {}

    def advance(self, revision: int, **head: Any) -> None:
        # Every commit writes this one record, so that rivals conflict.
        self.statements += [f"IF !(UPDATE head:current MERGE $head WHERE revision = $revision) {{ THROW '{MOVED}' }}"]
        # `checked` gets past the schema's fence.
        head |= {"revision": revision + 1, "checked": revision + 1}
        self.values |= {"revision": revision, "head": head}

    def add(self, statement: str, name: str, value: Any) -> None:
        if value:
            self.statements.append(statement)
            self.values[name] = value

    def delete(self, name: str, id_pairs: list[Any]) -> None:
        self.add(f"DELETE {records(name)}", name, id_pairs)

    def put(self, items: Iterable[Any]) -> None:
        by_type = defaultdict(list)
        for item in items:
            row = {name: value for name, value in to_row(item).items() if value is not None}
            by_type[type(item)].append(row | {"id": item.id.partition(":")[2], "checksum": checksum(item)})
        for record_type, rows in by_type.items():
            name = f"{record_type.kind}_rows"
            # Updated in place, since deleting a record would take its edges along.
            names = [*columns(record_type), "checksum"]
            fields = ", ".join(f"`{field}` = $input.`{field}`" for field in names if field != "id")
            target = f"INTO `{record_type.kind}` ${name}"
            if record_type is Relation:
                ends = f"{{in: {_record('$row.from_id')}, out: {_record('$row.to_id')}}}"
                target = f"RELATION INTO relates_to (${name}.map(|$row| object::extend($row, {ends})))"
            self.add(f"INSERT {target} ON DUPLICATE KEY UPDATE {fields} RETURN NONE", name, rows)


def _embedding_row(record_id: str, embedding: Embedding) -> dict[str, Any]:
    row = {"record_id": record_id, "model": embedding.model, "width": embedding.width, "vectors": embedding.to_bytes()}
    return row | {"id": record_id, "checksum": embedding_checksum(row)}


def library_writes(batch: Batch) -> Writes:
    writes = Writes()
    writes.advance(batch.base.revision, token=batch.token, last_adr_number=batch.last_adr_number)
    if batch.clear:
        writes.statements += [f"DELETE {table}" for table in _CONTENT_TABLES]
    # Replacing a row costs time for each change before it in the transaction, so these precede a large deletion.
    writes.put(batch.lineages.values())
    unembedded = batch.deleted | {key for key, embedding in batch.embeddings.items() if embedding is None}
    writes.delete(
        "deleted",
        pairs(batch.deleted)
        + [["embedding", record_id] for record_id in unembedded]
        + [["mentions", [mention.record_id, mention.entity_id]] for mention in batch.unlinked],
    )
    writes.put([*batch.records.values(), *batch.relations.values()])
    writes.add(
        "INSERT INTO embedding $embeddings ON DUPLICATE KEY UPDATE "
        "model = $input.model, width = $input.width, vectors = $input.vectors, checksum = $input.checksum RETURN NONE",
        "embeddings",
        [_embedding_row(key, value) for key, value in batch.embeddings.items() if value is not None],
    )
    writes.add(
        "INSERT RELATION IGNORE INTO mentions "
        f"($linked.map(|$ends| {{id: $ends, in: {_record('$ends[0]')}, out: {_record('$ends[1]')}}})) RETURN NONE",
        "linked",
        [[mention.record_id, mention.entity_id] for mention in batch.linked],
    )
    entry = {name: value for name, value in to_row(batch.log_entry).items() if value is not None}
    writes.add("CREATE type::record('commit_log', $entry.revision) CONTENT $entry RETURN NONE", "entry", entry)
    if batch.head.revision > LOG_LENGTH:
        writes.delete("expired", [["commit_log", batch.head.revision - LOG_LENGTH]])
    return writes
