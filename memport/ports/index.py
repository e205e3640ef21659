"""The search index: a cache over the stores that proposes candidates. The domain ranks them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from attrs import define, frozen

from memport.domain.model.embedding import Embedding, Vector
from memport.domain.model.records import Record
from memport.ports.batch import Batch
from memport.ports.filters import Filter
from memport.ports.models import ModelId
from memport.ports.store import LibraryStore

# How far a candidate's cosine may be from the exact one.
COSINE_ERROR = 0.003
# How many memories on either side, within an episode, count as a memory's context.
CONTEXT_REACH = 2


@frozen
class Query:
    text: str
    # What meaning is ranked by.
    vector: Vector
    # The filter for each library and kind to search.
    where: Mapping[tuple[str, str], Filter]
    # How many candidates to take by meaning, and again by words.
    pool: int
    # By the first vector alone, and not by words.
    semantic: bool = False
    # Another vector, to which the candidates' cosines are wanted too.
    plain_vector: Vector | None = None


@define
class Candidate:
    """Its numbers depend on the libraries' content alone, never on the order of past writes."""

    library_id: str
    id: str
    cosine: float
    # BM25.
    words: float = 0.0
    # From 0 to 1: how much of the query's identifiers it holds exactly, the rare ones counting most.
    identifiers: float = 0.0
    # Memories saved next to it under the same episode.
    neighbours: tuple[str, ...] = ()
    # The ADRs that it superseded, directly or not.
    predecessors: tuple[str, ...] = ()
    # An entity with no summary.
    is_bare_name: bool = False
    # To the query's plain vector, or the same as `cosine` if it has none.
    plain_cosine: float = 0.0


class SearchIndex(Protocol):
    async def catch_up(self, library_id: str, store: LibraryStore, model: ModelId, kinds: Sequence[str]) -> list[str]:
        """Bring these kinds up to the store's head. Returns the live records that lack vectors."""

    async def rarities(
        self,
        stores: Mapping[str, LibraryStore],
        model: ModelId,
        searched: Iterable[tuple[str, str]],
        words: Iterable[str],
    ) -> dict[str, float]:
        """How rare each word is among the live records of the libraries and kinds. A stop word gets 0."""

    async def candidates(self, stores: Mapping[str, LibraryStore], model: ModelId, query: Query) -> list[Candidate]:
        """From live records of the libraries, as of their last catch-up or later."""

    async def memories_worded_like(
        self, library_id: str, store: LibraryStore, model: ModelId, text: str, limit: int
    ) -> list[str]:
        """Live memories that hold most of the text's words, the closest first."""

    def held(self, library_id: str, kind: str, ids: Sequence[str]) -> dict[str, tuple[Record, Embedding]]:
        """Those of the records that it happens to hold whole."""

    def observe(self, library_id: str, batch: Batch) -> None:
        """Hear of a commit of this process. Only a short cut: catching up would learn the same."""

    def word_overlap(self, query: str, texts: Sequence[str]) -> list[int]:
        """How many of the query's terms each text holds."""
