"""The live records of one kind in one library, as arrays. A removed row is only marked dead."""

import zlib
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from memport.adapters.search.columns import Column
from memport.adapters.search.postings import Postings
from memport.adapters.search.terms import terms
from memport.adapters.search.vectors import VectorTable
from memport.ports import Between, Condition, Embedding, Filter, Head, OneOf, Overlaps, Record, UnsetOrAfter, Vector
from memport.ports.index import Mask, Rows, Scores
from memport.ports.models import ModelId

_TIMESTAMP = "S30"
_BYTES_PER_ROW = 300
# Up to this much is also held whole, so that most libraries answer without reading records back.
_HELD_BYTES = 24 * 2**20


@frozen
class Entry:
    """A record with its terms counted, which is slow enough to be done away from the event loop."""

    record: Record
    counts: Counter[str]

    @classmethod
    def of(cls, record: Record) -> "Entry":
        return cls(record, Counter(terms(f"{record.main_text}\n{record.extra_text}")))


def _whole_size(record: Record, embedding: Embedding) -> int:
    return embedding.vectors.nbytes + len(record.main_text) + len(record.extra_text) + 2 * _BYTES_PER_ROW


class ArraySegment:
    """Implements `ports.index.Segment`, whose docstrings say what each member means."""

    def __init__(self, model: ModelId, head: Head) -> None:
        self.model = model
        self.head = head
        self.ids: list[str] = []
        self._rows: dict[str, int] = {}
        self.unembedded: set[str] = set()
        self.bare_names: set[int] = set()
        self.held: dict[str, tuple[Record, Embedding]] = {}
        self._held_bytes = 0
        self._words = Postings()
        # None once the vectors alone have outgrown the memory budget.
        self.vectors: VectorTable | None = VectorTable(model.width)
        self.total_length = 0
        self._alive = Column(np.bool_)
        self._lengths = Column(np.int32)
        self._checksums = Column(np.uint32)
        self._dates = Column(_TIMESTAMP)
        self._labels = Postings()
        self._expiries: dict[int, str] = {}
        self._predecessors: dict[str, str] = {}
        self._context_of: dict[int, list[int]] = {}
        self._contexts: dict[str, list[int]] = {}

    @property
    def size_bytes(self) -> int:
        vectors = self.vectors.size_bytes if self.vectors else 0
        return vectors + self._held_bytes + self._words.size_bytes + _BYTES_PER_ROW * len(self.ids)

    @property
    def _survivors(self) -> NDArray[np.bool_] | None:
        """The mask of live rows, or None while no row has died."""
        return None if len(self.ids) == len(self._rows) else self._alive.values

    @property
    def live_count(self) -> int:
        return len(self._rows)

    @property
    def lengths(self) -> NDArray[np.int32]:
        return self._lengths.values

    @property
    def checksums(self) -> NDArray[np.uint32]:
        return self._checksums.values

    @property
    def has_vectors(self) -> bool:
        return self.vectors is not None

    @property
    def has_contexts(self) -> bool:
        return bool(self._context_of)

    @property
    def is_mostly_dead(self) -> bool:
        return len(self.ids) > 2 * len(self._rows) + 50

    def add(self, entries: Sequence[Entry], embeddings: Mapping[str, Embedding | None]) -> None:
        vectors = []
        embedded = []
        for entry in entries:
            embedding = embeddings.get(entry.record.id)
            if embedding and (embedding.model, embedding.width) == (self.model.name, self.model.width):
                vectors.append(embedding.vectors)
                embedded.append(entry)
                if self.vectors and self._held_bytes < _HELD_BYTES:
                    self.held[entry.record.id] = entry.record, embedding
                    self._held_bytes += _whole_size(entry.record, embedding)
            else:
                self.unembedded.add(entry.record.id)
        if self.vectors:
            self.vectors.extend(vectors)
        lengths = [entry.counts.total() for entry in embedded]
        self.total_length += sum(lengths)
        self._lengths.extend(lengths)
        self._alive.extend([True] * len(embedded))
        self._checksums.extend([zlib.crc32(entry.record.main_text.encode()) for entry in embedded])
        self._dates.extend([entry.record.date for entry in embedded])
        for entry in embedded:
            self._add_row(entry)

    def _add_row(self, entry: Entry) -> None:
        record, row = entry.record, len(self.ids)
        self.ids.append(record.id)
        self._rows[record.id] = row
        self._words.add(row, entry.counts)
        labels: dict[str, int] = {}
        for field in record.filter_fields:
            value = getattr(record, field)
            labels |= {f"{field}:{item}": 1 for item in (value if isinstance(value, tuple) else [value])}
        self._labels.add(row, labels)
        if record.is_bare_name:
            self.bare_names.add(row)
        if record.predecessor_id:
            self._predecessors[record.id] = record.predecessor_id
        if record.expiry_field and (expiry := getattr(record, record.expiry_field)):
            self._expiries[row] = expiry
        if record.context_id:
            self._context_of[row] = self._contexts.setdefault(record.context_id, [])
            insort(self._context_of[row], row, key=self._saved_order)

    def remove(self, record_id: str) -> None:
        self.unembedded.discard(record_id)
        if record_id in self.held:
            self._held_bytes -= _whole_size(*self.held.pop(record_id))
        row = self._rows.pop(record_id, None)
        if row is not None:
            self._alive.values[row] = False
            self.total_length -= int(self._lengths.values[row])
            self._expiries.pop(row, None)
            self._predecessors.pop(record_id, None)
            if row in self._context_of:
                self._context_of.pop(row).remove(row)

    def drop_vectors(self) -> None:
        self.vectors, self.held, self._held_bytes = None, {}, 0

    @staticmethod
    def can_filter(record_type: type[Record], condition: Condition) -> bool:
        match condition:
            case OneOf(field) | Overlaps(field):
                return field == "id" or field in record_type.filter_fields
            case Between(field):
                return field == record_type.date_field
            case UnsetOrAfter(field):
                return field == record_type.expiry_field
        return False

    def matching(self, where: Filter) -> Mask:
        """The live rows that meet the conditions, each of which `can_filter` must allow."""
        allowed: Mask = self._alive.values
        for condition in where:
            allowed = allowed & self._meeting(condition)
        return allowed

    def _meeting(self, condition: Condition) -> Mask:
        mask = np.zeros(len(self.ids), np.bool_)
        match condition:
            case OneOf("id", ids):
                mask[[self._rows[str(record_id)] for record_id in ids if record_id in self._rows]] = True
            case OneOf(field, values) | Overlaps(field, values):
                for value in values:
                    mask[self._labels.find(f"{field}:{value}", self._alive.values)[0]] = True
            case Between(_, since, until):
                dates = self._dates.values
                mask = (dates >= (since or "").encode()) & (dates <= (until or "~").encode())
            case UnsetOrAfter(_, moment):
                mask[[row for row, expiry in self._expiries.items() if expiry <= moment]] = True
                mask = ~mask
        return mask

    def row_of(self, record_id: str) -> int | None:
        return self._rows.get(record_id)

    def postings(self, term: str) -> tuple[Rows, NDArray[np.uint32]]:
        return self._words.find(term, self._survivors)

    def document_frequency(self, term: str) -> int:
        return self._words.count(term, self._survivors)

    def cosines(self, vector: Vector, *, first_only: bool) -> Scores:
        assert self.vectors is not None
        return self.vectors.cosines(vector, first_only=first_only)

    def neighbours(self, row: int, reach: int) -> list[int]:
        context = self._context_of.get(row)
        if context is None:
            return []
        place = bisect_left(context, self._saved_order(row), key=self._saved_order)
        return context[max(0, place - reach) : place] + context[place + 1 : place + 1 + reach]

    def predecessor_id(self, record_id: str) -> str | None:
        return self._predecessors.get(record_id)

    def _saved_order(self, row: int) -> tuple[Any, str]:
        return self._dates.values[row], self.ids[row]
