"""Reads into a draft what its changes can affect, so that a small merge costs the same in any library."""

from collections.abc import Collection, Iterable, Sequence

from memport.domain.model.lineages.lineage import Entry, Item
from memport.domain.model.lineages.parts import STANDING
from memport.domain.model.records import links_to
from memport.domain.services.projects import markers, moving
from memport.domain.services.reading.conditions import holding_names
from memport.domain.services.reading.entries import read_all, read_entries
from memport.domain.services.reading.tables import of_kind, relations_of
from memport.domain.services.sync.draft import Draft
from memport.ports import RECORD_TYPES, Adr, Entity, LibraryStore, OneOf, Record, Relation

# Past this many ids, reading the whole library is quicker than asking about each.
_MANY = 2_000


class Neighbours:
    def __init__(self, store: LibraryStore, draft: Draft) -> None:
        self._store = store
        self._draft = draft
        self._sought: set[str] = set()
        self.knows_all = False

    async def load_all(self) -> None:
        if not self.knows_all:
            self._add(await read_all(self._store))
            self.knows_all = True

    async def load(self, ids: Iterable[str], found: Sequence[Item] = ()) -> None:
        """Reads these, then what they name, and so on."""
        known = {item.id: item for item in found}
        unread = {*ids, *known} - self._sought
        while unread and not self.knows_all:
            if len(unread) > _MANY:
                return await self.load_all()
            self._sought |= unread
            entries = await read_entries(self._store, unread, known)
            self._add(entries)
            unread = named_by(entries.values()) - self._sought
        return None

    async def load_versions(self, ids: Collection[str]) -> None:
        if not self.knows_all:
            await self.load((), await self._versions(ids))

    async def explore(self) -> None:
        """Reads around the entries that changed since the last call."""
        draft = self._draft
        changed = [draft.entries[key] for key in draft.unexplored if key in draft.entries]
        draft.unexplored.clear()
        await self.load([*(one.id for one in changed), *named_by(changed)])
        if self.knows_all:
            return
        found = await self._versions({key for one in changed for key in (one.id, draft.current(one.id))})
        items = [one.item for one in changed if one.item]
        found += await self._rivals(items)
        found += await self._of_projects(items)
        # Whatever leads to a record that is gone must be moved or cut, and an ADR's status follows from its links.
        gone = [one.id for one in changed if one.id in draft.stored and (one.item is None or one.version_of)]
        found += await self._linking({*gone, *(one.id for one in changed if isinstance(one.item, Adr))})
        found += await self._parts([one.id for one in changed if _takes_parts_along(one, draft.stored.get(one.id))])
        await self.load((), found)
        await self.load_users(of_kind(gone, Entity.kind))

    async def load_users(self, entity_ids: Sequence[str]) -> None:
        """Reads what mentions or relates these."""
        if entity_ids and not self.knows_all:
            mentions = await self._store.graph.mentions(entity_ids)
            relations = await relations_of(self._store, entity_ids, with_traces=True)
            await self.load((mention.record_id for mention in mentions), relations)

    def _add(self, entries: dict[str, Entry]) -> None:
        for key, entry in entries.items():
            self._draft.stored.setdefault(key, entry)
            self._draft.entries.setdefault(key, entry)

    async def _having(self, kind: str, field: str, values: Sequence[str | int]) -> list[Item]:
        return list(await self._store.records(kind).find([OneOf(field, values)])) if values else []

    async def _versions(self, ids: Collection[str]) -> list[Item]:
        return [one for kind in RECORD_TYPES for one in await self._having(kind, "version_of", of_kind(ids, kind))]

    async def _parts(self, ids: Collection[str]) -> list[Item]:
        fields = [(kind, one.whole_field) for kind, one in RECORD_TYPES.items() if one.whole_field]
        return [one for kind, field in fields for one in await self._having(kind, field, of_kind(ids, kind))]

    async def _linking(self, ids: Collection[str]) -> list[Item]:
        links = [(target, *link) for target in RECORD_TYPES for link in links_to(target)]
        return [one for target, kind, field in links for one in await self._having(kind, field, of_kind(ids, target))]

    async def _of_projects(self, items: Sequence[Item]) -> list[Item]:
        """What tells whether their projects were renamed and which ADR number is next, and what a renaming moves."""
        store, found = self._store, list[Item]()
        await self.load(markers.id_of(one.project) for one in items if one.project)
        for project in {one.project for one in items if isinstance(one, Adr) and one.project}:
            found += await markers.adr_number_holders(store, project)
        for marker in items:
            if isinstance(marker, Entity) and markers.renaming_in(marker):
                found += await moving.items_of(store, marker.name)
        return found

    async def _rivals(self, items: Sequence[Item]) -> list[Item]:
        """What holds the same name, the same number or the same two ends."""
        found = await self._having(Adr.kind, "number", [one.number for one in items if isinstance(one, Adr)])
        for record_type in RECORD_TYPES.values():
            live: list[Record] = [one for one in items if isinstance(one, record_type) and not one.archived]
            if names := [name for record in live for name in record.unique_names]:
                found += await self._store.records(record_type.kind).find(holding_names(record_type, names))
        if relations := [one for one in items if isinstance(one, Relation)]:
            ends = [OneOf(end, [getattr(one, end) for one in relations]) for end in ("from_id", "to_id")]
            found += await self._store.graph.relations.find(ends)
        return found


def _takes_parts_along(entry: Entry, stored: Entry | None) -> bool:
    def standing(one: Entry) -> object:
        return one.item and (one.item.archived, one.item.project, one.lineage.parts.get(STANDING))

    return stored is not None and standing(entry) != standing(stored)


def named_by(entries: Iterable[Entry]) -> set[str]:
    return {
        key
        for one in entries
        for key in (*one.needs, *one.lineage.mentions, one.lineage.origin, one.lineage.heir)
        if key
    }
