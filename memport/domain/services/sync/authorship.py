"""Keeps a member from passing a write off as another's."""

from collections.abc import Iterable

from attrs import evolve

from memport.domain.model.lineages.lineage import Entry, state, wording
from memport.domain.services.sync.draft import Draft


def vouch(draft: Draft, entries: Iterable[Entry], member: str) -> list[Entry]:
    """Words that the library does not already have from their named author are the member's."""
    said = {(draft.current(key), wording(one.item), one.item.author) for key, one in draft.stored.items() if one.item}

    def vouched(entry: Entry) -> Entry:
        item, ours = entry.item, draft.stored.get(entry.id)
        if item is None:
            return entry
        known, author = ours.item if ours else None, item.author
        if ours and known and (ours.lineage.changed, state(known)) == (entry.lineage.changed, state(item)):
            credit = evolve(item, author=known.author, created_at=known.created_at, updated_at=known.updated_at)
            return Entry(entry.id, credit, evolve(entry.lineage, vouched=ours.lineage.vouched))
        families = {draft.current(key) for key in (entry.id, entry.version_of) if key}
        words = wording(item)
        if ours and known and ours.lineage.worded == entry.lineage.worded and wording(known) == words:
            author = author if author == member else known.author
        elif not any((family, words, author) in said for family in families):
            author = member
        if author == item.author:
            return entry
        return Entry(entry.id, evolve(item, author=author), evolve(entry.lineage, vouched=entry.lineage.vouched + 1))

    return [vouched(entry) for entry in entries]
