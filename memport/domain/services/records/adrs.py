"""Architecture decision records: their numbers, life cycle and supersede chains."""

import re
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.services.conditions import one_of, tagged
from memport.domain.services.library import Library
from memport.domain.services.records import entities, lookup
from memport.domain.services.unit_of_work import UnitOfWork
from memport.ports import Adr, LibraryStore, OneOf
from memport.ports.filters import LIVE

_NUMBER = re.compile(r"(?:adr[-_ ]?)?#?(\d{1,9})", re.IGNORECASE | re.ASCII)
_WORDING = ("title", "context", "decision", "consequences", "alternatives")
_NEXT_STATUSES = {
    "proposed": ("accepted", "deprecated"),
    "accepted": ("deprecated",),
    "deprecated": (),
    # Only once no live ADR supersedes it.
    "superseded": ("accepted", "deprecated"),
}


def is_number(reference: str) -> bool:
    return _NUMBER.fullmatch(reference.strip()) is not None


async def find(store: LibraryStore, reference: str, field: str) -> Adr:
    """By id, by number, or by a label such as ADR-0003."""
    number = _NUMBER.fullmatch(reference.strip())
    if number is None:
        if not reference.startswith("adr:"):
            raise InvalidInput(f"{field} must be an ADR's id, number or label (ADR-0003), not {quoted(reference)}.")
        return await lookup.require(store, Adr, reference, field)
    for adr in await store.adrs.find([OneOf("number", [int(number[1])])]):
        if adr.version_of is None:
            return adr
    raise NotFound(f"{field}: this library has no ADR-{int(number[1]):04}. list_adrs shows the numbers.")


async def successors(store: LibraryStore, adr: Adr) -> list[Adr]:
    found = await lookup.pointing_at(store, "adr", "supersedes", [adr.id])
    return sorted((one for one in found if one.version_of is None), key=lambda one: one.number)


async def predecessors(store: LibraryStore, adr: Adr) -> list[Adr]:
    """The nearest first."""
    chain: dict[str, Adr] = {}
    while adr.supersedes and adr.supersedes not in chain and (found := await store.adrs.get([adr.supersedes])):
        adr = chain[found[0].id] = found[0]
    return list(chain.values())


async def save(library: Library, fields: dict[str, Any], supersedes: str | None, entity_refs: Sequence[str]) -> Adr:
    async def work(uow: UnitOfWork) -> Adr:
        uow.batch.last_adr_number += 1
        defaults: dict[str, Any] = {"number": uow.batch.last_adr_number, "decided_at": uow.now}
        adr = Adr(**uow.stamp("adr") | defaults | fields)
        if supersedes:
            adr = await _supersede(uow, adr, supersedes)
        uow.link(adr.id, await entities.resolve(uow, entity_refs))
        return uow.add(adr)

    return await library.write(work)


async def update(
    library: Library, reference: str, fields: dict[str, Any], supersedes: str | None, entity_refs: Sequence[str] | None
) -> tuple[Adr, Adr | None]:
    """Returns the ADR and the version that keeps its old state, or None if nothing differed."""

    async def work(uow: UnitOfWork) -> tuple[Adr, Adr | None]:
        old = await find(uow.store, reference, "adr_id")
        lookup.refuse_archived(old, "adr_id")
        new = evolve(old, **fields)
        _refuse_rewording(old, new)
        if new.status != old.status:
            await _refuse_wrong_transition(uow.store, old, new.status)
            if old.status == "proposed" and new.decided_at == old.created_at:
                new = evolve(new, decided_at=uow.now)
        if supersedes:
            new = await _supersede(uow, new, supersedes)
        return new, await uow.revise_if_different(old, new, await entities.resolve_given(uow, entity_refs))

    return await library.write(work)


async def _supersede(uow: UnitOfWork, adr: Adr, reference: str) -> Adr:
    old = await find(uow.store, reference, "supersedes")
    if old.version_of:
        lookup.refuse_archived(old, "supersedes")
    if adr.supersedes not in (None, old.id):
        raise InvalidInput(f"supersedes: {adr.label} already supersedes {adr.supersedes}. Save a new ADR instead.")
    if adr.id in [one.id for one in (old, *await predecessors(uow.store, old))]:
        raise InvalidInput(f"supersedes: {adr.label} superseding {old.label} would make a cycle.")
    if old.status != "superseded":
        uow.mark(old, status="superseded")
    return evolve(adr, supersedes=old.id)


def _refuse_rewording(old: Adr, new: Adr) -> None:
    changed = [field for field in _WORDING if getattr(old, field) != getattr(new, field)]
    if changed and old.status != "proposed":
        raise InvalidInput(
            f"{changed[0]}: {old.label} is {old.status}, and only a proposal can be amended. "
            f"Save a new ADR with supersedes: {old.number}."
        )


async def _refuse_wrong_transition(store: LibraryStore, adr: Adr, status: str) -> None:
    if status == "superseded":
        raise InvalidInput(f"status: to supersede {adr.label}, give the newer ADR supersedes: {adr.number}.")
    if live := [one for one in await successors(store, adr) if not one.archived and one.status != "deprecated"]:
        raise InvalidInput(f"status: {adr.label} is superseded by {live[0].label}. Update that one instead.")
    if status not in (allowed := _NEXT_STATUSES[adr.status]):
        options = f"It can become {' or '.join(allowed)}." if allowed else "Save a new ADR instead."
        raise InvalidInput(f"status: {adr.label} is {adr.status} and cannot become {status}. {options}")


async def newest(
    library: Library, *, status: str | None, tag: str | None, source: str | None, limit: int, offset: int
) -> Sequence[Adr]:
    where = [LIVE, *one_of("status", status), *tagged([tag]), *one_of("source", source)]
    return await (await library.store()).adrs.find(where, newest="number", limit=limit, offset=offset)
