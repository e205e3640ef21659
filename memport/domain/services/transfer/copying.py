"""Copies libraries and accounts from one store to another.

A copy is exact, so it is the one write that does not pass through the invariants.
"""

from collections.abc import Sequence

from attrs import evolve

from memport.domain.model.errors import Conflict, InvalidInput, NotFound, Unavailable, quoted
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.library import cancellation
from memport.domain.services.reading.snapshots import open_as_it_is, read_whole
from memport.domain.services.reading.tables import count_records
from memport.domain.services.transfer.snapshot_writing import write_whole
from memport.ports import ACCOUNT_TYPES, AccountRecord, AuditEntry, ControlStore, SignIn, StoreProvider
from memport.ports.progress import Progress
from memport.ports.retrying import retry_conflicts
from memport.ports.store import require_whole_port

_TRIES = 200


async def read_accounts(control: ControlStore) -> list[AccountRecord]:
    """All account records as of one revision, except sign-ins."""
    # The audit is long, and only ever grows, so it need not be read within that revision.
    kept = [record_type for record_type in ACCOUNT_TYPES.values() if record_type not in (SignIn, AuditEntry)]

    async def attempt() -> list[AccountRecord]:
        revision = await control.revision()
        records = [record for record_type in kept for record in await control.table(record_type).find()]
        if await control.revision() != revision:
            raise Conflict
        return [*records, *await control.table(AuditEntry).find()]

    return await retry_conflicts(
        attempt, Unavailable("Accounts kept changing while they were read. Try again."), _TRIES
    )


async def replace_accounts(control: ControlStore, records: Sequence[AccountRecord]) -> None:
    revision = await control.revision()
    old = [*await read_accounts(control), *await control.table(SignIn).find(), *await control.tickets.find()]
    cancellation.begin_commit()
    await control.commit(revision, records, [record.id for record in old])


async def migrate(
    source: StoreProvider, target: StoreProvider, library_id: str | None, *, resume: bool, progress: Progress
) -> dict[str, int]:
    """The number of records copied and verified, by library. Accounts come along with a whole store."""
    require_whole_port(target)
    library_ids = [library_id] if library_id else await source.library_ids()
    accounts = [] if library_id else await read_accounts(source.control)
    if not library_ids and not accounts:
        raise NotFound("The source holds no library.", code="empty_source")
    present = [] if library_id else await read_accounts(target.control)
    if present and not (resume and present == accounts):
        raise InvalidInput("The target is not empty: it has accounts.", code="target_has_accounts")
    for other in [library_id] if library_id else await target.library_ids():
        if await count_records(await target.open(other)) and not (resume and other in library_ids):
            raise _not_empty(other)
    copied = {one: await _copy_library(source, target, one, progress) for one in library_ids}
    if accounts and not present:
        await replace_accounts(target.control, accounts)
        if await read_accounts(target.control) != accounts:
            raise Unavailable("The copied accounts differ from the source's. Do not use the target.")
    return copied


def _not_empty(library_id: str) -> InvalidInput:
    return InvalidInput(
        f"The target is not empty: it has the library {quoted(library_id)}.",
        code="target_has_library",
        library_id=library_id,
    )


async def _copy_library(source: StoreProvider, target: StoreProvider, library_id: str, progress: Progress) -> int:
    def stage(name: str) -> Progress:
        return lambda _, done, total: progress(f"{name} {library_id}", done, total)

    original = await open_as_it_is(source, library_id)
    if original is None:
        raise NotFound(
            f"The source has no library {quoted(library_id)}.", code="unknown_library", library_id=library_id
        )
    head = await original.bulk.head()
    snapshot = await read_whole(original, library_id, "", lineages=True, progress=stage("Reading"))
    if await original.bulk.head() != head:
        raise Unavailable(
            f"{quoted(library_id)} changed while it was read.", code="source_changed", library_id=library_id
        )
    copy = await target.create(library_id)
    there = await read_whole(copy, library_id, "", vectors=False)
    if there.records and _content(there) != _content(snapshot):
        raise _not_empty(library_id)
    await write_whole(copy, snapshot, stage("Writing"))
    written = await read_whole(copy, library_id, "", lineages=True, progress=stage("Verifying"))
    # A target without records can still have tombstones of its own.
    lost_lineages = not set(snapshot.lineages) <= set(written.lineages)
    if lost_lineages or (_content(written), written.embeddings) != (_content(snapshot), snapshot.embeddings):
        raise Unavailable(f"The copy of {quoted(library_id)} differs from the source. Do not use the target.")
    return len(snapshot.records)


def _content(snapshot: Snapshot) -> Snapshot:
    return evolve(snapshot, embeddings={}, lineages=[], last_adr_number=0)
