"""Records for the obligations, and values on which engines are known to disagree."""

from types import NoneType
from typing import get_args, get_origin

import attrs
import numpy as np

from memport.ports import Embedding, Entity, LineageRow, Relation

AWKWARD_TEXTS = [
    "",
    " ",
    "nul \x00 and \x01\x01 \x01\x02",
    "emoji 👩🏽‍💻 東京 año",
    "e\u0301 is not \u00e9",
    "'; DROP TABLE memory; -- \" ` $x %s {s} \\ \\N",
    "tab\tline\r\nend\n",
    "memory:abc",
    "2026-12-14T09:30:00Z",
    "NULL",
    '{"b":1e22,"a":-0.0,"n":null}',
]
LONE_SURROGATE = "half a pair: \ud800"


def moment(second=0, nanosecond=0):
    return f"2026-12-14T09:30:{second:02}.{nanosecond:09}Z"


def make(record_type, number, text="text", /, *, everything=False, **fields):
    """Built from the class's own fields, so a field added later is tested without a change here."""
    values = {}
    for field in attrs.fields(record_type):
        if field.init and (everything or field.default is attrs.NOTHING):
            values[field.name] = _value(field, text)
    return record_type(**values | {"id": f"{record_type.kind}:{number:020}"} | fields)


def _value(field, text):
    hint = get_args(field.type)[0] if NoneType in get_args(field.type) else field.type
    if field.name.endswith("_at"):
        return moment(1, 123_456_789)
    if get_origin(hint) is tuple:
        return (text, "z", "a", "z")
    if get_args(hint):
        return get_args(hint)[-1]
    return {bool: True, int: 999_999_999, float: 0.1 + 0.2, str: text}[hint]


def entity(number, name="name"):
    return make(Entity, number, name=name)


def relation(number, source, target, text="text", **fields):
    return make(Relation, number, text, from_id=source.id, to_id=target.id, **fields)


def embedding(*rows, model="model"):
    return Embedding(model, np.array(rows, np.float32))


def lineage(subject_id, text="first"):
    return LineageRow(LineageRow.id_for(subject_id), text)


async def write(store, *items, **fields):
    async def work(batch):
        batch.put(*items)
        for name, value in fields.items():
            setattr(batch, name, value)
        return batch

    return await store.transaction(work)


async def put_lineages(store, *rows, items=(), **fields):
    return await write(store, *items, lineages={row.id: row for row in rows}, **fields)


def ids(records):
    return [record.id for record in records]
