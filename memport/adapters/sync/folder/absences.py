"""Tells a file that a person deleted from one that a drive has yet to bring."""

from collections.abc import Iterator, Mapping

from attrs import evolve

from memport.adapters.sync.folder import layout, naming
from memport.adapters.sync.folder.disk import Listing, is_read, is_within
from memport.adapters.sync.folder.seen import Seen
from memport.domain.model.lineages.lineage import STEPS, Entry
from memport.domain.model.lineages.parts import STANDING

_NOT_DOWNLOADED = "is not downloaded yet"
_MAYBE_RENAMED = "is gone, but may be a file that is not downloaded yet, under a new name"


def placeholders(listing: Listing, before: Mapping[str, Seen]) -> dict[str, Seen]:
    """By path, what was last known of each file that is not downloaded."""
    if not listing.awaited:
        return {}
    paths = {*filter(is_read, listing.awaited), *(path for path in before if is_within(path, listing.awaited))}
    return {path: before.get(path, Seen("")).awaited(_NOT_DOWNLOADED) for path in paths}


def maybe_renamed(gone: Mapping[str, Seen], seen: Mapping[str, Seen], before: Mapping[str, Seen]) -> dict[str, Seen]:
    """Those of the files that are gone which may be among the ones that cannot be read yet."""
    unread = {path: naming.tag_in(path) for path, one in seen.items() if one.problem and not one.id} if gone else {}
    tags = set(unread.values())
    # A name of a person's own tells nothing, so there the two must have come about together.
    unnamed = {path for path, tag in unread.items() if not tag and seen[path].problem == _NOT_DOWNLOADED}
    is_new = not unnamed <= before.keys()
    return {
        path: one.awaited(_MAYBE_RENAMED)
        for path, one in gone.items()
        if naming.tag_of(str(one.id)) in tags or (unnamed and (is_new or one.problem == _MAYBE_RENAMED))
    }


def archived_too_soon(files: Mapping[str, Seen]) -> Iterator[str]:
    """A drive can remove a renamed file before it brings the new one, and a sync in between archives the record."""
    for path, one in files.items():
        if layout.zone(path) == layout.ARCHIVE and one.lineage_json and (lineage := one.lineage).earlier:
            was_removed = STEPS["hand"] <= lineage.clock_of(STANDING) - lineage.earlier[0] < STEPS["edit"]
            live = (other for name, other in files.items() if layout.is_visible(name) and other.lineage_json)
            if was_removed and any(other.lineage.changed > lineage.earlier[0] for other in live):
                yield path


def restored(entry: Entry) -> Entry:
    assert entry.item is not None
    return entry.changed_to(evolve(entry.item, archived=False), "repair")
