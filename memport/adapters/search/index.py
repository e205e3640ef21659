"""The in-process search index."""

from collections.abc import Sequence

from attrs import frozen

from memport.adapters.search.segment import ArraySegment
from memport.adapters.search.segment_cache import SegmentCache
from memport.adapters.search.terms import EnglishAnalyzer
from memport.adapters.search.vectors import VectorTable
from memport.ports import RECORD_TYPES, Batch, Embedding, Filter, LibraryStore, Mentions, OneOf, Record, Vector
from memport.ports.filters import LIVE
from memport.ports.index import Mask, Scores
from memport.ports.models import ModelId


@frozen
class _Selection:
    segment: ArraySegment
    _where: Filter

    def mask(self) -> Mask:
        return self.segment.matching(self._where)


class InProcessIndex:
    analyzer = EnglishAnalyzer()

    def __init__(self, budget_bytes: int) -> None:
        self._segments = SegmentCache(budget_bytes)

    @property
    def size_bytes(self) -> int:
        return self._segments.size_bytes

    async def catch_up(self, library_id: str, store: LibraryStore, model: ModelId, kinds: Sequence[str]) -> list[str]:
        head = await store.bulk.head()
        segments = [await self._segments.current(library_id, kind, store, model, head) for kind in kinds]
        return sorted(record_id for segment in segments for record_id in segment.unembedded)

    async def select(
        self, library_id: str, kind: str, store: LibraryStore, model: ModelId, where: Filter = ()
    ) -> _Selection:
        """Conditions that a segment cannot check are put to the store, and become a list of ids."""
        own, others = [], []
        for condition in where:
            if ArraySegment.can_filter(RECORD_TYPES[kind], condition):
                own.append(condition)
            elif isinstance(condition, Mentions):
                # The edges alone are far less to read than their records.
                own.append(OneOf("id", [one.record_id for one in await store.graph.mentions([condition.entity_id])]))
            else:
                others.append(condition)
        if others:
            own.append(OneOf("id", [record.id for record in await store.records(kind).find([*others, LIVE])]))
        return _Selection(await self._segments.current(library_id, kind, store, model), own)

    def cosines(self, embeddings: Sequence[Embedding], vector: Vector, *, first_only: bool) -> Scores:
        table = VectorTable(len(vector))
        table.extend([embedding.vectors for embedding in embeddings])
        return table.cosines(vector, first_only=first_only)

    def cached(self, library_id: str, kind: str, ids: Sequence[str]) -> dict[str, tuple[Record, Embedding]]:
        segment = self._segments.loaded(library_id, kind)
        return {record_id: segment.held[record_id] for record_id in ids if record_id in segment.held} if segment else {}

    def observe(self, library_id: str, batch: Batch) -> None:
        self._segments.observe(library_id, batch)
