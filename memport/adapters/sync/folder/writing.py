"""Writes entries to their files, and decides what those are called."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter

from attrs import frozen

from memport.adapters.sync.folder import layout, naming
from memport.adapters.sync.folder.disk import Disk, Draft
from memport.adapters.sync.folder.document import Stamp, write_document
from memport.adapters.sync.folder.rewriting import rewritten
from memport.adapters.sync.folder.seen import Seen
from memport.adapters.system.text import decode_text, with_line_feeds
from memport.domain.model.errors import InvalidInput
from memport.domain.model.lineages.lineage import Entry, Item
from memport.ports import Adr

# So many files are made durable at once.
_BATCH = 500

Files = Mapping[str, Seen]


@frozen
class _Plan:
    entry: Entry
    path: str
    text: str = ""
    stamp: Stamp | None = None


class Writing:
    def __init__(self, disk: Disk, seen: dict[str, Seen], files: Mapping[str, Files], names: Mapping[str, str]) -> None:
        """It keeps `seen` up to date. `files` are those of each id, and `names` those of the entities."""
        self._disk, self._seen, self._files, self._names = disk, seen, files, names
        self._linked = {tag for one in seen.values() for tag in one.linked}
        # A file that nobody could read yet may be a record's, and its name tells whose.
        self._unread = {naming.tag_in(path) for path, one in seen.items() if one.problem and not one.id}
        self._planned: dict[str, str] = {}

    def write(self, entries: Sequence[Entry]) -> Iterator[str]:
        """Yields the ids that are done. One whose file someone has touched since it was read is left."""
        ordered = _named_first(entries)
        self._linked.update(tag for one in entries if one.item for tag in naming.linked_tags(one.item))
        for start in range(0, len(ordered), _BATCH):
            plans = [plan for entry in ordered[start : start + _BATCH] if (plan := self._plan(entry))]
            with self._disk.drafts([plan.text for plan in plans]) as drafts:
                yield from [one.entry.id for one, draft in zip(plans, drafts, strict=True) if self._put(one, draft)]

    def _plan(self, entry: Entry) -> _Plan | None:
        files = self._files.get(entry.id, {})
        if entry.item is None:
            return _Plan(entry, layout.tombstone_path(entry))
        if (
            any(one.problem or self._disk.fingerprint(path) != one.fingerprint for path, one in files.items())
            or any(key.startswith("entity:") and key not in self._names for key in entry.needs)
            or (not files and naming.tag_of(entry.id) in self._unread)
        ):
            return None
        path = self._planned[entry.id] = self._place(entry, entry.item, files)
        try:
            return _Plan(entry, path, *self._text(entry, path, files))
        except (OSError, ValueError, InvalidInput):
            return None

    def _put(self, plan: _Plan, draft: Draft) -> bool:
        """Writes the record's one file, and then removes its others."""
        entry, path, files = plan.entry, plan.path, self._files.get(plan.entry.id, {})
        if entry.item or path not in files:
            written = self._disk.write(path, draft, files[path].fingerprint if path in files else None)
            if written is None:
                return False
            self._seen[path] = Seen.of(entry, path, written, plan.stamp, is_stamped=True)
        others = [other for other in files if other != path]
        removed = [other for other in others if self._disk.remove(other, files[other].fingerprint)]
        for other in removed:
            folder, whole_id = other.rpartition("/")[0], self._seen.pop(other).whole_id
            if whole_id and folder.endswith(f"-{naming.tag_of(whole_id)}"):
                self._disk.remove_if_empty(folder)
        return removed == others

    def _text(self, entry: Entry, path: str, files: Files) -> tuple[str, Stamp]:
        for former in sorted(files, key=lambda one: (one != path, files[one].is_extra, one)):
            if files[former].lineage_json:
                written = decode_text(self._disk.read(former), former)
                text, stamp = rewritten(entry, self._names, path, with_line_feeds(written))
                return text.replace("\n", "\r\n") if "\r\n" in written else text, stamp
        return write_document(entry, self._names)

    def _place(self, entry: Entry, item: Item, files: Files) -> str:
        zone = layout.zone_for(item)
        folder, choices = zone or layout.FOLDERS[item.kind], list[str]()
        if own := min(
            (one for one in files if layout.zone(one) == zone), key=lambda one: (files[one].is_extra, one), default=""
        ):
            path = files[own].original or own
            if not zone:
                folder = path.rpartition("/")[0]
            if not self._is_due_a_name(entry, item, path, files[own]):
                choices.append(path.rpartition("/")[2])
        if entry.whole_id and not zone and (due := self._folder_for_parts(entry.whole_id)):
            folder = due if not own or naming.is_outdated_folder(folder, due, entry.whole_id) else folder
        choices += naming.names_for(naming.slug_for(item, self._names), item.id)
        for path in (f"{folder}/{name}".lstrip("/") for name in choices):
            if same := path if path in files else next((one for one in files if naming.is_same(one, path)), None):
                return same
            if self._disk.is_free(path):
                break
        return path

    def _is_due_a_name(self, entry: Entry, item: Item, path: str, seen: Seen) -> bool:
        """A name stays if a person gave it or links to it, unless it shows an old number, deleted words or a secret."""
        if not naming.is_generated(path, item.id):
            return False
        is_renumbered = isinstance(item, Adr) and seen.number != item.number
        shows_deleted = bool(entry.lineage.erased or entry.lineage.struck) or naming.shows_secret(path, item)
        is_kept = seen.is_renamed or naming.tag_of(item.id) in self._linked
        return is_renumbered or shows_deleted or not is_kept

    def _folder_for_parts(self, whole_id: str) -> str | None:
        path = self._planned.get(whole_id) or home_of(self._files.get(whole_id, {}))
        return naming.folder_for_parts(path, whole_id) if path and layout.is_visible(path) else None


def home_of(files: Files) -> str | None:
    return next((path for path, one in files.items() if one.lineage_json and not one.is_extra), None)


def _named_first(entries: Sequence[Entry]) -> list[Entry]:
    """So a sync that is cut short leaves no file that waits for another, which might never come."""
    by_id = {one.id: one for one in entries}
    needs = {key: sorted(own) for key, one in by_id.items() if (own := by_id.keys() & one.needs)}
    with suppress(CycleError):
        by_id = {key: by_id[key] for key in TopologicalSorter(needs).static_order()} | by_id
    return list(by_id.values())
