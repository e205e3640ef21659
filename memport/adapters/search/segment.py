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
from memport.ports import (
    Adr,
    Between,
    Condition,
    Embedding,
    Entity,
    Head,
    Memory,
    OneOf,
    Overlaps,
    Record,
    UnsetOrAfter,
)
from memport.ports.index import CONTEXT_REACH
from memport.ports.models import ModelId

_FILTER_FIELDS = ("memory_type", "status", "tags")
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


class Segment:
    def __init__(self, model: ModelId, head: Head) -> None:
        self.model = model
        self.head = head
        self.ids: list[str] = []
        self.rows: dict[str, int] = {}
        self.unembedded: set[str] = set()
        self.bare_names: set[int] = set()
        self.held: dict[str, tuple[Record, Embedding]] = {}
        self._held_bytes = 0
        self.words = Postings()
        # None once the vectors alone have outgrown the memory budget.
        self.vectors: VectorTable | None = VectorTable(model.width)
        self.total_length = 0
        self.alive = Column(np.bool_)
        self.lengths = Column(np.int32)
        # Breaks ties by content, since neither rows nor ids are the same in two copies of a library.
        self.checksums = Column(np.uint32)
        self._dates = Column(_TIMESTAMP)
        self._labels = Postings()
        self._expiries: dict[int, str] = {}
        self._supersedes: dict[str, str] = {}
        self._episode_of: dict[int, list[int]] = {}
        self._episodes: dict[str, list[int]] = {}

    @property
    def size_bytes(self) -> int:
        vectors = self.vectors.size_bytes if self.vectors else 0
        return vectors + self._held_bytes + self.words.size_bytes + _BYTES_PER_ROW * len(self.ids)

    @property
    def survivors(self) -> NDArray[np.bool_] | None:
        """The mask of live rows, or None while no row has died."""
        return None if len(self.ids) == len(self.rows) else self.alive.values

    @property
    def has_episodes(self) -> bool:
        return bool(self._episode_of)

    @property
    def is_mostly_dead(self) -> bool:
        return len(self.ids) > 2 * len(self.rows) + 1_000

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
        self.lengths.extend(lengths)
        self.alive.extend([True] * len(embedded))
        self.checksums.extend([zlib.crc32(entry.record.main_text.encode()) for entry in embedded])
        self._dates.extend([entry.record.date for entry in embedded])
        for entry in embedded:
            self._add_row(entry)

    def _add_row(self, entry: Entry) -> None:
        record, row = entry.record, len(self.ids)
        self.ids.append(record.id)
        self.rows[record.id] = row
        self.words.add(row, entry.counts)
        labels: dict[str, int] = {}
        for field in _FILTER_FIELDS:
            value = getattr(record, field, ())
            labels |= {f"{field}:{item}": 1 for item in ([value] if isinstance(value, str) else value)}
        self._labels.add(row, labels)
        if isinstance(record, Entity) and not record.summary:
            self.bare_names.add(row)
        if isinstance(record, Adr) and record.supersedes:
            self._supersedes[record.id] = record.supersedes
        if isinstance(record, Memory) and record.expires_at:
            self._expiries[row] = record.expires_at
        if isinstance(record, Memory) and record.source_episode_id:
            self._episode_of[row] = self._episodes.setdefault(record.source_episode_id, [])
            insort(self._episode_of[row], row, key=self._saved_order)

    def remove(self, record_id: str) -> None:
        self.unembedded.discard(record_id)
        if record_id in self.held:
            self._held_bytes -= _whole_size(*self.held.pop(record_id))
        row = self.rows.pop(record_id, None)
        if row is not None:
            self.alive.values[row] = False
            self.total_length -= int(self.lengths.values[row])
            self._expiries.pop(row, None)
            self._supersedes.pop(record_id, None)
            if row in self._episode_of:
                self._episode_of.pop(row).remove(row)

    def drop_vectors(self) -> None:
        self.vectors, self.held, self._held_bytes = None, {}, 0

    def meeting(self, condition: Condition) -> NDArray[np.bool_]:
        """A mask over the rows."""
        mask = np.zeros(len(self.ids), np.bool_)
        match condition:
            case OneOf("id", ids):
                mask[[self.rows[str(record_id)] for record_id in ids if record_id in self.rows]] = True
            case OneOf(field, values) | Overlaps(field, values) if field in _FILTER_FIELDS:
                for value in values:
                    mask[self._labels.find(f"{field}:{value}", self.alive.values)[0]] = True
            case Between(_, since, until):
                dates = self._dates.values
                mask = (dates >= (since or "").encode()) & (dates <= (until or "~").encode())
            case UnsetOrAfter("expires_at", moment):
                mask[[row for row, expiry in self._expiries.items() if expiry <= moment]] = True
                mask = ~mask
            case _:
                raise NotImplementedError(f"The index cannot filter on {condition}")
        return mask

    def neighbours(self, row: int) -> list[int]:
        episode = self._episode_of.get(row)
        if episode is None:
            return []
        place = bisect_left(episode, self._saved_order(row), key=self._saved_order)
        return episode[max(0, place - CONTEXT_REACH) : place] + episode[place + 1 : place + 1 + CONTEXT_REACH]

    def predecessors(self, record_id: str) -> tuple[str, ...]:
        chain: dict[str, None] = {}
        while (record_id := self._supersedes.get(record_id, "")) and record_id not in chain:
            chain[record_id] = None
        return tuple(chain)

    def _saved_order(self, row: int) -> tuple[Any, str]:
        return self._dates.values[row], self.ids[row]
