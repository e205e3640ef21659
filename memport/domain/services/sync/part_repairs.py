"""Has a part, such as a conversation's turn, follow its whole, which a side that had not seen the part has changed."""

from attrs import evolve

from memport.domain.model.lineages.lineage import STEPS, Lineage
from memport.domain.model.lineages.parts import STANDING
from memport.domain.services.sync.draft import Draft
from memport.ports import Record


def follow_wholes(draft: Draft) -> None:
    for part in draft.all_of(Record):
        whole = draft.entries.get(part.whole_id or "")
        if whole is None or whole.version_of or whole.whole_id:
            continue
        if whole.item is None:
            draft.delete(part)
        elif not part.version_of:
            draft.change(part, project=whole.item.project)
            entry = draft.entries[part.id]
            archived = whole.item.archived or (part.archived and _is_archived_alone(entry.lineage, whole.lineage))
            if archived != part.archived:
                followed = evolve(part, archived=archived, project=whole.item.project)
                draft.put(entry.changed_to(followed, "repair", whole.lineage.clock_of(STANDING)))


def _is_archived_alone(part: Lineage, whole: Lineage) -> bool:
    """Whether a person archived the part, and did so after its whole was last restored."""
    clock = part.clock_of(STANDING)
    is_by_repair = 0 < clock - part.base < STEPS["hand"]
    return STANDING not in whole.parts or (clock > whole.parts[STANDING] and not is_by_repair)
