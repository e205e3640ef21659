"""What a file reader yields."""

from typing import Any, Self

from attrs import Factory, define

from memport.domain.model.errors import InvalidInput
from memport.domain.model.snapshot import Snapshot
from memport.ports import Entity, Mention

_NOTES_IN_ERROR = 10


@define
class Reading:
    snapshot: Snapshot
    # What was skipped or guessed, each starting with where.
    notes: list[str] = Factory(list)
    # How many files and lines were skipped.
    left_out: int = 0
    _entities: set[str] = Factory(set)

    @classmethod
    def of_another_tool(cls, now: str) -> Self:
        """An empty reading whose entities will match ours by name alone, since other tools have other types."""
        return cls(Snapshot("", now, entities_match_by_name=True))

    def skip(self, place: str, reason: str) -> None:
        self.left_out += 1
        self.notes.append(f"{place}: skipped, since {reason}")

    def nothing_found(self, message: str) -> InvalidInput:
        return InvalidInput("\n".join([message, *self.notes[:_NOTES_IN_ERROR]]), nothing_found=True)

    def stamp(self, ref: str, created_at: str | None = None, updated_at: str | None = None) -> dict[str, Any]:
        created_at = created_at or self.snapshot.taken_at
        return {"id": ref, "created_at": created_at, "updated_at": updated_at or created_at}

    def has_entity(self, name: str) -> bool:
        return name in self._entities

    def entity(self, name: str, **fields: Any) -> str:
        """The ref of the entity of that name, which the first call adds."""
        ref = f"entity {name}"
        if name not in self._entities:
            self._entities.add(name)
            self.snapshot.records.append(Entity(name=name, **fields, **self.stamp(ref)))
        return ref

    def mention(self, ref: str, name: str) -> None:
        self.snapshot.mentions.append(Mention(ref, self.entity(name)))
