"""Syncs a library with a peer: pull, merge, push, and again until nothing moves.

Every step can be repeated, so a sync that was cut short is finished by running it again.
"""

import asyncio
import heapq
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from memport.domain.model.errors import InvalidInput, NotFound, Unavailable, quoted
from memport.domain.model.lineages.lineage import Entry
from memport.domain.services.library.library import Library
from memport.domain.services.reading.commit_log import changed_since, cursor_at
from memport.domain.services.reading.entries import read_settled
from memport.domain.services.sync import serving
from memport.domain.services.sync.draft import title
from memport.domain.services.sync.merging import Absorbed, Arrival, absorb
from memport.domain.services.sync.report import Move, Report, move_to
from memport.ports import Head, LibraryStore, Record
from memport.ports.progress import Progress, no_progress
from memport.ports.sync import Bookmark, Differences, Note, Peer

# Two are usual. More are needed only while others keep writing, and the next sync takes what is left.
_ROUNDS = 6
_NAMED = 3


# Keeps a bookmark for next time. Without one, the sync is a dry run.
Save = Callable[[Bookmark], None] | None


async def sync(library: Library, peer: Peer, start: Bookmark, save: Save, progress: Progress = no_progress) -> Report:
    run = _Sync(library, peer, start, save, progress)
    for _ in range(_ROUNDS if save else 1):
        if not await run.round():
            break
    run.report.notes = list(dict.fromkeys([*run.report.notes, *run.problems]))
    return run.report


def _note_move(moves: dict[str, Move], key: str, move: Move | None) -> None:
    if move and (key not in moves or move.change != "changed"):
        moves[key] = move


class _Sync:
    def __init__(self, library: Library, peer: Peer, start: Bookmark, save: Save, progress: Progress) -> None:
        self._library = library
        self._peer = peer
        self._bookmark = start
        self._keep = save
        self._dry_run = save is None
        self._progress = progress
        self.report = Report()
        # Those of the last round, since a later one can clear up an earlier one's.
        self.problems: list[Note] = []

    async def round(self) -> bool:
        """Whether anything moved."""
        store = await self._library.store()
        head, is_first = await store.bulk.head(), self._bookmark.cursor is None
        ours, found = await self._compare(store, head)
        if not (found.changeset.entries or await self._library.exists()) and not found.notes:
            raise NotFound(
                f"There is no library {quoted(self._library.id)}, here or there.",
                code="unknown_library",
                library_id=self._library.id,
            )
        if found.other_library is not None:
            self._refuse_to_publish(found.other_library, [ours[key] for key in found.wanted & ours.keys()])
        self.problems = list(found.notes)
        absorbed = await self._pull(found, head, is_first)
        theirs = {one.id: one for one in found.changeset.entries}
        outgoing = await self._outgoing(ours, theirs, found, absorbed)
        waiting = frozenset(absorbed.waiting).union(*absorbed.waiting.values())
        await self._save(head, waiting | outgoing.keys())
        moves = {
            key: move_to(one, theirs.get(key), outgoing, is_new=key in found.wanted and key not in theirs)
            for key, one in outgoing.items()
        }
        if found.is_read_only:
            self.report.held_back = sum(move is not None for move in moves.values())
            return bool(absorbed.changed)
        changed = frozenset(outgoing) if self._dry_run else await self._push(outgoing, found, head, waiting)
        for key in changed & moves.keys():
            _note_move(self.report.pushed, key, moves[key])
        return bool(absorbed.changed or changed)

    def _refuse_to_publish(self, other_id: str, entries: Sequence[Entry]) -> None:
        records = [one.item for one in entries if isinstance(one.item, Record) and not one.version_of]
        if not records:
            return
        counts = Counter(record.plural_label for record in records)
        latest = heapq.nlargest(_NAMED, records, key=lambda record: (not record.is_bare_name, record.updated_at))
        raise InvalidInput(
            f"That folder belongs to {f'the library {quoted(other_id)}' if other_id else 'another library'}. "
            f"Joining it would publish all that {quoted(self._library.id)} holds, with its history: "
            f"{', '.join(f'{label}: {count:,}' for label, count in counts.most_common())}. Among them: "
            f"{'; '.join(title(self._library.ports.masker.cleared(one)) for one in latest)}. Nothing was changed.",
            code="other_librarys_folder",
        )

    async def _compare(self, store: LibraryStore, head: Head) -> tuple[dict[str, Entry], Differences]:
        changed = await changed_since(store, self._bookmark.cursor, head)
        for ids in ([] if changed is None else [changed | self._bookmark.pending]) + [None]:
            ours = await read_settled(store, ids)
            marks = dict.fromkeys(self._bookmark.pending, "") | await asyncio.to_thread(_marks, ours)
            if found := await self._peer.differences(marks, is_whole=ids is None):
                return ours, found
        raise Unavailable("The other side would not compare the whole library.")

    async def _pull(self, found: Differences, head: Head, is_first: bool) -> Absorbed:
        if not (found.changeset.entries or found.removed or found.changeset.last_adr_number > head.last_adr_number):
            return Absorbed()
        only_ours = found.wanted.difference(one.id for one in found.changeset.entries) if is_first else ()
        arrival = Arrival(found.changeset, found.removed, only_ours)
        absorbed = await absorb(self._library, arrival, dry_run=self._dry_run, progress=self._progress)
        for key in absorbed.changed:
            old = absorbed.before.get(key)
            _note_move(self.report.pulled, key, move_to(absorbed.after[key], old, absorbed.after, is_new=old is None))
        self.report.notes += absorbed.notes
        self.problems += [
            Note("problem", key, f"waits for {', '.join(sorted(lacks))}, which it names and which has not arrived")
            for key, lacks in absorbed.waiting.items()
        ]
        return absorbed

    async def _outgoing(
        self, ours: Mapping[str, Entry], theirs: Mapping[str, Entry], found: Differences, absorbed: Absorbed
    ) -> dict[str, Entry]:
        ids = {*found.wanted, *theirs, *absorbed.changed} - absorbed.waiting.keys()
        entries = {**ours, **absorbed.after}
        if unread := ids - entries.keys():
            entries |= await read_settled(await self._library.store(), unread)

        def is_news(key: str) -> bool:
            return key in found.wanted or key not in theirs or theirs[key].mark != entries[key].mark

        return await asyncio.to_thread(
            lambda: {key: entries[key] for key in sorted(ids & entries.keys()) if is_news(key)}
        )

    async def _push(
        self, outgoing: Mapping[str, Entry], found: Differences, head: Head, waiting: frozenset[str]
    ) -> frozenset[str]:
        store = await self._library.store()
        last_adr_number = (await store.bulk.head()).last_adr_number
        if not outgoing and (last_adr_number <= found.changeset.last_adr_number or not self._peer.keeps_vectors):
            return frozenset()
        self._progress("Sending", 0, len(outgoing))
        changeset = await serving.pack(
            store, list(outgoing.values()), last_adr_number, vectors=self._peer.keeps_vectors
        )
        taken = await self._peer.take(changeset)
        await self._save(head, waiting | taken.waiting)
        # The peer meets each conflict again when it takes the outcome.
        noted = {note.subject for note in self.report.notes}
        self.report.notes += [note for note in taken.notes if note.subject not in noted]
        return taken.changed

    async def _save(self, head: Head, pending: frozenset[str]) -> None:
        bookmark = Bookmark(cursor_at(head), pending, self._peer.bookmark)
        if bookmark != self._bookmark and self._keep:
            await asyncio.to_thread(self._keep, bookmark)
        self._bookmark = bookmark


def _marks(entries: Mapping[str, Entry]) -> dict[str, str]:
    return {key: entry.mark for key, entry in entries.items()}
