"""Turns what the peer of one project sends into this library's entries, and keeps it from touching any other."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from memport.domain.model.lineages import parts, tombstones
from memport.domain.model.lineages.lineage import Entry, home_mark
from memport.domain.services.projects import markers
from memport.domain.services.reading.conditions import holding_names
from memport.domain.services.sync import stand_ins
from memport.domain.services.sync.neighbours import named_by
from memport.domain.services.sync.project_view import ENDS, UNSHARED_PARTS, ProjectView, stays_at_home
from memport.ports import Entity, Record, Relation
from memport.ports.sync import Changeset


@frozen
class Admitted:
    entries: Sequence[Entry]
    # Ids whose entries were not admitted, and so must not be answered either.
    passed_over: frozenset[str]
    # The records that the peer still has in the project, and we do not.
    left: frozenset[str]


async def admit(view: ProjectView, changeset: Changeset, *, is_first: bool = False) -> Admitted:
    """A first sync brings back what went with a forgotten project."""
    return await _Admission(view, changeset).run(is_first)


class _Admission:
    def __init__(self, view: ProjectView, changeset: Changeset) -> None:
        self._view, self._changeset = view, changeset
        self._given = {one.id: one for one in (*changeset.named, *changeset.entries)}
        # By a name's key, the live entities that hold it here.
        self._holders: dict[str, list[str]] = {}
        # By the id of a bare name that arrives, the entity that it means here.
        self._meant: dict[str, str] = {}
        # By id, the lives of the tombstones that give way.
        self._forgotten: dict[str, int] = {}

    async def run(self, is_first: bool) -> Admitted:
        view, given = self._view, self._given
        await view.load([*given, *named_by(given.values())])
        for key in (key for key, one in given.items() if is_first and one.item and key in view.known):
            if tombstones.went_with_its_project(view.known[key].lineage):
                self._forgotten[key] = view.known.pop(key).lineage.life
        await self._match_names()
        sent = {one.id for one in self._changeset.entries}
        lacking = [one for one in self._changeset.named if one.id not in sent and one.id not in view.known]
        admitted = [one for one in (*lacking, *self._changeset.entries) if self._may_enter(one)]
        view.note_holders(one.item for one in admitted if isinstance(one.item, Entity))
        ours = [view.known[one.id] for one in admitted if one.id in view.known]
        await view.find_stand_ins({self._local(key) for one in (*admitted, *ours) for key in one.entity_ids})
        records = (one.version_of or one.id for one in self._changeset.entries if one.item)
        return Admitted(
            [self._inward(one) for one in admitted],
            frozenset(sent.difference(one.id for one in admitted)),
            frozenset(filter(view.is_outside, records)),
        )

    async def _match_names(self) -> None:
        """An entity of the project is never merged with one outside it. A bare name just means that one, and a
        described entity becomes its namesake."""
        view = self._view
        live = [one.item for one in self._given.values() if isinstance(one.item, Entity) and not one.item.archived]
        if not live:
            return
        found = await view.store.entities.find(holding_names(Entity, [key for one in live for key in one.name_keys]))
        await view.load(one.id for one in found)
        for holder in sorted(found, key=lambda one: (view.is_outside(one.id), one.created_at, one.id)):
            for key in holder.name_keys:
                self._holders.setdefault(key, []).append(holder.id)
        # That a name is an alias outside is nothing for the peer to learn.
        first_names = {one.id: one.name_keys[0] for one in found}
        for entity in (one for one in live if one.id not in view.known and not one.is_described):
            name = entity.name_keys[0]
            for holder_id in self._holders.get(name, [])[:1]:
                is_stand_in = stand_ins.is_stand_in(self._given[entity.id])
                if first_names[holder_id] == name if view.is_outside(holder_id) else is_stand_in:
                    self._meant[entity.id] = holder_id

    def _may_enter(self, entry: Entry) -> bool:
        if entry.item and stays_at_home(entry.item):
            return False
        return not any(
            key in self._meant or self._view.is_outside(key) for key in (entry.id, entry.version_of, entry.whole_id)
        )

    def _local(self, entity_id: str) -> str:
        """The entity that the peer's id means here."""
        ours, theirs = self._view.known.get(entity_id), self._given.get(entity_id)
        if ours and ours.version_of:
            is_split_off = theirs and not theirs.version_of and theirs.lineage.changed > ours.lineage.changed
            return entity_id if is_split_off and not self._view.is_outside(entity_id) else ours.version_of
        if theirs and theirs.version_of and not (ours or self._may_enter(theirs)):
            entity_id = theirs.version_of
        return self._meant.get(entity_id, entity_id)

    def _inward(self, entry: Entry) -> Entry:
        """An entry that `ProjectView` showed comes back as it was."""
        view, item, lineage = self._view, entry.item, entry.lineage
        ours = view.known.get(entry.id)
        was = ours.item if ours else None
        hidden = ours.lineage.forgotten if ours else max(self._forgotten.get(entry.id, -1) + 1 - lineage.life, 0)
        lineage = evolve(lineage, life=lineage.life + hidden, forgotten=hidden)
        owner = view.known.get(entry.version_of or "")
        project = next((one.project for one in (was, owner and owner.item) if one), view.scope.home)
        if item is None:
            homes = ours.lineage.homes if ours and not was else {home_mark(project)} if project else set()
            heir = None if view.is_outside(lineage.heir) else lineage.heir
            said = {*lineage.said} - lineage.homes | homes
            return Entry(entry.id, None, evolve(lineage, said=(), heir=heir).saying(said))
        fields: dict[str, Any] = {"project": project}
        if isinstance(item, Record):
            fields["stopped_in"] = getattr(was, "stopped_in", ())
        if isinstance(item, Relation):
            is_same = ours and was and ours.lineage.clock_of(parts.ENDS) == lineage.clock_of(parts.ENDS)
            fields |= {
                end: getattr(was, end) if is_same else self._end(getattr(item, end), getattr(was, end, ""))
                for end in ENDS
            }
        elif markers.spent_adr_number(item):
            fields["name"] = getattr(was, "name", project or item.heading)
        else:
            fields |= {field: self._link(item, was, field) for field in item.links}
        clocks = {part: clock for part, clock in lineage.parts.items() if part not in UNSHARED_PARTS}
        if ours:
            clocks |= {part: clock for part, clock in ours.lineage.parts.items() if part in UNSHARED_PARTS}
        lineage = evolve(
            lineage,
            parts=clocks,
            mentions=self._mentions(entry, ours),
            apart=self._apart(entry, ours),
            origin=None if view.is_outside(lineage.origin) and not was else lineage.origin,
        )
        return Entry(entry.id, evolve(item, **fields), lineage)

    def _end(self, theirs: str, ours: str) -> str:
        shown_as, local = self._view.shown_as, self._local(theirs)
        return ours if shown_as(ours) in (theirs, shown_as(local)) else local

    def _link(self, record: Record, was: object, field: str) -> str | None:
        """The peer can neither make nor cut one that leads outside."""
        theirs, ours = getattr(record, field), getattr(was, field, None)
        if theirs and not self._view.is_outside(theirs):
            return str(theirs)
        is_restored = field == "superseded_by" and not record.archived
        return ours if self._view.is_outside(ours) and not is_restored else None

    def _mentions(self, entry: Entry, ours: Entry | None) -> dict[str, int]:
        view = self._view
        groups, own = (view.mentions_by_shown_id(ours), ours.lineage.mentions) if ours else ({}, {})
        moves: dict[str, str | None] = {}
        for key in entry.lineage.mentions:
            local = self._local(key)
            moves[key] = next((shown for shown in (key, view.shown_as(local)) if shown in groups), local)
        counts: dict[str, int] = {}
        for key, count in entry.lineage.redirected(moves).mentions.items():
            counts |= stand_ins.as_own_counts(count, groups[key], own) if key in groups else {key: count}
        return counts

    def _apart(self, entry: Entry, ours: Entry | None) -> tuple[str, ...]:
        view, item = self._view, entry.item
        names = item.name_keys if isinstance(item, Entity) and not item.archived else ()
        namesakes = (key for name in names for key in self._holders.get(name, ()) if view.is_outside(key))
        hidden = (key for key in (ours.lineage.apart if ours else ()) if key not in view.known or view.is_outside(key))
        return tuple(sorted({*entry.lineage.apart, *namesakes, *hidden}))
