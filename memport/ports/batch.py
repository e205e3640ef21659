"""The buffered writes of one transaction."""

import uuid

from attrs import Factory, define, frozen

from memport.domain.model.embedding import Embedding
from memport.domain.model.records import LineageRow, Mention, Record, Relation

# A library's log keeps this many of its latest commits.
LOG_LENGTH = 10_000
_MOST_LOGGED_IDS = 20_000
# Starts the token of a commit that changed nothing but vectors.
OF_VECTORS = "v"


@frozen
class Head:
    """Where a library stands. Revision 0 is a library with no commit."""

    revision: int = 0
    token: str = ""
    last_adr_number: int = 0


@frozen
class Commit:
    """One entry of the log. `ids` is None when anything may have changed.

    It names the relations and records that changed, and the records whose vectors, mentions or lineage did.
    """

    revision: int
    token: str
    ids: tuple[str, ...] | None


class Rollback(Exception):
    """Raised inside a transaction to drop its writes and still return `payload`."""

    def __init__(self, payload: object = None) -> None:
        self.payload = payload


@define
class Batch:
    """A driver applies the fields from `clear` down, in order. Reads do not see them before the commit."""

    base: Head
    last_adr_number: int = Factory(lambda self: self.base.last_adr_number, takes_self=True)
    # Tells this commit from a rival's when a lost connection leaves the outcome unknown.
    token: str = Factory(lambda: uuid.uuid4().hex)

    # Removes every record, vector, edge and lineage. The head and the log stay.
    clear: bool = False
    # Ids of records and relations. A record's vectors and edges go with it. Unknown ids are ignored.
    deleted: set[str] = Factory(set)
    unlinked: set[Mention] = Factory(set)
    # Inserted or replaced whole. A replaced record keeps its vectors and edges.
    records: dict[str, Record] = Factory(dict)
    # Replaces a record's vectors. None removes them.
    embeddings: dict[str, Embedding | None] = Factory(dict)
    # A mention that exists already stays single.
    linked: set[Mention] = Factory(set)
    relations: dict[str, Relation] = Factory(dict)
    # Inserted or replaced, by the row's id.
    lineages: dict[str, LineageRow] = Factory(dict)

    def put(self, *items: Record | Relation) -> None:
        for item in items:
            if isinstance(item, Relation):
                self.relations[item.id] = item
            else:
                self.records[item.id] = item

    def delete(self, *ids: str) -> None:
        self.deleted.update(ids)

    @property
    def is_empty(self) -> bool:
        writes = (self.deleted, self.unlinked, self.records, self.embeddings, self.linked, self.relations)
        return not (self.clear or any(writes) or self.lineages or self.last_adr_number != self.base.last_adr_number)

    @property
    def head(self) -> Head:
        """The head after this batch."""
        return Head(self.base.revision + 1, self.token, self.last_adr_number)

    @property
    def changed_ids(self) -> set[str]:
        relinked = (mention.record_id for mention in (*self.linked, *self.unlinked))
        ids = {*self.deleted, *self.records, *self.embeddings, *self.relations, *relinked}
        ids.update(row.subject_id for row in self.lineages.values())
        return ids

    @property
    def log_entry(self) -> Commit:
        ids = self.changed_ids
        listed = not self.clear and len(ids) <= _MOST_LOGGED_IDS
        return Commit(self.head.revision, self.token, tuple(sorted(ids)) if listed else None)
