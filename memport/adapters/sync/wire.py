"""The messages of a sync between daemons, as JSON."""

import base64
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
import numpy as np
from attrs import asdict

from memport.adapters.formats.bundle_rows import loosened, read_row, write_row
from memport.domain.model import limits
from memport.domain.model.embedding import Embedding
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.lineage import Entry, Item, Lineage
from memport.domain.model.records import is_id
from memport.domain.model.release import VERSION
from memport.ports import RECORD_TYPES, Relation, kind_of
from memport.ports.sync import Changeset, Cursor, Differences, Note, Taken

# Raise it for any change that an earlier release would misread, or would merge differently.
PROTOCOL = 2

_TYPES: dict[str, type[Any]] = {**RECORD_TYPES, Relation.kind: Relation}


class _Version(msgspec.Struct):
    protocol: int


class _Vectors(msgspec.Struct):
    model: str
    width: int
    data: str


class _Entry(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    id: str
    lineage: dict[str, Any]
    row: dict[str, Any] | None = None
    vectors: _Vectors | None = None


class _Changeset(msgspec.Struct):
    entries: list[_Entry]
    last_adr_number: int


class Question(_Version):
    cursor: Cursor | None
    marks: dict[str, str]
    is_whole: bool


class _Answer(_Version):
    # None asks for the whole library's marks.
    cursor: Cursor | None = None
    parcel: _Changeset | None = None
    wanted: frozenset[str] = frozenset()
    is_read_only: bool = False


class _Push(_Version):
    parcel: _Changeset


class _Taken(msgspec.Struct):
    changed: frozenset[str]
    waiting: frozenset[str]
    notes: list[Note]


def _newer(what: str) -> InvalidInput:
    return InvalidInput(
        f"One side runs a newer memport: its sync has {what}. Upgrade the other. Nothing was changed.",
        code="newer_peer",
    )


@contextmanager
def _understood() -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as problem:
        raise InvalidInput(f"That is no message of memport's sync: {problem}.", code="bad_sync_message") from None


def _check_version(body: bytes) -> None:
    protocol = msgspec.json.decode(body, type=_Version).protocol
    if protocol < PROTOCOL:
        raise InvalidInput(
            f"The memport that asks is too old to sync with memport {VERSION}. Upgrade it. Nothing was changed, "
            "and the next sync after that brings all.",
            code="older_peer",
        )
    if protocol > PROTOCOL:
        raise _newer(f"protocol {protocol}, not {PROTOCOL}")


def _check_ids(ids: Any) -> None:
    for key in ids:
        if not is_id(key):
            raise ValueError(f"{quoted(key)} is no id")


def _packed(parcel: Changeset) -> _Changeset:
    def vectors(key: str) -> _Vectors | None:
        one = parcel.embeddings.get(key)
        return _Vectors(one.model, one.width, base64.b64encode(one.to_bytes()).decode()) if one else None

    entries = [
        _Entry(one.id, one.lineage.to_json(), write_row(one.item) if one.item else None, vectors(one.id))
        for one in parcel.entries
    ]
    return _Changeset(entries, parcel.last_adr_number)


def _item(key: str, row: Mapping[str, Any]) -> Item:
    if not {"created_at", "updated_at"} <= row.keys():
        raise ValueError("it has no dates")
    item: Item = read_row(_TYPES[kind_of(key)], loosened(row), "")
    # Storing it without the field would lose that, and then send the loss back.
    for field in {name for name, value in row.items() if value is not None} - write_row(item).keys():
        raise KeyError(field)
    return item


def _unpacked(parcel: _Changeset) -> Changeset:
    _check_ids(one.id for one in parcel.entries)
    if not 0 <= parcel.last_adr_number <= limits.LARGEST_NUMBER:
        raise ValueError("last_adr_number is out of range")
    entries, embeddings = [], {}
    for one in parcel.entries:
        try:
            item = None if one.row is None else _item(one.id, one.row)
            entries.append(Entry(one.id, item, Lineage.from_json(one.lineage)).check())
            if one.vectors:
                embeddings[one.id] = _embedding(one.vectors)
        except KeyError as unknown:
            raise _newer(f"the field {quoted(unknown.args[0])}") from None
        except ValueError as problem:
            raise ValueError(f"{one.id}: {problem}") from None
    return Changeset(entries, embeddings, {}, parcel.last_adr_number)


def _embedding(vectors: _Vectors) -> Embedding:
    data = base64.b64decode(vectors.data)
    if not 0 < vectors.width * 4 <= len(data):
        raise ValueError("its vectors are cut short")
    embedding = Embedding.from_bytes(vectors.model, vectors.width, data)
    if not np.isfinite(embedding.vectors).all():
        raise ValueError("its vectors are not numbers")
    return embedding


def write_question(cursor: Cursor | None, marks: Mapping[str, str], *, is_whole: bool) -> bytes:
    return msgspec.json.encode(Question(PROTOCOL, cursor, dict(marks), is_whole))


def read_question(body: bytes) -> Question:
    with _understood():
        _check_version(body)
        question = msgspec.json.decode(body, type=Question)
        _check_ids(question.marks)
        return question


def write_answer(answer: tuple[Differences, Cursor] | None, *, is_read_only: bool) -> bytes:
    if answer is None:
        return msgspec.json.encode(_Answer(PROTOCOL))
    found, cursor = answer
    return msgspec.json.encode(_Answer(PROTOCOL, cursor, _packed(found.parcel), found.wanted, is_read_only))


def read_answer(body: bytes) -> tuple[Differences, Cursor] | None:
    with _understood():
        _check_version(body)
        answer = msgspec.json.decode(body, type=_Answer)
        if answer.cursor is None or answer.parcel is None:
            return None
        _check_ids(answer.wanted)
        return Differences(_unpacked(answer.parcel), answer.wanted, is_read_only=answer.is_read_only), answer.cursor


def write_push(parcel: Changeset) -> bytes:
    return msgspec.json.encode(_Push(PROTOCOL, _packed(parcel)))


def read_push(body: bytes) -> Changeset:
    with _understood():
        _check_version(body)
        return _unpacked(msgspec.json.decode(body, type=_Push).parcel)


def write_taken(taken: Taken) -> dict[str, Any]:
    return {"changed": sorted(taken.changed), "waiting": sorted(taken.waiting), "notes": list(map(asdict, taken.notes))}


def read_taken(result: object) -> Taken:
    with _understood():
        taken = msgspec.convert(result, _Taken)
        _check_ids(taken.waiting)
        return Taken(taken.changed, taken.waiting, taken.notes)
