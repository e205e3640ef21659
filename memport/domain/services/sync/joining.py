"""Joins two states of one record, part by part. The result does not depend on which is ours."""

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve, frozen

from memport.domain.model import descriptors, times
from memport.domain.model.lineages import parts, tombstones
from memport.domain.model.lineages.lineage import Entry, dated_state, highest_counts, wording
from memport.ports import Adr


@frozen
class Loss:
    """One side's values that gave way to the other's."""

    loser: Entry
    winner: Entry
    # Their marks, by part. One that was at its default has none. Those that were deleted for good are left out.
    marks: Mapping[str, str | None]

    @property
    def is_conflict(self) -> bool | None:
        """Whether both sides changed one of them. None if that is too long ago to tell."""
        winner, loser = self.winner.lineage, self.loser.lineage
        # In a sync of one project, a link that leads out of it is left unset.
        changed = (part for part, mark in self.marks.items() if mark or loser.clock_of(part) != winner.clock_of(part))
        # One description is as good as another, and nobody need choose.
        known = {winner.knows(loser.clock_of(part)) for part in changed if part not in descriptors.UNDATED}
        return True if False in known else None if None in known else False


def join(
    ours: Entry, theirs: Entry, our_versions: Sequence[Entry] = (), their_versions: Sequence[Entry] = ()
) -> tuple[Entry, list[Loss]]:
    if ours.mark == theirs.mark:
        return ours, []
    for entry, other in ((ours, theirs), (theirs, ours)):
        if tombstones.is_outlived(other.lineage, entry):
            return evolve(entry, lineage=tombstones.revived(entry.lineage, other.lineage)), []
    if ours.item is None or theirs.item is None or ours.lineage.life != theirs.lineage.life:
        latest = max(ours, theirs, key=_rank_by_life)
        said = (mark for one in (ours, theirs) if one.lineage.life == latest.lineage.life for mark in one.lineage.said)
        return evolve(latest, lineage=latest.lineage.saying(said)), []
    if _is_behind(ours, theirs, their_versions) != (they_are_behind := _is_behind(theirs, ours, our_versions)):
        if they_are_behind:
            ours = _ahead_of(ours, theirs, our_versions)
        else:
            theirs = _ahead_of(theirs, ours, their_versions)
    earlier, later = sorted((ours, theirs), key=_rank)
    return _by_part(earlier, later)


def _by_part(earlier: Entry, later: Entry) -> tuple[Entry, list[Loss]]:
    """The later state, with each part that the earlier changed last."""
    assert earlier.item is not None
    assert later.item is not None
    old, new = earlier.lineage, later.lineage
    lineage = evolve(
        new.erasing_too(old),
        mentions=highest_counts(new.mentions, old.mentions),
        forgotten=max(new.forgotten, old.forgotten),
        apart=tuple(sorted({*new.apart, *old.apart})),
    )
    old_marks, new_marks = parts.marks_of(earlier.item), parts.marks_of(later.item)
    old_erased, new_erased = (
        lineage.erased_parts(one.item, one.lineage.worded) for one in (earlier, later) if one.item
    )
    differing = parts.differing(old_marks, new_marks)
    taken = {
        part
        for part in differing
        if (part not in old_erased, old.clock_of(part), old_marks.get(part, ""))
        > (part not in new_erased, new.clock_of(part), new_marks.get(part, ""))
    }
    if earlier.version_of or later.version_of:
        # An edit must not vanish into a version. Its record lives on, and is merged again if its name calls for that.
        taken.discard(parts.STANDING)
    clocks = {part: max(old.clock_of(part), new.clock_of(part)) for part in (*old.parts, *new.parts)}
    clocks |= {part: (old if part in taken else new).clock_of(part) for part in differing}

    item = parts.with_parts(later.item, earlier.item, taken)
    if old.changed == new.changed and old.by_hand and new.by_hand:
        # Each reader dates an edit by its own copy of the file.
        item = evolve(item, updated_at=min(item.updated_at, earlier.item.updated_at))
    numbered = max(earlier, later, key=_rank_by_number)
    if isinstance(item, Adr) and isinstance(numbered.item, Adr):
        item = evolve(item, number=numbered.item.number)
    worded = (one.lineage.worded for one in (later, earlier) if one.item and wording(one.item) == wording(item))
    lineage = evolve(
        lineage.with_clocks(max(old.base, new.base), clocks),
        worded=next(worded, max(old.worded, new.worded) + 1),
        renumbered=numbered.lineage.renumbered,
    )
    # A move loses no words, and leaves no trace by which to tell a conflict.
    differing, taken = differing - {parts.PROJECT}, taken - {parts.PROJECT}
    losses = [
        Loss(earlier, later, {part: old_marks.get(part) for part in differing - taken - old_erased}),
        Loss(later, earlier, {part: new_marks.get(part) for part in taken - new_erased}),
    ]
    return Entry(later.id, item, lineage.knowing(old) if differing else lineage), [one for one in losses if one.marks]


def _rank_by_life(entry: Entry) -> tuple[Any, ...]:
    """A deletion that someone asked for beats that of a double."""
    lineage = entry.lineage
    return lineage.life, lineage.heir is None, lineage.heir or "", lineage.worded


def _rank_by_number(entry: Entry) -> tuple[int, int]:
    return entry.lineage.renumbered, -entry.item.number if isinstance(entry.item, Adr) else 0


def _rank(entry: Entry) -> tuple[Any, ...]:
    """The later change. All after the clock only breaks ties, the same way everywhere."""
    item, lineage = entry.item, entry.lineage
    assert item is not None
    earliest = -times.to_nanoseconds(item.created_at), -times.to_nanoseconds(item.updated_at)
    rest = lineage.worded, lineage.origin or "", lineage.is_copy, lineage.by_hand
    return lineage.changed, dated_state(item), rest, lineage.vouched, item.author is not None, earliest, item.author


def _kept_as(entry: Entry, versions: Sequence[Entry]) -> Entry | None:
    assert entry.item is not None
    wanted = entry.item.updated_at, wording(entry.item)
    return next((one for one in versions if one.item and (one.item.updated_at, wording(one.item)) == wanted), None)


def _is_behind(entry: Entry, other: Entry, its_versions: Sequence[Entry]) -> bool:
    """Ancestry for changes made before lineages were kept: it was never changed, or the other keeps it as a version."""
    item, changed = entry.item, other.item
    assert item is not None
    assert changed is not None
    if not entry.lineage.is_root or item.updated_at == changed.updated_at or other.lineage.knows(entry.lineage.changed):
        return False
    is_untouched = item.updated_at == item.created_at == changed.created_at
    return is_untouched or _kept_as(entry, its_versions) is not None


def _ahead_of(entry: Entry, ancestor: Entry, versions: Sequence[Entry]) -> Entry:
    """The entry with the lineage that its changes would have given it."""
    lineage, version = entry.lineage, _kept_as(ancestor, versions)
    removed = ancestor.lineage.mentioned & version.lineage.mentioned if version else set()
    assert entry.item is not None
    assert ancestor.item is not None
    after = ancestor.lineage.changed + 1
    changes = parts.differing(parts.marks_of(entry.item), parts.marks_of(ancestor.item))
    clocks = {**lineage.parts, **{part: max(lineage.clock_of(part), after) for part in changes}}
    ahead = evolve(
        lineage,
        changed=max(lineage.changed, after),
        earlier=(*lineage.earlier[:3], ancestor.lineage.changed),
        mentions=dict.fromkeys(removed, 2) | dict(lineage.mentions),
    )
    return evolve(entry, lineage=ahead.with_clocks(lineage.base if lineage.since else ahead.changed, clocks))
