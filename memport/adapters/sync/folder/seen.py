"""What the last sync knew of a file. While its fingerprint stays the same, the file is not read again."""

import json
from collections.abc import Set
from typing import Any

from attrs import Factory, evolve, frozen

from memport.adapters.sync.folder import naming
from memport.adapters.sync.folder.document import Stamp, check_of, name_mark, part_marks, secret_marks, words_of
from memport.domain.model.lineages.lineage import Entry, Lineage, short_digest, state_mark
from memport.ports import Adr, Entity


@frozen
class Seen:
    """It holds none of the record's text."""

    fingerprint: str
    id: str | None = None
    mark: str = ""
    lineage_json: str = ""
    # Digests of the file's sync line, of all that it says, and of its words.
    stamp: str = ""
    check: str = ""
    words: str = ""
    number: int | None = None
    created_at: str = ""
    # The `name_mark`s of a live entity.
    names: list[str] = Factory(list)
    # Set if another file is the record's own.
    is_extra: bool = False
    # Set if the file must be written again even though it says the right thing.
    is_stale: bool = False
    problem: str | None = None
    # As in a stamp. 1.1.0 noted neither.
    marks: dict[str, str] = Factory(dict)
    secrets: list[str] = Factory(list)
    # The ids that it links to or relates.
    links: list[str] = Factory(list)
    whole_id: str | None = None
    # The tags of the files that its text links to.
    linked: list[str] = Factory(list)
    # Set if a person has changed the name that sync gave it, and kept the id at its end.
    is_renamed: bool = False
    # For a drive's conflict copy, the path that it is a copy of.
    original: str = ""
    # Set if the problem is nobody's fault, and will pass.
    is_awaited: bool = False

    @classmethod
    def of(
        cls, entry: Entry, path: str, fingerprint: str, stamp: Stamp | None, *, is_stamped: bool = False, **rest: Any
    ) -> "Seen":
        """`is_stamped` says that the stamp was made of this entry, and so has its digests."""
        # A file does not say when a person edited it, so then the dates are no difference.
        item, mark = entry.item, state_mark(entry.mark) if entry.lineage.by_hand else entry.mark
        if item is None:
            return cls(fingerprint, entry.id, mark, **rest)
        known, name = stamp if is_stamped else None, rest.get("original") or path
        return cls(
            fingerprint,
            entry.id,
            mark,
            json.dumps(entry.lineage.to_json()),
            stamp_mark(stamp),
            known.check if known else check_of(item, entry.lineage.mentioned),
            known.words if known else words_of(item),
            item.number if isinstance(item, Adr) else None,
            item.created_at,
            [name_mark(key) for key in (item.name, *item.aliases)]
            if isinstance(item, Entity) and not item.archived
            else [],
            marks=known.marks if known else part_marks(item),
            secrets=known.secrets if known else sorted(secret_marks(item)),
            links=[target for field, target in entry.links() if field != "version_of"],
            whole_id=entry.whole_id,
            linked=naming.linked_tags(item),
            is_renamed=naming.is_generated(name, entry.id)
            and not naming.is_as_given(name, entry.id, stamp.name if stamp else ""),
            **rest,
        )

    def awaited(self, why: str) -> "Seen":
        """It is looked at again next time."""
        return evolve(self, fingerprint="", problem=why, is_awaited=True)

    def needs_any(self, ids: Set[str]) -> bool:
        return bool(self.lineage_json) and not ids.isdisjoint({*self.links, *self.lineage.mentioned})

    def says(self, mark: str) -> bool:
        return bool(self.mark) and mark.startswith(self.mark)

    @property
    def lineage(self) -> Lineage:
        return Lineage.from_json(json.loads(self.lineage_json))


def stamp_mark(stamp: Stamp | None) -> str:
    return short_digest(stamp.lineage, stamp.check) if stamp else ""
