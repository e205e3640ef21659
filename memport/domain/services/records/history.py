"""Forgetting, restoring, and the full details of one record."""

from collections.abc import Sequence

from attrs import evolve, frozen

from memport.domain.model.errors import InvalidInput, NotFound, quoted
from memport.domain.model.records import LINK_FIELDS
from memport.domain.services.library import Library
from memport.domain.services.records import adrs, entities, lookup, skills
from memport.domain.services.unit_of_work import UnitOfWork
from memport.ports import Adr, Entity, LibraryStore, Memory, Record, Relation, Skill

# The link fields that can name a record of each kind, apart from `version_of`.
_INCOMING_LINKS = {
    "episode": ("memory", "source_episode_id"),
    "memory": ("memory", "superseded_by"),
    "adr": ("adr", "supersedes"),
}


@frozen
class RecordDetails:
    library_id: str
    record: Record | Relation
    entities: Sequence[Entity] = ()
    # Newest first.
    versions: Sequence[Record] = ()
    # The records that it points at, by field.
    links: Sequence[tuple[str, Record]] = ()
    # The records that point at it: an episode's memories, a memory's predecessors, an ADR's successors.
    backlinks: Sequence[Record] = ()


async def _find(store: LibraryStore, reference: str, field: str, kind: type[Record] | None = None) -> Record | Relation:
    if kind is Adr or (kind is None and adrs.is_number(reference)):
        return await adrs.find(store, reference, field)
    return await (
        lookup.require(store, kind, reference, field) if kind else lookup.require_any(store, reference, field)
    )


async def details(libraries: Sequence[Library], reference: str) -> RecordDetails:
    """From the first library that has the record."""
    for library in libraries:
        store = await library.store()
        try:
            record = await _find(store, reference, "id")
        except NotFound:
            if library is libraries[-1]:
                raise
        else:
            break
    if isinstance(record, Relation):
        ends = {one.id: one for one in await store.entities.get(sorted({record.from_id, record.to_id}))}
        named = (("from", record.from_id), ("to", record.to_id))
        return RecordDetails(library.id, record, links=[(field, ends[end]) for field, end in named if end in ends])
    links = [
        (field, linked)
        for field in LINK_FIELDS[record.kind]
        if (target := getattr(record, field))
        for linked in await store.records(target.partition(":")[0]).get([target])
    ]
    incoming = _INCOMING_LINKS.get(record.kind)
    backlinks = await lookup.pointing_at(store, *incoming, [record.id]) if incoming else []
    return RecordDetails(
        library.id,
        record,
        [] if record.kind == "entity" else await lookup.mentioned_entities(store, record.id),
        await lookup.pointing_at(store, record.kind, "version_of", [record.id]),
        links,
        [one for one in backlinks if one.version_of is None and (record.kind == "memory" or not one.archived)],
    )


async def forget(
    library: Library, reference: str, *, hard: bool, field: str = "id", kind: type[Record] | None = None
) -> str:
    """Archive the record, or delete it with its versions, edges and the links to it. Returns its id."""

    async def work(uow: UnitOfWork) -> str:
        record = await _find(uow.store, reference, field, kind)
        if hard:
            await _delete(uow, record)
        elif not record.archived:
            uow.batch.put(evolve(record, archived=True, updated_at=uow.now))
        return record.id

    return await library.write(work)


async def _delete(uow: UnitOfWork, record: Record | Relation) -> None:
    uow.batch.delete(record.id)
    if isinstance(record, Relation):
        return
    uow.batch.delete(*(one.id for one in await lookup.pointing_at(uow.store, record.kind, "version_of", [record.id])))
    if record.kind in _INCOMING_LINKS:
        kind, link = _INCOMING_LINKS[record.kind]
        for other in await lookup.pointing_at(uow.store, kind, link, [record.id]):
            if other.id not in uow.batch.deleted:
                uow.batch.put(evolve(other, **{link: None}))


async def restore(library: Library, reference: str) -> tuple[str, Record | None]:
    """Returns the live record's id and, if a version was brought back, the one that keeps what it replaced."""

    async def work(uow: UnitOfWork) -> tuple[str, Record | None]:
        record = await _find(uow.store, reference, "id")
        if isinstance(record, Record) and record.version_of:
            return record.version_of, await _bring_back(uow, record, record.version_of)
        expired = isinstance(record, Memory) and record.expires_at is not None and record.expires_at <= uow.now
        if not (record.archived or expired):
            raise InvalidInput(f"id: {record.id} is not archived. get_record lists the ids of its earlier versions.")
        if isinstance(record, Relation):
            uow.batch.put(evolve(record, archived=False, updated_at=uow.now))
        else:
            await _refuse_second_of_a_name(uow.store, record)
            uow.mark(_live(record, uow.now))
        return record.id, None

    return await library.write(work)


async def _bring_back(uow: UnitOfWork, version: Record, current_id: str) -> Record:
    current = await lookup.require(uow.store, type(version), current_id, "id")
    revived = _live(evolve(version, id=current.id, created_at=current.created_at), uow.now)
    if isinstance(revived, Adr) and isinstance(current, Adr):
        # The chain is shared with other ADRs, so it stays as it is.
        status = "superseded" if current.status == "superseded" else revived.status
        revived = evolve(revived, number=current.number, supersedes=current.supersedes, status=status)
    if current.archived or current.heading != revived.heading:
        await _refuse_second_of_a_name(uow.store, revived)
    mentions = await uow.store.graph.mentions([version.id])
    return await uow.revise(current, revived, [mention.entity_id for mention in mentions])


def _live(record: Record, now: str) -> Record:
    if isinstance(record, Memory):
        unexpired = record.expires_at if record.expires_at and record.expires_at > now else None
        record = evolve(record, superseded_by=None, expires_at=unexpired)
    return evolve(record, archived=False, version_of=None)


async def _refuse_second_of_a_name(store: LibraryStore, record: Record) -> None:
    if isinstance(record, Entity):
        await entities.refuse_taken_names(store, [record.name], [record.id], "id")
    if isinstance(record, Skill) and (other := await skills.live_named(store, record.name)) and other.id != record.id:
        raise InvalidInput(
            f"id: the active skill {other.id} is also called {quoted(record.name)}. Forget that one first."
        )
