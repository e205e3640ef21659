"""Reads a conversation's turns."""

from memport.domain.model import turns
from memport.ports import Episode, LibraryStore, OneOf, Record
from memport.ports.filters import LIVE


async def later_turns(store: LibraryStore, record: Record) -> list[Episode]:
    """In order. One that was archived by itself is left out."""
    if not record.is_conversation or record.owner_id:
        return []
    where = [OneOf("conversation_id", [record.id]), OneOf("version_of", [None]), *[LIVE] * (not record.archived)]
    return turns.in_order(await store.episodes.find(where))
