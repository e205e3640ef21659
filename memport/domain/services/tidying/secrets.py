"""Finds the secrets in records and relations that are stored already, and takes them out."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from attrs import evolve

from memport.domain.model.lineages.lineage import Item
from memport.domain.model.masking import Masker, Secret
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading import lookup
from memport.domain.services.reading.tables import mentioned_ids, records_by_id
from memport.domain.services.tidying.findings import Finding
from memport.ports import Entity, LibraryStore, Record


async def find(store: LibraryStore, items: Sequence[Item], masker: Masker) -> list[Finding]:
    """One finding for a record and its versions."""
    families: dict[str, list[tuple[Item, list[Secret]]]] = defaultdict(list)
    for item, found in zip(items, await asyncio.to_thread(lambda: list(map(masker.secrets_in, items))), strict=True):
        if found:
            families[getattr(item, "version_of", None) or item.id].append((item, found))
    owners = {item.id: item for item in items}
    owners |= {record.id: record for record in await records_by_id(store, families.keys() - owners.keys())}
    return await asyncio.to_thread(
        lambda: [_finding(owners[key], holders, masker) for key, holders in families.items() if key in owners]
    )


def _finding(owner: Item, holders: Sequence[tuple[Item, list[Secret]]], masker: Masker) -> Finding:
    first, found = min(holders, key=lambda one: one[0].id != owner.id)
    kinds = " and ".join(list(dict.fromkeys(secret.kind for _, own in holders for secret in own))[:3])
    versions = sum(item.id != owner.id for item, _ in holders)
    places = [f"its {found[0].field.replace('_', ' ')}"] if first.id == owner.id else []
    places += [f"{versions} earlier versions" if versions > 1 else "an earlier version"] if versions else []
    excerpt = masker.knowing([item for item, _ in holders]).excerpt(first, found[0].field)
    return Finding("secret", [owner], f"It seems to hold {kinds}, in {' and '.join(places)}.", excerpt)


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
