"""The few records that clearly match a prompt. Nobody asked for them, so in doubt there are none."""

from collections.abc import Sequence

from memport.domain.services.library import Library
from memport.domain.services.search.recall import Recalled, RecallFilters, recall

_LOOKED_AT, _MOST = 10, 5
# In `closeness.clarity`. Once one record is clear, those ranked near it need less.
CLEAR, PLAUSIBLE = 0.7, 0.45


async def offer(libraries: Sequence[Library], prompt: str, own_conversation_id: str | None = None) -> list[Recalled]:
    """The best first."""
    found = (await recall(libraries, prompt, RecallFilters(), limit=_LOOKED_AT)).results
    telling = [one for one in found if not one.record.is_bare_name and one.record.id != own_conversation_id]
    plausible = [one for one in telling if one.clarity >= PLAUSIBLE][:_MOST]
    return plausible if any(one.clarity >= CLEAR for one in plausible) else []
