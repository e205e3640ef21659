"""Tells which of the files that a library's records came from are those that an import has read."""

from collections import defaultdict

from attrs import evolve

from memport.domain.model import provenance
from memport.domain.model.provenance import Place, Provenance, text_digest
from memport.domain.model.snapshot import Snapshot, SourceFile, SourceRoot
from memport.domain.services.projects.earlier_imports import is_provisional
from memport.domain.services.transfer.destinations import Destination
from memport.domain.services.transfer.likeness import HALF, NEARLY_ALL, likeness_of
from memport.ports import Entity, Record


class SourcePlaces:
    """A record can be held by several files, even of several folders. Only a reading of them all may change it."""

    def __init__(self, target: Snapshot, incoming: Snapshot, destination: Destination) -> None:
        assert incoming.origin is not None
        self.origin = origin = incoming.origin
        self._destination = destination
        # By id, the current records on each side.
        self.ours = {one.id: one for one in target.records if not (one.version_of or isinstance(one, Entity))}
        self.theirs = {one.id: one for one in incoming.records if not (one.version_of or isinstance(one, Entity))}
        self.known = {key: known for key, one in self.ours.items() if (known := provenance.of(one))}
        self._by_name = {file.name: file for file in origin.files}
        self._by_path = {file.path: file for file in origin.files}
        roots = {place.root for known in self.known.values() for place in known.places}
        self._same = set(filter(self._is_same, roots))
        # The source that this one is taken to be a moved or copied state of.
        self.original = None if self._same else self._original()
        self._same.update(filter(None, [self.original]))

    def after(self, known: Provenance | None, files: list[SourceFile]) -> tuple[Place, ...]:
        """The places of a record once the files that were read have had their say. These are those that hold it."""
        old = known.places if known and not known.left_at else ()
        kept = [self._updated(place) for place in old if not self.was_read(place) or self._stays(place, files)]
        held = [self.file_at(place) for place in kept]
        new = (Place(self.origin.root, file.name, file.path, file.included_by) for file in files if file not in held)
        return (*kept, *new)

    def _updated(self, place: Place) -> Place:
        file = self.file_at(place)
        return evolve(place, included_by=file.included_by) if file else place

    def holds_no_note(self, place: Place) -> bool:
        file = self.file_at(place)
        return file is not None and (file.holds_rules or not file.pieces)

    def is_held_elsewhere(self, known: Provenance | None) -> bool:
        return bool(known and not known.left_at and not all(map(self.was_read, known.places)))

    def is_of_source(self, known: Provenance) -> bool:
        return any(place.root in self._same or self.file_at(place) for place in known.places)

    def file_at(self, place: Place) -> SourceFile | None:
        if place.root in self._same:
            return self._by_name.get(place.file) or self._by_path.get(place.path)
        # One path can hold one repository after another.
        return None if self._is_rival(place.root) else self._by_path.get(place.path)

    def was_read(self, place: Place) -> bool:
        """Whether its file was read, or was looked for and is gone. A clone may just lack a private file."""
        origin = self.origin
        return self.file_at(place) is not None or (
            place.root in self._same
            and (place.root.folder == origin.root.folder or ".local." not in place.file)
            and place.root != self.original
            and (self._was_sought(place.file) or self._is_no_longer_included(place))
        )

    def _was_sought(self, name: str) -> bool:
        searched = self.origin.searched
        return searched is not None and name.startswith(searched) and not name.startswith(self.origin.passed_over)

    def _is_no_longer_included(self, place: Place) -> bool:
        includers = (name in self._by_name or self._was_sought(name) for name in place.included_by)
        return bool(place.included_by) and all(includers) and place.file not in self.origin.unread_includes

    def _stays(self, place: Place, files: list[SourceFile]) -> bool:
        """A folder that was taken for a source gives way to the source around it."""
        file = self.file_at(place)
        return file is not None and file in files and not file.name.endswith(f"/{place.file}")

    def _is_same(self, root: SourceRoot) -> bool:
        own = self.origin.root
        return not self._is_rival(root) if root.repository and own.repository else root.folder == own.folder

    def _is_rival(self, root: SourceRoot) -> bool:
        own = self.origin.root.repository
        return bool(root.repository and own and root.repository not in (own, *self._destination.marks))

    def _original(self) -> SourceRoot | None:
        """Another project's is never taken for it, however alike they are."""
        held: dict[SourceRoot, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
        for record_id, known in self.known.items():
            record = self.ours[record_id]
            for place in () if known.left_at else known.places:
                is_waiting = is_provisional(record.project) and place.root.folder == self.origin.root.folder
                if is_waiting or record.project == self._destination.project:
                    held[place.root][place.file].append(record)
        shares = {root: self._share_with(root, files) for root, files in held.items()}
        return max((root for root in shares if shares[root] > HALF), key=shares.__getitem__, default=None)

    def _share_with(self, root: SourceRoot, files: dict[str, list[Record]]) -> float:
        """How much of the two sources is the same, with each file counting alike."""
        is_namesake = root.name == self.origin.root.name
        if self._is_rival(root) and not is_namesake:
            return 0
        read = [file for file in self.origin.files if file.pieces]
        shared = sum(self._share_of_file(file, files[file.name]) for file in read if file.name in files)
        # Under another name, a part is too little to go by.
        return shared / max((min if is_namesake else max)(len(read), len(files)), 1)

    def _share_of_file(self, file: SourceFile, stored: list[Record]) -> float:
        read = [self.theirs[piece.record_id] for piece in file.pieces if piece.record_id in self.theirs]
        same = {self.known[one.id].text for one in stored} & set(map(text_digest, read))
        if read and not same and not file.holds_rules:
            return float(likeness_of(stored[0].main_text, read[0].main_text) >= NEARLY_ALL)
        return len(same) / max(len(read), len(stored))
