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
# In `closeness.confidence`. Once one record is clear, those ranked near it need less.
_CLEAR, _PLAUSIBLE = 1.05, 0.7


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


@frozen
class Matches:
    """The best first."""

    plausible: Sequence[Recalled] = ()

    @property
    def offered(self) -> Sequence[Recalled]:
        return self.plausible if any(one.confidence >= _CLEAR for one in self.plausible) else ()


async def matches(libraries: Sequence[Library], prompt: str, own: OwnConversation | None = None) -> Matches:
    analyzer = libraries[0].ports.index.analyzer
    # A word alone, such as "continue", answers the copilot.
    if len(analyzer.terms(prompt)) < 2 and all(one.may_be_prose for one in analyzer.identifiers(prompt)):
        return Matches()
    libraries = [evolve(one, in_view={Episode.kind: own.filters}) for one in libraries] if own else libraries
    return Matches(await fit_to_give(libraries, await about(libraries, prompt, own)))


async def about(libraries: Sequence[Library], topic: str, own: OwnConversation | None = None) -> list[Recalled]:
    """For a topic that was asked about, which needs no clear match."""
    found = (await recall(libraries, [topic], RecallFilters(), limit=_LOOKED_AT)).results
    # A store that ranks in the index's stead knows nothing of what the reader has.
    news = (
        one for one in found if not (repeats(one.record, libraries[0].loaded_files) or (own and own.holds(one.record)))
    )
    return [one for one in news if one.confidence >= _PLAUSIBLE and not one.record.is_bare_name][:_MOST]
