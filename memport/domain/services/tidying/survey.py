"""Lists what could be tidied. It changes nothing, and looks at a large library one part at a time."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import get_args

from attrs import Factory, define, evolve

from memport.domain.model.deleted_files import Fate, Named
from memport.domain.model.errors import Damaged, Unavailable, quoted
from memport.domain.model.lineages.lineage import Item
from memport.domain.model.named_files import named_by
from memport.domain.model.records import MENTIONING_KINDS
from memport.domain.services.library.library import Library
from memport.domain.services.projects import catalog, markers
from memport.domain.services.reading.scopes import in_scope, shows, users_of
from memport.domain.services.reading.tables import item_tables
from memport.domain.services.tidying import homes, look_alikes, repeats, secrets
from memport.domain.services.tidying.dismissals import Dismissals
from memport.domain.services.tidying.findings import Finding, Problem
from memport.ports import RECORD_TYPES, Between, Entity, Filter, LibraryStore, Memory, OneOf, Record
from memport.ports.filters import LIVE

# Of each kind, versions and archived records included.
PART = 5_000
_MOST_ENTITIES = 20_000


@define
class Survey:
    findings: list[Finding] = Factory(list)
    # How many there are of each problem, with those past the limit.
    totals: Counter[Problem] = Factory(Counter)
    looked_at: int = 0
    total: int = 0
    parts: int = 1
    # All the misplaced records, with those past the limit, by the project that is proposed.
    homes: dict[str, list[Finding]] = Factory(dict)
    # How many of the findings were dismissed.
    dismissed: int = 0
    # What else was not looked at, a sentence each.
    notes: list[str] = Factory(list)


async def survey(
    library: Library,
    *,
    part: int = 1,
    limit: int = 50,
    deleted: Mapping[str, Fate] | None = None,
    dismissed: bool = False,
) -> Survey:
    """Part 1 is the latest changed. `limit` holds for each problem, and for each project that is proposed.

    `deleted` has, by a memory's id, what a client made of `named_files`. With `dismissed`, it lists those alone.
    """
    store, result, own = await library.store(), Survey(), in_scope(library.scope)
    items: dict[str, Sequence[Item]] = {}
    for kind, table in item_tables(store).items():
        items[kind] = await table.find(own, newest="updated_at", limit=PART, offset=(part - 1) * PART)
        count = await table.count(own)
        result.looked_at += len(items[kind])
        result.total += count
        result.parts = max(result.parts, -(-count // PART))
    result.looked_at -= sum(map(markers.is_marker, items[Entity.kind]))
    result.total -= await store.entities.count([*own, OneOf("archived", [True]), OneOf("entity_type", markers.TYPES)])
    dismissals = await Dismissals.of(library)
    found = await secrets.find(store, [item for own in items.values() for item in own], library.ports.masker)
    names = {name for one in items[Entity.kind] if isinstance(one, Entity) for name in one.name_keys}
    for kind in MENTIONING_KINDS:
        # Archiving one project's record in favour of another's would take it from the first.
        by_project = defaultdict(list)
        for record in _current(items[kind], library):
            by_project[record.project].append(record)
        for records in by_project.values():
            found += await repeats.find(library, records, names, dismissals, result.notes)
    for memory in _current(items[Memory.kind], library):
        if fate := (deleted or {}).get(memory.id):
            reason = (
                f"It is about {quoted(fate.path, 200)}, which commit {fate.commit} deleted on {fate.deleted_at[:10]}."
            )
            found.append(Finding("deleted-file", [memory], reason))
    found += await _look_alikes(store, _current(items[Entity.kind], library), dismissals, result.notes)
    found += await _proposals(library, part, result.notes)
    standing, put_aside = await asyncio.to_thread(dismissals.split, found)
    found, result.dismissed = put_aside if dismissed else standing, len(put_aside)
    proposals = (one for one in found if one.home)
    result.homes = {home: list(own) for home, own in groupby(proposals, lambda one: str(one.home))}
    result.notes = list(dict.fromkeys(result.notes))
    listed: Counter[tuple[Problem, str | None]] = Counter()
    for finding in sorted(found, key=lambda one: get_args(Problem).index(one.problem)):
        result.totals[finding.problem] += 1
        listed[finding.problem, finding.home] += 1
        if listed[finding.problem, finding.home] <= limit:
            result.findings.append(await _with_keeper_first(store, finding))
    return result


async def named_files(library: Library, part: int) -> list[Named]:
    table, own = (await library.store()).memories, in_scope(library.scope)
    memories = _current(await table.find(own, newest="updated_at", limit=PART, offset=(part - 1) * PART), library)
    return await asyncio.to_thread(
        lambda: list(filter(None, (named_by(library.ports.masker.cleared(one)) for one in memories)))
    )


async def misplaced(library: Library, part: int, notes: list[str]) -> list[Finding]:
    """Records for everywhere that seem to be of one project, by project. A scope of one keeps only its own."""
    return (await Dismissals.of(library)).split(await _proposals(library, part, notes))[0]


async def _proposals(library: Library, part: int, notes: list[str]) -> list[Finding]:
    if not (names := await catalog.names(library)):
        return []
    store, records = await library.store(), []
    for kind in RECORD_TYPES:
        where = [OneOf("project", [None]), LIVE]
        page = await store.records(kind).find(where, newest="updated_at", limit=PART, offset=(part - 1) * PART)
        records += _current(page, library)
        if library.scope.home and len(page) == PART:
            notes.append(f"Only {PART:,} of the {RECORD_TYPES[kind].plural_label} for everywhere were looked at.")
    try:
        found = await homes.propose(library, records, names)
    except Unavailable as error:
        if isinstance(error, Damaged):
            raise
        notes.append(f"No project was proposed for any record. {error}")
        return []
    return sorted((one for one in found if library.scope.home in (None, one.home)), key=lambda one: str(one.home))


def _current(items: Sequence[Item], library: Library) -> list[Record]:
    now = library.ports.clock.now()
    records = (one for one in items if isinstance(one, Record) and not one.whole_id)
    return [one for one in records if not (one.archived or one.is_expired(now))]


async def _look_alikes(
    store: LibraryStore, entities: Sequence[Record], dismissals: Dismissals, notes: list[str]
) -> list[Finding]:
    if not entities:
        return []
    earlier: Filter = [LIVE, Between("updated_at", until=entities[0].updated_at)]
    pool = await store.entities.find(earlier, newest="updated_at", limit=_MOST_ENTITIES)
    if len(pool) == _MOST_ENTITIES:
        notes.append(f"These entities were compared with only {_MOST_ENTITIES:,} others.")
    pairs = await asyncio.to_thread(look_alikes.find, pool, {entity.id for entity in entities})
    ids = sorted({entity.id for pair in pairs for entity in pair.items})
    # Whoever related two entities knew them to be two.
    relations = await store.graph.relations.find([OneOf("from_id", ids), LIVE]) if ids else []
    related, taken, found = {frozenset((one.from_id, one.to_id)) for one in relations}, set[str](), []
    users = await users_of(
        store, {one.id for pair in pairs if all(one.project for one in pair.items) for one in pair.items}
    )
    for pair in pairs:
        own = frozenset(entity.id for entity in pair.items)
        seers = [{one.project, *(user.project for user in users[one.id] if shows(user))} for one in pair.items]
        # Merging two that no project sees both of would only tell each project of the other's.
        is_seen = None in seers[0] | seers[1] or bool(seers[0] & seers[1])
        if not is_seen or own in related:
            continue
        if pair in dismissals:
            found.append(pair)
        elif taken.isdisjoint(own):
            taken |= own
            found.append(pair)
    return found


async def _with_keeper_first(store: LibraryStore, finding: Finding) -> Finding:
    """Of two entities, the one to keep is the described one, else the more mentioned, else the older."""
    if finding.problem != "look-alike":
        return finding
    claims = {
        one.id: (
            isinstance(one, Entity) and one.is_bare_name,
            -len(await store.graph.mentions([one.id])),
            one.created_at,
        )
        for one in finding.items
    }
    return evolve(finding, items=sorted(finding.items, key=lambda one: claims[one.id]))
