"""The other end of a sync: a daemon or a folder. It is not public."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol

from attrs import Factory, frozen

from memport.domain.model.embedding import Embedding
from memport.domain.model.lineages.lineage import Entry, Lineage

NoteKind = Literal["conflict", "renumbered", "merged", "problem", "awaited"]


@frozen
class Note:
    kind: NoteKind
    # An id, or a file's path.
    subject: str
    text: str


@frozen
class Changeset:
    # An id can come more than once, as when a folder holds two files of it.
    entries: Sequence[Entry] = ()
    embeddings: Mapping[str, Embedding] = Factory(dict)
    # The names of the entities that the entries mention or relate.
    names: Mapping[str, str] = Factory(dict)
    last_adr_number: int = 0
    # In a sync of one project, the entities that the entries name. The other side may know them under other ids.
    named: Sequence[Entry] = ()


@frozen
class Differences:
    changeset: Changeset
    # Ids that the peer lacks, or wants again in any case.
    wanted: frozenset[str] = frozenset()
    # Records whose file was deleted, each with the lineage that the file had.
    removed: Mapping[str, Lineage] = Factory(dict)
    is_read_only: bool = False
    notes: Sequence[Note] = ()
    # Set if it belongs to another library, which ours has not joined: that one's id, if it is known.
    other_library: str | None = None


@frozen
class Cursor:
    """A commit of a library. The token tells it from one of a store that was since restored or replaced."""

    revision: int
    token: str


@frozen
class Step:
    """The commit of a merge. Who had read the log up to it can go on after it, and compare only `altered`."""

    before: Cursor
    after: Cursor
    # What it did not store exactly as that came.
    altered: frozenset[str]


def past(step: Step | None, cursor: Cursor | None) -> Cursor | None:
    return step.after if step and step.before == cursor else cursor


@frozen
class Taken:
    changed: frozenset[str] = frozenset()
    # Ids to offer again next time.
    waiting: frozenset[str] = frozenset()
    notes: Sequence[Note] = ()
    step: Step | None = None


class Peer(Protocol):
    @property
    def keeps_vectors(self) -> bool:
        """If not, its changesets come with `names` in their place."""

    @property
    def bookmark(self) -> Any:
        """A JSON value that says how far it has been read. A new peer is made with the last one that was saved."""

    async def differences(self, marks: Mapping[str, str], *, is_whole: bool) -> Differences | None:
        """Its entries that differ from ours, among these ids and those that it changed since the bookmark.

        A mark is empty for an id that we lack. None asks for the marks of our whole library.
        """

    async def take(self, changeset: Changeset) -> Taken: ...


@frozen
class Bookmark:
    """Where a sync with one peer left off. Losing it costs a whole comparison."""

    cursor: Cursor | None = None
    pending: frozenset[str] = frozenset()
    peer: Any = None
    # In a sync of one project, what the peer has and we have taken out of it.
    left: frozenset[str] = frozenset()
