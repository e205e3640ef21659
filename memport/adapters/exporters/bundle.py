"""Writes a bundle of format 1, one record to a line. mem-port ignores the keys that we add."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import attrs

from memport.adapters.formats.bundle_rows import FORMAT_VERSION, SECTIONS, write_row
from memport.adapters.system.files import atomic_write
from memport.domain.model import attributes, times, turns
from memport.domain.model.embedding import DEFAULT_MODEL
from memport.domain.model.release import VERSION
from memport.domain.model.snapshot import Snapshot
from memport.ports import RECORD_TYPES, Episode, Record, codec


def write_bundle(snapshot: Snapshot, path: Path) -> None:
    with atomic_write(path) as file:
        file.writelines(bundle_parts(snapshot))


def write_for_mem_port(snapshot: Snapshot, path: Path) -> None:
    """Writes a bundle without attributes, since mem-port 0.7.0 fails the whole import over one."""
    records = [attrs.evolve(record, attributes=attributes.NONE) for record in snapshot.records]
    relations = [attrs.evolve(relation, attributes=attributes.NONE) for relation in snapshot.relations]
    write_bundle(attrs.evolve(snapshot, records=records, relations=relations), path)


def summary(snapshot: Snapshot) -> str:
    count = Counter[str](record.kind for record in snapshot.records if not (_is_history(record) or record.whole_id))
    return ", ".join(f"{count[kind]} {record_type.plural_label}" for kind, record_type in RECORD_TYPES.items())


def _is_history(record: Record) -> bool:
    """Whether it goes under `history`, which mem-port ignores. It expects only skills' versions among the rest."""
    return record.version_of is not None and record.kind != "skill"


def bundle_parts(snapshot: Snapshot) -> Iterator[bytes]:
    # Midway through a change of model a library holds two kinds of vector, and a bundle names one.
    models = Counter((embedding.model, embedding.width) for embedding in snapshot.embeddings.values())
    model = max(sorted(models), key=models.__getitem__, default=DEFAULT_MODEL)
    scope = {key: value for key, value in attrs.asdict(snapshot.scope).items() if value}
    header = {
        "formatVersion": FORMAT_VERSION,
        "memportVersion": VERSION,
        "exportedAt": times.display(snapshot.taken_at),
        "sourceLibraryId": snapshot.library_id,
        "embeddingProvider": {"id": model[0], "dimensions": model[1]},
        "scope": {"type": "filtered" if scope else "all", **scope},
        **({"entitiesMatchByName": True} if snapshot.entities_match_by_name else {}),
        **({"sourceFolder": snapshot.folder} if snapshot.folder else {}),
        **({"tracksSource": True} if snapshot.tracks_source else {}),
        **({"sourceOrigin": attrs.asdict(snapshot.origin)} if snapshot.origin else {}),
        **({"sourceCheckouts": snapshot.checkouts} if snapshot.checkouts else {}),
    }
    yield codec.to_json(header)[:-1] + b",\n"
    if snapshot.others:
        yield b'"otherParts":[' + b",".join(b"".join(bundle_parts(other)) for other in snapshot.others) + b"],\n"
    yield from _sections(snapshot, model, history=False)
    yield b',\n"lastAdrNumber":%d,\n"history":{\n' % snapshot.last_adr_number
    yield from _sections(snapshot, model, history=True)
    yield b"}}\n"


def _sections(snapshot: Snapshot, model: tuple[str, int], *, history: bool) -> Iterator[bytes]:
    def row(record: Record) -> dict[str, Any]:
        embedding = snapshot.embeddings.get(record.id)
        if (
            embedding
            and (embedding.model, embedding.width) == model
            and record.kind != "entity"
            and not record.version_of
        ):
            return write_row(record) | {"embedding": embedding.vectors[0].tolist()}
        return write_row(record)

    def with_turns(record: Record) -> dict[str, Any]:
        """To mem-port and to other programs, a conversation is one episode with all its text."""
        if not (isinstance(record, Episode) and (later := later_turns.get(record.id))):
            return row(record)
        content = turns.joined([record, *(one for one in later if one.archived <= record.archived)])
        return write_row(attrs.evolve(record, content=content)) | {"turns": list(map(row, [record, *later]))}

    records = [record for record in snapshot.records if _is_history(record) == history]
    ids = {record.id for record in records}
    later_turns: dict[str, list[Episode]] = defaultdict(list)
    if snapshot.is_export and not history:
        for turn in turns.in_order(one for one in records if isinstance(one, Episode) and one.whole_id in ids):
            later_turns[str(turn.whole_id)].append(turn)
        records = [record for record in records if record.whole_id not in later_turns]
    records.sort(key=lambda record: (getattr(record, "number", 0), record.id))
    for kind, section in SECTIONS.items():
        yield from _array(section, (with_turns(record) for record in records if record.kind == kind))
        yield b",\n"
    mentions = (
        {"type": "mentions", "fromRef": mention.record_id, "toRef": mention.entity_id}
        for mention in snapshot.mentions
        if mention.record_id in ids
    )
    relations = ({"type": one.kind} | write_row(one) for one in snapshot.relations if one.archived == history)
    yield from _array("edges", (*mentions, *relations))


def _array(name: str, rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    yield b'"%s":[' % name.encode()
    for position, row in enumerate(rows):
        yield (b",\n" if position else b"\n") + codec.to_json(row)
    yield b"]"
