"""Notes what commits change, so that they can be undone."""

from typing import Any

from attrs import Factory, define, frozen

from memport.domain.model.lineages.lineage import Item
from memport.domain.services.library.etags import etag_of
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading.tables import items_by_id
from memport.ports import Mention, Relation, kind_of
from memport.ports.rows import to_row


@frozen
class Reversal:
    """What takes a library back to where it stood before some commits. It holds text, so store it only sealed."""

    # By id, the `etag_of` that the commits left, also where only mentions changed. None for what they deleted.
    etags: dict[str, str | None]
    # By id, the former values of the fields that changed. None for what the commits added.
    rows: dict[str, dict[str, Any] | None]
    linked: tuple[Mention, ...]
    unlinked: tuple[Mention, ...]
    # The library's count of ADRs, before and after.
    adr_numbers: tuple[int, int]


@frozen
class Effect:
    """What one commit changes."""

    before: dict[str, Item | None]
    after: dict[str, Item | None]
    linked: set[Mention]
    unlinked: set[Mention]
    adr_numbers: tuple[int, int]

    def adds(self, key: str) -> bool:
        return key in self.before and self.before[key] is None


async def effect_of(uow: UnitOfWork) -> Effect | None:
    """Read it just before the commit. None if text goes for good, which nothing may bring back."""
    batch = uow.batch
    put: dict[str, Item] = {**batch.records, **batch.relations}
    gone = batch.deleted - put.keys()
    # A relation also goes when its double takes it in.
    erased = [key for key in gone - uow.withdrawn if kind_of(key) != Relation.kind or not batch.relations]
    if uow.erases_text or batch.clear or erased:
        return None
    touched = sorted({one.record_id for one in (*batch.linked, *batch.unlinked)} | gone)
    ids = {*put, *touched}
    stored = await items_by_id(uow.store, ids)
    mentions = set(await uow.store.graph.mentions(touched)) if touched else set()
    lost = {one for one in mentions if one in batch.unlinked or not gone.isdisjoint((one.record_id, one.entity_id))}
    return Effect(
        {key: stored.get(key) for key in ids},
        {key: None if key in gone else put.get(key) or stored.get(key) for key in ids},
        batch.linked - mentions,
        lost - batch.linked,
        (batch.base.last_adr_number, batch.last_adr_number),
    )


@define
class Journal:
    """The commits of one action, in order."""

    effects: list[Effect | None] = Factory(list)

    def reversal(self) -> Reversal | None:
        """None if they changed nothing, or cannot be undone."""
        effects = [one for one in self.effects if one]
        if not effects or len(effects) < len(self.effects):
            return None
        before = {key: item for one in reversed(effects) for key, item in one.before.items()}
        after = {key: item for one in effects for key, item in one.after.items()}
        linked: set[Mention] = set()
        unlinked: set[Mention] = set()
        for one in effects:
            linked, unlinked = (
                (linked - one.unlinked) | (one.linked - unlinked),
                (unlinked - one.linked) | (one.unlinked - linked),
            )
        changed = [key for key in sorted(after) if before[key] != after[key]]
        if not (changed or linked or unlinked):
            return None
        touched = sorted({*changed, *(one.record_id for one in linked | unlinked)})
        return Reversal(
            {key: etag_of(item) if (item := after[key]) else None for key in touched},
            {key: _former_values(before[key], after[key]) for key in changed},
            tuple(sorted(linked)),
            tuple(sorted(unlinked)),
            (effects[0].adr_numbers[0], effects[-1].adr_numbers[1]),
        )


def _former_values(before: Item | None, after: Item | None) -> dict[str, Any] | None:
    if before is None:
        return None
    now = to_row(after) if after else {}
    return {name: value for name, value in to_row(before).items() if value != now.get(name)}
