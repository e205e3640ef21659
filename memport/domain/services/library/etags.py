"""Refuses a change that was decided on a record as it no longer is."""

from collections.abc import Mapping

from memport.domain.model.errors import InvalidInput
from memport.domain.model.lineages.lineage import Item, short_digest, state
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.ports import Relation, kind_of


def etag_of(item: Item) -> str:
    """It changes whenever the record or relation does."""
    return short_digest(state(item), item.updated_at, getattr(item, "number", None))


async def require_fresh(uow: UnitOfWork, marks: Mapping[str, str]) -> None:
    await uow.load(marks)
    found: dict[str, Item] = {**uow.stored}
    if relation_ids := [key for key in marks if kind_of(key) == Relation.kind]:
        found |= {one.id: one for one in await uow.store.graph.relations.get(relation_ids)}
    for key, mark in marks.items():
        if key not in found or etag_of(found[key]) != mark:
            what = "changed" if key in found else "deleted"
            raise InvalidInput(f"{key} was {what} after you looked at it. Nothing was changed.", code="stale", id=key)
