"""Content for a library, or for the accounts, made from the record classes' own fields."""

import random
from types import NoneType
from typing import Literal, get_args, get_origin

import attrs

from contract_tests.samples import embedding, moment, write
from memport.ports import ACCOUNT_TYPES, RECORD_TYPES, Entity, Mention, Relation

# Texts that a careless comparison takes for each other.
LOOK_ALIKES = ["a", "A", "a ", "ab", "ba", "a%", "a_", "a.", "\u00e9", "e\u0301", "e", "", "a\x00", "1", "01"]


def row_id(row_type, number):
    return f"{row_type.kind}:{number:020}"


def plain_type(field):
    """The field's type, without the None of an optional."""
    return get_args(field.type)[0] if NoneType in get_args(field.type) else field.type


def values_of(field):
    """What the field holds in some row."""
    hint = plain_type(field)
    if field.name.endswith("_at"):
        return [moment(second, nanosecond) for second in (1, 10) for nanosecond in (0, 1, 2)]
    if get_origin(hint) is tuple:
        return [(), *((text,) for text in LOOK_ALIKES), *zip(LOOK_ALIKES, LOOK_ALIKES[3:], strict=False)]
    if get_origin(hint) is Literal:
        return list(get_args(hint))
    return {bool: [False, True], int: [0, 1, 2, 9, 10, 100], float: [0.0, 0.5, 1.0], str: LOOK_ALIKES}[hint]


class Content:
    """`numbers` decide the ids, and `seed` all else. Two contents can so share ids and differ in every row."""

    def __init__(self, numbers, seed):
        self._random = random.Random(seed)
        types = [*RECORD_TYPES.values(), *ACCOUNT_TYPES.values()]
        self.rows = {row_type: [self._row(row_type, number) for number in numbers] for row_type in types}
        entity_ids = [entity.id for entity in self.rows[Entity]]
        self.rows[Relation] = [
            self._row(Relation, number, from_id=self._random.choice(entity_ids), to_id=self._random.choice(entity_ids))
            for number in numbers
        ]
        records = [record for record_type in RECORD_TYPES.values() for record in self.rows[record_type]]
        self.mentions = {
            Mention(record.id, entity_id)
            for record in records
            if record.kind != Entity.kind
            # Most mention the first, so that one entity has many mentions.
            for entity_id in (entity_ids[self._random.random() < 0.1], self._random.choice(entity_ids))
        }
        self.embeddings = {record.id: self._embedding() for record in records if self._random.random() < 0.9}
        self.commits = []

    def _row(self, row_type, number, **fixed):
        fields = {
            field.name: self._random.choice(values_of(field) + [None] * 3 * (NoneType in get_args(field.type)))
            for field in attrs.fields(row_type)
            if field.init
        }
        return row_type(**fields | fixed | {"id": row_id(row_type, number)})

    def _embedding(self):
        """Far apart or the same, so that no engine's rounding can change their order."""
        rows = [[self._random.randint(-9, 9), 10] for _ in range(self._random.randint(1, 2))]
        return embedding(*rows, model="model" if self._random.random() < 0.9 else "Model")

    async def write_to(self, store):
        """In two commits, so that the log has more than one entry."""
        # Last first, so that the order of writing is not that of the ids.
        records = [record for record_type in RECORD_TYPES.values() for record in self.rows[record_type][::-1]]
        self.commits += [
            await write(store, *records, last_adr_number=self._random.randrange(1_000)),
            await write(
                store,
                *self.rows[Relation][::-1],
                linked=self.mentions,
                embeddings=self.embeddings,
                last_adr_number=len(records),
            ),
        ]
        return self

    async def write_accounts_to(self, control):
        await control.commit(0, [row for row_type in ACCOUNT_TYPES.values() for row in self.rows[row_type]])
        return self
