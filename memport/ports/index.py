"""The search index: a cache of words and vectors over the stores. It finds and counts; the domain scores and ranks."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from memport.domain.model.embedding import Embedding, Vector
from memport.domain.model.records import Record
from memport.ports.batch import Batch
from memport.ports.filters import Filter, OneOf
from memport.ports.models import ModelId
from memport.ports.store import LibraryStore

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]
# Vectors scaled to whole bytes.
Codes = NDArray[np.int8]

# How far the index's cosines may be from the exact ones.
COSINE_ERROR = 0.003

# Told each time how many more records the index has read.
OnRead = Callable[[int], None]


def no_report(count: int) -> None:
    pass


@frozen(slots=False)
class Subset:
    """The records of these projects, where None is everywhere, and those with these ids."""

    projects: frozenset[str | None]
    ids: frozenset[str] = frozenset()

    def admits(self, record: Record) -> bool:
        return record.project in self.projects or record.id in self.ids

    @cached_property
    def filters(self) -> list[Filter]:
        """Those of which each of its records meets one."""
        conditions = (OneOf("project", sorted(self.projects, key=str)), OneOf("id", sorted(self.ids)))
        return [[condition] for condition in conditions if condition.values]


class Segment(Protocol):
    """The live records of one kind in one library or subset, numbered as rows. Each owns a run of numbered passages.

    Any await may add rows or mark some dead, so arrays over them are valid only until then. No answer depends on the
    order in which records were added, or on dead rows.
    """

    @property
    def size(self) -> int:
        """How many rows there are, dead ones included."""

    @property
    def live_count(self) -> int: ...

    @property
    def live_passages(self) -> int: ...

    @property
    def sizes(self) -> NDArray[np.int32]:
        """Each row's number of passages."""

    @property
    def lacking_sizes(self) -> NDArray[np.int32]:
        """How many of each row's passages, at its end, have no vector yet. Their cosines are 0."""

    @property
    def owners(self) -> NDArray[np.int32]:
        """Each passage's row."""

    @property
    def fingerprints(self) -> NDArray[np.uint64]:
        """A hash of each row's text. It tells identical texts, and breaks ties alike in every copy of a library."""

    @property
    def bare_names(self) -> Mask:
        """The rows for which `Record.is_bare_name` holds."""

    @property
    def conversations(self) -> Mask:
        """The rows for which `Record.is_conversation` holds."""

    @property
    def prominences(self) -> NDArray[np.float64]:
        """Each row's `Record.prominence`."""

    @property
    def subjects(self) -> NDArray[np.uint64]:
        """Each row's `subject_key`."""

    @property
    def cue_sizes(self) -> NDArray[np.uint8]:
        """How many of each row's passages, at its end, are `cue_passages`."""

    @property
    def triggered(self) -> Mask:
        """The rows that have any `applies_to`."""

    @property
    def telling_of_change(self) -> Mask:
        """The rows whose main text is short, and `tells_of_change`."""

    @property
    def has_vectors(self) -> bool:
        """False once they have outgrown the memory budget. Nothing may be asked about them then."""

    @property
    def has_predecessors(self) -> bool: ...

    @property
    def projects(self) -> Collection[str]:
        """Those of its live rows."""

    @property
    def id_bytes(self) -> NDArray[np.bytes_]: ...

    def ids(self, rows: Rows) -> list[str]: ...

    def rows_of(self, ids: Collection[str]) -> Rows:
        """The rows of those records that are live, in no order."""

    def rows_on(self, subject: int) -> Rows:
        """The live rows with that `subject_key`."""

    def rows_saying(self, record: Record) -> Rows:
        """The live rows with the fingerprint that this record would have."""

    def passages_of(self, rows: Rows) -> Rows: ...

    def postings(self, term: str) -> tuple[Rows, NDArray[np.uint32]]:
        """The live passages that hold the term, in order, and how often each does, up to 15."""

    def cosines(self, vector: Vector, rows: Rows | None, *, first_only: bool) -> Scores:
        """The approximate cosine of the best passage, or the first, of these ascending rows or of all."""

    def passage_cosines(self, vector: Vector, rows: Rows) -> Scores:
        """The same for every passage of these ascending rows."""

    def codes(self, rows: Rows, offsets: NDArray[np.intp] | int = 0) -> Codes:
        """The vector of each row's main text or, for each line of `offsets`, of that passage of each row."""

    def agreements(self, vector: Vector) -> NDArray[np.uint16]:
        """For each passage, a cheap and rough measure of its closeness to the vector."""

    def newest(self, rows: Rows, field: str, count: int) -> Rows:
        """The first of the rows in the order of `Table.find`, by their date or by `updated_at`."""

    def neighbours(self, rows: Rows, reach: int) -> dict[int, tuple[list[int], list[int]]]:
        """For each row that has a context, up to `reach` rows saved there before it, and as many after it."""

    def predecessor_id(self, record_id: str) -> str | None:
        """The `Record.predecessor_id` of a live record."""


class Selection(Protocol):
    """A segment under filters."""

    @property
    def segment(self) -> Segment: ...

    def mask(self) -> Mask:
        """The live rows that the store's `find` would return for any of them."""

    def narrowed(self, filters: Sequence[Filter]) -> "Selection":
        """Those that also meet one of these, which may ask for ids, dates and `Record.filter_fields` alone."""

    def without(self, filters: Sequence[Filter]) -> "Selection":
        """Those that meet none of these, which are limited as for `narrowed`."""

    def without_files(self, files: Collection[str]) -> "Selection":
        """Those for which `quoting.repeats` does not hold."""


@frozen
class Lacking:
    """What a live record lacks of its vectors. A long text has those of its first passages first."""

    passages: int
    has_any: bool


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

    def is_at_hand(self, library_id: str, kind: str) -> bool:
        """Whether it is in memory or in a file, so that catching up need not read every record."""

    async def catch_up(
        self, library_id: str, store: LibraryStore, model: ModelId, kinds: Sequence[str], on_read: OnRead = no_report
    ) -> dict[str, Lacking]:
        """Bring these kinds up to the store's head. Returns the records that lack vectors."""

    async def select(
        self,
        library_id: str,
        kind: str,
        store: LibraryStore,
        model: ModelId,
        filters: Sequence[Filter],
        subset: Subset | None = None,
    ) -> Selection:
        """The records as of the last catch-up or later. It takes any filter that the store takes.

        With a `subset`, the segment answers as if the library held nothing else, and about as fast.
        """

    async def mentioned(self, library_id: str, store: LibraryStore, model: ModelId, subset: Subset) -> frozenset[str]:
        """The ids of the live entities outside the subset that its live records mention, as of the last catch-up."""

    def cosines(self, vectors: Vector, vector: Vector) -> Scores:
        """What `Segment.passage_cosines` would give for passages with these vectors."""

    def codes(self, vectors: Vector) -> Codes:
        """The vectors as a segment would hold them."""

    async def read(
        self, library_id: str, kind: str, store: LibraryStore, model: ModelId, ids: Sequence[str]
    ) -> dict[str, tuple[Record, Embedding]]:
        """The live ones as of the last catch-up or later, each with the model's vectors that it has, if any."""

    def unread(self, library_id: str, kind: str) -> list[str]:
        """The ids that `read` would ask the store for, if there is room to keep them all. Else none."""

    async def observe(self, library_id: str, store: LibraryStore, batch: Batch, new_ids: Collection[str]) -> None:
        """Hear of a commit of this process. What it deleted is in no file of the index afterwards."""

    def note_unfinished(self, library_id: str) -> None:
        """Remember across restarts that much of the library lacks vectors."""

    def note_finished(self, library_id: str) -> None: ...

    def is_unfinished(self, library_id: str) -> bool: ...

    def unfinished(self) -> list[str]:
        """The libraries so noted. It spares a daemon from opening them all to find out."""

    async def flush(self, library_id: str | None = None) -> None:
        """Write the files that are due now, for one library or for all."""
