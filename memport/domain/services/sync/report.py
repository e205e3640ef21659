"""What a sync moved, or would move."""

from collections.abc import Mapping
from typing import Literal

from attrs import Factory, define, frozen

from memport.domain.model.lineages.lineage import Entry, state
from memport.domain.services.projects.markers import is_bookkeeping
from memport.domain.services.sync.draft import title
from memport.ports import kind_of
from memport.ports.sync import Note

Change = Literal["added", "changed", "archived", "deleted"]


@frozen
class Move:
    change: Change
    title: str


@define
class Report:
    # By id. Earlier versions travel too, and are not listed.
    pulled: dict[str, Move] = Factory(dict)
    pushed: dict[str, Move] = Factory(dict)
    # Changes that stay here, since the peer only lets us read.
    held_back: int = 0
    notes: list[Note] = Factory(list)
    # The one project that it covers, or `everywhere`. None for the whole library.
    project: str | None = None
    # Set if a new folder got that project from the repository that it lies in.
    is_by_default: bool = False
    # The ids of records that the peer was newly found to have, and that are not in the project here.
    left: list[str] = Factory(list)


def move_to(entry: Entry, old: Entry | None, after: Mapping[str, Entry], *, is_new: bool) -> Move | None:
    """`old` is what the receiving side had, where that is known. None if people would see no difference."""
    item, was = entry.item, old.item if old else None
    if item is None and old and old.version_of:
        # Versions also go with their record, and as needless copies.
        owner = after.get(old.version_of)
        is_asked_for = owner and was and owner.lineage.erased_parts(was, old.lineage.worded)
        return Move("deleted", f"an earlier version of {old.version_of}") if is_asked_for else None
    if item is None and old and (whole := after.get(old.whole_id or "")) and whole.item is None:
        return None
    if item is None:
        return None if is_new or (old and was is None) or is_bookkeeping(was) else Move("deleted", kind_of(entry.id))
    if entry.version_of or is_bookkeeping(item):
        return None
    if is_new or (old and was is None):
        return Move("added", title(item))
    if (
        old
        and was
        and (state(was), title(was), old.lineage.mentioned) == (state(item), title(item), entry.lineage.mentioned)
    ):
        return None
    return Move("archived" if item.archived and not (was and was.archived) else "changed", title(item))
