"""Reads everything in a store, and says what fails its checksum or breaks an invariant."""

import asyncio
from collections.abc import Iterator

from attrs import Factory, define

from memport.domain.model import invariants
from memport.domain.model.errors import Damaged, quoted
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.reading.consistent_reading import read_consistent
from memport.domain.services.reading.snapshots import open_as_it_is
from memport.domain.services.recovery.accounts import readable_accounts
from memport.domain.services.recovery.salvage import Readable, read_readable
from memport.ports import StoreProvider
from memport.ports.progress import Progress, no_progress
from memport.ports.repair import check_files, known_damage


@define
class Verified:
    # How many records were read, by library.
    records: dict[str, int] = Factory(dict)
    # A sentence each.
    problems: list[str] = Factory(list)
    faulty_library_ids: list[str] = Factory(list)
    has_faulty_accounts: bool = False


async def verify(provider: StoreProvider, now: str, progress: Progress = no_progress) -> Verified:
    """Changes nothing, and upgrades nothing."""
    verified = Verified()
    try:
        await check_files(provider)
        _, accounts = await readable_accounts(provider.control)
        verified.problems += (f"The accounts: {problem}" for problem in _unreadable(accounts))
        verified.has_faulty_accounts = bool(verified.problems)
        library_ids = await provider.library_ids()
        for done, library_id in enumerate(library_ids, 1):
            verified.records[library_id], problems = await _verify_library(provider, library_id, now)
            verified.problems += (f"Library {quoted(library_id)}: {problem}" for problem in problems)
            verified.faulty_library_ids += [library_id] if problems else []
            progress("Verifying", done, len(library_ids))
    except Damaged as damage:
        verified.problems.append(str(damage))
    if (known := known_damage(provider)) and not verified.problems:
        verified.problems.append(str(known))
    return verified


async def _verify_library(provider: StoreProvider, library_id: str, now: str) -> tuple[int, list[str]]:
    store = await open_as_it_is(provider, library_id)
    if store is None:
        return 0, ["it is listed, and cannot be opened."]
    try:
        snapshot, _ = await read_consistent(store, library_id, now, lineages=True)
    except Damaged as damage:
        found = await read_readable(store, library_id, now)
        return len(found.snapshot.records), list(_unreadable(found)) or [str(damage)]
    return len(snapshot.records), [f"{one}." for one in await asyncio.to_thread(inconsistencies, snapshot)]


def inconsistencies(snapshot: Snapshot) -> list[str]:
    records = {record.id: record for record in snapshot.records}
    return invariants.violations(records, snapshot.mentions, snapshot.relations, entities_may_share_names=True)


def _unreadable(found: Readable) -> Iterator[str]:
    yield from (f"{quoted(record_id)} is damaged." for record_id in sorted(found.unreadable_ids))
    yield from (f"a part of its {kind} records cannot be read." for kind in sorted(found.skipped_kinds))
    yield from (f"the mentions of {record_id} cannot be read." for record_id in sorted(found.unlinked_ids))
    yield from (f"the vectors of {record_id} are damaged." for record_id in sorted(found.unembedded_ids))
    yield from (f"the lineage of {quoted(subject_id)} is damaged." for subject_id in sorted(found.untraced_ids))
    if found.skipped_lineages:
        yield "a part of its lineages cannot be read."
