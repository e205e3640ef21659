"""Finds duplicates and outdated statements among the records of one kind and one project."""

import asyncio
from collections.abc import Container, Mapping, Sequence

import numpy as np
from attrs import evolve

from memport.domain.model.errors import Damaged, Unavailable
from memport.domain.model.names import subject_key
from memport.domain.services.library.library import Library
from memport.domain.services.search import scoping, statements
from memport.domain.services.search.statements import Statements
from memport.domain.services.search.stating import stated_at
from memport.domain.services.search.weights import WEIGHTS
from memport.domain.services.tidying import neighbours, verdicts
from memport.domain.services.tidying.findings import Finding
from memport.domain.services.tidying.statements import Judge, Near
from memport.domain.services.tidying.verdicts import Subjects
from memport.domain.services.tidying.wording import Reader
from memport.ports import Record

# Two subjects that are at least this alike may be one.
_CLOSE_SUBJECTS = evolve(WEIGHTS, same_subject=0.6, same_subject_and_cues=0.6)
# How many pairs have their subjects compared at once.
_BLOCK = 128

Nearest = dict[str, list[Near]]


async def find(library: Library, records: Sequence[Record], names: Container[str], notes: list[str]) -> list[Finding]:
    """`records` are live, and the latest changed first. `names` are those of entities, in lower case."""
    label = records[0].plural_label
    try:
        near = await neighbours.of(library, records, library.ports.clock.now())
        nearest = await _with_subjects(library, records, await _read(library, records, near.nearest))
    except Unavailable as error:
        if isinstance(error, Damaged):
            raise
        notes.append(f"The {label} were not compared. {error}")
        return []
    if near.compared < near.total:
        notes.append(f"These {label} were compared with only {near.compared:,} of {near.total:,}.")
    judge = Judge(Reader(library.ports.index.analyzer, names))
    duplicates = await asyncio.to_thread(judge.duplicates, records, nearest)
    grouped = {one.id for finding in duplicates for one in finding.items}
    return duplicates + await _outdated(
        library, judge, [one for one in records if one.id not in grouped], nearest, grouped
    )


async def _read(
    library: Library, records: Sequence[Record], nearest: Mapping[str, Sequence[tuple[str, float]]]
) -> Nearest:
    """Each record's neighbours that are close enough to matter."""
    known = {record.id: record for record in records}
    close = {
        key: [(other, likeness) for other, likeness in own if likeness >= verdicts.LEAST_LIKENESS]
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
    """The same with how their subjects compare, and with the last earlier record on each one's very subject."""
    last: dict[int, Record] = {}
    for record in reversed(records):
        if key := subject_key(record.subject):
            own = nearest.setdefault(record.id, [])
            if key in last and all(near.record.id != last[key].id for near in own):
                own.append(Near(last[key], verdicts.LEAST_LIKENESS, lead=0))
            last[key] = record
    pairs = [
        (record, at)
        for record in records
        if record.subject
        for at, near in enumerate(nearest[record.id])
        if near.record.subject
    ]
    for start in range(0, len(pairs), _BLOCK):
        block = [(record, nearest[record.id][at].record) for record, at in pairs[start : start + _BLOCK]]
        for (record, at), subjects in zip(pairs[start:], await _compare_subjects(library, block), strict=False):
            nearest[record.id][at] = evolve(nearest[record.id][at], subjects=subjects)
    return nearest


async def _compare_subjects(library: Library, pairs: Sequence[tuple[Record, Record]]) -> list[Subjects]:
    model, scale = await library.ports.embedder.model(), await library.ports.embedder.scale()
    scopes = await scoping.scopes({library: {pairs[0][0].kind: [[]]}}, library.ports.clock.now())
    rows = scopes[0].segment.rows_of({one.id for pair in pairs for one in pair}) if scopes else ()
    if not len(rows):
        return []
    own = await Statements.of(scopes, np.zeros(len(rows), np.intp), np.sort(rows))
    places = {key: place for place, (_, key) in enumerate(own.keys)}
    same, close = (own.compare(range(len(rows)), scale, one).same_subject for one in (WEIGHTS, _CLOSE_SUBJECTS))

    def compared(one: Record, other: Record) -> Subjects:
        if one.id not in places or other.id not in places:
            return "unknown"
        at = places[one.id], places[other.id]
        if not (close[at] and statements.may_share_a_subject(one, other, model)):
            return "other"
        return "same" if same[at] else "close"

    return [compared(*pair) for pair in pairs]


async def _outdated(
    library: Library, judge: Judge, records: Sequence[Record], nearest: Nearest, grouped: set[str]
) -> list[Finding]:
    """Each record is outdated by one other at most. Applied in the order given, no fix spoils a later one."""

    def suspects() -> list[tuple[Record, Near, dict[str, str]]]:
        """Each with its reason, by the one that it would take for the newer. An edit can have upset their order."""
        found = []
        for record in records:
            for near in nearest.get(record.id, ()):
                ways = [(near.record, record)] + [(record, near.record)] * _may_be_older(record)
                if whys := {new.id: why for old, new in ways if (why := judge.why_outdated(old, new, near))}:
                    found.append((record, near, whys))
        return found

    findings, taken, keepers = [], set(grouped), set()
    for record, near, whys in sorted(await asyncio.to_thread(suspects), key=lambda one: -one[1].likeness):
        dates = {one.id: await stated_at(library, one) for one in (record, near.record)}
        older, newer = sorted((near.record, record), key=lambda one: dates[one.id])
        if newer.id in whys and older.id not in taken and newer.id not in keepers:
            taken.add(older.id)
            keepers.add(newer.id)
            findings.append((dates[newer.id], Finding("outdated", [newer, older], whys[newer.id])))
    return [finding for _, finding in sorted(findings, key=lambda one: one[0])]


def _may_be_older(record: Record) -> bool:
    """Than its `updated_at`."""
    return record.updated_at != record.created_at or record.context_id is not None
