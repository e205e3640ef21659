"""Joins two states of one record. The result does not depend on which is ours."""

from collections.abc import Sequence
from typing import Any

from attrs import evolve, frozen

from memport.domain.model import times
from memport.domain.model.lineage import Entry, state, wording
from memport.ports import Adr


@frozen
class Joined:
    entry: Entry
    # The other state, where it is another one of the same life.
    loser: Entry | None = None
    # Whether both sides changed it. None if that is too long ago to tell.
    is_conflict: bool | None = False


def join(
    ours: Entry, theirs: Entry, our_versions: Sequence[Entry] = (), their_versions: Sequence[Entry] = ()
) -> Joined:
    if ours.mark == theirs.mark:
        return Joined(ours)
    if ours.item is None or theirs.item is None or ours.lineage.life != theirs.lineage.life:
        return Joined(max(ours, theirs, key=_rank_by_life))
    if _is_behind(ours, theirs, their_versions) != (they_are_behind := _is_behind(theirs, ours, our_versions)):
        if they_are_behind:
            ours = _ahead_of(ours, theirs, our_versions)
        else:
            theirs = _ahead_of(theirs, ours, their_versions)
    erased = {*ours.lineage.erased, *theirs.lineage.erased}
    loser, winner = sorted((ours, theirs), key=lambda one: (one.lineage.worded not in erased, _rank(one)))
    assert winner.item is not None
    assert loser.item is not None
    item, mentions = winner.item, dict(winner.lineage.mentions)
    for entity_id, count in loser.lineage.mentions.items():
        mentions[entity_id] = max(count, mentions.get(entity_id, 0))
    numbered = max(ours, theirs, key=_rank_by_number)
    if isinstance(item, Adr) and isinstance(numbered.item, Adr):
        item = evolve(item, number=numbered.item.number)
    lineage = evolve(
        winner.lineage,
        mentions=mentions,
        erased=tuple(sorted(erased)),
        apart=tuple(sorted({*ours.lineage.apart, *theirs.lineage.apart})),
        renumbered=numbered.lineage.renumbered,
    )
    if state(loser.item) == state(winner.item):
        return Joined(Entry(ours.id, item, lineage))
    descends = winner.lineage.descends_from(loser.lineage)
    return Joined(Entry(ours.id, item, lineage), loser, None if descends is None else not descends)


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
    return lineage.changed, state(item), rest, lineage.vouched, item.author is not None, earliest, item.author


def _kept_as(entry: Entry, versions: Sequence[Entry]) -> Entry | None:
    assert entry.item is not None
    wanted = entry.item.updated_at, wording(entry.item)
    return next((one for one in versions if one.item and (one.item.updated_at, wording(one.item)) == wanted), None)


def _is_behind(entry: Entry, other: Entry, its_versions: Sequence[Entry]) -> bool:
    """Ancestry for changes made before lineages were kept: it was never changed, or the other keeps it as a version."""
    item, changed = entry.item, other.item
    assert item is not None
    assert changed is not None
    if not entry.lineage.is_root or item.updated_at == changed.updated_at or other.lineage.descends_from(entry.lineage):
        return False
    is_untouched = item.updated_at == item.created_at == changed.created_at
    return is_untouched or _kept_as(entry, its_versions) is not None


def _ahead_of(entry: Entry, ancestor: Entry, versions: Sequence[Entry]) -> Entry:
    """The entry with the lineage that its changes would have given it."""
    lineage, version = entry.lineage, _kept_as(ancestor, versions)
    removed = ancestor.lineage.mentioned & version.lineage.mentioned if version else set()
    return evolve(
        entry,
        lineage=evolve(
            lineage,
            changed=max(lineage.changed, ancestor.lineage.changed + 1),
            earlier=(*lineage.earlier[:3], ancestor.lineage.changed),
            mentions=dict.fromkeys(removed, 2) | dict(lineage.mentions),
        ),
    )
