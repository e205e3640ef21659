"""Brings a snapshot into a library, in one transaction."""

import asyncio
from collections.abc import Mapping
from typing import Literal

from attrs import Factory, evolve, frozen

from memport.domain.model import projects
from memport.domain.model.projects import ProjectScope
from memport.domain.model.snapshot import Snapshot
from memport.domain.services.deleting import reviving
from memport.domain.services.deleting.deleted import Deleted, items_of
from memport.domain.services.indexing.unembedded import Unembedded
from memport.domain.services.indexing.vectors import reusable_vectors
from memport.domain.services.library.library import Library
from memport.domain.services.library.safety_copies import safety_copy
from memport.domain.services.library.unit_of_work import UnitOfWork
from memport.domain.services.projects import markers, resolving
from memport.domain.services.projects.rehoming import as_written
from memport.domain.services.reading.snapshots import read_whole
from memport.domain.services.transfer import overwriting
from memport.domain.services.transfer.adopting import adopt
from memport.domain.services.transfer.destinations import Moves, directed
from memport.domain.services.transfer.exporting import of_project
from memport.domain.services.transfer.merging import Counts, Merge
from memport.domain.services.transfer.repeating import Checkpoint
from memport.domain.services.transfer.snapshot_writing import carry_lineages
from memport.domain.services.transfer.tracking import TrackingMerge
from memport.ports.progress import Progress, no_progress

Mode = Literal["merge", "overwrite"]
OnConflict = Literal["skip", "update"]


@frozen
class Imported:
    counts: Counts
    # Where an overwrite kept what it replaced.
    safety_copy: str | None = None
    # What became of records other than being created or updated, a line each.
    notes: list[str] = Factory(list)
    # Set if its embedding was left for later.
    unembedded: Unembedded | None = None
    # Set if it had nothing to do.
    checkpoint: Checkpoint | None = None


async def import_snapshot(
    library: Library,
    incoming: Snapshot,
    *,
    mode: Mode = "merge",
    on_conflict: OnConflict | None = None,
    project: str | None = None,
    dry_run: bool = False,
    revive: bool = False,
    is_backup: bool = False,
    progress: Progress = no_progress,
) -> Imported:
    """With no `on_conflict`, a snapshot that tracks its source updates, and any other skips.

    `project` is a `projects.typed_name`. All then goes there, and an overwrite replaces nothing else.
    A backup brings its lineages, so that a sync takes it for the earlier state that it is, and not for a change.
    """
    update = on_conflict == "update" if on_conflict else incoming.tracks_source
    scopes = {
        checkout.project: await resolving.settled_scope_of(library, checkout, may_write=not dry_run)
        for part in incoming.parts
        for checkout in part.checkouts
    }
    chosen = await _chosen(library, project, incoming, scopes) if project else None
    is_replacing = mode == "overwrite"
    if chosen and is_replacing and incoming.is_export and {chosen.home} < {one.project for one in incoming.records}:
        # A whole library's bundle gives back that one project, and must not pour the others into it.
        incoming = of_project(incoming, chosen.home)

    async def work(uow: UnitOfWork) -> Imported:
        progress("Matching records", 0, sum(len(part.records) for part in incoming.parts))
        stored = await read_whole(
            uow.store,
            library.id,
            uow.now,
            vectors=is_replacing and not dry_run,
            lineages=True,
            progress=progress if is_replacing else no_progress,
        )
        is_clearing = is_replacing and not chosen
        target = Snapshot(library.id, uow.now) if is_clearing else stored
        uow.stored, uow.knows_all = {record.id: record for record in target.records}, True
        uow.keeps_namesakes, uow.is_dry_run, uow.revives = True, dry_run, revive
        uow.batch.clear = is_clearing and not dry_run
        if is_replacing and not dry_run and stored.records:
            await copy.save(stored, "overwrite")
        if is_replacing and chosen:
            target = await asyncio.to_thread(overwriting.rest_of, stored, chosen.home)
        rows = [*logged, *stored.lineages]
        deleted = await asyncio.to_thread(Deleted.of, rows, items_of(stored), library.ports.masker)
        counts, notes, moves = Counts(), list[str](), await asyncio.to_thread(Moves.of, target)

        deleted = evolve(deleted, names_of=moves.names_of)

        def merge(part: Snapshot) -> Snapshot:
            before = as_written(target, uow.batch)
            part, destination = directed(part, before, scopes, chosen, moves)
            if adopted := adopt(uow, before, part, destination):
                notes.append(f"{len(adopted):,} record(s) from an earlier import have joined this one's project")
                before = as_written(target, uow.batch)
            part, left_deleted, barring = _screened(part, deleted, revive=revive, is_replacing=is_replacing)
            counts.left_deleted += left_deleted
            merge_type = TrackingMerge if part.tracks_source else Merge
            merging = merge_type(uow, before, part, barring, update=update, destination=destination, counts=counts)
            merging.run()
            notes.extend(merging.notes)
            return part

        snapshot, *_ = [await asyncio.to_thread(merge, part) for part in incoming.parts]
        if is_replacing and chosen:
            await asyncio.to_thread(overwriting.drop_replaced, uow, stored, target)
        if is_clearing and not is_backup:
            markers.take_back_dropped(uow, stored.records)
        # Archived records are not embedded, but keep a vector that came with them.
        for record in uow.batch.records.values():
            if record.archived and record.version_of is None and record.main_text in known:
                uow.to_embed[record.id] = record
        if is_backup:
            uow.tombstones = reviving.rows_for(snapshot, deleted, uow.now) if revive else []
            lineages = [*deleted.lineages_for(snapshot), *uow.tombstones]
            await carry_lineages(uow.store, uow.batch, evolve(snapshot, lineages=lineages))
            uow.is_stamped = True
        base, is_idle = uow.batch.base, uow.batch.is_empty and not is_replacing
        checkpoint = Checkpoint(base.revision, base.token, uow.now, not counts.left_deleted)
        return Imported(counts, copy.place, notes, checkpoint=checkpoint if is_idle and base.revision else None)

    # A store that was lost, or a library that was deleted whole, has no tombstones of its own any more.
    logged = await asyncio.to_thread(library.ports.deletions.read, library.id) if is_backup else ()
    known = {} if dry_run else await reusable_vectors(library.ports.embedder, incoming.records, incoming.embeddings)
    with safety_copy(library.ports.safety_copies) as copy:
        imported = await library.write_in_bulk(work, known, progress)
    return evolve(imported, unembedded=await library.indexer.known_unembedded())


async def _chosen(library: Library, typed: str, incoming: Snapshot, scopes: Mapping[str, ProjectScope]) -> ProjectScope:
    """The ending of a name can also mean a project that only this import brings."""
    if projects.stored_name(typed) is None:
        return ProjectScope.of(None)
    brought = {one.project for part in incoming.parts for one in part.records if one.project and not one.archived}
    name = await resolving.find([library], typed) or projects.meant_by(typed, brought) or typed
    return next((one for key, one in scopes.items() if name in (key, one.home)), ProjectScope.of(name))


def _screened(
    incoming: Snapshot, deleted: Deleted, *, revive: bool, is_replacing: bool
) -> tuple[Snapshot, int, Deleted]:
    """The snapshot, how much was taken out of it, and what its merge must still look out for."""
    if revive:
        return incoming, 0, Deleted(deleted.masker)
    if not incoming.is_export:
        return incoming, 0, deleted.for_sources()
    if is_replacing:
        return *deleted.taken_from(incoming), Deleted(deleted.masker)
    return incoming, 0, deleted.unknown_to(incoming)
