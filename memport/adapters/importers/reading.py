"""What a file reader yields."""

from collections import defaultdict
from typing import Any, Self

from attrs import Factory, define, evolve

from memport.adapters.system.counting import counted
from memport.domain.model.errors import InvalidInput
from memport.domain.model.masking import Masker
from memport.domain.model.names import digest
from memport.domain.model.projects import Checkout
from memport.domain.model.snapshot import Snapshot
from memport.ports import Entity, Mention

_NOTES_IN_ERROR = 10
_NAMES_SHOWN = 3


@define
class Reading:
    snapshot: Snapshot
    # What was skipped or guessed, each starting with where.
    notes: list[str] = Factory(list)
    # How many files and lines were skipped.
    left_out: int = 0
    # How many secrets and private parts were taken out.
    masked: int = 0
    # The files that were not read, by reason, until `note_files_left` sums them up.
    files_left: dict[str, list[str]] = Factory(dict)
    _entities: set[str] = Factory(set)

    @classmethod
    def of_another_tool(cls, now: str) -> Self:
        """An empty reading whose entities will match ours by name alone, since other tools have other types."""
        return cls(Snapshot("", now, entities_match_by_name=True))

    def part(self) -> Self:
        """An empty one, for the files of one project."""
        return self.of_another_tool(self.snapshot.taken_at)

    def take(self, part: "Reading", checkout: Checkout | None) -> None:
        """Adds a `part` that has been read, with its records in the checkout's project."""
        snapshot = part.snapshot
        if checkout:
            snapshot.checkouts = (checkout,)
            snapshot.records = [evolve(one, project=checkout.project) for one in snapshot.records]
        if self.snapshot.records or self.snapshot.origin:
            self.snapshot.others.append(snapshot)
        else:
            self.snapshot = snapshot
        self.notes += part.notes
        self.left_out += part.left_out
        self.masked += part.masked
        for reason, files in part.files_left.items():
            self.files_left.setdefault(reason, []).extend(files)

    def mask(self, masker: Masker) -> None:
        """Takes the secrets and the private text out of all that was read."""
        for snapshot in self.snapshot.parts:
            self._mask(snapshot, masker)

    def _mask(self, snapshot: Snapshot, masker: Masker) -> None:
        # An entity can be named for a value that only the record which mentions it shows to be a secret.
        named: dict[str, list[str]] = defaultdict(list)
        records = counted("Masking secrets", snapshot.records)
        secrets = {one.id: found for one in records if (found := masker.secrets_in(one))}
        for mention in snapshot.mentions:
            named[mention.entity_id] += (one.value for one in secrets.get(mention.record_id, ()))
        for at, record in enumerate(snapshot.records):
            if values := [*(one.value for one in secrets.get(record.id, ())), *named.get(record.id, ())]:
                snapshot.records[at] = masker.with_values(values).item(record)
                if snapshot.records[at].main_text != record.main_text:
                    snapshot.embeddings.pop(record.id, None)
        self.masked += sum(map(len, secrets.values())) + sum(len(masker.secrets_in(one)) for one in snapshot.relations)
        snapshot.relations = list(map(masker.cleared, snapshot.relations))
        self.notes = list(
            map(masker.with_values(one.value for found in secrets.values() for one in found).text, self.notes)
        )

    def skip(self, place: str, reason: str) -> None:
        self.left_out += 1
        self.notes.append(f"{place}: skipped, since {reason}")

    def leave(self, file: str, reason: str) -> None:
        """Counts a file that is not read, or a folder if its name ends in a slash.

        All that have one reason share one note, so word it to fit one or many: "not Markdown", "ignored by git".
        """
        self.left_out += 1
        self.files_left.setdefault(reason, []).append(file)

    def note_files_left(self) -> None:
        """Every import does this once it has read all."""
        self.notes += (_note_of(files, reason) for reason, files in self.files_left.items())
        self.files_left.clear()

    def nothing_found(self, message: str) -> InvalidInput:
        self.note_files_left()
        return InvalidInput("\n".join([message, *self.notes[:_NOTES_IN_ERROR]]), nothing_found=True)

    def stamp(self, ref: str, created_at: str | None = None, updated_at: str | None = None) -> dict[str, Any]:
        created_at = created_at or self.snapshot.taken_at
        return {"id": ref, "created_at": created_at, "updated_at": updated_at or created_at}

    def has_entity(self, name: str) -> bool:
        return name in self._entities

    def entity(self, name: str, **fields: Any) -> str:
        """The ref of the entity of that name, which the first call adds."""
        # A ref is never masked, so it must not spell the name out.
        ref = f"entity {digest(name)[:16]}"
        if name not in self._entities:
            self._entities.add(name)
            self.snapshot.records.append(Entity(name=name, **fields, **self.stamp(ref)))
        return ref

    def mention(self, ref: str, name: str) -> None:
        self.snapshot.mentions.append(Mention(ref, self.entity(name)))


def _note_of(left: list[str], reason: str) -> str:
    folders = sum(name.endswith("/") for name in left)
    counts = {"file": len(left) - folders, "folder": folders}
    counted = " and ".join(f"{count:,} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)
    return f"Skipped {counted} ({reason}): {first_names(left)}"


def first_names(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more
