"""Works out what has happened to a folder's files since the last sync, and reads only those that changed."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from attrs import Factory, evolve, frozen

from memport.adapters.secrets.masker import MASKER
from memport.adapters.sync.folder import absences, drives, items, layout, naming
from memport.adapters.sync.folder import document as documents
from memport.adapters.sync.folder.disk import Disk, Listing
from memport.adapters.sync.folder.document import Document, Stamp, check_of, name_mark, words_of
from memport.adapters.sync.folder.drives import Evidence
from memport.adapters.sync.folder.seen import Seen, stamp_mark
from memport.adapters.sync.folder.vaults import Vaults, is_drawing
from memport.domain.model import descriptors
from memport.domain.model.lineages import parts
from memport.domain.model.lineages.lineage import STEPS, UNNUMBERED, Entry, Item, Lineage, derived_id
from memport.ports import Adr, Entity, Episode, kind_of
from memport.ports.sync import Note, NoteKind


@frozen
class _Parent:
    """The state that a file was edited from."""

    lineage: Lineage
    check: str = ""
    words: str = ""
    number: int | None = None
    marks: Mapping[str, str] = Factory(dict)
    secrets: Sequence[str] = ()
    # The clock that an edit must pass.
    not_before: int = 0

    @classmethod
    def of(cls, seen: Seen) -> "_Parent":
        return cls(seen.lineage, seen.check, seen.words, seen.number, seen.marks, seen.secrets)

    @classmethod
    def of_stamp(cls, stamp: Stamp, kind: str) -> "_Parent":
        return cls(stamp.read_lineage(kind), stamp.check, stamp.words, stamp.number, stamp.marks, stamp.secrets)

    def admit(self, item: Item, mentioned: set[str]) -> Entry:
        """The gate for secrets. To mask one would be to rewrite a person's file, so the file waits."""
        if check_of(item, mentioned) != self.check:
            for mark, kind in documents.secret_marks(item).items():
                if mark not in self.secrets:
                    raise ValueError(f"seems to hold {kind}, so it was not taken in. Take that out of the file")
        return self.entry_for(item, mentioned)

    def entry_for(self, item: Item, mentioned: set[str]) -> Entry:
        lineage = self.lineage
        if check_of(item, mentioned) != self.check:
            items.check_limits(item, mentioned)
            changes = parts.differing(documents.part_marks(item), self.marks) if self.marks else None
            if changes and changes.issubset(descriptors.UNDATED) and mentioned == lineage.mentioned:
                lineage = lineage.described(item, changes, self.not_before)
            else:
                is_reworded = words_of(item) != self.words
                lineage = lineage.after(item, "hand", changes, is_reworded=is_reworded, not_before=self.not_before)
                lineage = lineage.mentioning(mentioned)
        if isinstance(item, Adr) and self.number not in (None, item.number):
            lineage = evolve(lineage, renumbered=lineage.renumbered + 1)
        return Entry(item.id, item, lineage).check()


_NO_PARENT = _Parent(Lineage(changed=0))
_NOT_COPIED = ("version_of", documents.AUTHOR)


# 1.1.0 had no such fields, and wrote an attribute of one of these names as a key of its own.
_LATER_KEYS = (parts.PROJECT, *descriptors.NAMES)


def _foreign_keys(
    document: Document, former: Seen | None, read: Callable[[set[str]], tuple[Item, set[str]]]
) -> set[str]:
    """The keys that are attributes, though a field has their name. One that someone has added since is the field."""
    stamp, known = document.stamp, former.marks if former else {}
    if stamp is None or stamp.marks:
        return items.attribute_keys(document, stamp.marks if stamp else known)
    keys = {key for key in _LATER_KEYS if key in document.fields}
    if known or not keys:
        return {key for key in keys if parts.attribute_part(key) in known}
    item, mentioned = read(keys)
    for added in (some for count in range(len(keys)) for some in combinations(keys, count + 1)):
        if check_of(parts.with_parts(item, None, map(parts.attribute_part, added)), mentioned) == stamp.check:
            return keys.difference(added)
    return keys


class Scan:
    def __init__(self, disk: Disk, listing: Listing, before: Mapping[str, Seen], vaults: Vaults) -> None:
        self._vaults = vaults
        self._disk, self._listing, self._before = disk, listing, before
        # What 1.1.0 read is read once more, for the marks of its parts. So is a note that was never taken in.
        current = {
            path: one for path, one in before.items() if (one.id if one.problem else one.marks or not one.lineage_json)
        }
        self.seen = {path: one for path, one in current.items() if listing.files.get(path) == one.fingerprint}
        self.notes: list[Note] = []
        # Entities that a file names, and that have no file yet.
        self.implied: list[Entry] = []
        self._entries: dict[str, Entry] = {}
        self._formers = {one.id: one for one in before.values() if one.lineage_json and not one.is_extra}
        self._homes = {one.id: path for path, one in self.seen.items() if one.lineage_json and not one.is_extra}
        self._entities: dict[str, str] = {}
        for one in (
            sorted(self.seen.values(), key=lambda one: one.id or "") if len(self.seen) < len(listing.files) else ()
        ):
            self._note_names(one)
        self._read_changed(listing.files.keys() - self.seen.keys())
        self.seen |= absences.placeholders(listing, before)

    def files_by_id(self) -> dict[str, dict[str, Seen]]:
        files: dict[str, dict[str, Seen]] = defaultdict(dict)
        for path, one in self.seen.items():
            if one.id:
                files[one.id][path] = one
        return dict(files)

    def entry(self, path: str) -> Entry | None:
        """None if the file cannot be read."""
        if path not in self._entries and not self.seen[path].problem:
            if tombstone := layout.tombstone_at(path):
                return tombstone
            for one in self.seen.values() if not self._entities else ():
                self._note_names(one)
            self._try(path, partial(self._read_again, path))
        return self._entries.get(path)

    def _note_names(self, seen: Seen) -> None:
        for name in seen.names if seen.id and not seen.is_extra else ():
            self._entities.setdefault(name, str(seen.id))

    def _read_changed(self, paths: set[str]) -> None:
        self._disk.let_settle(self._listing.files[path] for path in paths)
        found: dict[str, Document] = {}
        for path in paths:
            if tombstone := layout.tombstone_at(path):
                is_copy = path != layout.tombstone_path(tombstone)
                self.seen[path] = Seen.of(tombstone, path, self._listing.files[path], None, is_stale=is_copy)
            else:
                self._try(path, partial(self._load, path, found))

        def order(path: str) -> tuple[object, ...]:
            """Entities come before what names them, and a record's own file before any copy of it."""
            key, old = found[path].id, self._before.get(path)
            kind = kind_of(key) if key else layout.kind_by_folder(path)
            is_home = old is not None and not old.is_extra
            return kind != Entity.kind, not is_home, not (key and naming.is_generated(path, key)), len(path), path

        for path in sorted(found, key=order):
            self._try(path, partial(self._interpret, path, found[path]))

    def _try(self, path: str, step: Callable[[], None]) -> None:
        implied, entities = len(self.implied), len(self._entities)
        try:
            step()
        except (ValueError, OSError) as error:
            del self.implied[implied:]
            while len(self._entities) > entities:
                self._entities.popitem()
            old = self.seen.get(path) or self._before.get(path) or Seen("")
            is_lasting = isinstance(error, ValueError)
            problem = str(error) if is_lasting else f"cannot be read: {getattr(error, 'strerror', error)}"
            fingerprint = self._listing.files[path] if is_lasting else ""
            self.seen[path] = evolve(old, fingerprint=fingerprint, problem=problem, is_awaited=False)

    def _load(self, path: str, found: dict[str, Document]) -> None:
        old = self._before.get(path)
        is_new = not (old and old.id)
        if is_new and is_drawing(path, ""):
            self.seen[path] = Seen(self._listing.files[path])
            return
        data = self._disk.read(path)
        if is_new:
            start = data[:20_000].decode(errors="ignore").replace("\0", "")
            # Even if it cannot be read, it is that record's file, and no second one is written.
            self.seen[path] = Seen("", key := documents.id_in(start))
            if not key and self._vaults.is_template(path):
                # With no fingerprint it is looked at again, since the vault's settings can change.
                return
            if not key and is_drawing(path, start):
                self.seen[path] = Seen(self._listing.files[path])
                return
            if not data.strip(b"\0- \t\r\n"):
                self.seen[path] = Seen("").awaited("is empty so far")
                return
        found[path] = documents.read_document(data)

    def _item(self, key: str, path: str, document: Document, former: Seen | None) -> tuple[Item, set[str]]:
        written_at = self._listing.written_at(path)
        read = partial(items.read_item, key, path, document, written_at, partial(self._entity, key, written_at))
        try:
            item, mentioned = read(_foreign_keys(document, former, read))
        except ValueError as problem:
            raise ValueError(f"cannot be taken: {problem}") from None
        if former and "created_at" not in document.fields:
            item = evolve(item, created_at=former.created_at, updated_at=max(written_at, former.created_at))
        return item, mentioned

    def _entity(self, named_by: str, now: str, name: str) -> str:
        if (mark := name_mark(name)) not in self._entities:
            entity = Entity(id=derived_id(Entity.kind, named_by, mark), name=name, created_at=now, updated_at=now)
            self.implied.append(_NO_PARENT.admit(entity, set()))
            self._entities[mark] = entity.id
        return self._entities[mark]

    def _read_again(self, path: str) -> None:
        seen, document = self.seen[path], documents.read_document(self._disk.read(path))
        if self._disk.fingerprint(path) != seen.fingerprint:
            raise OSError(0, "it changed meanwhile")
        item, mentioned = self._item(str(seen.id), path, document, seen)
        self._entries[path] = self._credited(_Parent.of(seen).entry_for(item, mentioned), path, document)

    def _credited(self, entry: Entry, path: str, document: Document) -> Entry:
        """An edit by hand is dated by the file, and is nobody's: its front matter still names the last author."""
        assert entry.item is not None
        if not entry.lineage.by_hand:
            return entry
        written_at = self._listing.written_at(path)
        is_stamped = document.stamp is not None and document.stamp.lineage.get("changed") == entry.lineage.changed
        author = entry.item.author if is_stamped else None
        return evolve(entry, item=evolve(entry.item, author=author, updated_at=max(written_at, entry.item.created_at)))

    def _interpret(self, path: str, document: Document) -> None:
        old, stamp = self._before.get(path), document.stamp
        # An editor that still had the file open has saved it without the lines that sync added.
        key = document.id or (old.id if old and old.lineage_json and old.id not in self._homes else None)
        if key is None:
            return self._adopt(path, document)
        home, former = self._homes.get(key), self._formers.get(key)
        item, mentioned = self._item(key, path, document, former)
        stamped = _Parent.of_stamp(stamp, item.kind) if stamp else None
        is_edited = stamped is None or check_of(item, mentioned) != stamped.check
        original = self._original(path, key, home)
        is_spare = bool(original) or naming.is_generated(path, key)
        if home and not is_spare and self._replaces(path, home, key, None if is_edited else stamp):
            self.seen[home] = evolve(self.seen[home], is_extra=True, is_stale=True)
            home = former = None
        # An editor that had the file open under its former name has saved it there.
        is_saved_again = is_edited and is_spare and not original and self._is_unchanged(home)
        if home and former and stamped and self._is_put_back(path, home, former, stamped):
            parent, home, is_spare = _Parent.of(former), None, True
        elif home and is_edited and not is_spare:
            return self._adopt(path, document)
        elif former and (not home or is_saved_again) and self._follows(former, document, is_edited):
            parent, is_spare = _Parent.of(former), False
            if stamp and stamped and stamped.marks and stamp_mark(stamp) != former.stamp:
                # What the person left as it was in that older file must not undo what has changed since.
                lineage = evolve(stamped.lineage.knowing(former.lineage), life=former.lineage.life)
                parent = evolve(stamped, lineage=lineage, not_before=former.lineage.latest + STEPS["hand"])
        else:
            assert stamped is not None
            parent, is_spare = stamped, is_spare and home is not None
        entry = parent.admit(item, mentioned)
        # The sync line must note an edit. Else a machine that missed it could not tell that the next one came later.
        is_stale = is_spare or stamped is None or is_edited or stamped.lineage != entry.lineage
        is_stale |= self._names_anew(entry, document)
        is_stale |= naming.shows_secret(path, item) or bool(original) or layout.is_astray(path)
        self._keep(path, document, entry, is_extra=home is not None, is_stale=is_stale, original=original)
        if original and home and layout.is_visible(path):
            kind: NoteKind = "merged" if self.seen[path].check == self.seen[home].check else "conflict"
            self.notes.append(Note(kind, key, f"{MASKER.text(path)} is a conflict copy. It is merged and removed"))
        return None

    def _original(self, path: str, key: str, home: str | None) -> str:
        """The path of which it is a drive's conflict copy, if it is one."""
        if naming.is_generated(path, key):
            return ""
        found = ""
        for original, evidence in drives.originals(path):
            was_there = original in self._before and self._before[original].id == key
            if (
                naming.is_generated(original, key)
                or (evidence >= Evidence.FAIR and home and naming.is_same(original, home))
                or (evidence == Evidence.STRONG and (home or was_there))
            ):
                found = original
        return found

    def _replaces(self, path: str, home: str, key: str, unedited: Stamp | None) -> bool:
        """Whether it is the record's own file, though another was taken for that."""
        if any(evidence >= Evidence.FAIR and naming.is_same(one, path) for one, evidence in drives.originals(home)):
            return True
        # A person renamed it on one machine, while sync renamed it on another. A copy has its original's sync line.
        is_other_state = unedited is not None and stamp_mark(unedited) != self.seen[home].stamp
        return (
            is_other_state
            and layout.zone(home) == layout.zone(path) == ""
            and naming.is_generated(home, key)
            and path not in self._before
        )

    def _is_unchanged(self, path: str | None) -> bool:
        return path is not None and layout.is_visible(path) and self._before.get(path) is self.seen[path]

    def _names_anew(self, entry: Entry, document: Document) -> bool:
        """A name that was typed could mean another entity later, or elsewhere."""
        known = {key for key, _ in document.stamp.names} if document.stamp else set()
        return any(kind_of(key) == Entity.kind and key not in known for key in entry.needs - {entry.version_of or ""})

    def _is_put_back(self, path: str, home: str, former: Seen, stamped: _Parent) -> bool:
        """Whether the file of an archived record has been put back, as from the bin or by git."""
        was_archived = layout.zone(home) == layout.ARCHIVE and self._before.get(home) == former
        is_older = stamped.lineage.changed < former.lineage.changed and stamped.lineage.worded == former.lineage.worded
        return was_archived and is_older and layout.is_visible(path) and path not in self._before

    @staticmethod
    def _follows(former: Seen, document: Document, is_edited: bool) -> bool:
        """Whether the file goes on from what this machine last read in it, which its sync line may not show."""
        stamp, lineage = document.stamp, former.lineage
        if stamp is None or stamp_mark(stamp) == former.stamp:
            return True
        # As when an editor kept it open across syncs, or someone has resolved a git conflict.
        stamped = stamp.read_lineage(kind_of(str(former.id)))
        return is_edited and (lineage.changed > stamped.changed or lineage.latest > stamped.latest)

    def _adopt(self, path: str, document: Document) -> None:
        """Clones that meet the same new file give it the same id."""
        kind = kind_of(document.id) if document.id else layout.kind_by_folder(path)
        dropped = (*_NOT_COPIED, "conversation_id", "turn") if kind == Episode.kind else _NOT_COPIED
        fields = {key: one for key, one in document.fields.items() if key not in dropped}
        document = evolve(document, stamp=None, fields=fields)
        item, mentioned = self._item(derived_id(kind, path, document.text), path, document, None)
        entry = _NO_PARENT.admit(item, mentioned)
        if kind == Adr.kind and (document.id or not items.has_number(path, document)):
            entry = evolve(entry, lineage=evolve(entry.lineage, renumbered=UNNUMBERED))
        self._keep(path, document, entry, is_extra=False, is_stale=True)

    def _keep(self, path: str, document: Document, entry: Entry, **flags: Any) -> None:
        self._entries[path] = entry = self._credited(entry, path, document)
        self.seen[path] = seen = Seen.of(entry, path, self._listing.files[path], document.stamp, **flags)
        if not seen.is_extra:
            self._homes[entry.id] = path
        self._note_names(seen)
