"""What a library has deleted for good, and takes out of whatever is imported or restored into it."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from typing import Any

from attrs import Factory, evolve, frozen

from memport.domain.model import times
from memport.domain.model.lineages import parts, tombstones
from memport.domain.model.lineages.lineage import Item, Lineage, home_mark
from memport.domain.model.masking import Masker
from memport.domain.model.snapshot import Snapshot
from memport.ports import Entity, Episode, LineageRow, Record, kind_of


def lineages_in(rows: Iterable[LineageRow]) -> dict[str, Lineage]:
    """By subject. Of two rows the later life counts, with all that either has erased."""
    found: dict[str, Lineage] = {}
    for row in rows:
        # A repair must get past a row that cannot be read.
        with suppress(KeyError, ValueError):
            lineage = Lineage.from_json(json.loads(row.text))
            known = found.get(row.subject_id, lineage)
            same_life = lineage.erasing_too(known).saying(known.said)
            found[row.subject_id] = (
                same_life if known.life == lineage.life else max(known, lineage, key=attrgetter("life"))
            )
    return found


def items_of(snapshot: Snapshot) -> dict[str, Item]:
    items: list[Item] = [*snapshot.records, *snapshot.relations]
    return {item.id: item for item in items}


@frozen(slots=False)
class Deleted:
    masker: Masker
    # Tombstones, and the lineages of what has lost a version's text.
    lineages: Mapping[str, Lineage] = Factory(dict)
    # What the library holds now. Words that were saved anew are not deleted.
    current: Mapping[str, Item] = Factory(dict)
    # A project's name, and those that it had.
    names_of: Callable[[str], Iterable[str | None]] = lambda project: [project]

    @classmethod
    def of(cls, rows: Iterable[LineageRow], current: Mapping[str, Item], masker: Masker) -> "Deleted":
        found = lineages_in(row for row in rows if any(f'"{key}"' in row.text for key in ("life", "struck", "erased")))
        live = {key: one for key, one in found.items() if (one.erased or one.struck) and not one.is_deleted}
        dead = {key: one for key, one in found.items() if one.is_deleted and not one.heir}
        return cls(masker, live | dead, current)

    def unknown_to(self, snapshot: Snapshot) -> "Deleted":
        """Without what the snapshot shows that it has heard of: it holds such words only if they were saved anew."""
        theirs = lineages_in(row for row in snapshot.lineages if row.subject_id in self.lineages)
        news = {}
        for key, own in self.lineages.items():
            known = theirs.get(key)
            if known is None or known.life < own.life:
                news[key] = own
            elif known.life == own.life and not own.is_deleted:
                news[key] = own.erasing_too(known)
        held = items_of(snapshot)
        # Where the deleted record itself is there, another with its text is a twin that was kept.
        return evolve(self, lineages={key: evolve(one, said=()) if key in held else one for key, one in news.items()})

    def for_sources(self) -> "Deleted":
        """Whoever imports a forgotten project's files again wants them back. Its conversations stay deleted."""
        conversations = {key for key in self.lineages if kind_of(key) == Episode.kind}
        returning = {key for key, one in self.lineages.items() if tombstones.went_with_its_project(one)} - conversations
        return evolve(self, lineages={key: one for key, one in self.lineages.items() if key not in returning})

    @cached_property
    def _said(self) -> dict[str, list[Lineage]]:
        """By mark, the tombstones that have it."""
        found = defaultdict(list)
        for lineage in self.lineages.values():
            for mark in lineage.said:
                found[mark].append(lineage)
        return dict(found)

    @cached_property
    def _holders(self) -> dict[tuple[str, ...], list[Item]]:
        found = defaultdict(list)
        for item in self.current.values():
            found[tombstones.text_of(item)].append(item)
        return dict(found)

    def _is_held(self, item: Item) -> bool:
        """What only another project still says stays deleted in this one."""
        holders = self._holders.get(tombstones.text_of(item), ())
        return any(
            isinstance(one, Entity) or one.id == item.id or one.project in (None, item.project) for one in holders
        )

    def _reaches(self, tombstone: Lineage, project: str | None) -> bool:
        """Another project's own words are not a deletion's business, unless the two would be seen together."""
        if not (project and tombstone.homes):
            return True
        return any(home_mark(name) in tombstone.homes for name in self.names_of(project) if name)

    @cached_property
    def _held_names(self) -> set[str]:
        return {key for one in self.current.values() if isinstance(one, Entity) for key in one.name_keys}

    def has_id(self, key: str) -> bool:
        return key in self.lineages and self.lineages[key].is_deleted

    def has_text(self, item: Item, saved_at: str | None = None) -> bool:
        """`saved_at` is when a library saved it, where that is known. What was saved after the deletion stays."""
        # Many conversations begin alike, and each is known by its id.
        is_conversation = isinstance(item, Episode) and item.is_conversation and not item.owner_id
        if not self._said or is_conversation or self._is_held(item):
            return False
        own = [tombstones.of_text(item, self.masker)]
        own += (
            [tombstones.of_name(item)] if isinstance(item, Entity) and item.name_keys[0] not in self._held_names else []
        )
        clocks = [one.changed for mark in own for one in self._said.get(mark, ()) if self._reaches(one, item.project)]
        return bool(clocks) and not (saved_at and times.to_nanoseconds(saved_at) > max(clocks))

    def has_file(self, path: str, rule_key: str) -> bool:
        return tombstones.of_file(path, rule_key) in self._said

    def erased_parts(self, item: Item, owner_id: str) -> set[str]:
        """Those that hold what was deleted from that record's history."""
        lineage = self.lineages.get(owner_id)
        return lineage.erased_parts(item, Lineage.root(item).worded) if lineage else set()

    def _with_current_parts(self, snapshot: Snapshot) -> tuple[Snapshot, set[str]]:
        """Where a record holds a text that was deleted from its history, it gets what stands there now.

        Also returns their ids. Their lineages keep their clocks, so a sync still takes them for an earlier state.
        """
        items, changed = items_of(snapshot), set()
        lineages = lineages_in(row for row in snapshot.lineages if row.subject_id in self.lineages)
        rows = {row.subject_id: row for row in snapshot.lineages}
        for key in items.keys() & self.lineages.keys():
            item, own = items[key], self.lineages[key]
            if own.is_deleted:
                continue
            lineage = (lineages.get(key) or Lineage.root(item)).erasing_too(own)
            cleared = parts.with_parts(item, self.current.get(key), lineage.erased_parts(item, lineage.worded))
            if cleared != item:
                items[key], lineage = cleared, evolve(lineage, worded=lineage.worded + 1)
                changed.add(key)
            rows[key] = lineage.to_row(key)
        embeddings = {key: one for key, one in snapshot.embeddings.items() if key not in changed}
        return holding(evolve(snapshot, embeddings=embeddings, lineages=list(rows.values())), items), changed

    def _ids_in(self, snapshot: Snapshot) -> set[str]:
        """What a library's own snapshot must lose."""

        def is_deleted(item: Item) -> bool:
            # mem-port dates its records by their export.
            saved_at = item.updated_at if item.updated_at != snapshot.taken_at else None
            owner_id = item.version_of if isinstance(item, Record) else None
            return (
                self.has_id(item.id) or self.has_text(item, saved_at) or bool(self.erased_parts(item, owner_id or ""))
            )

        return {key for key, item in items_of(snapshot).items() if key and is_deleted(item)}

    def taken_from(self, snapshot: Snapshot) -> tuple[Snapshot, int]:
        """A library's own snapshot without what was deleted, and how many records or relations that touched."""
        news = self.unknown_to(snapshot)
        if not news.lineages:
            return snapshot, 0
        snapshot, changed = news._with_current_parts(snapshot)
        gone = news._ids_in(snapshot) - changed
        return without(snapshot, gone), len(changed) + count_of(snapshot, gone)

    def lineages_for(self, snapshot: Snapshot) -> list[LineageRow]:
        """Its lineages, with all that a library must still know to be deleted once the snapshot has taken its place."""
        held, rows = items_of(snapshot), {row.subject_id: row for row in snapshot.lineages}
        theirs = lineages_in(row for row in snapshot.lineages if row.subject_id in self.lineages)
        for key, own in self.lineages.items():
            if key in held and not own.is_deleted:
                rows[key] = (theirs.get(key) or Lineage.root(held[key])).erasing_too(own).to_row(key)
            elif key not in held and (key not in theirs or theirs[key].life <= own.life):
                rows[key] = own.to_row(key)
        return [rows[key] for key in sorted(rows)]


def count_of(snapshot: Snapshot, ids: Collection[str]) -> int:
    """What only goes along with another is not counted."""
    records = sum(one.id in ids and one.owner_id not in ids for one in snapshot.records)
    return records + sum(one.id in ids and not (one.from_id in ids or one.to_id in ids) for one in snapshot.relations)


def without(snapshot: Snapshot, ids: Collection[str]) -> Snapshot:
    """Their versions, parts and edges go too, and links to them are cut."""
    if not ids:
        return snapshot
    gone = {*ids, *(one.id for one in snapshot.records if one.version_of in ids or one.whole_id in ids)}
    gone |= {one.id for one in snapshot.relations if one.id and (one.from_id in gone or one.to_id in gone)}

    def unlinked(record: Record) -> Record:
        cut: dict[str, Any] = {field: None for field in record.links if getattr(record, field) in gone}
        return evolve(record, **cut) if cut else record

    return evolve(
        snapshot,
        records=[unlinked(one) for one in snapshot.records if one.id not in gone],
        relations=[one for one in snapshot.relations if gone.isdisjoint((one.id, one.from_id, one.to_id))],
        mentions=[one for one in snapshot.mentions if gone.isdisjoint((one.record_id, one.entity_id))],
        embeddings={key: one for key, one in snapshot.embeddings.items() if key not in gone},
        lineages=[row for row in snapshot.lineages if row.subject_id not in gone],
    )


def holding(snapshot: Snapshot, items: Mapping[str, Any]) -> Snapshot:
    """A relation of mem-port's has no id, and stays as it is."""
    relations = [items[one.id] if one.id else one for one in snapshot.relations]
    return evolve(snapshot, records=[items[one.id] for one in snapshot.records], relations=relations)
