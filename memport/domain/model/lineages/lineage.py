"""What sync compares: a record or relation, with what is known of how it came to be.

A change always gets a later clock than the state that it changed, whatever the machine's time says. So taking the
later of two values of a part follows ancestry where there is any, and is one fixed rule where there is none.
"""

import base64
import hashlib
import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, Literal

import attrs
from attrs import Factory, evolve, frozen

from memport.domain.model import descriptors, times
from memport.domain.model.lineages import parts
from memport.domain.model.lineages.parts import Item as Item
from memport.domain.model.lineages.parts import short_digest as short_digest
from memport.domain.model.records import Adr, Entity, LineageRow, Record, Relation, is_id, kind_of

Cause = Literal["repair", "edit", "hand"]

# Copies of one state can differ in these.
_CREDITS = frozenset({"created_at", "updated_at", "author"})
# These merge apart from the rest.
_NOT_STATE = _CREDITS | {"number"}
# Two libraries that sync one project can each have a name of their own for it. A subject and cues date nothing.
_NOT_DATED = _NOT_STATE | {parts.PROJECT, parts.STOPS, *descriptors.UNDATED}
_NOT_WORDS = _NOT_DATED | {
    *("id", "archived", "status", "decided_at", "occurred_at", "expires_at"),
    *("version_of", "superseded_by", "supersedes", "source_episode_id", "from_id", "to_id"),
}
# The least step of the clock, in nanoseconds. A person's change outruns any repair of the same state, and a
# copilot's outruns a few edits by hand, which no machine's clock dates.
STEPS: dict[Cause, int] = {"repair": 2**10, "hand": 2**20, "edit": 2**25}
# Repairs leave a clock no further than this from that of the change which they mend.
_REPAIRS_REACH = 2**16
_FIRST_REAL_CLOCK = 2**50
_REMEMBERED_ANCESTORS = 4
# So many still fit in a file's name.
_MOST_SAID = 8
# The value of `renumbered` for an ADR that has yet to get a number.
UNNUMBERED = -1
_STATE_MARK_CHARS = 16
_HOME = "h"


def derived_id(kind: str, *values: object) -> str:
    """An id that every machine derives alike."""
    digest = hashlib.blake2b(json.dumps(values).encode()).digest()
    return f"{kind}:{base64.b32encode(digest)[:20].decode().lower()}"


@cache
def _fields(item_type: type[Any], left_out: frozenset[str]) -> list[tuple[str, Any]]:
    return sorted((one.name, one.default) for one in attrs.fields(item_type) if one.init and one.name not in left_out)


def _digest(item: Item, left_out: frozenset[str]) -> str:
    """Fields at their defaults are left out, so that a later release can add one."""
    values = ((name, getattr(item, name), default) for name, default in _fields(type(item), left_out))  # type: ignore[arg-type]
    return short_digest(
        [(name, float(value) if name == "importance" else value) for name, value, default in values if value != default]
    )


def wording(item: Item) -> str:
    """A digest of what it says."""
    return _digest(item, _NOT_WORDS)


def kept_wording(item: Item) -> str:
    """The same with its subject and cues, which is all that a version exists to keep."""
    return _digest(item, _NOT_WORDS.difference(descriptors.UNDATED))


def is_wording(part: str) -> bool:
    return part not in _NOT_WORDS and part != parts.STANDING


def state(item: Item) -> str:
    return _digest(item, _NOT_STATE)


def dated_state(item: Item) -> str:
    return _digest(item, _NOT_DATED)


def home_mark(project: str) -> str:
    """Says on a tombstone which project the record was in. One of everywhere has none."""
    return _HOME + short_digest(project)[:12]


@frozen(kw_only=True)
class Lineage:
    """This is a stored format, as `to_json` writes it."""

    changed: int
    # By part, the clock of its last change. Any other part has the clock `since`, or if that is unset, `changed`.
    parts: Mapping[str, int] = Factory(dict)
    since: int = 0
    # The clock of the change that gave it its words.
    worded: int = 0
    # The clocks of its latest ancestors. They only tell a conflict from an update, for the report.
    earlier: tuple[int, ...] = ()
    # Odd once it is deleted for good, and even again if it is revived.
    life: int = 0
    # How much of that came from forgetting its project and getting it back, which a sync of that project hides.
    forgotten: int = 0
    # By entity, how often the mention was made or removed: odd while it stands.
    mentions: Mapping[str, int] = Factory(dict)
    # By the mark of a part's value, how often that was deleted for good or saved anew: odd while it is deleted.
    struck: Mapping[str, int] = Factory(dict)
    # The `worded` of its versions that 1.1.0 deleted for good.
    erased: tuple[int, ...] = ()
    # For a tombstone, the marks of what it said, and its `home_mark`.
    said: tuple[str, ...] = ()
    # Where a version was before a merge moved it: under that record, or on its own if this is its own id.
    origin: str | None = None
    # For a relation that was deleted as a double: the one that took it in.
    heir: str | None = None
    # Entities of the same name that a library keeps apart from this one.
    apart: tuple[str, ...] = ()
    renumbered: int = 0
    # How often a server has corrected its author.
    vouched: int = 0
    # Set by an edit to a file, which has no author and no time that all machines agree on.
    by_hand: bool = False
    # Set on a version that sync made, to keep words that lost.
    is_copy: bool = False

    @classmethod
    def root(cls, item: Item) -> "Lineage":
        """That of an item which nobody has changed since lineages were kept, and which so needs no row."""
        clock = times.to_nanoseconds(item.updated_at)
        return cls(changed=clock, worded=clock + int(wording(item), 16) % 1000)

    @property
    def is_deleted(self) -> bool:
        return self.life % 2 == 1

    @property
    def is_root(self) -> bool:
        return not (self.earlier or self.life or self.by_hand or self.is_copy)

    @property
    def is_undated(self) -> bool:
        """Whether it began as a file and has met no machine's clock since, so that each dates it its own way."""
        return self.by_hand and self.changed < _FIRST_REAL_CLOCK

    @property
    def mentioned(self) -> set[str]:
        return {entity_id for entity_id, count in self.mentions.items() if count % 2}

    @property
    def homes(self) -> set[str]:
        return {mark for mark in self.said if mark.startswith(_HOME)}

    @property
    def base(self) -> int:
        return self.since or self.changed

    @property
    def latest(self) -> int:
        """The clock of its last change, if a subject and cues count."""
        return max(self.changed, *map(self.clock_of, descriptors.UNDATED))

    def clock_of(self, part: str) -> int:
        return self.parts.get(part, self.base)

    def with_clocks(self, base: int, clocks: Mapping[str, int]) -> "Lineage":
        own = {part: clock for part, clock in clocks.items() if clock != base}
        return evolve(self, since=0 if base == self.changed else base, parts=own)

    def after(
        self, item: Item, cause: Cause, changes: Collection[str] | None, *, is_reworded: bool, not_before: int = 0
    ) -> "Lineage":
        """The lineage of a change to `item`. The same change to the same state gets the same clock everywhere.

        `changes` names the parts that it changed. None says that any may have.
        """
        step = STEPS[cause] + int(dated_state(item), 16) % STEPS[cause]
        clock = max(self.changed + step, not_before)
        changed = evolve(
            self,
            changed=clock,
            worded=clock if is_reworded else self.worded,
            earlier=(self.changed, *self.earlier)[:_REMEMBERED_ANCESTORS],
        )
        if changes is None:
            changed = changed.with_clocks(clock, {})
        elif cause == "repair":
            # Just past the part's own clock, so that it outranks nobody's change of that part.
            clocks = {part: max(self.clock_of(part) + step, not_before) for part in changes}
            changed = changed.with_clocks(self.base, {**self.parts, **clocks})
        else:
            saved = (mark for part, mark in parts.text_marks_of(item).items() if part in changes) if self.struck else ()
            # A move leaves its part's clock ahead of the record's.
            clocks = {part: max(self.clock_of(part) + step, clock) for part in changes}
            changed = changed.with_clocks(self.base, {**self.parts, **clocks}).unstriking(saved)
        return changed if cause == "repair" else evolve(changed, vouched=0, by_hand=cause == "hand")

    def described(self, item: Item, changes: Collection[str], not_before: int = 0) -> "Lineage":
        """After a change of subject or cues alone. Only their clocks move, so it keeps its date and its author."""
        clock = max(max(map(self.clock_of, changes)) + STEPS["hand"], not_before)
        saved = (mark for part, mark in parts.text_marks_of(item).items() if part in changes)
        return self.with_clocks(self.base, {**self.parts, **dict.fromkeys(changes, clock)}).unstriking(saved)

    def knows(self, clock: int) -> bool | None:
        """Whether it descends from the change with that clock, or from what that repaired. None if too long ago."""
        if any(0 <= clock - one < _REPAIRS_REACH for one in (self.since, *self.earlier) if one):
            return True
        return None if len(self.earlier) == _REMEMBERED_ANCESTORS and clock < min(self.earlier) else False

    def knowing(self, other: "Lineage") -> "Lineage":
        """After a join with the other."""
        clocks = {*self.earlier, other.changed, *other.earlier} - {self.changed}
        return evolve(self, earlier=tuple(sorted(clocks, reverse=True)[:_REMEMBERED_ANCESTORS]))

    def striking(self, marks: Iterable[str]) -> "Lineage":
        return evolve(self, struck={**self.struck, **{mark: self.struck.get(mark, 0) | 1 for mark in marks}})

    def unstriking(self, marks: Iterable[str]) -> "Lineage":
        saved = {mark: count + 1 for mark in marks if (count := self.struck.get(mark, 0)) % 2}
        return evolve(self, struck={**self.struck, **saved}) if saved else self

    def erasing_too(self, other: "Lineage") -> "Lineage":
        struck = highest_counts(self.struck, other.struck)
        return evolve(self, struck=struck, erased=tuple(sorted({*self.erased, *other.erased})))

    def erased_parts(self, item: Item, worded: int) -> set[str]:
        """The parts of a state or a version of this record that hold what was deleted for good."""
        marks = parts.text_marks_of(item) if self.struck or self.erased else {}
        return {part for part, mark in marks.items() if worded in self.erased or self.struck.get(mark, 0) % 2}

    def saying(self, marks: Iterable[str]) -> "Lineage":
        return evolve(self, said=tuple(sorted({*self.said, *marks})[:_MOST_SAID]))

    def mentioning(self, entity_ids: Collection[str]) -> "Lineage":
        flipped = self.mentioned.symmetric_difference(entity_ids)
        counts = {**self.mentions, **{one: self.mentions.get(one, 0) + 1 for one in flipped}}
        return evolve(self, mentions=counts) if flipped else self

    def redirected(self, moves: Mapping[str, str | None]) -> "Lineage":
        """With mentions of merged entities moved, and those of deleted ones, which map to None, dropped."""
        counts: dict[str, int] = {}
        for entity_id, count in self.mentions.items():
            if target := moves.get(entity_id, entity_id):
                counts[target] = max(count, counts.get(target, 0))
        return self if counts == self.mentions else evolve(self, mentions=counts)

    def to_json(self) -> dict[str, Any]:
        return {
            name: dict(sorted(value.items())) if name in _COUNTS else value
            for name, value in zip(_SHAPES, _values_of(self), strict=True)
            if value or name == "changed"
        }

    def to_row(self, subject_id: str) -> LineageRow:
        return LineageRow(LineageRow.id_for(subject_id), json.dumps(self.to_json(), separators=(",", ":")))

    @classmethod
    def from_json(cls, values: object) -> "Lineage":
        """Raises KeyError for a field of a later release, and ValueError for anything else."""
        if not isinstance(values, dict) or "changed" not in values:
            raise ValueError("its lineage has no clock")
        for name, value in values.items():
            if not _SHAPES[name](value):
                raise ValueError(f"its lineage has a wrong {name}")
        fields: dict[str, Any] = {name: tuple(one) if isinstance(one, list) else one for name, one in values.items()}
        return cls(**fields)


def highest_counts(one: Mapping[str, int], other: Mapping[str, int]) -> dict[str, int]:
    return {key: max(one.get(key, 0), other.get(key, 0)) for key in (*one, *other)}


def _is_number(value: object) -> bool:
    return type(value) is int


def _is_id(value: object, kind: str | None = None) -> bool:
    return isinstance(value, str) and is_id(value, kind)


def _are_numbers(value: object) -> bool:
    return isinstance(value, list | tuple) and all(map(_is_number, value))


def _are_counts(value: object) -> bool:
    return isinstance(value, dict) and all(map(_is_number, value.values()))


def _are_marks(value: object) -> bool:
    """They become part of a file's name."""
    is_list = isinstance(value, list | tuple) and len(value) <= _MOST_SAID
    return is_list and all(isinstance(one, str) and re.fullmatch("[a-z][0-9a-f]{12}", one) for one in value)  # type: ignore[attr-defined]


_SHAPES: dict[str, Any] = {
    "changed": _is_number,
    "worded": _is_number,
    "earlier": _are_numbers,
    "life": lambda value: _is_number(value) and value >= 0,
    "forgotten": lambda value: _is_number(value) and value >= 0 and value % 2 == 0,
    "mentions": lambda value: (
        isinstance(value, dict)
        and all(_is_id(key, "entity") and _is_number(count) and count > 0 for key, count in value.items())
    ),
    "erased": _are_numbers,
    "origin": _is_id,
    "heir": lambda value: _is_id(value, Relation.kind),
    "apart": lambda value: isinstance(value, list | tuple) and all(_is_id(one, "entity") for one in value),
    "renumbered": _is_number,
    "vouched": _is_number,
    "by_hand": lambda value: isinstance(value, bool),
    "is_copy": lambda value: isinstance(value, bool),
    "since": _is_number,
    "parts": _are_counts,
    "struck": _are_counts,
    "said": _are_marks,
}
_COUNTS = ("mentions", "parts", "struck")
_values_of = attrgetter(*_SHAPES)


@frozen
class Entry:
    """With no item, it is a tombstone."""

    id: str
    item: Item | None
    lineage: Lineage

    @cached_property
    def mark(self) -> str:
        """Equal for two entries that have nothing to give each other. `state_mark` cuts it short of the credits."""
        lineage = self.lineage
        if self.item is None:
            return short_digest(lineage.life, lineage.heir, lineage.worded, *lineage.said)
        number = self.item.number if isinstance(self.item, Adr) else None
        credit = short_digest(*(getattr(self.item, name) for name in sorted(_CREDITS)))
        return short_digest(state(self.item), number, lineage.to_json() | {"earlier": None}) + credit[:8]

    @property
    def version_of(self) -> str | None:
        return self.item.version_of if isinstance(self.item, Record) else None

    @property
    def whole_id(self) -> str | None:
        return self.item.whole_id if isinstance(self.item, Record) else None

    def links(self) -> Iterator[tuple[str, str]]:
        """Each field that names another record, with that one's id."""
        item = self.item
        fields = () if item is None else ("from_id", "to_id") if isinstance(item, Relation) else item.all_links()
        return ((field, target) for field in fields if (target := getattr(item, field)))

    @property
    def needs(self) -> set[str]:
        """The records without which it cannot be stored."""
        return {target for _, target in self.links()} | self.lineage.mentioned

    @property
    def entity_ids(self) -> set[str]:
        """The entities that it names, or once mentioned."""
        return {key for key in (*self.needs, *self.lineage.mentions) if kind_of(key) == Entity.kind}

    def changed_to(self, item: Item, cause: Cause, not_before: int = 0) -> "Entry":
        assert self.item is not None
        if item.project != self.item.project:
            moved = self.moved_to(item.project, not_before)
            return moved if moved.item == item else moved.changed_to(item, cause, not_before)
        changes = parts.differing(parts.marks_of(item), parts.marks_of(self.item))
        is_reworded = wording(item) != wording(self.item)
        lineage = self.lineage.after(item, cause, changes, is_reworded=is_reworded, not_before=not_before)
        if isinstance(item, Record) and item.version_of != self.version_of:
            origin = item.version_of and (lineage.origin or self.version_of or self.id)
            lineage = evolve(
                lineage, origin=None if origin == item.version_of else origin, is_copy=lineage.is_copy and bool(origin)
            )
        return Entry(self.id, item, lineage)

    def moved_to(self, project: str | None, not_before: int = 0) -> "Entry":
        """Only that part's clock moves, so an edit elsewhere keeps its date and its author."""
        assert self.item is not None
        lineage = self.lineage
        clock = max(lineage.clock_of(parts.PROJECT) + STEPS["repair"], not_before)
        moved = lineage.with_clocks(lineage.base, {**lineage.parts, parts.PROJECT: clock})
        return Entry(self.id, evolve(self.item, project=project), moved)

    def deleted(self, now: str) -> "Entry":
        said = (home_mark(self.item.project),) if self.item and self.item.project else ()
        tombstone = Lineage(changed=times.to_nanoseconds(now), life=self.lineage.life | 1, said=said)
        return Entry(self.id, None, evolve(tombstone, forgotten=self.lineage.forgotten))

    def check(self) -> "Entry":
        """Raises ValueError for an entry, from a peer or a file, that no library could have made."""
        item, lineage = self.item, self.lineage
        if not is_id(self.id) or (item and (item.id != self.id or item.kind != kind_of(self.id))):
            raise ValueError("its id is malformed")
        if (item is None) != lineage.is_deleted:
            raise ValueError("it is both deleted and present")
        for field, target in self.links():
            kind = item.all_links()[field] if isinstance(item, Record) else "entity"
            if not is_id(target, kind):
                raise ValueError(f"{field} must be the id of {'an' if kind[0] in 'ae' else 'a'} {kind}")
        if lineage.mentions and (item is None or item.kind in ("entity", Relation.kind)):
            raise ValueError("it cannot mention entities")
        if lineage.forgotten > lineage.life:
            raise ValueError("its lineage has a wrong forgotten")
        if lineage.said and item:
            raise ValueError("its lineage is a tombstone's")
        if lineage.origin and kind_of(lineage.origin) != kind_of(self.id):
            raise ValueError("its lineage has a wrong origin")
        if isinstance(item, Record) and item.version_of and not item.archived:
            raise ValueError("a version must be archived")
        return self


def state_mark(mark: str) -> str:
    return mark[:_STATE_MARK_CHARS]
