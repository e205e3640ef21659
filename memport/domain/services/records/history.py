"""Forgetting, restoring, and the full details of one record."""

from collections.abc import Sequence
from contextlib import suppress

from attrs import evolve, frozen

from memport.domain.model.errors import InvalidInput, NotFound
from memport.domain.model.projects import ProjectScope
from memport.domain.model.records import links_to
from memport.domain.services.deleting.remaining_copies import holding_text_of
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects import markers
from memport.domain.services.reading import lookup
from memport.domain.services.reading.conversations import later_turns
from memport.domain.services.reading.tables import mentioned_ids
from memport.domain.services.records import adrs, entities
from memport.ports import Adr, Entity, Episode, LibraryStore, Memory, Record, Relation, kind_of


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
    # Of a conversation, in order.
    later_turns: Sequence[Episode] = ()


@frozen
class Forgotten:
    id: str
    # After a hard deletion, the other records that hold the same text. None if they could not be looked for.
    holder_ids: Sequence[str] | None


@frozen
class Restored:
    # The record or relation that is live again.
    id: str
    # If a version was brought back: the version that keeps what it replaced.
    replaced: Record | None = None
    # If a merged duplicate was brought back: the entity that had taken it in, and that keeps its edges.
    split_from: Entity | None = None


async def _find(
    store: LibraryStore, scope: ProjectScope, reference: str, field: str, kind: type[Record] | None = None
) -> Record | Relation:
    if kind is Adr or (kind is None and adrs.is_number(reference)):
        return await adrs.find(store, scope, reference, field)
    return await (
        lookup.require(store, kind, reference, field) if kind else lookup.require_any(store, reference, field)
    )


async def holders(libraries: Sequence[Library], reference: str) -> list[Library]:
    """Those that have a record or relation of that id, or an ADR of that number."""
    found = []
    for library in libraries:
        with suppress(NotFound):
            await _find(await library.store(), library.scope, reference, "id")
            found.append(library)
    return found


async def details(libraries: Sequence[Library], reference: str) -> RecordDetails:
    """The record and all that it is tied to, from the first library that has it."""
    for library in libraries:
        store = await library.store()
        try:
            record = await _find(store, library.scope, reference, "id")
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
        for field in record.all_links()
        if (target := getattr(record, field))
        for linked in await store.records(kind_of(target)).get([target])
    ]
    linking = (link for link in links_to(record.kind) if link[1] != record.whole_field)
    backlinks = [one for link in linking for one in await lookup.linking_to(store, *link, [record.id])]
    backlinks = [one for one in backlinks if one.project == record.project or library.scope.includes(one.project)]
    return RecordDetails(
        library.id,
        record,
        [] if record.kind == "entity" else await lookup.mentioned_entities(store, record.id),
        await lookup.linking_to(store, record.kind, "version_of", [record.id]),
        links,
        [one for one in backlinks if one.version_of is None and (record.kind == "memory" or not one.archived)],
        await later_turns(store, record),
    )


async def forget(
    library: Library, reference: str, *, hard: bool, field: str = "id", kind: type[Record] | None = None
) -> Forgotten:
    """Archive the record, or delete it with its versions, edges and the links to it."""

    async def work(uow: UnitOfWork) -> list[Record | Relation]:
        record = await _find(uow.store, uow.scope, reference, field, kind)
        parts = await later_turns(uow.store, record) if hard and isinstance(record, Record) else []
        if hard:
            uow.batch.delete(record.id)
            if isinstance(record, Adr) and not record.version_of:
                await markers.spend_adr_number(uow, record.project, record.number)
        elif not record.archived:
            uow.batch.put(evolve(record, archived=True, updated_at=uow.now))
        return [record, *parts]

    gone = await library.write(work)
    return Forgotten(gone[0].id, await holding_text_of(library, gone) if hard else ())


async def restore(library: Library, reference: str) -> Restored:
    """Undo an archive, an expiry or a merge, or bring back an earlier version."""

    async def work(uow: UnitOfWork) -> Restored:
        uow.name_argument = "id"
        record = await _find(uow.store, uow.scope, reference, "id")
        if isinstance(record, Record) and record.whole_id:
            await lookup.require_live(uow.store, type(record), record.whole_id, "id")
        if isinstance(record, Record) and record.version_of:
            return await _restore_version(uow, record, record.version_of)
        if not (record.archived or (isinstance(record, Record) and record.is_expired(uow.now))):
            raise InvalidInput(f"{record.id} is not archived.", code="not_archived", field="id", id=record.id)
        if isinstance(record, Relation):
            uow.batch.put(evolve(record, archived=False, updated_at=uow.now))
        else:
            uow.mark(_live(record, uow.now))
        return Restored(record.id)

    return await library.write(work)


async def _restore_version(uow: UnitOfWork, version: Record, current_id: str) -> Restored:
    current = await lookup.require(uow.store, type(version), current_id, "id")
    # An entity is never renamed, so a version under another name is a duplicate that was merged into it.
    if isinstance(version, Entity) and isinstance(current, Entity) and version.name != current.name:
        return Restored((await entities.split_off(uow, version, current)).id, split_from=current)
    revived = _live(evolve(version, id=current.id, created_at=current.created_at, project=current.project), uow.now)
    if isinstance(revived, Adr) and isinstance(current, Adr):
        # The chain is shared with other ADRs, so it stays as it is.
        status = "superseded" if current.status == "superseded" else revived.status
        revived = evolve(revived, number=current.number, supersedes=current.supersedes, status=status)
    return Restored(current.id, await uow.revise(current, revived, await mentioned_ids(uow.store, version.id)))


def _live(record: Record, now: str) -> Record:
    if isinstance(record, Memory):
        record = evolve(record, superseded_by=None, expires_at=None if record.is_expired(now) else record.expires_at)
    return evolve(record, archived=False, version_of=None)
