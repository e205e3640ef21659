"""The live records of one kind in one library, as arrays. A removed row is only marked dead."""

from collections.abc import Callable, Collection, Sequence
from typing import Protocol
from weakref import WeakSet

import numpy as np
from attrs import Factory, frozen
from numpy.typing import DTypeLike, NDArray

from memport.adapters.index.columns import Array, Arrays, Column, Times, spans
from memport.adapters.index.entry import QUOTED_FILE, Entry, fingerprint, label, labelled_fields
from memport.adapters.index.held import HeldRecords
from memport.adapters.index.postings import Postings, key_of
from memport.adapters.index.vectors import VectorTable
from memport.domain.model import file_keys
from memport.domain.model.names import subject_key
from memport.domain.model.passages import cue_passages
from memport.ports import Between, Condition, Filter, Head, Mentions, OneOf, Overlaps, Record, UnsetOrAfter, Vector
from memport.ports.index import Codes, Lacking, Mask, Rows, Scores
from memport.ports.models import ModelId

_BYTES_PER_ROW, _BYTES_PER_PASSAGE = 100, 64
# What is stored of each row, beside its times.
_ROW_COLUMNS: dict[str, DTypeLike] = {
    "ids": "S1",
    "sizes": np.int32,
    "lacking_sizes": np.int32,
    "fingerprints": np.uint64,
    "bare_names": np.bool_,
    "conversations": np.bool_,
    "prominences": np.float64,
    "subjects": np.uint64,
    "cue_sizes": np.uint8,
    "triggered": np.bool_,
    "changes": np.bool_,
    "contexts": np.uint64,
}


@frozen
class Stamp:
    """What a segment is, apart from its arrays."""

    model: ModelId
    head: Head
    lacking: dict[str, Lacking] = Factory(dict)
    predecessors: dict[str, str] = Factory(dict)
    projects: Sequence[str] = ()


class Follower(Protocol):
    @property
    def size_bytes(self) -> int: ...

    def hear_of(self, entries: Sequence[Entry]) -> None: ...

    def remove(self, ids: Collection[str]) -> None: ...

    def drop_vectors(self) -> None: ...


class ArraySegment:
    """Implements `ports.index.Segment`, whose docstrings say what each member means."""

    def __init__(self, record_type: type[Record], stamp: Stamp, arrays: Arrays | None = None) -> None:
        self.record_type = record_type
        self.model = stamp.model
        self.head = stamp.head
        self.lacking = dict(stamp.lacking)
        self._predecessors = dict(stamp.predecessors)
        # Records that changed at or before `head`, and have yet to be read.
        self.stale: set[str] = set()
        self.held = HeldRecords()
        # None once the vectors alone have outgrown the memory budget.
        self.vectors: VectorTable | None = VectorTable(stamp.model.width)
        self._words, self._labels, self._mentions = Postings(), Postings(), Postings()
        # Every project that a row has had, and those that still have one, worked out when first asked for.
        self._seen_projects = set(stamp.projects)
        self._projects: list[str] | None = None
        # The segments of its subsets, which hear of every change for as long as anything uses them.
        self.followers: WeakSet[Follower] = WeakSet()
        dated = (record_type.date_field, "updated_at", record_type.expiry_field)
        self._times = {field: Times() for field in dated if field}
        self._columns = {name: Column(dtype) for name, dtype in _ROW_COLUMNS.items()} | self._times
        if arrays:
            for name, column in self._columns.items():
                column.start_with(arrays[name])
            self._words.start_with(arrays, "words")
            self._labels.start_with(arrays, "labels")
            self._mentions.start_with(arrays, "mentions")
            self.vectors.start_with(arrays)
        self._alive, self._starts, self._owners = Column(np.bool_), Column(np.intp), Column(np.int32)
        self.live_count = self.live_passages = 0
        self._number(self._columns["sizes"].values)
        # Each context's live rows in the order of saving, worked out when first asked for.
        self._ordered: dict[int, list[int]] = {}
        # The head at which it was last in one piece, and how many passages have come or gone since.
        self.compacted_at = stamp.head if arrays else None
        self.changes = 0

    def _number(self, sizes: Array) -> None:
        """Counts in new rows with so many passages each, once their columns have grown."""
        first_row, first_passage = self.size, len(self._owners.values)
        self._starts.extend(first_passage + sizes.cumsum() - sizes)
        self._owners.extend(np.repeat(np.arange(first_row, first_row + len(sizes), dtype=np.int32), sizes))
        self._alive.extend(np.ones(len(sizes), np.bool_))
        self.live_count += len(sizes)
        self.live_passages += int(sizes.sum())
        self.owners = self._owners.values
        self.id_bytes = self._columns["ids"].values
        self.sizes = self._columns["sizes"].values
        self.lacking_sizes = self._columns["lacking_sizes"].values
        self.fingerprints = self._columns["fingerprints"].values
        self.bare_names = self._columns["bare_names"].values
        self.conversations = self._columns["conversations"].values
        self.prominences = self._columns["prominences"].values
        self.subjects = self._columns["subjects"].values
        self.cue_sizes = self._columns["cue_sizes"].values
        self.telling_of_change = self._columns["changes"].values
        self.triggered = self._columns["triggered"].values

    def add(self, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        records, counts = [entry.record for entry in entries], [own for entry in entries for own in entry.counts]
        self._words.add(len(self.owners), counts)
        self._labels.add(self.size, [entry.labels for entry in entries])
        self._mentions.add(self.size, [entry.mentions for entry in entries])
        self._seen_projects.update(record.project for record in records if record.project)
        if self.vectors:
            self.vectors.extend(np.concatenate([entry.vectors(self.model.width) for entry in entries]))
        sizes = np.array([len(entry.counts) for entry in entries])
        contexts = [self._context_key(record) for record in records]
        self._columns["ids"].extend([record.id.encode() for record in records])
        self._columns["sizes"].extend(sizes)
        self._columns["lacking_sizes"].extend([entry.lacking for entry in entries])
        self._columns["fingerprints"].extend([entry.fingerprint for entry in entries])
        self._columns["bare_names"].extend([record.is_bare_name for record in records])
        self._columns["conversations"].extend([record.is_conversation for record in records])
        self._columns["prominences"].extend([record.prominence for record in records])
        self._columns["subjects"].extend([subject_key(record.subject) for record in records])
        self._columns["cue_sizes"].extend([len(cue_passages(record)) for record in records])
        self._columns["triggered"].extend([bool(record.applies_to) for record in records])
        self._columns["changes"].extend([entry.tells_of_change for entry in entries])
        self._columns["contexts"].extend(contexts)
        for field, column in self._times.items():
            column.add([getattr(record, field) for record in records])
        self._number(sizes)
        self._touch(contexts, len(counts))
        for entry, record in zip(entries, records, strict=True):
            if record.predecessor_id:
                self._predecessors[record.id] = record.predecessor_id
            if entry.lacking:
                self.lacking[record.id] = Lacking(entry.lacking, has_any=entry.embedding is not None)
        for follower in self.followers:
            follower.hear_of(entries)

    def _context_key(self, record: Record) -> int:
        return label(record.context_field, record.context_id) if record.context_field and record.context_id else 0

    def _touch(self, contexts: Sequence[int], passages: int) -> None:
        self.changes += passages
        self._projects = None
        for context in contexts:
            self._ordered.pop(context, None)

    def remove(self, ids: Collection[str]) -> None:
        if not ids:
            return
        for record_id in ids:
            self.lacking.pop(record_id, None)
            self._predecessors.pop(record_id, None)
            self.held.discard(record_id)
        self._mark_dead(self.rows_of(ids))
        for follower in self.followers:
            follower.remove(ids)

    def _mark_dead(self, rows: Rows) -> None:
        if len(rows):
            passages = int(self.sizes[rows].sum())
            self._alive.values[rows] = False
            self.live_count -= len(rows)
            self.live_passages -= passages
            self._touch(np.unique(self._columns["contexts"].values[rows]).tolist(), passages)

    def drop_vectors(self) -> None:
        self.vectors, self.held = None, HeldRecords()
        for follower in self.followers:
            follower.drop_vectors()

    def compaction(self, kept: Mask | None = None) -> Callable[[], tuple[Stamp, Arrays]]:
        """A function, safe in another thread, that gives these rows or all that are live now, in one piece."""
        assert kept is not None or not self.stale
        stamp = Stamp(self.model, self.head, dict(self.lacking), dict(self._predecessors), self.projects)
        alive, owners = self._alive.values.copy() if kept is None else kept, self.owners
        columns = {name: column.values for name, column in self._columns.items()}
        assert self.vectors is not None
        words, labels = self._words.compaction("words"), self._labels.compaction("labels")
        mentions, vectors = self._mentions.compaction("mentions"), self.vectors.compaction()

        def compact() -> tuple[Stamp, Arrays]:
            passages = alive[owners]
            rows = {name: values[alive] for name, values in columns.items()}
            return stamp, words(passages) | labels(alive) | mentions(alive) | vectors(passages) | rows

        return compact

    @property
    def size_bytes(self) -> int:
        vectors = self.vectors.size_bytes if self.vectors else 0
        arrays = _BYTES_PER_ROW * self.size + _BYTES_PER_PASSAGE * len(self.owners)
        postings = sum(one.size_bytes for one in (self._words, self._labels, self._mentions))
        return vectors + arrays + postings + self.held.size_bytes + sum(one.size_bytes for one in self.followers)

    @property
    def size(self) -> int:
        return len(self._alive.values)

    @property
    def has_vectors(self) -> bool:
        return self.vectors is not None

    @property
    def has_predecessors(self) -> bool:
        return bool(self._predecessors)

    @property
    def projects(self) -> list[str]:
        if self._projects is None:
            self._projects = [name for name in sorted(self._seen_projects) if len(self._labelled("project", [name]))]
        return self._projects

    def mention_keys(self) -> Array:
        """The labels of the ids of the entities that its live rows mention."""
        return self._mentions.keys_at(self._alive.values)

    def rows_labelled(self, keys: Array) -> Rows:
        return self._live(self._labels.holding_any(keys))

    def ids(self, rows: Rows) -> list[str]:
        return [record_id.decode() for record_id in self._columns["ids"].values[rows].tolist()]

    def rows_of(self, ids: Collection[str]) -> Rows:
        return self._labelled("id", ids)

    def rows_repeating(self, loaded: Collection[str]) -> Rows:
        cut_off = self._labelled(QUOTED_FILE, file_keys.endings(loaded))
        return np.setdiff1d(self._labelled(QUOTED_FILE, loaded), cut_off)

    def rows_on(self, subject: int) -> Rows:
        return self.rows_labelled(np.array([subject], np.uint64))

    def rows_saying(self, record: Record) -> Rows:
        return self._live(np.flatnonzero(self.fingerprints == np.uint64(fingerprint(record))))

    def _labelled(self, field: str, values: Collection[object]) -> Rows:
        return self._live(self._labels.holding_any([label(field, value) for value in values]))

    def _live(self, rows: Rows) -> Rows:
        return rows[self._alive.values[rows]]

    def passages_of(self, rows: Rows) -> Rows:
        if self.size == len(self.owners):
            return rows
        starts = self._starts.values[rows]
        return spans(starts, starts + self.sizes[rows])

    def can_filter(self, condition: Condition) -> bool:
        match condition:
            case OneOf(field) | Overlaps(field):
                return field in labelled_fields(self.record_type)
            case Between(field):
                return field in self._times
            case UnsetOrAfter(field):
                return field == self.record_type.expiry_field
        return True

    def matching(self, where: Filter) -> Mask:
        """The live rows that meet the conditions, each of which `can_filter` must allow."""
        allowed: Mask = self._alive.values
        for condition in where:
            match condition:
                case OneOf(field, values) | Overlaps(field, values):
                    allowed = self._only(self._labelled(field, values), allowed)
                case Mentions(entity_id):
                    allowed = self._only(self._mentions.find(label("id", entity_id))[0], allowed)
                case Between(field, since, until):
                    allowed = allowed & self._times[field].between(since, until)
                case UnsetOrAfter(field, moment):
                    if len(expiring := self._labelled(field, [True])):
                        allowed = allowed.copy()
                        allowed[expiring[self._times[field].between(None, moment, expiring)]] = False
        return allowed

    def _only(self, rows: Rows, allowed: Mask) -> Mask:
        mask = np.zeros(self.size, np.bool_)
        mask[rows] = allowed[rows]
        return mask

    def postings(self, term: str) -> tuple[Rows, NDArray[np.uint32]]:
        passages, counts = self._words.find(key_of(term))
        if self.live_count == self.size:
            return passages, counts
        alive = self._alive.values[self.owners[passages]]
        return passages[alive], counts[alive]

    def agreements(self, vector: Vector) -> NDArray[np.uint16]:
        assert self.vectors is not None
        return self.vectors.agreements(vector)

    def cosines(self, vector: Vector, rows: Rows | None, *, first_only: bool) -> Scores:
        assert self.vectors is not None
        if self.size == len(self.owners):
            return self.vectors.cosines(vector, rows)
        starts = self._starts.values
        if first_only:
            return self.vectors.cosines(vector, starts if rows is None else starts[rows])
        if rows is None:
            return np.maximum.reduceat(self.vectors.cosines(vector), starts)
        sizes, cosines = self.sizes[rows], self.vectors.cosines(vector, self.passages_of(rows))
        return np.maximum.reduceat(cosines, sizes.cumsum() - sizes) if len(rows) else cosines

    def passage_cosines(self, vector: Vector, rows: Rows) -> Scores:
        assert self.vectors is not None
        return self.vectors.cosines(vector, self.passages_of(rows))

    def codes(self, rows: Rows, offsets: NDArray[np.intp] | int = 0) -> Codes:
        assert self.vectors is not None
        return self.vectors.codes(np.add(self._starts.values[rows], offsets))

    def newest(self, rows: Rows, field: str, count: int) -> Rows:
        moments = self._times[field].values
        if len(rows) > count > 0:
            seconds = moments["second"][rows]
            rows = rows[seconds >= np.partition(seconds, -count)[-count]]
        if len(rows) > count > 0:
            # Many may share a second, and ids are slow to sort.
            ranks = np.unique(moments["second"][rows], return_inverse=True)[1] * 10**9 + moments["nanosecond"][rows]
            rows = rows[ranks >= np.partition(ranks, -count)[-count]]
        return self._in_order(rows, field)[::-1][:count]

    def _in_order(self, rows: Rows, field: str) -> Rows:
        moments = self._times[field].values[rows]
        return rows[np.lexsort((self._columns["ids"].values[rows], moments["nanosecond"], moments["second"]))]

    def neighbours(self, rows: Rows, reach: int) -> dict[int, tuple[list[int], list[int]]]:
        found, contexts = {}, self._columns["contexts"].values
        rows = rows[contexts[rows] > 0]
        for row, context in zip(rows.tolist(), contexts[rows].tolist(), strict=True):
            if context not in self._ordered:
                members = self._live(self._labels.holding_any([context]))
                self._ordered[context] = self._in_order(members, self.record_type.date_field).tolist()
            order = self._ordered[context]
            place = order.index(row)
            found[row] = order[max(0, place - reach) : place], order[place + 1 : place + 1 + reach]
        return found

    def predecessor_id(self, record_id: str) -> str | None:
        return self._predecessors.get(record_id)
