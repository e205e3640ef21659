"""Signs that a record for everywhere belongs to one project. Each can be named to the person who decides."""

import asyncio
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from memport.domain.model import projects, times
from memport.domain.model.errors import quoted
from memport.domain.model.records import MENTIONING_KINDS, entities_by_record
from memport.domain.services.library.library import Library
from memport.domain.services.reading.scopes import shows, users_of
from memport.domain.services.tidying import neighbours
from memport.ports import Between, Entity, Memory, OneOf, Record
from memport.ports.filters import LIVE
from memport.ports.index import Segment

# A sign that is enough by itself, and one that needs another.
STRONG, WEAK = 2, 1

_READ_CHARS = 4_000
_MOST_QUOTED = 3
# A capture follows the turn in which a copilot saved. A conversation that was taken up again after hours has gaps.
_SECONDS_AFTER, _LONGEST_SECONDS = 600, 4 * 3_600
# In `CosineScale.likeness`.
_NEAREST, _CLOSE, _VERY_CLOSE, _AHEAD = 3, 0.3, 0.55, 0.1
_PATH = re.compile(r"[^/.]{2,}(?:/[^/]+)+\.[a-z]{1,5}|[^/.]+(?:/[^/]+){2,}")


@frozen
class Clue:
    record_id: str
    project: str
    weight: int
    # Part of a sentence in which "it" is the record.
    words: str


def text_of(record: Record) -> str:
    return f"{record.main_text}\n{record.extra_text}"[:_READ_CHARS]


def _some(names: Iterable[str]) -> str:
    return ", ".join(quoted(name, 60) for name in sorted(names)[:_MOST_QUOTED])


async def of_episodes(library: Library, records: Sequence[Record]) -> list[Clue]:
    sources = {one.id: one.source_episode_id for one in records if isinstance(one, Memory) and one.source_episode_id}
    episodes = await (await library.store()).episodes.get(sorted(set(sources.values())))
    homes = {one.id: one.project for one in episodes}
    return [
        Clue(key, home, STRONG, "it came from an episode of that project")
        for key, source in sources.items()
        if (home := homes.get(source))
    ]


async def of_conversations(library: Library, records: Sequence[Record], names: Collection[str]) -> list[Clue]:
    """Only where no other project had one going."""
    saved = sorted((one.created_at, one.id) for one in records)
    held = Between("occurred_at", times.later(saved[0][0], -_LONGEST_SECONDS), saved[-1][0])
    during = defaultdict(set)
    for episode in await (await library.store()).episodes.find([held, OneOf("project", sorted(names)), LIVE]):
        if episode.is_conversation:
            start = episode.occurred_at
            end = min(times.later(episode.updated_at, _SECONDS_AFTER), times.later(start, _LONGEST_SECONDS))
            for _, key in saved[bisect_right(saved, (start,)) : bisect_right(saved, (end,))]:
                during[key].add(str(episode.project))
    words = "it was saved during a conversation in that project"
    return [Clue(key, own.pop(), WEAK, words) for key, own in during.items() if len(own) == 1]


async def of_entities(library: Library, records: Sequence[Record]) -> list[Clue]:
    store = await library.store()
    mentioning = [one.id for one in records if not isinstance(one, Entity)]
    mentioned = entities_by_record(await store.graph.mentions(mentioning) if mentioning else [])
    described = {one.id for one in records if isinstance(one, Entity)}
    entities = await store.entities.get(sorted(described.union(*mentioned.values())))
    users = await users_of(store, [one.id for one in entities])
    clues, sole = [], {}
    for entity in entities:
        using = {entity.project, *(one.project for one in users[entity.id] if shows(one))} - {None}
        if len(using) == 1:
            sole[entity.id] = str(using.pop()), entity.name
            if entity.id in described and all(one.project for one in users[entity.id] if shows(one)):
                clues.append(Clue(entity.id, sole[entity.id][0], STRONG, "only that project's records name it"))
    for key, own in mentioned.items():
        clues += _gathered(key, (sole[one] for one in own if one in sole), "it mentions {}, as no other project does")
    return clues


def _gathered(record_id: str, found: Iterable[tuple[str, str]], words: str, weight: int = WEAK) -> Iterator[Clue]:
    by_project = defaultdict(set)
    for project, name in found:
        by_project[project].add(name)
    return (Clue(record_id, project, weight, words.format(_some(own))) for project, own in by_project.items())


@frozen
class Shelves:
    """The index's rows, each with its project. It holds only until the next await."""

    _library: Library
    _names: Sequence[str]
    # By kind: the segment, and for each row its project's place in `names`, or -1.
    _kinds: dict[str, tuple[Segment, NDArray[np.intp]]]

    @classmethod
    async def read(cls, library: Library, names: Collection[str]) -> "Shelves":
        await library.indexer.require_vectors(list(MENTIONING_KINDS))
        ordered, kinds = sorted(names), {}
        for kind, selection in [(kind, await library.indexer.select(kind, [[]])) for kind in MENTIONING_KINDS]:
            places = np.full(selection.segment.size, -1, np.intp)
            for place, name in enumerate(ordered):
                places[selection.narrowed([[OneOf("project", [name])]]).mask()] = place
            kinds[kind] = selection.segment, places
        return cls(library, ordered, kinds)

    def _using(self, *terms: str) -> set[str]:
        """The projects that have a record with any of the terms."""
        return {
            self._names[place]
            for segment, places in self._kinds.values()
            for term in terms
            for place in np.unique(places[segment.owners[segment.postings(term)[0]]])
            if place >= 0
        }

    def copies(self, records: Sequence[Record]) -> Iterator[Clue]:
        for record in records:
            segment, places = self._kinds[record.kind]
            for place in set(places[segment.rows_saying(record)].tolist()) - {-1}:
                yield Clue(record.id, self._names[place], STRONG, "that project has a copy of it")

    def identifiers(self, sought: dict[str, set[tuple[str, str]]]) -> Iterator[Clue]:
        """`sought` has, by record, the index's two terms for each of its paths and names from code."""
        using = {terms: self._using(*terms) for terms in set().union(*sought.values())}
        for key, own in sought.items():
            found = [(next(iter(using[terms])), terms[0][1:]) for terms in own if len(using[terms]) == 1]
            has_path = any(_PATH.fullmatch(name) for _, name in found)
            weight = STRONG if has_path and len(found) > 1 else WEAK
            yield from _gathered(key, found, "it names {}, as no other project does", weight)

    def names(self, records: Sequence[Record]) -> Iterator[Clue]:
        """`acme/shop` is a strong sign. `shop` is a weak one, and none if other projects use that word."""
        analyzer = self._library.ports.index.analyzer
        shorts, texts = projects.short_names(self._names), {one.id: text_of(one).lower() for one in records}
        for name in self._names:
            short, long = shorts[name], "/".join(name.split("/")[-2:])
            terms = [one.whole_term for one in analyzer.identifiers(short) if not one.is_plain_word]
            is_common = bool(self._using(*terms or analyzer.terms(short)) - {name})
            weights = ({} if is_common else {short: WEAK}) | ({long: STRONG} if "/" in long else {})
            patterns = {one: re.compile(rf"(?<![\w-]){re.escape(one.lower())}(?![\w-])") for one in weights}
            for key, text in texts.items():
                if named := [one for one in weights if one.lower() in text and patterns[one].search(text)]:
                    yield Clue(key, name, weights[named[-1]], f"it names the project, {quoted(named[-1], 60)}")

    async def neighbours(self, records: Sequence[Record]) -> list[Clue]:
        """Where the records that are closest in meaning are all one project's, and another's come well behind."""
        asked, sought, pool, owners = [], [], [], []
        for kind, (segment, places) in self._kinds.items():
            if segment.has_vectors and segment.live_count:
                rows = np.sort(segment.rows_of({one.id for one in records if one.kind == kind}))
                theirs = np.sort(segment.newest(np.flatnonzero(places >= 0), "updated_at", neighbours.MOST_COMPARED))
                asked += segment.ids(rows)
                sought += [segment.codes(rows)] if len(rows) else []
                pool += [segment.codes(theirs)] if len(theirs) else []
                owners.append(places[theirs])
        if not (sought and pool):
            return []
        owner, codes, queries = np.concatenate(owners), np.concatenate(pool), np.concatenate(sought)
        scale, present = await self._library.ports.embedder.scale(), np.unique(owner)

        def compare() -> NDArray[np.float64]:
            """For each record and project, the mean cosine of its nearest there."""
            cosines = (neighbours.nearest(queries, codes[owner == place], _NEAREST)[1] for place in present)
            return np.stack([np.maximum(own, 0).mean(axis=1) for own in cosines], axis=1)

        clues = []
        for key, own in zip(asked, scale.likeness(await asyncio.to_thread(compare)), strict=True):
            best, second = [*sorted(own, reverse=True), 0][:2]
            if best >= max(_CLOSE, second + _AHEAD):
                weight = STRONG if best >= _VERY_CLOSE else WEAK
                clues.append(
                    Clue(key, self._names[present[own.argmax()]], weight, "the records most like it are there")
                )
        return clues
