"""The few records that clearly match a prompt. Nobody asked for them, so in doubt there are none."""

from collections.abc import Iterator, Sequence

from attrs import asdict, evolve, frozen

from memport.domain.model.passages import cue_passages, is_one_passage
from memport.domain.model.quoting import repeats
from memport.domain.services.briefing.reasons import MatchedByCue
from memport.domain.services.briefing.unasked import fit_to_give
from memport.domain.services.library.library import Library
from memport.domain.services.reading.conditions import dated
from memport.domain.services.search.hits import Hit
from memport.domain.services.search.recall import Recalled, RecallFilters, recall
from memport.ports import Adr, Episode, Filter, OneOf, Record, Skill

_LOOKED_AT, _MOST = 10, 5
# Several turns circle one matter, and which of them settled it is hard to tell. They rank below saved records.
_LOOKED_AT_FOR_TURNS, _MOST_TURNS = 24, 8
# In `closeness.confidence`. Once one record is clear, those ranked near it need less. So do turns once a turn is.
_CLEAR, _PLAUSIBLE = 1.05, 0.7
_CLEAR_TURN, _PLAUSIBLE_TURN = 0.8, 0.4
# One that is not clear itself also needs this share of the confidence of those before it.
_NEAR = 0.4
# With this share of the best one's, a clear document is worth its whole passage.
_RIVAL = 0.75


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
    is_clear = any(one.confidence >= _CLEAR or one.record.is_conversation for one in found)
    return list(_near_the_best(found)) if is_clear else []


def _near_the_best(found: Sequence[Recalled]) -> Iterator[Recalled]:
    best = 0.0
    for one in found:
        # Without a newer statement, an older one would read as the latest.
        if one.confidence >= min(_NEAR * best, _CLEAR) or one.stated_at:
            yield one
        best = max(best, one.confidence)


def is_aside(one: Recalled, found: Sequence[Recalled]) -> bool:
    """Whether it is a long ADR or skill that others outdo, so that its title and a little more are enough."""
    record, best = one.record, max(other.confidence for other in found)
    is_long = isinstance(record, Adr | Skill) and not is_one_passage(record.main_text + record.extra_text)
    return is_long and not one.stated_at and one.confidence < best and one.confidence < max(_CLEAR, _RIVAL * best)


async def about(libraries: Sequence[Library], topic: str) -> list[Recalled]:
    """For a topic that was asked about, which needs no clear match."""
    return _plausible(await _news(libraries, topic, _LOOKED_AT))


async def _news(libraries: Sequence[Library], text: str, limit: int) -> list[Recalled]:
    recalled = await recall(libraries, [text], RecallFilters(), limit=limit)
    hits = recalled.search.hits if recalled.search else ()
    by_cue = {(hit.library_id, hit.record.id) for hit in hits if _is_closest_by_cue(hit)}
    found = [MatchedByCue(**asdict(one, recurse=False)) if one.key in by_cue else one for one in recalled.results]
    # A store that ranks in the index's stead knows nothing of files.
    return [one for one in found if not repeats(one.record, libraries[0].loaded_files)]


def _is_closest_by_cue(hit: Hit) -> bool:
    count = len(cue_passages(hit.record))
    return 0 < count < len(hit.cosines) and max(hit.cosines[-count:]) > max(hit.cosines[:-count])


def _plausible(found: Sequence[Recalled]) -> list[Recalled]:
    return [one for one in found if one.confidence >= _PLAUSIBLE and not one.record.is_bare_name][:_MOST]
