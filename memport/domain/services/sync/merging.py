"""Merges a changeset into a library, in one commit that passes the same invariants as any other."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from attrs import Factory, evolve, frozen

from memport.domain.model.lineages import parts, tombstones
from memport.domain.model.lineages.lineage import Entry, Lineage, is_wording
from memport.domain.model.projects import ALL_PROJECTS, ProjectScope
from memport.domain.services.indexing.vectors import reusable_vectors
from memport.domain.services.library.library import Library
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.reading.commit_log import cursor_at
from memport.domain.services.reading.tables import of_kind
from memport.domain.services.sync import (
    adr_repairs,
    authorship,
    link_repairs,
    merged_entities,
    name_repairs,
    part_repairs,
    project_repairs,
    version_repairs,
)
from memport.domain.services.sync.admitting import admit
from memport.domain.services.sync.draft import Draft
from memport.domain.services.sync.joining import Loss, join
from memport.domain.services.sync.neighbours import Neighbours, named_by
from memport.domain.services.sync.project_view import ProjectView
from memport.ports import Batch, Entity, Mention, Record, Relation
from memport.ports.progress import Progress, no_progress
from memport.ports.sync import Changeset, Note, Step

T = TypeVar("T")

# Each may rely on those before it having nothing left to do.
_REPAIRS = (
    version_repairs.break_cycles,
    version_repairs.replace_erased,
    version_repairs.drop_erased,
    version_repairs.settle_orphans,
    version_repairs.flatten,
    version_repairs.drop_needless_copies,
    project_repairs.follow_renamings,
    part_repairs.follow_wholes,
    project_repairs.follow_records,
    name_repairs.one_skill_per_name,
    name_repairs.one_entity_per_name,
    link_repairs.redirect_mentions,
    link_repairs.redirect_links,
    link_repairs.redirect_relations,
    link_repairs.one_relation_per_pair,
    link_repairs.break_supersede_cycles,
    adr_repairs.renumber,
    adr_repairs.break_cycles,
    adr_repairs.mark_superseded,
)
_INLINE_ENTRIES = 500


@frozen
class Arrival:
    changeset: Changeset
    # Records whose file was deleted, with the lineage that it had.
    removed: Mapping[str, Lineage] = Factory(dict)
    # Set when two libraries first meet: the ids that the other lacks.
    only_ours: Collection[str] = ()
    # The sender, where an account limits them.
    member: str | None = None
    scope: ProjectScope = ALL_PROJECTS
    is_first: bool = False


@frozen
class Absorbed:
    before: Mapping[str, Entry] = Factory(dict)
    after: Mapping[str, Entry] = Factory(dict)
    changed: Collection[str] = ()
    # Entries that were left out, each with the records that it names and that have not arrived.
    waiting: Mapping[str, set[str]] = Factory(dict)
    notes: Sequence[Note] = ()
    # None in a sync of one project, where nothing is stored as it came.
    step: Step | None = None


async def absorb(
    library: Library, arrival: Arrival, *, dry_run: bool = False, progress: Progress = no_progress
) -> Absorbed:
    async def work(uow: UnitOfWork) -> tuple[Absorbed, Batch]:
        uow.is_dry_run = dry_run
        if not arrival.scope.reads:
            return await _Merge(uow, arrival).run(), uow.batch
        view = ProjectView(uow.store, arrival.scope)
        return await _Merge(uow, await _admitted(view, arrival), view).run(), uow.batch

    embeddings = {} if dry_run else arrival.changeset.embeddings
    records = (one.item for one in arrival.changeset.entries if isinstance(one.item, Record))
    known = await reusable_vectors(library.ports.embedder, records, embeddings) if embeddings else {}
    absorbed, batch = await library.write_in_bulk(work, known, progress)
    if dry_run or batch.is_empty or arrival.scope.reads:
        return absorbed
    return evolve(absorbed, step=await asyncio.to_thread(_step, batch, arrival.changeset.entries, absorbed))


def _step(batch: Batch, incoming: Sequence[Entry], absorbed: Absorbed) -> Step:
    # An entity's entry names its namesakes, which only a reading finds.
    new = (one for one in incoming if one.item and one.id not in absorbed.before and one.item.kind != Entity.kind)
    stored: dict[str, object] = {**batch.records, **batch.relations}
    same = {one.id for one in new if absorbed.after.get(one.id) is one and stored.get(one.id) is one.item}
    return Step(cursor_at(batch.base), cursor_at(batch.head), frozenset(batch.changed_ids - same))


async def _admitted(view: ProjectView, arrival: Arrival) -> Arrival:
    given = arrival.changeset
    entries = (await admit(view, given, is_first=arrival.is_first)).entries
    await view.load(arrival.removed)
    return evolve(
        arrival,
        changeset=Changeset(entries, last_adr_number=given.last_adr_number if arrival.scope.includes(None) else 0),
        removed={
            key: evolve(lineage, life=lineage.life + view.known[key].lineage.forgotten)
            for key, lineage in arrival.removed.items()
            if key in view.known and not view.is_outside(key)
        },
    )


def _is_from_before(entry: Entry, stored: Lineage) -> bool:
    return entry.lineage.life < stored.life and not tombstones.is_outlived(stored, entry)


def _by_record(entries: Iterable[Entry]) -> dict[str | None, list[Entry]]:
    versions = defaultdict(list)
    for entry in entries:
        versions[entry.version_of].append(entry)
    return versions


class _Merge:
    def __init__(self, uow: UnitOfWork, arrival: Arrival, view: ProjectView | None = None) -> None:
        self._uow = uow
        self._view = view
        self._arrival = arrival
        self._draft = Draft(uow.now, max(uow.batch.last_adr_number, arrival.changeset.last_adr_number))
        self._neighbours = Neighbours(uow.store, self._draft)
        self._losses: list[Loss] = []
        # Merged entities, as each side had them.
        self._duplicates: list[Entry] = []

    async def run(self) -> Absorbed:
        draft, arrival, neighbours = self._draft, self._arrival, self._neighbours
        incoming = arrival.changeset.entries
        await neighbours.load([*(one.id for one in incoming), *named_by(incoming), *arrival.removed])
        await neighbours.load_versions(
            {draft.current(one.version_of or one.id) for one in incoming} & draft.stored.keys()
        )
        waiting = self._waiting(incoming)
        incoming = [one for one in incoming if one.id not in waiting]
        if member := arrival.member:
            incoming = await self._compute(lambda: authorship.vouch(draft, incoming, member))
        await self._compute(lambda: self._join(incoming))
        self._archive_removed()
        if self._view and (withdrawn := project_repairs.withdrawn_entities(draft, draft.unexplored)):
            await neighbours.load_users([one.id for one in withdrawn])
            project_repairs.keep_names_in_use(draft, arrival.scope, withdrawn)
        if arrival.only_ours and (only_theirs := {one.id for one in incoming} - draft.stored.keys()):
            await neighbours.load(arrival.only_ours)
            await self._compute(lambda: name_repairs.merge_copies(draft, arrival.only_ours, only_theirs))
        await self._keep_losers()
        if self._duplicates:
            await neighbours.load_versions({draft.current(str(one.version_of)) for one in self._duplicates})
            merged_entities.unfold_deleted(draft, self._duplicates)
        while draft.unexplored:
            await neighbours.explore()
            if self._view:
                await self._view.load(entity_ids := of_kind(draft.stored, Entity.kind))
                draft.outside.update(filter(self._view.is_outside, entity_ids))
            await self._compute(self._repair)
        self._forget_needless({one.id for one in incoming})
        self._note_conflicts()
        adr_repairs.note_new_numbers(draft)
        changed = await self._compute(self._write)
        return Absorbed(draft.stored, draft.entries, changed, waiting, draft.notes)

    async def _compute(self, step: Callable[[], T]) -> T:
        is_large = len(self._draft.entries) + len(self._arrival.changeset.entries) > _INLINE_ENTRIES
        return await asyncio.to_thread(step) if is_large else step()

    def _waiting(self, incoming: Sequence[Entry]) -> dict[str, set[str]]:
        """A folder's files arrive one by one, so an entry can come before the record that it names."""
        waiting: dict[str, set[str]] = {}
        stored = self._draft.stored
        known = stored.keys() | {one.id for one in incoming}
        # A state from before a deletion loses whatever it names.
        incoming = [one for one in incoming if one.id not in stored or not _is_from_before(one, stored[one.id].lineage)]
        while late := {one.id: lacks for one in incoming if one.id not in waiting and (lacks := one.needs - known)}:
            waiting |= late
            known -= late.keys() - stored.keys()
        return waiting

    def _join(self, incoming: Sequence[Entry]) -> None:
        draft = self._draft
        our_versions, their_versions = _by_record(draft.stored.values()), _by_record(incoming)
        doubles = []
        for theirs in incoming:
            if ours := draft.entries.get(theirs.id):
                joined, losses = join(ours, theirs, our_versions.get(ours.id, ()), their_versions.get(ours.id, ()))
                draft.put(joined)
                self._losses += losses
                self._duplicates += (one for one in (ours, theirs) if merged_entities.is_duplicate(one))
                doubles += [(ours, theirs)] if ours.lineage.heir or theirs.lineage.heir else []
            else:
                draft.put(theirs)
        for pair in doubles:
            link_repairs.pass_to_heir(draft, *pair)

    def _archive_removed(self) -> None:
        for key, lineage in self._arrival.removed.items():
            entry = self._draft.entries.get(key)
            if entry and entry.item and not entry.item.archived and entry.lineage.life == lineage.life:
                archived = evolve(entry.item, archived=True)
                clock = lineage.after(archived, "hand", (), is_reworded=False).changed
                # An edit that the file did not show yet is kept.
                if clock > entry.lineage.changed and entry.lineage.worded == lineage.worded:
                    self._draft.put(entry.changed_to(archived, "repair", clock))

    async def _keep_losers(self) -> None:
        """Makes a version of each state that loses a text which none holds yet."""
        draft, copies = self._draft, []
        versions = _by_record(draft.entries.values()) if self._losses else {}
        for loss in self._losses:
            lost, by_hand = loss.loser.item, loss.winner.lineage.by_hand or loss.loser.lineage.by_hand
            # A captured conversation grows with every turn, and keeps no versions.
            if not isinstance(lost, Record) or (lost.is_conversation and not by_hand):
                continue
            held = [parts.marks_of(one.item) for one in versions.get(draft.current(lost.id), ()) if one.item]
            # An edit by hand has kept no version of what it changed, whatever that was.
            wanted = [
                (part, mark)
                for part, mark in loss.marks.items()
                if (mark and parts.is_text(part)) or (loss.winner.lineage.by_hand and is_wording(part))
            ]
            if any(all(marks.get(part) != mark for marks in held) for part, mark in wanted):
                copies.append(draft.copy_of(loss.loser))
        await self._neighbours.load(copy.id for copy in copies)
        for copy in copies:
            if copy.id not in draft.entries:
                draft.put(copy)

    def _repair(self) -> None:
        for repair in _REPAIRS:
            repair(self._draft)
            if self._draft.unexplored:
                return

    def _forget_needless(self, incoming: set[str]) -> None:
        """A copy that was made and dropped within this merge needs no tombstone."""
        draft = self._draft
        for key in [key for key in draft.entries.keys() - draft.stored.keys() - incoming if draft.is_deleted(key)]:
            del draft.entries[key]

    def _note_conflicts(self) -> None:
        draft = self._draft
        for loss in self._losses:
            joined = draft.entries.get(loss.loser.id)
            if joined is None or joined.item is None or joined.version_of:
                continue
            copy = draft.item(draft.copy_of(loss.loser).id) if isinstance(joined.item, Record) else None
            if bool(copy) and not loss.winner.lineage.by_hand if loss.is_conflict is None else loss.is_conflict:
                ours = draft.stored.get(joined.id)
                stands = "The other side's" if ours and ours.item == loss.loser.item else "This side's"
                other = f", and the other is kept as the version {copy.id}" if copy else ""
                draft.note("conflict", joined.item, f"was changed on both sides. {stands} change stands{other}")

    def _write(self) -> set[str]:
        uow, draft = self._uow, self._draft
        uow.stored |= {key: one.item for key, one in draft.stored.items() if isinstance(one.item, Record)}
        uow.knows_all, uow.keeps_namesakes = self._neighbours.knows_all, True
        uow.batch.last_adr_number = draft.last_adr_number
        for key, entry in draft.entries.items():
            if (old := draft.stored.get(key)) is not entry and (old is None or old.mark != entry.mark):
                uow.arrived[key] = entry
                _write_entry(uow, old, entry)
        return set(uow.arrived)


def _write_entry(uow: UnitOfWork, old: Entry | None, entry: Entry) -> None:
    was, item = old.item if old else None, entry.item
    if item is None:
        uow.batch.delete(*([entry.id] if was else []))
        return
    if isinstance(item, Relation):
        if isinstance(was, Relation) and was.identity != item.identity:
            uow.batch.delete(item.id)
        uow.batch.put(item)
    elif not isinstance(was, Record):
        uow.add(item)
    elif was != item:
        uow.replace(was, item)
        if was.archived and not item.archived:
            uow.to_embed[item.id] = item
    mentioned = old.lineage.mentioned if old else set()
    uow.link(item.id, entry.lineage.mentioned - mentioned)
    uow.batch.unlinked.update(Mention(item.id, entity_id) for entity_id in mentioned - entry.lineage.mentioned)
