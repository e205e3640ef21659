"""The search index: a cache of words and vectors over the stores. It finds and counts; the domain scores and ranks."""

from collections.abc import Container, Sequence
from typing import Protocol

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from memport.domain.model.embedding import Embedding, Vector
from memport.domain.model.records import Record
from memport.ports.batch import Batch
from memport.ports.filters import Filter
from memport.ports.models import ModelId
from memport.ports.store import LibraryStore

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]

# How far the index's cosines may be from the exact ones.
COSINE_ERROR = 0.003


class Segment(Protocol):
    """The live, embedded records of one kind in one library, numbered as rows.

    Any await may add rows or mark some dead, so arrays over the rows are valid only until then. No answer depends on
    the order in which records were added, or on dead rows.
    """

    @property
    def ids(self) -> Sequence[str]:
        """Each row's record id, dead rows included."""

    @property
    def live_count(self) -> int: ...

    @property
    def lengths(self) -> NDArray[np.int32]:
        """Each row's number of terms."""

    @property
    def total_length(self) -> int:
        """The sum of the live rows' lengths."""

    @property
    def checksums(self) -> NDArray[np.uint32]:
        """A hash of each row's text, to break ties the same way in every copy of a library."""

    @property
    def bare_names(self) -> Container[int]:
        """The rows for which `Record.is_bare_name` holds."""

    @property
    def has_vectors(self) -> bool:
        """False once they have outgrown the memory budget. `cosines` must not be called then."""

    @property
    def has_contexts(self) -> bool:
        """Whether any row has a `Record.context_id`."""

    def row_of(self, record_id: str) -> int | None: ...

    def postings(self, term: str) -> tuple[Rows, NDArray[np.uint32]]:
        """The live rows that hold the term, and how often each does."""

    def document_frequency(self, term: str) -> int:
        """How many live rows hold the term."""

    def cosines(self, vector: Vector, *, first_only: bool) -> Scores:
        """For each row, the approximate cosine of its best passage or of its first."""

    def neighbours(self, row: int, reach: int) -> list[int]:
        """Up to `reach` rows saved before it, and as many after it, in the same context."""

    def predecessor_id(self, record_id: str) -> str | None:
        """The `Record.predecessor_id` of a live record."""


class Selection(Protocol):
    """A segment under a filter."""

    @property
    def segment(self) -> Segment: ...

    def mask(self) -> Mask:
        """The live rows that the store's `find` would return for the filter."""


@frozen
class Identifier:
    """A token of a query that could be a code, a version, a path or a name in code."""

    # The terms of a text that holds it alone, and of one that holds it inside a longer identifier.
    whole_term: str
    piece_term: str
    # Whether it could as well be ordinary prose, such as `follow-up`, `100` or `GitHub`.
    may_be_prose: bool
    is_plain_word: bool


class Analyzer(Protocol):
    """Cuts a query into the terms that segments hold."""

    def terms(self, text: str) -> list[str]:
        """The text's distinct terms, sorted. Stop words give none."""

    def identifiers(self, text: str) -> list[Identifier]:
        """One for each token that is not a stop word, in order."""


class SearchIndex(Protocol):
    @property
    def analyzer(self) -> Analyzer: ...

    @property
    def size_bytes(self) -> int: ...

    async def catch_up(self, library_id: str, store: LibraryStore, model: ModelId, kinds: Sequence[str]) -> list[str]:
        """Bring these kinds up to the store's head. Returns the ids of live records that lack vectors."""

    async def select(
        self, library_id: str, kind: str, store: LibraryStore, model: ModelId, where: Filter = ()
    ) -> Selection:
        """The records as of the last catch-up or later. It takes any filter that the store takes."""

    def cosines(self, embeddings: Sequence[Embedding], vector: Vector, *, first_only: bool) -> Scores:
        """What `Segment.cosines` would give for rows with these vectors."""

    def cached(self, library_id: str, kind: str, ids: Sequence[str]) -> dict[str, tuple[Record, Embedding]]:
        """Those of the records that it happens to hold whole, which spares reading them."""

    def observe(self, library_id: str, batch: Batch) -> None:
        """Hear of a commit of this process. Only a short cut: catching up would learn the same."""
