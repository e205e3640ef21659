"""Numbers the turns of the transcripts in an import as the library has their conversations."""

from collections import defaultdict

from attrs import evolve

from memport.domain.model import continuations
from memport.domain.model.continuations import Aligned
from memport.domain.model.masking import with_mask_count
from memport.domain.model.snapshot import Snapshot
from memport.ports import Episode


def by_conversation(snapshot: Snapshot) -> defaultdict[str | None, list[Episode]]:
    found = defaultdict(list)
    for record in snapshot.records:
        if isinstance(record, Episode) and record.whole_id and not record.version_of:
            found[record.conversation_id].append(record)
    return found


def aligned(target: Snapshot, incoming: Snapshot) -> tuple[Snapshot, dict[str, int]]:
    """With it, by conversation, how many turns the library has from before the transcript begins."""
    heads = {one.id: one for one in target.records if isinstance(one, Episode) and one.is_conversation}
    stored, read = by_conversation(target), by_conversation(incoming)
    found = {
        first.id: _joined(heads[first.id], stored[first.id], first, read[first.id])
        for first in incoming.records
        if isinstance(first, Episode) and first.id in heads and not first.whole_id
    }
    records = [one for one in incoming.records if one.whole_id not in found]
    records += (with_mask_count(part) for one in found.values() for part in one.parts)
    return evolve(incoming, records=records), {key: one.turns_before for key, one in found.items()}


def _joined(head: Episode, stored: list[Episode], first: Episode, later: list[Episode]) -> Aligned:
    """If the transcript ends before the stored conversation begins, it is that which goes on from the other."""
    if first.updated_at < head.occurred_at and (rest := continuations.aligned(first, later, head, stored)).turns_before:
        return Aligned(0, [*later, *rest.parts])
    return continuations.aligned(head, stored, first, later)
