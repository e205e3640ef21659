"""The messages of a sync between daemons, as JSON."""

import base64
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from attrs import asdict, fields_dict, frozen

from memport.adapters.formats import strict
from memport.adapters.formats.bundle_rows import loosened, read_row, write_row
from memport.domain.model import limits, projects
from memport.domain.model.embedding import Embedding
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.lineages.lineage import Entry, Item, Lineage
from memport.domain.model.records import is_id
from memport.domain.model.release import VERSION
from memport.ports import RECORD_TYPES, Relation, codec, kind_of
from memport.ports.sync import Changeset, Cursor, Differences, Note, Step, Taken

# Raise it for any change that an earlier release would misread, or would merge differently.
PROTOCOL = 2

_TYPES: dict[str, type[Any]] = {**RECORD_TYPES, Relation.kind: Relation}


@frozen
class _Vectors:
    model: str
    width: int
    data: str


@frozen
class _Entry:
    id: str
    lineage: dict[str, Any]
    row: dict[str, Any] | None = None
    vectors: _Vectors | None = None


_ENTRY_FIELDS = frozenset(fields_dict(_Entry))


@frozen
class Question:
    cursor: Cursor | None
    marks: dict[str, str]
    is_whole: bool
    # The one project that is synced, as `projects.typed_name` spells it.
    project: str | None = None


@frozen
class _Answer:
    # None asks for the whole library's marks.
    cursor: Cursor | None = None
    wanted: frozenset[str] = frozenset()
    is_read_only: bool = False


@frozen
class _Taken:
    changed: frozenset[str]
    waiting: frozenset[str]
    notes: list[Note]
    step: Step | None = None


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


def _write(project: str | None, **members: Any) -> bytes:
    return codec.to_json({"protocol": PROTOCOL, **({"project": project} if project else {}), **members})


def _project(members: Mapping[str, codec.Unparsed]) -> str | None:
    name = codec.flat_value(members.get("project", b"null"))
    if name is not None and (not isinstance(name, str) or (name := projects.typed_name(name)) == projects.ALL):
        raise ValueError("project must be the name of one")
    return name


def _read(body: bytes) -> dict[str, codec.Unparsed]:
    """A message's members. They can be large, so only those that are known get parsed."""
    members = codec.members_of(body)
    protocol = _number(members, "protocol")
    if protocol < PROTOCOL:
        raise InvalidInput(
            f"The memport that asks is too old to sync with memport {VERSION}. Upgrade it. Nothing was changed, "
            "and the next sync after that brings all.",
            code="older_peer",
        )
    if protocol > PROTOCOL:
        raise _newer(f"protocol {protocol}, not {PROTOCOL}")
    return members


def _number(members: Mapping[str, codec.Unparsed], key: str) -> int:
    if type(number := codec.flat_value(members.get(key, b"null"))) is not int:
        raise ValueError(f"{key} must be a whole number")
    return number


def _check_ids(ids: Any) -> None:
    for key in ids:
        if not is_id(key):
            raise ValueError(f"{quoted(key)} is no id")


def _packed(changeset: Changeset) -> dict[str, Any]:
    def packed(one: Entry) -> _Entry:
        found = changeset.embeddings.get(one.id)
        vectors = _Vectors(found.model, found.width, base64.b64encode(found.to_bytes()).decode()) if found else None
        return _Entry(one.id, one.lineage.to_json(), write_row(one.item) if one.item else None, vectors)

    entries = [strict.unstructure(packed(one), omit_defaults=True) for one in changeset.entries]
    named = [strict.unstructure(packed(one), omit_defaults=True) for one in changeset.named]
    return {"entries": entries, "last_adr_number": changeset.last_adr_number} | ({"named": named} if named else {})


def _item(key: str, row: Mapping[str, Any], kept: set[str]) -> Item:
    """`kept` gathers the fields that its kind has been seen to keep."""
    if not {"created_at", "updated_at"} <= row.keys():
        raise ValueError("it has no dates")
    item: Item = read_row(_TYPES[kind_of(key)], loosened(row), "")
    # Storing it without the field would lose that, and then send the loss back.
    if unseen := {name for name, value in row.items() if value is not None} - kept:
        kept.update(write_row(item))
        for field in unseen - kept:
            raise KeyError(field)
    return item


def _unpacked(message: Mapping[str, codec.Unparsed]) -> Changeset:
    members = codec.members_of(message.get("parcel", b"null"))
    last_adr_number = _number(members, "last_adr_number")
    if not 0 <= last_adr_number <= limits.LARGEST_NUMBER:
        raise ValueError("last_adr_number is out of range")
    entries, embeddings = _entries("entries", codec.objects_of(members.get("entries", b"null")))
    named, _ = _entries("named", codec.objects_of(members.get("named", b"[]")))
    return Changeset(entries, embeddings, {}, last_adr_number, named)


def _entries(member: str, listed: Iterable[codec.Unparsed] | None) -> tuple[list[Entry], dict[str, Embedding]]:
    if listed is None:
        raise ValueError(f"{member} must be a list")
    entries, embeddings, kept = [], {}, {kind: set[str]() for kind in _TYPES}
    for given in map(codec.from_json, listed):
        for key in given.keys() - _ENTRY_FIELDS:
            raise ValueError(f"an entry has the unknown field {quoted(key)}")
        one = strict.structure(given, _Entry)
        _check_ids([one.id])
        try:
            item = None if one.row is None else _item(one.id, one.row, kept[kind_of(one.id)])
            entries.append(Entry(one.id, item, Lineage.from_json(one.lineage)).check())
            if one.vectors:
                embeddings[one.id] = _embedding(one.vectors)
        except KeyError as unknown:
            raise _newer(f"the field {quoted(unknown.args[0])}") from None
        except ValueError as problem:
            raise ValueError(f"{one.id}: {problem}") from None
    return entries, embeddings


def _embedding(vectors: _Vectors) -> Embedding:
    data = base64.b64decode(vectors.data)
    if not 0 < vectors.width * 4 <= len(data):
        raise ValueError("its vectors are cut short")
    embedding = Embedding.from_bytes(vectors.model, vectors.width, data)
    if not np.isfinite(embedding.vectors).all():
        raise ValueError("its vectors are not numbers")
    return embedding


def write_question(
    cursor: Cursor | None, marks: Mapping[str, str], *, is_whole: bool, project: str | None = None
) -> bytes:
    return _write(project, cursor=cursor and asdict(cursor), marks=dict(marks), is_whole=is_whole)


def read_question(body: bytes) -> Question:
    with _understood():
        members = _read(body)
        given = {key: codec.flat_value(one) for key, one in members.items() if key in fields_dict(Question)}
        question = strict.structure(given | {"project": _project(members)}, Question)
        _check_ids(question.marks)
        return question


def write_answer(answer: tuple[Differences, Cursor] | None, *, is_read_only: bool, project: str | None = None) -> bytes:
    """`project` is the full name of the one that was asked for, if this library has it."""
    if answer is None:
        return _write(project, cursor=None, parcel=None, wanted=[], is_read_only=False)
    found, cursor = answer
    return _write(
        project, cursor=asdict(cursor), parcel=_packed(found.changeset), wanted=found.wanted, is_read_only=is_read_only
    )


def read_answer(body: bytes) -> tuple[Differences, Cursor] | None:
    with _understood():
        members = _read(body)
        given = {key: codec.from_json(one) for key, one in members.items() if key in fields_dict(_Answer)}
        answer = strict.structure(given, _Answer)
        if answer.cursor is None:
            return None
        _check_ids(answer.wanted)
        return Differences(_unpacked(members), answer.wanted, is_read_only=answer.is_read_only), answer.cursor


def read_project(answer: bytes) -> str | None:
    with _understood():
        return _project(_read(answer))


def write_push(changeset: Changeset, project: str | None = None) -> bytes:
    return _write(project, parcel=_packed(changeset))


def read_push(body: bytes) -> tuple[Changeset, str | None]:
    with _understood():
        members = _read(body)
        return _unpacked(members), _project(members)


def write_taken(taken: Taken) -> dict[str, Any]:
    step = taken.step and asdict(taken.step) | {"altered": sorted(taken.step.altered)}
    notes = list(map(asdict, taken.notes))
    return {"changed": sorted(taken.changed), "waiting": sorted(taken.waiting), "notes": notes, "step": step}


def read_taken(result: object) -> Taken:
    with _understood():
        taken = strict.structure(result, _Taken)
        _check_ids([*taken.waiting, *(taken.step.altered if taken.step else ())])
        return Taken(taken.changed, taken.waiting, taken.notes, taken.step)
