"""Takes the secrets out of a record or relation that is stored already."""

from collections.abc import Sequence

from attrs import evolve

from memport.domain.model.lineages.lineage import Item
from memport.domain.model.masking import Masker
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading import lookup
from memport.domain.services.reading.tables import mentioned_ids
from memport.ports import Entity, LibraryStore, Record


async def versions_of(store: LibraryStore, item: Item) -> Sequence[Record]:
    return await lookup.linking_to(store, item.kind, "version_of", [item.id]) if isinstance(item, Record) else []


async def erase(library: Library, item_id: str) -> None:
    """Masks the secrets of a record and of all its versions.

    A sync drops a peer's copy of some words only if a version with them was deleted. So the first commit makes such a
    version, and the second deletes it. If the second fails, the secret is found again, in that version.
    """

    async def mask_current(uow: UnitOfWork) -> tuple[Masker, str | None]:
        item = await lookup.require_any(uow.store, item_id)
        masker = library.ports.masker.knowing([item, *await versions_of(uow.store, item)])
        if (masked := masker.item(item)) == item:
            return masker, None
        masked = evolve(masked, updated_at=uow.now)
        if isinstance(item, Record) and isinstance(masked, Record):
            uow.replace(uow.note(item), masked)
            return masker, uow.keep_version(item).id
        uow.batch.put(masked)
        uow.erases_text = True
        return masker, None

    async def mask_versions(uow: UnitOfWork) -> None:
        for version in await versions_of(uow.store, await lookup.require_any(uow.store, item_id)):
            if (masked := masker.item(version)) != version:
                uow.batch.delete(uow.note(version).id)
                if version.id != passing_id:
                    await _put_anew(uow, masked)

    masker, passing_id = await library.write(mask_current)
    await library.expecting({}).write(mask_versions)


async def _put_anew(uow: UnitOfWork, version: Record) -> None:
    copy = evolve(version, id=uow.new_id(version.kind))
    uow.batch.put(copy)
    if not isinstance(version, Entity):
        uow.link(copy.id, await mentioned_ids(uow.store, version.id))
