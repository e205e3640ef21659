"""What a copilot should know before it is asked anything. Fitting that into a size is the entrypoint's work."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Literal

from attrs import Factory, frozen

from memport.domain.model.usage import Reason
from memport.domain.services.briefing.leading import Source, last_said
from memport.domain.services.briefing.newer import with_newer
from memport.domain.services.briefing.prompt_matches import about
from memport.domain.services.briefing.subjects import SOURCES, Subjects, subjects
from memport.domain.services.briefing.unasked import fit_to_give
from memport.domain.services.library.library import Library
from memport.domain.services.reading.conditions import one_of
from memport.domain.services.search.abridging import abridged
from memport.domain.services.search.listing import read_live
from memport.domain.services.search.recall import Recalled
from memport.ports import Adr, Episode, Memory
from memport.ports.index import Mask, Segment

Name = Literal["standing", "topic", "tasks", "decisions", "episodes"]

# A fact or a reference needs this importance. A preference needs none.
_IMPORTANT = 0.7
VITAL = 0.9
_EPISODES, _CONVERSATIONS, _LATEST_TURNS = 5, 3, 2
_REASONS: dict[Name, Reason] = {"topic": "topic", "tasks": "task", "decisions": "decision", "episodes": "episode"}


@frozen
class Section:
    name: Name
    # The most deserving first. Each is a record, with any others on its subject, newest first.
    threads: Sequence[Sequence[Recalled]]
    # How many more belong in it.
    others: int = 0


@frozen
class Briefing:
    sections: Sequence[Section] = ()
    subjects: Subjects = Subjects()
    # By key, why a record is in its section. Any other came along as newer.
    reasons: Mapping[tuple[str, str], Reason] = Factory(dict)

    @property
    def is_empty(self) -> bool:
        return not (self.subjects.items or any(section.threads for section in self.sections))


def _untriggered(segment: Segment) -> Mask:
    """A rule with triggers comes when it applies, but not every client has hooks."""
    return ~segment.triggered | (segment.prominences >= VITAL)


_STANDING = (
    Source(Memory.kind, one_of("memory_type", "preference"), _untriggered),
    Source(
        Memory.kind,
        one_of("memory_type", "fact", "reference"),
        lambda own: _untriggered(own) & (own.prominences >= _IMPORTANT),
    ),
)
_TASKS = (Source(Memory.kind, one_of("memory_type", "task")),)
_DECISIONS = (
    Source(Memory.kind, one_of("memory_type", "decision")),
    Source(Adr.kind, one_of("status", "accepted", "proposed"), field="decided_at"),
)
_SAVED_EPISODES = (Source(Episode.kind, (), lambda own: ~own.conversations, "occurred_at"),)
_CAPTURED = (Source(Episode.kind, (), lambda own: own.conversations),)


async def briefing(libraries: Sequence[Library], topic: str | None, most: int, most_subjects: int) -> Briefing:
    """Each section has up to `most` items."""
    # An empty library is briefed without waiting for the model, which a first start has yet to download.
    libraries = [one for one in libraries if (await (await one.store()).bulk.head()).revision]
    if not libraries:
        return Briefing()
    for library in libraries:
        await library.indexer.catch_up(source.kind for source in SOURCES)
    saved, _ = await _leading(libraries, _SAVED_EPISODES, _EPISODES)
    captured = [
        await _as_it_stands(libraries, one) for one in (await _leading(libraries, _CAPTURED, _CONVERSATIONS))[0]
    ]
    found: dict[Name, tuple[list[Recalled], int]] = {
        "standing": await _leading(libraries, _STANDING, most),
        "topic": (await about(libraries, topic) if topic else [], 0),
        "tasks": await _leading(libraries, _TASKS, most),
        "decisions": await _leading(libraries, _DECISIONS, most),
        "episodes": (sorted(saved + captured, key=lambda one: last_said(one.record), reverse=True), 0),
    }
    threads = await with_newer(libraries, [one for items, _ in found.values() for one in items])
    # Of a record that is in two sections, the topic's excerpt is shown.
    everything = sorted((one for thread in threads for one in thread), key=lambda one: one.score is not None)
    fit = {one.key: one for one in await fit_to_give(libraries, everything)}
    remaining, sections = ([fit[one.key] for one in thread if one.key in fit] for thread in threads), []
    for name, (items, others) in found.items():
        sections.append(Section(name, list(filter(None, islice(remaining, len(items)))), others))
    # The first section that has a record names the reason.
    reasons = {one.key: _reason(name, one) for name, (items, _) in reversed(found.items()) for one in items}
    return Briefing(sections, await subjects(libraries, most_subjects), reasons)


def _reason(name: Name, one: Recalled) -> Reason:
    is_preference = isinstance(one.record, Memory) and one.record.memory_type == "preference"
    return _REASONS.get(name, "preference" if is_preference else "important")


async def _as_it_stands(libraries: Sequence[Library], one: Recalled) -> Recalled:
    library = next(library for library in libraries if library.id == one.library_id)
    record = await abridged(library, one.record, _LATEST_TURNS)
    return Recalled(library.id, record, record.main_text)


async def _leading(libraries: Sequence[Library], sources: Sequence[Source], most: int) -> tuple[list[Recalled], int]:
    """The first records of the sources, and how many more they have."""
    found, total = [], 0
    for library in libraries:
        for source in sources:
            segment, rows = await source.rows(library)
            records = await read_live(library, source.kind, segment.ids(source.leading(segment, rows, most)))
            found += [Recalled(library.id, record, record.main_text) for record in records]
            total += len(rows)
    found.sort(key=lambda one: (one.record.prominence, last_said(one.record), one.record.id), reverse=True)
    distinct: dict[str, Recalled] = {}
    for one in found:
        distinct.setdefault(one.excerpt.strip(), one)
    return list(distinct.values()), total - len(found)
