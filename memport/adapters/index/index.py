"""The in-process search index."""

import asyncio
from collections.abc import Collection, Sequence
from functools import reduce
from operator import or_
from pathlib import Path

import numpy as np
from attrs import evolve, frozen

from memport.adapters.index import held
from memport.adapters.index.segment import ArraySegment
from memport.adapters.index.segment_cache import SegmentCache
from memport.adapters.index.segment_folder import SegmentFolder
from memport.adapters.index.segment_reader import SegmentReader
from memport.adapters.index.subsets import Subsets
from memport.adapters.index.terms import StemmingAnalyzer
from memport.adapters.index.unfinished import UnfinishedLibraries
from memport.adapters.index.vectors import VectorTable, quantise
from memport.domain.model.records import MENTIONING_KINDS
from memport.ports import Batch, Embedding, Entity, Filter, LibraryStore, OneOf, Record, Vector
from memport.ports.filters import LIVE
from memport.ports.index import Codes, Lacking, Mask, OnRead, Scores, Subset, no_report
from memport.ports.models import ModelId


@frozen
class _Selection:
    segment: ArraySegment
    _filters: Sequence[Filter]
    _left_out_files: Collection[str] = ()
    _left_out: Sequence[Filter] = ()

    def mask(self) -> Mask:
        mask: Mask = reduce(np.logical_or, map(self.segment.matching, self._filters))
        if self._left_out_files:
            mask = mask.copy()
            mask[self.segment.rows_repeating(self._left_out_files)] = False
        for where in self._left_out:
            mask = mask & ~self.segment.matching(where)
        return mask

    def without(self, filters: Sequence[Filter]) -> "_Selection":
        return evolve(self, left_out=filters)

    def without_files(self, files: Collection[str]) -> "_Selection":
        return evolve(self, left_out_files=files)

    def narrowed(self, filters: Sequence[Filter]) -> "_Selection":
        assert all(self.segment.can_filter(condition) for where in filters for condition in where)
        return evolve(self, filters=[[*own, *other] for own in self._filters for other in filters])


class InProcessIndex:
    def __init__(self, budget_bytes: int, analyzer: StemmingAnalyzer, folder: Path | None = None) -> None:
        self.analyzer = analyzer
        reader = SegmentReader(analyzer, budget_bytes)
        self._segments = SegmentCache(budget_bytes, reader, SegmentFolder(folder, analyzer.name))
        self._subsets = Subsets()
        self._unfinished = UnfinishedLibraries(folder)

    @property
    def size_bytes(self) -> int:
        return self._segments.size_bytes

    def is_at_hand(self, library_id: str, kind: str) -> bool:
        return self._segments.is_at_hand((library_id, kind))

    async def catch_up(
        self, library_id: str, store: LibraryStore, model: ModelId, kinds: Sequence[str], on_read: OnRead = no_report
    ) -> dict[str, Lacking]:
        head = await store.bulk.head()
        segments = [await self._segments.current((library_id, kind), store, model, head, on_read) for kind in kinds]
        return reduce(or_, (segment.lacking for segment in segments), {})

    async def select(
        self,
        library_id: str,
        kind: str,
        store: LibraryStore,
        model: ModelId,
        filters: Sequence[Filter],
        subset: Subset | None = None,
    ) -> _Selection:
        """Conditions that a segment cannot check are put to the store, and become a list of ids."""
        segment, checkable = await self._segments.current((library_id, kind), store, model), []
        for where in filters:
            own = [condition for condition in where if segment.can_filter(condition)]
            if others := [condition for condition in where if not segment.can_filter(condition)]:
                own.append(OneOf("id", [record.id for record in await store.records(kind).find([*others, LIVE])]))
            checkable.append(own)
        return _Selection(self._subsets.of(segment, subset) if subset else segment, checkable)

    async def mentioned(self, library_id: str, store: LibraryStore, model: ModelId, subset: Subset) -> frozenset[str]:
        keys = []
        for kind in MENTIONING_KINDS:
            segment = await self._segments.current((library_id, kind), store, model)
            keys.append(self._subsets.of(segment, subset).mention_keys())
        entities = await self._segments.current((library_id, Entity.kind), store, model)
        rows = entities.rows_labelled(np.unique(np.concatenate(keys)))
        return frozenset(entities.ids(rows[~_Selection(entities, subset.filters).mask()[rows]]))

    def cosines(self, vectors: Vector, vector: Vector) -> Scores:
        table = VectorTable(len(vector))
        table.extend(vectors)
        return table.cosines(vector)

    def codes(self, vectors: Vector) -> Codes:
        return quantise(vectors)[0]

    async def read(
        self, library_id: str, kind: str, store: LibraryStore, model: ModelId, ids: Sequence[str]
    ) -> dict[str, tuple[Record, Embedding]]:
        segment = self._segments.loaded(library_id, kind)
        found = {key: both for key in ids if segment and (both := segment.held.get(key))}
        if rest := [record_id for record_id in ids if record_id not in found]:
            table, head = store.records(kind), segment and segment.head
            records, embeddings = await asyncio.gather(table.get(rest), table.embeddings(rest))
            # A change that the segment heard of meanwhile may have come after the reading.
            is_current = segment and segment.head == head and segment is self._segments.loaded(library_id, kind)
            none = Embedding(model.name, np.empty((0, model.width), np.float32))
            for record in (one for one in records if not one.archived):
                stored = embeddings.get(record.id, none)
                found[record.id] = record, stored if stored.model == model.name else none
                if segment and is_current and segment.has_vectors:
                    segment.held.put(*found[record.id])
        return found

    def unread(self, library_id: str, kind: str) -> list[str]:
        segment = self._segments.loaded(library_id, kind)
        if not (segment and segment.has_vectors and held.fits(segment.live_passages, segment.model.width)):
            return []
        return [key for key in segment.ids(np.flatnonzero(segment.matching([]))) if key not in segment.held]

    async def observe(self, library_id: str, store: LibraryStore, batch: Batch, new_ids: Collection[str]) -> None:
        await self._segments.observe(library_id, store, batch, new_ids)

    def note_unfinished(self, library_id: str) -> None:
        self._unfinished.add(library_id)

    def note_finished(self, library_id: str) -> None:
        self._unfinished.remove(library_id)

    def is_unfinished(self, library_id: str) -> bool:
        return library_id in self._unfinished

    def unfinished(self) -> list[str]:
        return self._unfinished.ids()

    async def flush(self, library_id: str | None = None) -> None:
        await self._segments.flush(library_id)
