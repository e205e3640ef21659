"""The few records that clearly match a prompt. Nobody asked for them, so in doubt there are none."""

from collections.abc import Sequence

from attrs import evolve, frozen

from memport.domain.model.quoting import repeats
from memport.domain.services.briefing.unasked import fit_to_give
from memport.domain.services.library.library import Library
from memport.domain.services.reading.conditions import dated
from memport.domain.services.search.recall import Recalled, RecallFilters, recall
from memport.ports import Episode, Filter, OneOf, Record

_LOOKED_AT, _MOST = 10, 5
# Several turns circle one matter, and which of them settled it is hard to tell. They rank below saved records.
_LOOKED_AT_FOR_TURNS, _MOST_TURNS = 24, 8
# In `closeness.confidence`. Once one record is clear, those ranked near it need less. So do turns once a turn is.
_CLEAR, _PLAUSIBLE = 1.05, 0.7
_CLEAR_TURN, _PLAUSIBLE_TURN = 0.8, 0.4


@frozen
class OwnConversation:
    """The one in which the prompt was typed. It is no news to itself, but for what a compaction has dropped."""

    id: str
    compacted_at: str | None = None

    @property
    def filters(self) -> list[Filter]:
        remembered = dated("occurred_at", self.compacted_at, None)
        return [[OneOf(field, [self.id]), *remembered] for field in ("id", "conversation_id")]

    def holds(self, record: Record) -> bool:
        return self.id in (record.id, record.whole_id) and record.date >= (self.compacted_at or "")


async def offer(libraries: Sequence[Library], prompt: str, own: OwnConversation | None = None) -> list[Recalled]:
    """The best first."""
    analyzer = libraries[0].ports.index.analyzer
    # A word alone, such as "continue", answers the copilot.
    if len(analyzer.terms(prompt)) < 2 and all(one.may_be_prose for one in analyzer.identifiers(prompt)):
        return []
    libraries = [evolve(one, in_view={Episode.kind: own.filters}) for one in libraries] if own else libraries
    ranked = [
        one for one in await _news(libraries, prompt, _LOOKED_AT_FOR_TURNS) if not (own and own.holds(one.record))
    ]
    saved = _plausible([one for one in ranked if not one.record.is_conversation][:_LOOKED_AT])
    turns = [one for one in ranked if one.record.is_conversation and one.confidence >= _PLAUSIBLE_TURN][:_MOST_TURNS]
    turns = turns if any(one.confidence >= _CLEAR_TURN for one in turns) else []
    keys = {one.key for one in (*saved, *turns)}
    found = await fit_to_give(libraries, [one for one in ranked if one.key in keys])
    return found if any(one.confidence >= _CLEAR or one.record.is_conversation for one in found) else []


async def about(libraries: Sequence[Library], topic: str) -> list[Recalled]:
    """For a topic that was asked about, which needs no clear match."""
    return _plausible(await _news(libraries, topic, _LOOKED_AT))


async def _news(libraries: Sequence[Library], text: str, limit: int) -> list[Recalled]:
    found = (await recall(libraries, [text], RecallFilters(), limit=limit)).results
    # A store that ranks in the index's stead knows nothing of files.
    return [one for one in found if not repeats(one.record, libraries[0].loaded_files)]


def _plausible(found: Sequence[Recalled]) -> list[Recalled]:
    return [one for one in found if one.confidence >= _PLAUSIBLE and not one.record.is_bare_name][:_MOST]
