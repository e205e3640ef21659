"""Finds which ids have changed since a commit."""

from memport.ports import Head, LibraryStore
from memport.ports.batch import OF_VECTORS
from memport.ports.sync import Cursor


def cursor_at(head: Head) -> Cursor:
    return Cursor(head.revision, head.token)


async def changed_since(
    store: LibraryStore, cursor: Cursor | None, head: Head, *, vectors: bool = True
) -> set[str] | None:
    """The ids that changed after the cursor, up to the head. None if the log cannot tell.

    Without `vectors`, a commit of nothing else does not count.
    """
    if cursor == cursor_at(head):
        return set()
    if cursor is None or cursor.revision >= head.revision:
        return None
    first = max(cursor.revision, 1)
    log = await store.bulk.log(first, head.revision - first + 1)
    if len(log) != head.revision - first + 1 or (log[0].revision, log[-1].token) != (first, head.token):
        return None
    if (cursor.revision and log.pop(0).token != cursor.token) or any(commit.ids is None for commit in log):
        return None
    counted = (commit for commit in log if vectors or not commit.token.startswith(OF_VECTORS))
    return {record_id for commit in counted for record_id in commit.ids or ()}


async def changed_after(store: LibraryStore, start: Head) -> tuple[set[str] | None, Head]:
    """The same up to the present head, and that head."""
    head = await store.bulk.head()
    return await changed_since(store, cursor_at(start), head), head
