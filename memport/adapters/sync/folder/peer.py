"""A folder of Markdown, as the other end of a sync."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from attrs import Factory, evolve, fields_dict, frozen

from memport.adapters.formats import strict
from memport.adapters.sync.folder import absences, bookkeeping, layout, naming
from memport.adapters.sync.folder.disk import Disk, Listing
from memport.adapters.sync.folder.scan import Scan
from memport.adapters.sync.folder.scope import FolderScope, missing_files
from memport.adapters.sync.folder.seen import Seen
from memport.adapters.sync.folder.vaults import Vaults
from memport.adapters.sync.folder.writing import Writing, home_of
from memport.domain.model.errors import InvalidInput, Unavailable
from memport.domain.model.lineages.lineage import Entry, Lineage
from memport.ports import storage_name
from memport.ports.sync import Changeset, Differences, Note, Taken

Missing = Literal["archive", "restore"]

# Losing more files than this at once is more likely an accident than a decision.
_MANY_LOST = 10
# More notes than this, in a folder that sync has never written to, suggest the wrong folder.
_MANY_NOTES = 100


@frozen
class _Bookmark:
    """It is stored as a list, in this order."""

    # The fingerprint of the format's file.
    format: str = ""
    seen: dict[str, Seen] = Factory(dict)
    # None from 1.1.0.
    branch: str | None = None


class FolderPeer:
    keeps_vectors = False

    def __init__(
        self,
        root: Path,
        bookmark: Any,
        library_id: str,
        missing: Missing | None = None,
        *,
        adopt: bool = False,
        join: bool = False,
        scope: FolderScope | None = None,
        left: Collection[str] = (),
    ) -> None:
        """`left` is as in the bookmark."""
        self._scope, self._left = scope, left
        self._disk = Disk(root)
        self._library_id = library_id
        self._missing = missing
        self._adopt = adopt
        self._files: dict[str, dict[str, Seen]] = {}
        self._listing, self._vaults = Listing(), Vaults(root)
        start = _Bookmark()
        with suppress(ValueError, TypeError):
            start = strict.structure(dict(zip(fields_dict(_Bookmark), bookmark, strict=False)), _Bookmark)
        self._format, self._seen, self._branch = start.format, start.seen, start.branch
        self._is_paired = any(one.id for one in start.seen.values())
        self._has_joined = join or self._is_paired

    @property
    def bookmark(self) -> Any:
        seen = {path: strict.unstructure(one, omit_defaults=True) for path, one in self._seen.items()}
        return [self._format, seen, self._branch]

    async def differences(self, marks: Mapping[str, str], *, is_whole: bool) -> Differences:
        return await asyncio.to_thread(self._differences, marks, is_whole)

    async def take(self, changeset: Changeset) -> Taken:
        return await asyncio.to_thread(self._take, changeset)

    async def finish(self) -> None:
        """For after a sync, even one that had nothing to write."""
        await asyncio.to_thread(self._finish)

    def _finish(self) -> None:
        if self._scope and missing_files(self._disk, self._scope):
            self._prepare()
        bookkeeping.clear_copies(self._disk, self._listing.bookkeeping)
        for folder in sorted(self._listing.stray_folders, reverse=True):
            self._disk.remove_if_empty(folder)

    def _differences(self, marks: Mapping[str, str], is_whole: bool) -> Differences:
        listing, before = self._disk.list(), self._seen
        self._listing = listing
        self._check_folder(listing)
        scan = Scan(self._disk, listing, before, self._vaults)
        files = scan.files_by_id()
        gone = {path: one for path, one in before.items() if one.id and one.id not in files}
        held = absences.maybe_renamed(gone, scan.seen, before)
        gone = {path: one for path, one in gone.items() if path not in held}
        if marked := held | _misplaced_parts(files):
            scan.seen |= marked
            files = scan.files_by_id()
        # The file of a record that has left the project is nothing that this library could lose.
        left = {*self._left, *(key for key in marks if not marks[key])} if self._scope else ()
        lost = {path: one for path, one in gone.items() if layout.is_visible(path) and one.id not in left}
        removed = self._removed(lost, listing)
        other_library = self._other_library(files, marks)
        changed = {
            one.id for path, one in scan.seen.items() if one.id and not one.is_awaited and before.get(path) is not one
        }
        wanted = {str(one.id) for one in gone.values()} | {key for key in marks if marks[key] and key not in files}
        wanted |= {key for key, own in files.items() if _is_untidy(own)}
        if self._scope and (gone_ids := {str(one.id) for one in gone.values()}):
            # If no library has it in the project, none writes it again, and what names it would wait for ever.
            wanted |= {str(one.id) for one in scan.seen.values() if one.needs_any(gone_ids)}
        entries = [
            entry
            for key in sorted(files.keys() if is_whole else (changed | marks.keys()) & files.keys())
            for path, one in files[key].items()
            if not one.says(marks.get(key, "")) and (entry := scan.entry(path))
        ]
        too_soon = (
            path for key in sorted(changed) if len(files[key]) > 1 for path in absences.archived_too_soon(files[key])
        )
        entries += [absences.restored(entry) for path in too_soon if (entry := scan.entry(path))]
        named = _entities_named_by(entries, scan, files) if self._scope else []
        self._seen, self._files = scan.seen, scan.files_by_id()
        # A file that cannot be read has nothing to give, and what we have for it waits.
        wanted |= {key for key in marks.keys() & files.keys() if any(one.problem for one in self._files[key].values())}
        notes = [Note("problem", path, why) for path, why in listing.skipped.items()]
        notes += [
            Note("awaited" if one.is_awaited else "problem", path, one.problem)
            for path, one in scan.seen.items()
            if one.problem
        ]
        return Differences(
            Changeset([*scan.implied, *entries], named=named),
            frozenset(wanted | {one.id for one in scan.implied}),
            removed,
            notes=[*scan.notes, *sorted(notes, key=lambda one: one.subject)],
            other_library=other_library,
        )

    def _other_library(self, files: Mapping[str, object], marks: Mapping[str, str]) -> str | None:
        """At a first sync, the library that began the folder, if that is another. Empty if it does not say which."""
        has_joined, self._has_joined = self._has_joined, True
        if has_joined or not self._format:
            return None
        if library_ids := self._disk.library_ids():
            return None if self._library_id in library_ids else library_ids[0]
        # A folder of 1.1.0 is taken for ours if we have any of its records.
        return "" if files and not any(map(marks.get, files)) else None

    def _check_folder(self, listing: Listing) -> None:
        root = self._disk.root
        if root.exists() and not root.is_dir():
            raise InvalidInput(f"{root} is a file. Name a folder, or a daemon's URL.", field="peer")
        if not root.parent.is_dir() and not self._seen:
            raise InvalidInput(
                f"there is no folder {root.parent} to make {root.name} in. Check the path.", field="peer"
            )
        found = self._disk.fingerprint(layout.FORMAT_FILE)
        if not self._has_joined and any(
            one in (layout.HIDDEN, layout.FORMAT_FILE) or one.startswith(layout.LIBRARIES) for one in listing.awaited
        ):
            raise Unavailable(
                f"{root / layout.HIDDEN} says whose the folder is, and is not downloaded yet. Have the drive download "
                "it, and sync again. Nothing was changed."
            )
        is_foreign = found is None and not (self._seen or self._adopt)
        notes = [one for one in listing.files if not self._vaults.is_template(one)] if is_foreign else []
        if len(notes) > _MANY_NOTES:
            raise InvalidInput(
                f"{root} holds {len(notes):,} Markdown files, and has never been synced. Each would become a "
                "record and be given front matter. Nothing was changed.",
                code="foreign_folder",
            )
        if found and found != self._format:
            with suppress(OSError, ValueError):
                if int(self._disk.read(layout.FORMAT_FILE)) > layout.FORMAT:
                    raise InvalidInput(f"{root} was written by a newer memport. Upgrade this one.", code="newer_peer")
            self._format = found

    def _removed(self, lost: Mapping[str, Seen], listing: Listing) -> dict[str, Lineage]:
        removed = {str(one.id): one.lineage for one in lost.values() if one.lineage_json}
        # A conversation that goes with its turns is one loss.
        along = sum(one.whole_id in removed for one in lost.values())
        count = len(removed) - along
        had = sum(layout.is_visible(path) for path, one in self._seen.items() if one.lineage_json) - along
        is_empty = not any(map(layout.is_visible, (*listing.files, *listing.awaited)))
        is_many = count > _MANY_LOST or (count > 2 and 2 * count > had)
        root, former, self._branch = self._disk.root, self._branch, self._disk.branch()
        has_moved = former not in (None, self._branch)
        if removed and (is_empty or is_many or has_moved) and not self._missing:
            cause = "has lost many files" if is_many else "is on another git branch"
            what = "is missing" if not root.is_dir() else "is empty" if is_empty else cause
            raise InvalidInput(
                f"{root} {what}: {count:,} of its {had:,} records are gone. Nothing was changed.", code="files_lost"
            )
        return {} if self._missing == "restore" else removed

    def _take(self, changeset: Changeset) -> Taken:
        due = [one for one in changeset.entries if not _is_written(one, self._files.get(one.id, {}))]
        present = {*self._files, *(one.id for one in due)}
        due = [*(one for one in changeset.named if one.id not in present), *due]
        if due:
            self._prepare()
        self._seen = dict(self._seen)
        changed = frozenset(Writing(self._disk, self._seen, self._files, changeset.names).write(due))
        self._disk.flush()
        self._format = self._format or self._disk.fingerprint(layout.FORMAT_FILE) or ""
        return Taken(changed, frozenset(entry.id for entry in due) - changed)

    def _prepare(self) -> None:
        first = missing_files(self._disk, self._scope) if self._scope else {}
        if (self._is_paired or not self._format) and not self._disk.library_ids():
            first[f"{layout.LIBRARIES}/{storage_name(self._library_id)}"] = f"{self._library_id}\n"
        self._disk.prepare(first)


def _entities_named_by(entries: Sequence[Entry], scan: Scan, files: Mapping[str, Mapping[str, Seen]]) -> list[Entry]:
    """With the entities that any of those were merged into."""
    named: dict[str, Entry] = {}
    while ids := {key for one in entries for key in one.entity_ids if key in files and key not in named}:
        entries = [entry for key in sorted(ids) for path in files[key] if (entry := scan.entry(path))]
        named |= {one.id: one for one in entries}
    return list(named.values())


def _misplaced_parts(files: Mapping[str, Mapping[str, Seen]]) -> dict[str, Seen]:
    """The turns that must follow their conversation's file to its new name."""
    return {
        path: evolve(one, is_stale=True)
        for own in files.values()
        for path, one in own.items()
        if one.whole_id
        and not one.is_stale
        and (home := home_of(files.get(one.whole_id, {})))
        and naming.is_outdated_folder(
            path.rpartition("/")[0], naming.folder_for_parts(home, one.whole_id), one.whole_id
        )
    }


def _is_untidy(files: Mapping[str, Seen]) -> bool:
    return any(one.is_stale for one in files.values()) or len({one.mark for one in files.values()}) > 1


def _is_written(entry: Entry, files: Mapping[str, Seen]) -> bool:
    return any(one.says(entry.mark) for one in files.values()) and not _is_untidy(files)
