"""Finds duplicates and outdated statements among the records of one kind and one project."""

import asyncio
from collections import Counter
from collections.abc import Container, Mapping, Sequence

import numpy as np
from attrs import evolve

from memport.domain.model.errors import Damaged, Unavailable
from memport.domain.model.names import subject_key
from memport.domain.services.library.library import Library
from memport.domain.services.search import scoping, statements
from memport.domain.services.search.scoping import Scope
from memport.domain.services.search.statements import Statements
from memport.domain.services.search.stating import stated_at
from memport.domain.services.search.weights import WEIGHTS
from memport.domain.services.tidying import changes, neighbours
from memport.domain.services.tidying.findings import Finding
from memport.domain.services.tidying.pairs import Subjects
from memport.domain.services.tidying.statements import Judge, Near
from memport.domain.services.tidying.wording import Reader
from memport.ports import Record

# Two subjects that are at least this alike may be one.
_CLOSE_SUBJECTS = evolve(WEIGHTS, same_subject=0.6, same_subject_and_cues=0.6)
# A subject that more share is a heading, such as "coding style", and tells nothing of two of them.
_MOST_ON_A_SUBJECT = 5
# How many pairs have their subjects compared at once.
_BLOCK = 64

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
    except Unavailable as error:
        if isinstance(error, Damaged):
            raise
        notes.append(f"The {label} were not compared. {error}")
        return []
    if near.compared < near.total:
        notes.append(f"These {label} were compared with only {near.compared:,} of {near.total:,}.")
    judge = Judge(Reader(library.ports.index.analyzer, names))
    duplicates = await asyncio.to_thread(judge.duplicates, records, nearest)
    grouped = {one.id for finding in duplicates if finding not in dismissed for one in finding.items}
    rest = [one for one in records if one.id not in grouped]
    return duplicates + _one_each(await _outdated(library, judge, rest, nearest), grouped, dismissed)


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
    """The same with how their subjects compare, and with the last earlier record on each one's very subject."""
    keys = {record.id: subject_key(record.subject) for record in records}
    counts, last = Counter(keys.values()), dict[int, Record]()
    records = [one for one in records if one.subject and counts[keys[one.id]] <= _MOST_ON_A_SUBJECT]
    for record in reversed(records):
        own, earlier = nearest.setdefault(record.id, []), last.get(keys[record.id])
        if earlier and all(near.record.id != earlier.id for near in own):
            own.append(Near(earlier, changes.LEAST_LIKENESS, lead=0))
        last[keys[record.id]] = record
    pairs = [(one, at) for one in records for at, near in enumerate(nearest[one.id]) if near.record.subject]
    scopes = await scoping.scopes({library: {records[0].kind: [[]]}}, library.ports.clock.now()) if pairs else []
    for start in range(0, len(pairs) if scopes else 0, _BLOCK):
        block = [(record, nearest[record.id][at].record) for record, at in pairs[start : start + _BLOCK]]
        for (record, at), subjects in zip(
            pairs[start : start + _BLOCK], await _compare_subjects(scopes[0], block), strict=True
        ):
            nearest[record.id][at] = evolve(nearest[record.id][at], subjects=subjects)
    return nearest


async def _compare_subjects(scope: Scope, pairs: Sequence[tuple[Record, Record]]) -> list[Subjects]:
    embedder = scope.library.ports.embedder
    model, scale = await embedder.model(), await embedder.scale()
    if not len(rows := np.sort(scope.segment.rows_of({one.id for pair in pairs for one in pair}))):
        return ["unknown"] * len(pairs)
    own = await Statements.of([scope], np.zeros(len(rows), np.intp), rows)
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
