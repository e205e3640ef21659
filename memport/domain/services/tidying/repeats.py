"""Finds duplicates and outdated statements among the records of one kind and one project."""

import asyncio
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from functools import cache

import numpy as np
from attrs import evolve

from memport.domain.model.errors import Damaged, Unavailable
from memport.domain.model.names import subject_key
from memport.domain.services.library.library import Library
from memport.domain.services.search import scoping, statements
from memport.domain.services.search.replaceable import STANDING_OUT
from memport.domain.services.search.statements import Statements
from memport.domain.services.search.stating import stated_at
from memport.domain.services.tidying import changes, neighbours, sameness
from memport.domain.services.tidying.findings import Finding
from memport.domain.services.tidying.pairs import Likeness, Near
from memport.domain.services.tidying.statements import Judge
from memport.domain.services.tidying.wording import Reader
from memport.ports import Record
from memport.ports.index import Codes
from memport.ports.models import Embedder

# A subject that more share is a heading, such as "coding style", and tells nothing of two of them.
_MOST_ON_A_SUBJECT = 5
# Subjects that are this alike are one, in other forms.
_ONE_SUBJECT = 0.95

Nearest = dict[str, list[Near]]
# With the `stated_at` of its newer statement.
Dated = tuple[tuple[str, str], Finding]


async def find(
    library: Library, records: Sequence[Record], names: Container[str], dismissed: Container[Finding], notes: list[str]
) -> list[Finding]:
    """`records` are live, and the latest changed first. `names` are those of entities, in lower case.

    The `dismissed` are among those returned, and stand in the way of no other.
    """
    label = records[0].plural_label
    try:
        near = await neighbours.of(library, records, library.ports.clock.now())
        nearest = await _with_subjects(library, records, await _read(library, records, near.nearest))
        judge = Judge(Reader(library.ports.index.analyzer, names), await _likeness_of(library.ports.embedder))
        duplicates = await asyncio.to_thread(judge.duplicates, records, nearest)
        grouped = {one.id for finding in duplicates if finding not in dismissed for one in finding.items}
        outdated = await _outdated(library, judge, [one for one in records if one.id not in grouped], nearest)
    except Unavailable as error:
        if isinstance(error, Damaged):
            raise
        notes.append(f"The {label} were not compared. {error}")
        return []
    if near.compared < near.total:
        notes.append(f"These {label} were compared with only {near.compared:,} of {near.total:,}.")
    return duplicates + _one_each(outdated, grouped, dismissed)


async def _read(
    library: Library, records: Sequence[Record], nearest: Mapping[str, Sequence[tuple[str, float]]]
) -> Nearest:
    """Each record's neighbours that are close enough to matter."""
    known = {record.id: record for record in records}
    close = {
        key: [(other, likeness) for other, likeness in own if likeness >= changes.LEAST_LIKENESS]
        for key, own in nearest.items()
    }
    unread = sorted({other for own in close.values() for other, _ in own} - known.keys())
    known |= {one.id: one for one in await (await library.store()).records(records[0].kind).get(unread)}
    usual = {key: own[2][1] if len(own) > 2 else 0 for key, own in nearest.items()}
    return {
        key: [Near(known[other], likeness, lead=likeness - usual[key]) for other, likeness in own if other in known]
        for key, own in close.items()
    }


async def _with_subjects(library: Library, records: Sequence[Record], nearest: Nearest) -> Nearest:
    """The same with how alike their subjects are, and with the earlier record whose subject is most like each one's."""
    keys = {record.id: subject_key(record.subject) for record in records}
    counts, ports = Counter(keys.values()), library.ports
    records = [one for one in records if one.subject and counts[keys[one.id]] <= _MOST_ON_A_SUBJECT]
    scopes = await scoping.scopes({library: {records[0].kind: [[]]}}, ports.clock.now()) if records else []
    ids = {one.id for one in records}
    ids |= {near.record.id for key in ids for near in nearest.get(key, ()) if near.record.subject}
    if not (scopes and len(rows := np.sort(scopes[0].segment.rows_of(ids)))):
        return nearest
    held = await Statements.of(scopes, np.zeros(len(rows), np.intp), rows)
    places = {key: place for place, (_, key) in enumerate(held.keys)}
    texts, subjects, records = held.codes[0], held.codes[-1], [one for one in records if one.id in places]
    model, scale = await ports.embedder.model(), await ports.embedder.scale()

    def likeness(codes: Codes, one: Record, other: Record) -> float:
        return scale.likeness(neighbours.cosine(codes[places[one.id]], codes[places[other.id]]))

    def with_subjects(record: Record, near: Near) -> Near:
        if not (near.record.subject and near.record.id in places):
            return near
        is_possible = statements.may_share_a_subject(record, near.record, model)
        return evolve(near, subjects=likeness(subjects, record, near.record) if is_possible else 0)

    def compare() -> Nearest:
        found, codes = dict(nearest), subjects[[places[one.id] for one in records]]
        closest, _ = neighbours.nearest(codes, codes, 1, np.arange(len(codes)))
        for record, (at,) in zip(records, closest, strict=True):
            own = nearest.get(record.id, [])
            if at >= 0 and all(near.record.id != records[at].id for near in own):
                own = [*own, Near(records[at], likeness(texts, record, records[at]), lead=0)]
            found[record.id] = _worth_reading([with_subjects(record, near) for near in own])
        return found

    return await asyncio.to_thread(compare)


def _worth_reading(own: Sequence[Near]) -> list[Near]:
    """Of many on like subjects, only the likest counts, unless the texts speak for another."""
    best = max(own, key=lambda near: near.affinity, default=None)
    return [
        near
        for near in own
        if near is best
        or near.subjects is None
        or near.subjects >= _ONE_SUBJECT
        or near.lead >= STANDING_OUT
        or near.likeness >= sameness.ALIKE
    ]


async def _likeness_of(embedder: Embedder) -> Likeness:
    """For the judge's thread, which asks only about the few pairs that nothing else decides."""
    loop, scale = asyncio.get_running_loop(), await embedder.scale()

    @cache
    def of_phrases(*phrases: str) -> float:
        vectors = asyncio.run_coroutine_threadsafe(embedder.embed_passages(phrases), loop).result()
        return scale.likeness(neighbours.cosine(*vectors))

    return lambda *sides: of_phrases(*(" ".join(word.text for word in side) for side in sides))


async def _outdated(library: Library, judge: Judge, records: Sequence[Record], nearest: Nearest) -> list[Dated]:
    """The most alike first."""

    def suspects() -> list[tuple[Record, Near, dict[str, str]]]:
        """Each with its reason, by the one that it would take for the newer. An edit can have upset their order."""
        found = []
        for record in records:
            for near in nearest.get(record.id, ()):
                ways = [(near.record, record)] + [(record, near.record)] * _may_be_older(record)
                if whys := {new.id: why for old, new in ways if (why := judge.why_outdated(old, new, near))}:
                    found.append((record, near, whys))
        return found

    findings = []
    for record, near, whys in sorted(await asyncio.to_thread(suspects), key=lambda one: -one[1].likeness):
        dates = {one.id: await stated_at(library, one) for one in (record, near.record)}
        older, newer = sorted((near.record, record), key=lambda one: dates[one.id])
        if newer.id in whys:
            findings.append((dates[newer.id], Finding("outdated", [newer, older], whys[newer.id])))
    return findings


def _one_each(findings: Sequence[Dated], grouped: set[str], dismissed: Container[Finding]) -> list[Finding]:
    """A record outdates one other at most, and is outdated by one. Applied in this order, no fix spoils a later one."""
    kept, olders, newers = [], set(grouped), set[str]()
    for date, finding in findings:
        newer, older = finding.items
        if finding in dismissed:
            kept.append((date, finding))
        elif older.id not in olders and newer.id not in newers:
            kept.append((date, finding))
            olders.add(older.id)
            newers.add(newer.id)
    return [finding for _, finding in sorted(kept, key=lambda one: one[0])]


def _may_be_older(record: Record) -> bool:
    """Than its `updated_at`."""
    return record.updated_at != record.created_at or record.context_id is not None
