"""Tells from the log whether an import that once had nothing left to do still has nothing. It imports little."""

from attrs import frozen

from memport.domain.model import provenance
from memport.domain.services.reading.commit_log import changed_since
from memport.domain.services.reading.tables import records_by_id
from memport.ports import Episode, LibraryStore, Memory, Record, kind_of
from memport.ports.sync import Cursor

# Reading more would cost what it is meant to save.
_MOST_LOOKED_AT = 2_000


@frozen
class Checkpoint:
    """Where the library stood when the import had nothing left to do."""

    revision: int
    token: str
    at: str
    # False if something was left out as deleted, which a later save of the same text could bring back.
    is_whole: bool


async def still_holds(store: LibraryStore, checkpoint: Checkpoint) -> bool:
    """Another library or store has another history, and so never passes."""
    cursor = Cursor(checkpoint.revision, checkpoint.token)
    changed = await changed_since(store, cursor, await store.bulk.head(), vectors=False)
    if changed is None or len(changed) > _MOST_LOOKED_AT or {*map(kind_of, changed)} - {Episode.kind, Memory.kind}:
        return False
    records = await records_by_id(store, changed)
    return len(records) == len(changed) and all(_is_unrelated(record, checkpoint) for record in records)


def _is_unrelated(record: Record, checkpoint: Checkpoint) -> bool:
    """No file gives an episode, and a memory that was saved since is none of those that the files were matched with."""
    if isinstance(record, Episode):
        return True
    return checkpoint.is_whole and record.created_at > checkpoint.at and provenance.of(record) is None
