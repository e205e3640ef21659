"""Replaces one project of a library, and leaves the others as they are."""

from attrs import evolve

from memport.domain.model.snapshot import Snapshot
from memport.domain.services.deleting.deleted import items_of, without
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects import markers


def rest_of(whole: Snapshot, project: str | None) -> Snapshot:
    """All that stays. The entities that others use do, and so do the project's former names."""
    projects = {one.id: one.project for one in whole.records}
    used = {one.entity_id for one in whole.mentions if projects[one.record_id] != project}
    used |= {end for one in whole.relations if one.project != project for end in (one.from_id, one.to_id)}
    used |= {one.id for one in whole.records if markers.is_private(one)}
    gone = {key for key, one in items_of(whole).items() if one.project == project and key not in used}
    rest = without(whole, gone - {one.id for one in whole.records if one.version_of in used})
    return evolve(rest, last_adr_number=whole.last_adr_number if project else 0)


def drop_replaced(uow: UnitOfWork, whole: Snapshot, rest: Snapshot) -> None:
    """After the merge into the `rest`. As in any overwrite, nothing is deleted for good."""
    batch, replaced = uow.batch, items_of(whole).keys() - items_of(rest).keys()
    uow.overwritten = replaced - batch.records.keys() - batch.relations.keys()
    batch.delete(*uow.overwritten)
    returned = replaced & batch.records.keys()
    batch.embeddings.update(dict.fromkeys(returned))
    batch.unlinked.update({one for one in whole.mentions if one.record_id in returned} - batch.linked)
    for old in whole.relations:
        # A stored relation's ends cannot change.
        if (new := batch.relations.get(old.id)) and (new.from_id, new.to_id) != (old.from_id, old.to_id):
            uow.overwritten.add(old.id)
            batch.delete(old.id)
            batch.put(evolve(batch.relations.pop(old.id), id=uow.new_id(old.kind)))
