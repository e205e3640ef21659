"""Takes what a write deletes for good out of the traces that merges of entities left."""

from attrs import evolve

from memport.domain.model import attributes
from memport.domain.model.merges import notes
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading.families import family_of
from memport.domain.services.reading.tables import of_kind
from memport.ports import Entity, OneOf, Relation


async def follow(uow: UnitOfWork) -> None:
    # A peer has done this itself, and an overwrite deletes nothing for good.
    if not (uow.arrived or uow.batch.clear):
        await _follow_duplicates(uow)
        await _follow_twins(uow)


async def _follow_duplicates(uow: UnitOfWork) -> None:
    """A duplicate that is deleted can never be split off. Its edges stay the keeper's."""
    batch = uow.batch
    ids = of_kind(batch.deleted - uow.overwritten, Entity.kind)
    keeper_ids = {one.version_of for one in (await uow.store.entities.get(ids) if ids else ()) if one.version_of}
    keeper_ids -= batch.deleted
    for keeper in await uow.store.entities.get(sorted(keeper_ids)) if keeper_ids else ():
        family = await family_of(uow.store, keeper)
        # Masking a secret puts a version again under a new id.
        renewed = {
            one.heading for one in batch.records.values() if one.version_of == keeper.id and one.id in uow.new_ids
        }
        for merge in family.merges.values():
            if merge.duplicate.id in batch.deleted and merge.duplicate.name not in renewed:
                own = {key for note in merge.notes.values() for key in (*note.starts, *note.ends)}
                batch.delete(*(one.id for one in family.relations if one.id in own and _is_needless(one)))
                spent = (one for one in merge.notes if one.id not in batch.deleted)
                batch.put(*(evolve(one, attributes=notes.written(None), updated_at=uow.now) for one in spent))


def _is_needless(relation: Relation) -> bool:
    """A duplicate's `DESCRIBED_IN` loop still says who sees the keeper."""
    was = notes.opened(relation)[1]
    return was is not None and not was.owner


async def _follow_twins(uow: UnitOfWork) -> None:
    """A relation that was absorbed goes with the one that took it in, and is masked where that is."""
    batch, table = uow.batch, uow.store.graph.relations
    deleted = batch.deleted - batch.relations.keys() - uow.overwritten
    ids = of_kind({*deleted, *(batch.relations if uow.erases_text else ())}, Relation.kind)
    shown = {one.id: one for one in (await table.get(ids) if ids else ()) if not notes.is_trace(one)}
    if not shown:
        return
    by_identity = {one.identity: one for one in shown.values()}
    for stored in await table.find([OneOf("from_id", sorted({one.from_id for one in shown.values()}))]):
        relation, was = notes.opened(stored)
        if not (was and was.twin) or stored.id in batch.deleted or stored.id in batch.relations:
            continue
        if (twin := shown.get(was.twin) or by_identity.get(relation.identity)) is None:
            continue
        if twin.id in deleted:
            batch.delete(stored.id)
            continue
        old, new = attributes.load(twin.attributes), attributes.load(batch.relations[twin.id].attributes)
        own = attributes.load(relation.attributes)
        copied = {key for key, value in own.items() if key in old and old[key] == value}
        masked = {key: (new if key in copied else own)[key] for key in own if key in new or key not in copied}
        if masked != own:
            batch.put(notes.absorbed(evolve(relation, attributes=attributes.encode(masked), updated_at=uow.now), was))
