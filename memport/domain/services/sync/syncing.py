"""Syncs a library with a peer: pull, merge, push, and again until nothing moves.

Every step can be repeated, so a sync that was cut short is finished by running it again.
"""

import asyncio
import heapq
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from attrs import evolve

from memport.domain.model.errors import InvalidInput, NotFound, Unavailable, quoted
from memport.domain.model.lineages.lineage import Entry, state_mark
from memport.domain.model.lineages.parts import PROJECT
from memport.domain.model.projects import ALL_PROJECTS, NAME_CHARS, ProjectScope, label
from memport.domain.services.library.library import Library
from memport.domain.services.projects import resolving
from memport.domain.services.projects.markers import is_bookkeeping
from memport.domain.services.reading.commit_log import changed_since, cursor_at
from memport.domain.services.reading.entries import read_settled
from memport.domain.services.sync import serving
from memport.domain.services.sync.admitting import admit
from memport.domain.services.sync.draft import title
from memport.domain.services.sync.merging import Absorbed, Arrival, absorb
from memport.domain.services.sync.project_view import ProjectView
from memport.domain.services.sync.report import Move, Report, move_to
from memport.ports import Head, LibraryStore, Record
from memport.ports.progress import Progress, no_progress
from memport.ports.sync import Bookmark, Changeset, Cursor, Differences, Note, Peer, Step, past

# Two are usual. More are needed only while others keep writing, and the next sync takes what is left.
_ROUNDS = 6
_NAMED = 3
# Notes that say how things stand, and not what happened.
_STANDING = ("problem", "awaited")


# Keeps a bookmark for next time. Without one, the sync is a dry run.
Save = Callable[[Bookmark], None] | None


async def sync(
    library: Library,
    peer: Peer,
    start: Bookmark,
    save: Save,
    progress: Progress = no_progress,
    scope: ProjectScope = ALL_PROJECTS,
) -> Report:
    """A `scope` must not read everywhere beside a project."""
    run = _Sync(library, peer, start, save, progress, scope)
    for _ in range(_ROUNDS if save else 1):
        if not await run.round():
            break
    run.report.notes = list(dict.fromkeys([*run.report.notes, *run.problems]))
    return run.report


def _note_move(moves: dict[str, Move], entry: Entry, move: Move | None) -> None:
    """To people, a turn that comes or goes is a change of its conversation."""
    if move and entry.whole_id:
        moves.setdefault(entry.whole_id, Move("changed", "the turns of a conversation"))
    elif move and (entry.id not in moves or move.change != "changed"):
        moves[entry.id] = move


class _Sync:
    def __init__(
        self, library: Library, peer: Peer, start: Bookmark, save: Save, progress: Progress, scope: ProjectScope
    ) -> None:
        self._library = library
        self._peer = peer
        self._bookmark = start
        self._keep = save
        self._dry_run = save is None
        self._progress = progress
        self._scope = scope
        self._left = start.left
        self.report = Report(project=label(scope.home) if scope.reads else None)
        # Those of the last round, since a later one can clear up an earlier one's.
        self.problems: list[Note] = []

    async def round(self) -> bool:
        """Whether anything moved."""
        store = await self._library.store()
        head, is_first = await store.bulk.head(), self._bookmark.cursor is None
        read, ours, found = await self._compare(store, head)
        if not (found.changeset.entries or await self._library.exists()) and not found.notes:
            raise NotFound(
                f"There is no library {quoted(self._library.id)}, here or there.",
                code="unknown_library",
                library_id=self._library.id,
            )
        if found.other_library is not None:
            self._refuse_to_publish(found.other_library, [ours[key] for key in found.wanted & ours.keys()])
        self.problems = [note for note in found.notes if note.kind in _STANDING]
        self.report.notes += [note for note in found.notes if note.kind not in _STANDING]
        absorbed = await self._pull(found, head, is_first)
        theirs = {one.id: one for one in found.changeset.entries}
        outgoing, view = await self._outgoing(read, theirs, found, absorbed)
        waiting = frozenset(absorbed.waiting).union(*absorbed.waiting.values())
        cursor, waiting = past(absorbed.step, cursor_at(head)), waiting | _altered(absorbed.step)
        await self._save(cursor, waiting | outgoing.keys())
        moves = {
            key: move_to(one, theirs.get(key), outgoing, is_new=key in found.wanted and key not in theirs)
            for key, one in outgoing.items()
        }
        if found.is_read_only:
            self.report.held_back = sum(move is not None for move in moves.values())
            return bool(absorbed.changed)
        changed = frozenset(outgoing) if self._dry_run else await self._push(outgoing, view, found, cursor, waiting)
        for key in changed & moves.keys():
            _note_move(self.report.pushed, outgoing[key], moves[key])
        return bool(absorbed.changed or changed)

    def _refuse_to_publish(self, other_id: str, entries: Sequence[Entry]) -> None:
        records = [one.item for one in entries if isinstance(one.item, Record) and not one.item.owner_id]
        records = [one for one in records if not is_bookkeeping(one)]
        if not records:
            return
        counts = Counter(record.plural_label for record in records)
        latest = heapq.nlargest(_NAMED, records, key=lambda record: (not record.is_bare_name, record.updated_at))
        part = f" for {quoted(self.report.project, NAME_CHARS)}" if self.report.project else ""
        raise InvalidInput(
            f"That folder belongs to {f'the library {quoted(other_id)}' if other_id else 'another library'}. "
            f"Joining it would publish all that {quoted(self._library.id)} holds{part}, with its history: "
            f"{', '.join(f'{label}: {count:,}' for label, count in counts.most_common())}. Among them: "
            f"{'; '.join(title(self._library.ports.masker.cleared(one)) for one in latest)}. Nothing was changed.",
            code="other_librarys_folder",
        )

    async def _compare(self, store: LibraryStore, head: Head) -> tuple[dict[str, Entry], dict[str, Entry], Differences]:
        """What was read, what the peer sees of that, and how it differs."""
        changed = await changed_since(store, self._bookmark.cursor, head, vectors=False)
        for ids in ([] if changed is None else [changed | self._bookmark.pending]) + [None]:
            ours = read = await read_settled(store, ids)
            asked = set(self._bookmark.pending)
            if self._scope.reads:
                ours = await ProjectView(store, self._scope, read).show(read)
                # A record that is back has missed the versions that the peer made meanwhile.
                if ids is not None and not self._left.isdisjoint(ours):
                    continue
                self._left -= ours.keys()
                asked.update(key for key, one in read.items() if PROJECT in one.lineage.parts and ids)
            marks = dict.fromkeys(asked, "") | await asyncio.to_thread(_marks, ours)
            if found := await self._peer.differences(marks, is_whole=ids is None):
                return read, ours, found
        raise Unavailable("The other side would not compare the whole library.")

    async def _pull(self, found: Differences, head: Head, is_first: bool) -> Absorbed:
        if not (found.changeset.entries or found.removed or found.changeset.last_adr_number > head.last_adr_number):
            return Absorbed()
        only_ours = found.wanted.difference(one.id for one in found.changeset.entries) if is_first else ()
        changeset = found.changeset if self._scope.reads else await self._with_full_names(found)
        arrival = Arrival(changeset, found.removed, only_ours, scope=self._scope, is_first=is_first)
        absorbed = await absorb(self._library, arrival, dry_run=self._dry_run, progress=self._progress)
        for key in absorbed.changed:
            old = absorbed.before.get(key)
            _note_move(
                self.report.pulled,
                absorbed.after[key],
                move_to(absorbed.after[key], old, absorbed.after, is_new=old is None),
            )
        self.report.notes += absorbed.notes
        self.problems += [
            Note("problem", key, f"waits for {', '.join(sorted(lacks))}, which it names and which has not arrived")
            for key, lacks in absorbed.waiting.items()
        ]
        return absorbed

    async def _with_full_names(self, found: Differences) -> Changeset:
        """In a file, as anywhere, a person may type the ending of a project's name."""

        def typed(entry: Entry) -> str | None:
            return entry.item.project if entry.item and entry.lineage.by_hand and entry.id in found.wanted else None

        entries, meant = found.changeset.entries, {}
        for name in set(filter(None, map(typed, entries))):
            with suppress(InvalidInput):
                if (full := await resolving.find([self._library], name)) not in (None, name):
                    meant[name] = full
        entries = [one.moved_to(meant[own]) if (own := typed(one)) in meant else one for one in entries]
        return evolve(found.changeset, entries=entries)

    async def _outgoing(
        self, read: Mapping[str, Entry], theirs: Mapping[str, Entry], found: Differences, absorbed: Absorbed
    ) -> tuple[dict[str, Entry], ProjectView | None]:
        store, view, entries = await self._library.store(), None, {**read, **absorbed.after}
        ids = {*found.wanted, *theirs, *absorbed.changed} - absorbed.waiting.keys()
        if unread := ids - entries.keys():
            entries |= await read_settled(store, unread)
        if self._scope.reads:
            ids -= await self._needing_no_answer(ProjectView(store, self._scope, entries), found)
            view = ProjectView(store, self._scope, entries)
            entries = await view.show(ids)
            for key in (entries.keys() & theirs.keys()).difference(read, absorbed.changed, found.wanted):
                entries[key] = view.keeping_mentions(entries[key], theirs[key], found.changeset.named)

        def is_news(key: str) -> bool:
            if key in found.wanted or key not in theirs:
                return True
            return theirs[key] is not entries[key] and theirs[key].mark != entries[key].mark

        news = await asyncio.to_thread(
            lambda: {key: entries[key] for key in sorted(ids & entries.keys()) if is_news(key)}
        )
        return news, view

    async def _needing_no_answer(self, view: ProjectView, found: Differences) -> set[str]:
        """What was passed over, and what says the same as ours with other ids for its entities."""
        admitted = await admit(view, found.changeset)
        self.report.left += sorted(admitted.left - self._left)
        self._left |= admitted.left
        same = {one.id for one in admitted.entries if _says_the_same(one, view.known.get(one.id))}
        placed = {one.id for one in found.changeset.entries if one.item and one.item.project}
        return same - found.wanted - placed | admitted.passed_over

    async def _push(
        self,
        outgoing: Mapping[str, Entry],
        view: ProjectView | None,
        found: Differences,
        cursor: Cursor | None,
        waiting: frozenset[str],
    ) -> frozenset[str]:
        store = await self._library.store()
        last_adr_number = serving.last_adr_number(await store.bulk.head(), self._scope)
        if not outgoing and (last_adr_number <= found.changeset.last_adr_number or not self._peer.keeps_vectors):
            return frozenset()
        self._progress("Sending", 0, len(outgoing))
        changeset = await serving.pack(
            store, list(outgoing.values()), last_adr_number, view, vectors=self._peer.keeps_vectors
        )
        taken = await self._peer.take(changeset)
        await self._save(cursor, waiting | taken.waiting | _altered(taken.step))
        # The peer meets each conflict again when it takes the outcome.
        noted = {note.subject for note in self.report.notes}
        self.report.notes += [note for note in taken.notes if note.subject not in noted]
        return taken.changed

    async def _save(self, cursor: Cursor | None, pending: frozenset[str]) -> None:
        bookmark = Bookmark(cursor, pending, self._peer.bookmark, self._left)
        if bookmark != self._bookmark and self._keep:
            await asyncio.to_thread(self._keep, bookmark)
        self._bookmark = bookmark


def _altered(step: Step | None) -> frozenset[str]:
    return step.altered if step else frozenset()


def _says_the_same(theirs: Entry, ours: Entry | None) -> bool:
    """Each reader dates an edit by hand by its own copy of the file."""
    return ours is not None and ours.mark.startswith(state_mark(theirs.mark) if theirs.lineage.by_hand else theirs.mark)


def _marks(entries: Mapping[str, Entry]) -> dict[str, str]:
    return {key: entry.mark for key, entry in entries.items()}
