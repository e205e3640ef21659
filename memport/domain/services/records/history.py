"""Forgetting, restoring, and the full details of one record."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

from attrs import evolve, frozen

from memport.domain.model import invariants
from memport.domain.model.errors import InvalidInput, NotFound
from memport.domain.model.projects import ProjectScope
from memport.domain.model.records import links_to
from memport.domain.services.deleting.remaining_copies import holding_text_of
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects import markers
from memport.domain.services.reading import lookup
from memport.domain.services.reading.conversations import later_turns
from memport.domain.services.reading.families import family_of
from memport.domain.services.reading.tables import mentioned_ids
from memport.domain.services.records import adrs, entities, splitting, supersession
from memport.domain.services.records.supersession import Stranded
from memport.ports import Adr, Entity, Episode, LibraryStore, Memory, Record, Relation, kind_of

Standing = Literal["current", "superseded", "deprecated", "archived", "expired"]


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
    stranded: Sequence[Stranded] = ()


@frozen
class Restored:
    # As it is now.
    record: Record | Relation
    was: Standing
    standing: Standing = "current"
    # If a version was brought back: the version that keeps what it replaced.
    replaced: Record | None = None
    # If a merged duplicate was brought back: the entity that had taken it in.
    split_from: Entity | None = None
    # If not, nothing noted whose the edges and the description were, and that entity keeps them.
    is_whole: bool = True
    # The bare entities that had taken its names meanwhile, and are now merged into it.
    absorbed: Sequence[Entity] = ()
    # What supersedes it, or had superseded it, and stands.
    successor: Record | None = None
    # The records that it supersedes again.
    superseded: Sequence[Record] = ()
    # It too, if it is superseded by nothing that stands.
    stranded: Sequence[Stranded] = ()

    @property
    def id(self) -> str:
        return self.record.id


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

    async def work(uow: UnitOfWork) -> tuple[list[Record | Relation], list[str]]:
        record = await _find(uow.store, uow.scope, reference, field, kind)
        parts = await later_turns(uow.store, record) if hard and isinstance(record, Record) else []
        if hard:
            uow.batch.delete(record.id)
            await supersession.bridge(uow, record)
            if isinstance(record, Adr) and not record.version_of:
                await markers.spend_adr_number(uow, record.project, record.number)
        elif not record.archived:
            uow.batch.put(evolve(record, archived=True, updated_at=uow.now))
        return [record, *parts], await supersession.predecessor_ids(uow.store, record)

    gone, older_ids = await library.write(work)
    holder_ids = await holding_text_of(library, gone) if hard else ()
    return Forgotten(gone[0].id, holder_ids, await supersession.stranded_among(library, older_ids))


async def restore(library: Library, reference: str) -> Restored:
    """Undo an archive, an expiry, a supersession or a merge, or bring back an earlier version."""

    async def work(uow: UnitOfWork) -> Restored:
        uow.name_argument = "id"
        record = await _find(uow.store, uow.scope, reference, "id")
        if markers.is_marker(record):
            raise InvalidInput(f"{record.id} is only a note that the library keeps.", code="wrong_kind", field="id")
        if isinstance(record, Record) and record.whole_id:
            await lookup.require_live(uow.store, type(record), record.whole_id, "id")
        if isinstance(record, Record) and record.version_of:
            return await _restore_version(uow, record, record.version_of)
        was = _standing(record, uow.now)
        if was in ("current", "deprecated"):
            raise InvalidInput(f"{record.id} is not archived.", code="not_archived", field="id", id=record.id)
        if isinstance(record, Relation):
            return _restore_relation(uow, record)
        successor = await supersession.successor_of(uow.store, record, uow.now)
        # A memory can be superseded by mistake, and then both are true.
        if was == "superseded" and not (successor and isinstance(record, Memory)):
            return await _came_back(uow, record, await supersession.reinstate(uow, record))
        return evolve(await _came_back(uow, record, uow.mark(supersession.live(record, uow.now))), successor=successor)

    return await _with_stranded(library, await library.write(work))


async def reinstate(library: Library, reference: str) -> Restored:
    """Lets a superseded ADR or memory stand again, unless a successor stands."""

    async def work(uow: UnitOfWork) -> Restored:
        record = await _find(uow.store, uow.scope, reference, "id")
        if isinstance(record, Relation):
            raise InvalidInput("must be an ADR or a memory, not a relation.", code="wrong_kind", field="id")
        return await _came_back(uow, record, await supersession.reinstate(uow, record))

    return await _with_stranded(library, await library.write(work))


def _restore_relation(uow: UnitOfWork, relation: Relation) -> Restored:
    if markers.is_bookkeeping(relation):
        raise InvalidInput(
            f"{relation.id} is only a note about {relation.from_id}. If a merge took it in, restore the duplicate.",
            code="wrong_kind",
            field="id",
        )
    uow.batch.put(live := evolve(relation, archived=False, updated_at=uow.now))
    return Restored(live, "archived")


async def _restore_version(uow: UnitOfWork, version: Record, current_id: str) -> Restored:
    current = await lookup.require(uow.store, type(version), current_id, "id")
    if isinstance(version, Entity) and isinstance(current, Entity):
        family = await family_of(uow.store, current)
        if splitting.is_duplicate(family, version):
            duplicate, is_whole = await splitting.split_off(uow, family, version)
            return evolve(await _came_back(uow, version, duplicate), split_from=current, is_whole=is_whole)
    revived = _worded_as(current, version, uow.now)
    replaced = await uow.revise(current, revived, await mentioned_ids(uow.store, version.id))
    if isinstance(replaced, Memory):
        # A version names a successor only where its record stands in for that one.
        uow.batch.put(evolve(replaced, superseded_by=None))
    restored = await _came_back(uow, current, uow.batch.records[current.id])
    return evolve(restored, replaced=replaced, successor=await supersession.successor_of(uow.store, revived, uow.now))


def _worded_as(current: Record, version: Record, now: str) -> Record:
    """The record leaves the archive, but keeps its place in its chain, which it shares with others."""
    place: dict[str, Any] = {"project": current.project, "stopped_in": current.stopped_in}
    revived = evolve(version, id=current.id, created_at=current.created_at, **place)
    if isinstance(revived, Adr) and isinstance(current, Adr):
        status = current.status if "superseded" in (current.status, revived.status) else revived.status
        revived = evolve(revived, number=current.number, supersedes=current.supersedes, status=status)
    if isinstance(revived, Memory) and isinstance(current, Memory):
        revived = evolve(revived, expires_at=current.expires_at) if revived.is_expired(now) else revived
        if current.superseded_by:
            return evolve(revived, version_of=None, superseded_by=current.superseded_by)
    return supersession.live(revived, now)


async def _came_back(uow: UnitOfWork, old: Record, new: Record) -> Restored:
    """Does what follows for the records around it."""
    restored = Restored(new, _standing(old, uow.now), _standing(new, uow.now))
    if isinstance(old, Entity) and isinstance(new, Entity):
        return evolve(restored, absorbed=await entities.with_its_names_back(uow, old, new))
    if isinstance(old, Adr):
        is_back = not invariants.is_in_force(old)
    else:
        is_back = restored.was != "current" and restored.standing == "current"
    return evolve(restored, superseded=await supersession.supersede_again(uow, new)) if is_back else restored


async def _with_stranded(library: Library, restored: Restored) -> Restored:
    ids = [restored.id] if restored.standing == "superseded" else []
    if restored.standing == "deprecated":
        ids = await supersession.predecessor_ids(await library.store(), restored.record)
    return evolve(restored, stranded=await supersession.stranded_among(library, ids))


def _standing(item: Record | Relation, now: str) -> Standing:
    if item.archived:
        return "superseded" if isinstance(item, Memory) and item.superseded_by else "archived"
    if isinstance(item, Adr) and item.status in ("superseded", "deprecated"):
        return "superseded" if item.status == "superseded" else "deprecated"
    return "expired" if isinstance(item, Record) and item.is_expired(now) else "current"
