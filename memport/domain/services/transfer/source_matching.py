"""Finds the library's record for each rule, note, ADR and skill of a project that is imported again."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache

from memport.domain.model import provenance
from memport.domain.model.provenance import Place, Provenance, text_digest
from memport.domain.model.snapshot import Origin, Piece, Project, Snapshot, SourceFile
from memport.domain.services.transfer.file_matching import match_files
from memport.ports import Entity, Record, Skill

# Shares of the words of two texts that both have.
_NEARLY_ALL, _HALF, _SOME = 0.85, 0.5, 0.25
# Bounds the comparisons where very many records changed at once.
_MOST_PAIRS = 250_000


class SourceMatches:
    """A record can be held by several files, even of several projects. Only a reading of them all may change it."""

    def __init__(self, target: Snapshot, incoming: Snapshot, origin: Origin) -> None:
        self._origin = origin
        self._ours = {one.id: one for one in target.records if not (one.version_of or isinstance(one, Entity))}
        self.known = {key: known for key, one in self._ours.items() if (known := provenance.of(one))}
        self._by_name = {file.name: file for file in origin.files}
        self._by_path = {file.path: file for file in origin.files}
        self._theirs = {one.id: one for one in incoming.records if not (one.version_of or isinstance(one, Entity))}
        # By the incoming record's id, as is `of`.
        self.pieces: dict[str, Piece] = {}
        self.files: dict[str, list[SourceFile]] = defaultdict(list)
        for file in origin.files:
            for piece in (one for one in file.pieces if one.record_id in self._theirs):
                self.pieces.setdefault(piece.record_id, piece)
                self.files[piece.record_id].append(file)
        self.of: dict[str, Record] = {}
        self.claimed: set[str] = set()
        projects = {place.project for known in self.known.values() for place in known.places}
        self._same = {project for project in projects if _is_same(project, origin.project)}
        # The project that this one is taken to be a moved or copied state of.
        self.original = None if self._same else self._original()
        self._same.update(filter(None, [self.original]))
        self._match(target, incoming)

    def places_after(self, known: Provenance | None, incoming_id: str | None) -> tuple[Place, ...]:
        """The places of a record once the files that were read have had their say."""
        files = self.files[incoming_id] if incoming_id else []
        old = known.places if known and not known.left_at else ()
        kept = [place for place in old if not self._was_read(place) or self._stays(place, files)]
        held = [self._file_at(place) for place in kept]
        return (*kept, *(Place(self._origin.project, file.name, file.path) for file in files if file not in held))

    def is_held_elsewhere(self, known: Provenance | None) -> bool:
        return bool(known and not known.left_at and not all(map(self._was_read, known.places)))

    def _stays(self, place: Place, files: list[SourceFile]) -> bool:
        """A folder that was taken for a project gives way to the project around it."""
        file = self._file_at(place)
        return file is not None and file in files and not file.name.endswith(f"/{place.file}")

    def _file_at(self, place: Place) -> SourceFile | None:
        if place.project in self._same:
            return self._by_name.get(place.file) or self._by_path.get(place.path)
        # One path can hold one repository after another.
        return None if _are_rivals(place.project, self._origin.project) else self._by_path.get(place.path)

    def _was_read(self, place: Place) -> bool:
        """Whether its file was read, or was looked for and is gone. A clone may just lack a private file."""
        origin = self._origin
        return self._file_at(place) is not None or (
            place.project in self._same
            and (place.project.folder == origin.project.folder or ".local." not in place.file)
            and place.project != self.original
            and origin.searched is not None
            and place.file.startswith(origin.searched)
            and not place.file.startswith(origin.passed_over)
        )

    def _is_of_project(self, record: Record) -> bool:
        known = self.known.get(record.id)
        return bool(known and any(place.project in self._same or self._file_at(place) for place in known.places))

    def _original(self) -> Project | None:
        held: dict[Project, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
        for record_id, known in self.known.items():
            for place in () if known.left_at else known.places:
                held[place.project][place.file].append(self._ours[record_id])
        shares = {project: self._share_with(project, files) for project, files in held.items()}
        return max((project for project in shares if shares[project] > _HALF), key=shares.__getitem__, default=None)

    def _share_with(self, project: Project, files: dict[str, list[Record]]) -> float:
        """How much of the two projects is the same, with each file counting alike."""
        ours = self._origin.project
        if _are_rivals(project, ours) and project.name != ours.name:
            return 0
        read = [file for file in self._origin.files if file.pieces]
        shared = sum(self._share_of_file(file, files[file.name]) for file in read if file.name in files)
        # Under another name, a part is too little to go by.
        return shared / max((min if project.name == ours.name else max)(len(read), len(files)), 1)

    def _share_of_file(self, file: SourceFile, stored: list[Record]) -> float:
        read = [self._theirs[piece.record_id] for piece in file.pieces if piece.record_id in self._theirs]
        same = {self.known[one.id].text for one in stored} & set(map(text_digest, read))
        if read and not same and not file.holds_rules:
            return float(_likeness(stored[0].main_text, read[0].main_text) >= _NEARLY_ALL)
        return len(same) / max(len(read), len(stored))

    def _match(self, target: Snapshot, incoming: Snapshot) -> None:
        # A live record comes before an archived one that would do as well.
        everything = sorted(self._ours.values(), key=lambda one: one.archived)
        own = [one for one in everything if self._is_of_project(one)]
        free = [one for one in own if not self.is_held_elsewhere(self.known[one.id])]
        self._match_on(own, lambda one: [self.known[one.id].text], lambda one: [text_digest(one)])
        self._match_on(own, lambda one: [self.known[one.id].key], lambda one: [self.pieces[one.id].key])
        self._match_on(
            (one for one in free if not self.known[one.id].is_rule),
            lambda one: [self._file_at(place) for place in self.known[one.id].places],
            lambda one: [file for file in self.files[one.id] if not file.holds_rules],
        )
        self._match_on((one for one in everything if isinstance(one, Skill)), _names, _names)
        self._match_edits([one for one in free if not self.known[one.id].left_at])
        self._match_on(
            everything,
            lambda one: [text_digest(one), self.known[one.id].text if one.id in self.known else None],
            lambda one: [text_digest(one)],
        )
        # These ADRs were imported as a folder of ADRs.
        for incoming_id, adr in match_files(target, incoming, update=False).items():
            if adr.id not in self.known:
                self._claim(incoming_id, adr)

    def _claim(self, incoming_id: str, record: Record) -> None:
        if incoming_id not in self.of and record.id not in self.claimed:
            self.of[incoming_id] = record
            self.claimed.add(record.id)

    def _unmatched(self) -> list[Record]:
        return [self._theirs[key] for key in self.pieces if key not in self.of]

    def _match_on(
        self,
        candidates: Iterable[Record],
        our_signs: Callable[[Record], Iterable[Hashable]],
        their_signs: Callable[[Record], Iterable[Hashable]],
    ) -> None:
        """Pairs records of one kind that share a sign."""
        by_sign = defaultdict(list)
        for record in (one for one in candidates if one.id not in self.claimed):
            for sign in filter(None, our_signs(record)):
                by_sign[record.kind, sign].append(record)
        for theirs in self._unmatched():
            for sign in their_signs(theirs):
                for record in by_sign.get((theirs.kind, sign), ()):
                    self._claim(theirs.id, record)

    def _match_edits(self, candidates: list[Record]) -> None:
        """Pairs what is new with what is gone, the most alike first: a reworded rule, or a renamed note."""
        gone, new = [one for one in candidates if one.id not in self.claimed], self._unmatched()
        pairs = [
            (likeness, theirs.id, ours.id)
            for theirs in new[: _MOST_PAIRS // max(len(gone), 1)]
            for ours in gone
            if ours.kind == theirs.kind and (likeness := self._likeness_as_edit(ours, theirs))
        ]
        for _, incoming_id, record_id in sorted(pairs, reverse=True):
            self._claim(incoming_id, self._ours[record_id])

    def _likeness_as_edit(self, ours: Record, theirs: Record) -> float:
        """Zero if they are too far apart. Shared headings are left out, since they would make any two rules alike."""
        known, files = self.known[ours.id], self.files[theirs.id]
        if known.is_rule != files[0].holds_rules:
            return 0
        context = theirs.main_text[: self.pieces[theirs.id].context_chars]
        likeness = _likeness(ours.main_text.removeprefix(context), theirs.main_text.removeprefix(context))
        if not (known.is_rule and any(self._file_at(place) in files for place in known.places)):
            return likeness if likeness >= _NEARLY_ALL else 0
        # A new rule must not be hidden because it is a little like a forgotten one.
        is_neighbour = bool(context) and ours.main_text.startswith(context) and not ours.archived
        return likeness if likeness >= (_SOME if is_neighbour else _HALF) else 0


def _names(record: Record) -> tuple[str, ...]:
    return record.unique_names


def _are_rivals(one: Project, other: Project) -> bool:
    return bool(one.repository and other.repository and one.repository != other.repository)


def _is_same(one: Project, other: Project) -> bool:
    if one.repository and other.repository:
        return one.repository == other.repository
    return one.folder == other.folder


def _likeness(one: str, other: str) -> float:
    ours, theirs = _words(one), _words(other)
    return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)


@lru_cache(maxsize=1_024)
def _words(text: str) -> frozenset[str]:
    # Chinese and Japanese put no spaces between words, so there each character counts.
    return frozenset(re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.casefold()))
