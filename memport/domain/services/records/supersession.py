"""Keeps chains of ADRs and of memories true while their members are archived, deleted and brought back.

A successor stands unless it is archived, deprecated or expired. One that is superseded itself still counts, since it
is the next in line. Where it does not stand, its own successor takes its place.
"""

from collections.abc import Collection, Sequence
from typing import TypeVar

from attrs import evolve, frozen

from memport.domain.model import invariants
from memport.domain.model.errors import InvalidInput
from memport.domain.model.records import AdrStatus
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading import lookup
from memport.domain.services.reading.tables import mentioned_ids, records_by_id
from memport.ports import Adr, LibraryStore, Memory, Record

R = TypeVar("R", bound=Record)


@frozen
class Stranded:
    """A record that is superseded by nothing that stands."""

    record: Adr | Memory
    # The status with which an ADR would stand again.
    status: AdrStatus | None = None


def is_superseded(record: object) -> bool:
    if isinstance(record, Adr):
        return record.status == "superseded" and not record.version_of
    return isinstance(record, Memory) and record.superseded_by is not None and not record.version_of


def _stands(record: Record, now: str) -> bool:
    if isinstance(record, Adr):
        return invariants.is_in_force(record)
    return is_superseded(record) or not (record.archived or record.is_expired(now))


async def successor_of(store: LibraryStore, record: Record, now: str) -> Record | None:
    """The nearest that stands."""
    if isinstance(record, Memory):
        found = await store.memories.get([record.superseded_by] if record.superseded_by else [])
        return next((one for one in found if _stands(one, now)), None)
    seen, ids = {record.id}, [record.id] if isinstance(record, Adr) else []
    while ids:
        later = [one for one in await lookup.linking_to(store, Adr.kind, "supersedes", ids) if not one.version_of]
        if standing := [one for one in later if _stands(one, now)]:
            return min(standing, key=lambda one: one.number)  # type: ignore[no-any-return]
        ids = [one.id for one in later if one.id not in seen]
        seen.update(ids)
    return None


async def stranded_around(library: Library, record: Record) -> list[Stranded]:
    """The record itself, or those before it."""
    own = [record.id] if is_superseded(record) else []
    return await stranded_among(library, own or await predecessor_ids(await library.store(), record))


async def stranded_among(library: Library, ids: Sequence[str]) -> list[Stranded]:
    """These were superseded. A memory whose successor was deleted no longer says so itself."""
    if not ids:
        return []
    store, now, found = await library.store(), library.ports.clock.now(), []
    records = {one.id: one for one in await records_by_id(store, ids)}
    for record in filter(None, map(records.get, ids)):
        if isinstance(record, Adr) and is_superseded(record) and not record.archived:
            one = Stranded(record, await _former_status(store, record))
        elif isinstance(record, Memory) and record.archived and not (record.version_of or record.is_expired(now)):
            one = Stranded(record)
        else:
            continue
        if await successor_of(store, record, now) is None:
            found.append(one)
    return found


async def predecessor_ids(store: LibraryStore, record: object) -> list[str]:
    """Of the records that may be stranded once it goes."""
    if isinstance(record, Memory):
        older = await lookup.linking_to(store, Memory.kind, "superseded_by", [record.id])
        return [one.id for one in older if not one.version_of]
    return [one.id for one in await _chain_below(store, record)] if isinstance(record, Adr) else []


async def _chain_below(store: LibraryStore, adr: Adr) -> list[Adr]:
    """Down to the first that is live and superseded, which answers for the rest."""
    chain = {adr.id: adr}
    key = None if adr.version_of else adr.supersedes
    while key and key not in chain and (found := await store.adrs.get([key])):
        chain[key] = older = found[0]
        key = None if is_superseded(older) and not older.archived else older.supersedes
    return list(chain.values())[1:]


async def unmarked_below(store: LibraryStore, adr: Adr) -> list[Adr]:
    """The ADRs that it replaces, directly or through others, and whose status does not say so yet."""
    return [one for one in await _chain_below(store, adr) if one.status != "superseded"]


async def supersede_adrs(uow: UnitOfWork, adr: Adr) -> list[Adr]:
    """Gives those the status, and returns them."""
    marked = []
    for older in map(uow.note, await unmarked_below(uow.store, adr)):
        if older.status != await _former_status(uow.store, older):
            await _keep_version(uow, older)
        marked.append(uow.mark(older, status="superseded"))
    return marked


async def _former_status(store: LibraryStore, adr: Adr) -> AdrStatus:
    """The status before it was superseded. Where this would be wrong, superseding it keeps a version."""
    versions: Sequence[Adr] = await lookup.linking_to(store, Adr.kind, "version_of", [adr.id])
    last = next((one for one in versions if one.status != "superseded"), None)
    # Accepting a proposal dates the decision.
    return last.status if last and last.decided_at == adr.decided_at else "accepted"


async def _keep_version(uow: UnitOfWork, record: Record) -> None:
    uow.link(uow.keep_version(record).id, await mentioned_ids(uow.store, record.id))


async def reinstate(uow: UnitOfWork, record: Record) -> Record:
    """Lets it stand again."""
    if successor := await successor_of(uow.store, record, uow.now):
        name, other = (one.label if isinstance(one, Adr) else one.id for one in (record, successor))
        raise InvalidInput(
            f"{name} is superseded by {other}. Archive that one first, if it is wrong.",
            code="superseded",
            field="id",
            successor_id=successor.id,
        )
    if isinstance(record, Adr) and is_superseded(record):
        new = evolve(record, status=await _former_status(uow.store, record), archived=False)
        await uow.revise(record, new)
        return new
    if not (isinstance(record, Memory) and record.archived and not record.version_of):
        raise InvalidInput(f"{record.id} is not superseded.", code="not_superseded", field="id", id=record.id)
    if record.superseded_by:
        # The version says what superseded it, in case that comes back.
        await _keep_version(uow, record)
    return uow.mark(live(record, uow.now))


def live(record: R, now: str) -> R:
    if isinstance(record, Memory):
        record = evolve(record, superseded_by=None, expires_at=None if record.is_expired(now) else record.expires_at)
    return evolve(record, archived=False, version_of=None)


async def supersede_again(uow: UnitOfWork, record: Record) -> Sequence[Record]:
    """For a record that stands again: the records that stood in for it give way. Returns those."""
    if isinstance(record, Adr):
        return await supersede_adrs(uow, record) if invariants.is_in_force(record) else []
    return await _supersede_memories(uow, [record.id]) if isinstance(record, Memory) else []


async def _supersede_memories(uow: UnitOfWork, ids: Collection[str]) -> list[Memory]:
    """One that was reworded while it stood in is a statement of its own, and stays."""
    seen, marked = set(ids), []
    while ids:
        linking: Sequence[Memory] = await lookup.linking_to(uow.store, Memory.kind, "superseded_by", sorted(ids))
        ids = {one.id for one in linking if not one.version_of} - seen
        for version in (uow.note(one) for one in linking if one.version_of):
            uow.batch.put(evolve(version, superseded_by=None))
            older = uow.note(await lookup.require(uow.store, Memory, str(version.version_of), "id"))
            if not (older.id in seen or older.id in ids or older.superseded_by) and older.content == version.content:
                gone = uow.mark(older, archived=True, superseded_by=version.superseded_by)
                marked += [] if older.archived else [gone]
                ids.add(older.id)
        seen.update(ids)
    return marked


async def bridge(uow: UnitOfWork, record: object) -> None:
    """For a record that is deleted from the middle of a chain: the ones on either side are joined."""
    if not (isinstance(record, Adr | Memory) and not record.version_of):
        return
    field = "supersedes" if isinstance(record, Adr) else "superseded_by"
    if target := getattr(record, field):
        for linking in map(uow.note, await lookup.linking_to(uow.store, record.kind, field, [record.id])):
            if not linking.version_of:
                uow.mark(linking, **{field: target})
            elif isinstance(linking, Memory) and linking.version_of not in (target, record.id):
                uow.batch.put(evolve(linking, superseded_by=target))
