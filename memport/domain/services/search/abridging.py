"""A conversation as a list shows it: how it began, and where it stands."""

from typing import TypeVar

from attrs import evolve

from memport.domain.model import turns
from memport.domain.services.library.library import Library
from memport.domain.services.search import listing
from memport.ports import Episode, Record

R = TypeVar("R", bound=Record)


async def abridged(library: Library, record: R, most_turns: int) -> R:
    """Any other record stays as it is."""
    if not (isinstance(record, Episode) and record.is_conversation) or record.whole_id:
        return record
    own = await listing.parts_of(library, record)
    latest = [one for one in await own.newest("occurred_at", most_turns) if isinstance(one, Episode)]
    count = len(latest) if len(latest) < most_turns else await own.count()
    return evolve(record, content=turns.abridged(record, latest, count)) if latest else record
