"""An entity with the duplicates that it has taken in, and those that they had."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from attrs import frozen

from memport.domain.model.merges import notes
from memport.domain.model.merges.notes import Mentioned, Note
from memport.domain.model.records import Entity, Relation


@frozen
class Merge:
    """A duplicate, with all the notes of its merge: one for each project, and more if two machines made it."""

    duplicate: Entity
    notes: Mapping[Relation, Note]

    @property
    def main(self) -> Note | None:
        """None where only some other project's part of the merge is known."""
        return next((one for one in self.notes.values() if one.into), None)

    @property
    def shared(self) -> Counter[str]:
        return Counter(self.main.shared if self.main else ())

    @cached_property
    def mentions(self) -> dict[str, Mentioned]:
        return {key: whom for note in self.notes.values() for key, whom in note.mentions.items()}

    def mentioned(self, record_id: str, version_of: str | None) -> Mentioned:
        """A version that was made since has the mentions of its record."""
        return self.mentions.get(record_id) or self.mentions.get(version_of or "", "other")


@frozen
class Family:
    keeper: Entity
    versions: Sequence[Entity]
    # Its relations, with the traces of merges.
    relations: Sequence[Relation]

    @cached_property
    def merges(self) -> dict[str, Merge]:
        """By the duplicate's id, the earliest first."""
        found: dict[Entity, dict[Relation, Note]] = defaultdict(dict)
        noted = [(one, note) for one in self.relations if (note := notes.note_in(one))]
        names = {note.duplicate: note.name_mark for _, note in noted if note.name_mark}
        for relation, note in sorted(noted, key=lambda pair: (pair[0].created_at, -bool(pair[1].into), pair[1].place)):
            if duplicate := self._duplicate(note.duplicate, names.get(note.duplicate)):
                found[duplicate][relation] = note
        return {duplicate.id: Merge(duplicate, own) for duplicate, own in found.items()}

    def _duplicate(self, entity_id: str, name_mark: str | None) -> Entity | None:
        """Masking a secret gives a version a new id, and an import can."""
        by_id = (one for one in self.versions if one.id == entity_id)
        named = (one for one in self.versions if notes.name_mark(one) == name_mark and one.name != self.keeper.name)
        return next(by_id, None) or max(named, key=lambda one: one.updated_at, default=None)

    @cached_property
    def _holder_ids(self) -> dict[str, str]:
        ids = {note.duplicate: key for key, merge in self.merges.items() for note in merge.notes.values()}
        found: dict[str, str] = {}
        for key, merge in self.merges.items():
            holder_id = top = ids.get(merge.main.into if merge.main else "", self.keeper.id)
            while top in found:
                top = found[top]
            # Two machines can each merge one into the other.
            found[key] = self.keeper.id if top == key else holder_id
        return found

    def holder_id(self, merge: Merge) -> str:
        """The entity that it was merged into, which may be a duplicate by now."""
        return self._holder_ids[merge.duplicate.id]

    def merged_into(self, entity_id: str) -> list[Merge]:
        return [one for one in self.merges.values() if self.holder_id(one) == entity_id]

    def line_of(self, merge: Merge) -> list[Merge]:
        """It, and the merges that took it on to the keeper."""
        above = self.merges.get(self.holder_id(merge))
        return [merge, *(self.line_of(above) if above else ())]

    def within(self, merge: Merge) -> list[Merge]:
        """It, and the merges that it brought along."""
        return [merge, *(one for below in self.merged_into(merge.duplicate.id) for one in self.within(below))]

    def merge_of(self, version: Entity) -> Merge | None:
        """That of the duplicate which it is, or is an earlier state of."""
        return self.merges.get(version.id) or self.merges.get(self.owner_id(version) or "")

    def owner_id(self, version: Entity) -> str | None:
        """An entity is never renamed, and namesakes differ in age. None if its merge left no note."""
        everyone: Iterable[Entity] = (self.keeper, *(one.duplicate for one in self.merges.values()))
        named = [one for one in everyone if one.name == version.name]
        owner = min(named, key=lambda one: (one.id != version.id, one.created_at != version.created_at), default=None)
        return owner.id if owner else None
